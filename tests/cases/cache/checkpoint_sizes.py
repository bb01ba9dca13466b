# A checkpoint holds row objects, so it is several times larger than a cache, and its scans count rows.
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


for frame in [spark.range(0, 300, 1, 1), spark.range(0, 5050, 1, 2), orders.select("store_id", "quantity"), orders]:
    earlier = {rdd.id() for rdd in sc._jsc.sc().getRDDStorageInfo()}
    saved = frame.localCheckpoint()
    print([(rdd.name(), rdd.memSize()) for rdd in sc._jsc.sc().getRDDStorageInfo() if rdd.id() not in earlier])
    jobs("count", saved.count)
    jobs("take", lambda: len(saved.take(3)))
totals = orders.groupBy("store_id").count()
jobs("checkpoint of an aggregate", lambda: totals.localCheckpoint().count())
