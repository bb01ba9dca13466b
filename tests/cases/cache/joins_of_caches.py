# A cache used twice in one query is built once, and its real size decides whether it is broadcast.
import json
import urllib.request

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
schema = "order_id STRING, franchise_id INT, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_orders_100k.csv", schema=schema, header=True)


def api(path):
    return json.load(urllib.request.urlopen(f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/{path}"))


def jobs(label, action):
    earlier = len(api("jobs"))
    result = action()
    stages = {stage["stageId"]: stage for stage in api("stages")}
    shapes = []
    for job in sorted(api("jobs"), key=lambda job: job["jobId"])[earlier:]:
        listed = [stages[number] for number in sorted(job["stageIds"])]
        shapes.append(" ".join(
            f"~{s['numTasks']}" if s["status"] == "SKIPPED" else f"{s['numTasks']}({s['inputRecords']},{s['inputBytes']})" for s in listed))
    print(label, "->", result, shapes)


slim = orders.select("franchise_id", "store_id", "quantity").cache()
totals = slim.groupBy("store_id").agg(F.sum("quantity").alias("total")).cache()
jobs("union with itself", slim.union(slim).count)
jobs("join with its totals", slim.join(totals, "store_id").filter("quantity * 20000 > total").count)
jobs("again", slim.join(totals, "store_id").filter("quantity * 20000 > total").count)
slim.createOrReplaceTempView("slim")
jobs("subquery", spark.sql("SELECT COUNT(*) FROM slim WHERE quantity = (SELECT MAX(quantity) FROM slim)").collect)
spark.catalog.clearCache()
slim.cache()
jobs("coalesced", slim.coalesce(1).count)
print([rdd.name() for rdd in sc._jsc.sc().getRDDStorageInfo()][0].split("Batched")[0].count("#"))
