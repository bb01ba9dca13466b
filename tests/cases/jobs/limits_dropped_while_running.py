# A limit that a finished stage cannot exceed is dropped, so its partitions are read in one job.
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


spark.conf.set("spark.sql.shuffle.partitions", 20)
totals = orders.groupBy("store_id").count().cache()
jobs("show of few rows", totals.show)
jobs("again", totals.show)
jobs("fewer than it has", lambda: totals.take(2))
jobs("through a projection", lambda: totals.select(F.col("count") + 1).take(5))
jobs("through a filter", lambda: totals.filter("count > 5").take(5))
jobs("sorted", lambda: totals.orderBy("count").take(5))
jobs("repartitioned", lambda: len(orders.limit(6).repartition(4).take(10)))
jobs("by the same key", totals.groupBy("store_id").count().collect)
jobs("inside a plan", totals.limit(9).groupBy("count").count().collect)
