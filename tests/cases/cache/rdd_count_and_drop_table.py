# df.rdd.count() runs one job over the frame's own plan, and DROP TABLE drops a view with its cache.
import json
import urllib.request

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders.createOrReplaceTempView("orders")


def reads(action):
    url = f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/stages"
    earlier = {stage["stageId"] for stage in json.load(urllib.request.urlopen(url))}
    result = action()
    print(result, [(s["inputRecords"], s["inputBytes"]) for s in json.load(urllib.request.urlopen(url)) if s["stageId"] not in earlier])


spark.sql("CACHE LAZY TABLE orders")
reads(spark.table("orders").rdd.count)
reads(spark.table("orders").filter("quantity > 2").toJSON().count)
spark.sql("DROP TABLE orders")
spark.sql("DROP TABLE IF EXISTS orders")
print(spark.catalog.listTables(), orders.storageLevel)
