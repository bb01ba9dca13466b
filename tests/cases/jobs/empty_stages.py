# Adaptive execution drops whatever an empty stage makes empty.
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


none = orders.filter("quantity > 9")
jobs("totals", none.groupBy("store_id").count().collect)
jobs("sorted totals", none.groupBy("store_id").count().orderBy("store_id").collect)
jobs("count of distinct", none.select("store_id").distinct().count)
jobs("join", orders.join(F.broadcast(none), "order_id").count)
jobs("repartition", none.repartition(3).count)
none.cache()
jobs("cached totals", none.groupBy("store_id").count().collect)
jobs("cached count", none.count)
jobs("cached filter", none.filter("quantity > 10").count)
