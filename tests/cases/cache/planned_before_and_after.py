# A frame keeps the cache decision of its first plan, and one planned before unpersist fills a cache that nothing can release.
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


def held():
    return sorted((rdd.numCachedPartitions(), rdd.memSize()) for rdd in sc._jsc.sc().getRDDStorageInfo())


slim = orders.select("store_id", "quantity")
early = slim.filter("quantity = 5")
jobs("before cache", lambda: len(early.collect()))
slim.cache()
jobs("same object", lambda: len(early.collect()))
ran, waiting = slim.filter("quantity = 4"), slim.filter("quantity = 3")
jobs("new object", lambda: len(ran.collect()))
waiting.explain()
slim.unpersist(blocking=True)
jobs("ran before unpersist", lambda: len(ran.collect()))
print(held())
jobs("planned before unpersist", lambda: len(waiting.collect()))
spark.catalog.clearCache()
print(held())
