# A common table expression can read a cache, but a query over one finds only the cache of a query like it.
import json
import urllib.request

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders.createOrReplaceTempView("orders")


def reads(label, frame):
    url = f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/stages"
    earlier = {stage["stageId"] for stage in json.load(urllib.request.urlopen(url))}
    rows = [tuple(row) for row in frame.collect()]
    stages = [s for s in json.load(urllib.request.urlopen(url)) if s["stageId"] not in earlier and s["status"] == "COMPLETE"]
    print(label, rows, sorted((s["numTasks"], s["inputRecords"], s["inputBytes"]) for s in stages))


named = "WITH large AS (SELECT * FROM orders WHERE quantity > 4) SELECT store_id FROM large"
nested = "SELECT store_id FROM (SELECT * FROM orders WHERE quantity > 4) large"
for cached in [named, nested, "SELECT * FROM orders WHERE quantity > 4"]:
    spark.sql(cached).cache().count()
    reads("named", spark.sql(named))
    reads("nested", spark.sql(nested))
    spark.catalog.clearCache()
