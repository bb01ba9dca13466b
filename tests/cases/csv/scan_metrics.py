# Bytes and records read: splits overshoot, take stops early, pushed filters lower the records, and inference runs jobs.
import json
import time
from urllib.request import urlopen

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
spark.conf.set("spark.sql.files.maxPartitionBytes", 1_500_000)
orders = spark.read.csv("kiosko_orders_100k.csv", header=True, inferSchema=True)
print(len(orders.take(3000)))
print(len(orders.filter("franchise_id = 100").take(2)))
print(len(orders.filter("quantity > 2 AND store_id = 'S01'").select("unit_price").collect()))
print(len(orders.filter("quantity * unit_price > 5").select("store_id").collect()))

time.sleep(1)
stages = json.load(urlopen(f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/stages"))
for stage in sorted(stages, key=lambda stage: stage["stageId"]):
    print(stage["numTasks"], stage["inputBytes"], stage["inputRecords"])
