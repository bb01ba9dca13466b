# Scalar subqueries that aggregate the same rows read them once.
import json
import time
import urllib.request

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
spark.read.csv("kiosko_week.csv", schema=schema, header=True).createOrReplaceTempView("orders")
print(spark.sql("SELECT (SELECT max(quantity) FROM orders) AS most, (SELECT min(unit_price * 2) FROM orders) AS least").collect())
time.sleep(0.5)
context = spark.sparkContext
stages = json.load(urllib.request.urlopen(f"{context.uiWebUrl}/api/v1/applications/{context.applicationId}/stages"))
print(sum(stage["inputRecords"] for stage in stages))
