# Without adaptive execution the stages of a query run in one job, and a second collect skips them.
import json
import urllib.request

from pyspark.sql import SparkSession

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


spark.conf.set("spark.sql.adaptive.enabled", False)
spark.conf.set("spark.sql.shuffle.partitions", 8)
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING, name STRING, city STRING", header=True)
totals = orders.groupBy("store_id").count()
jobs("totals", totals.collect)
jobs("again", totals.collect)
jobs("first", totals.first)
jobs("sorted", totals.orderBy("count").collect)
jobs("broadcast join", orders.join(stores, "store_id").groupBy("city").count().collect)
jobs("union of equals", lambda: len(totals.union(totals).collect()))
spread = orders.select("quantity").repartition(4).cache()
jobs("take from a cache", lambda: len(spread.take(1)))
jobs("count of it", spread.count)
