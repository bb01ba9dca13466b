# A cached aggregate, window or sample keeps its partitioning, and later queries skip its shuffles.
import json
import urllib.request

from pyspark.sql import SparkSession, Window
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


def held():
    return sorted((rdd.numCachedPartitions(), rdd.numPartitions(), rdd.memSize()) for rdd in sc._jsc.sc().getRDDStorageInfo())


spark.conf.set("spark.sql.shuffle.partitions", 4)
frames = {
    "aggregate": orders.groupBy("store_id", "product_id").agg(F.sum("quantity").alias("quantity")),
    "window": orders.select("store_id", F.row_number().over(Window.partitionBy("store_id").orderBy("order_id")).alias("quantity")),
    "sample": orders.select("store_id", "quantity").sample(fraction=0.1, seed=3),
    "by key": orders.select("store_id", "quantity").repartition("store_id"),
    "round robin": orders.select("store_id", "quantity").repartition(3),
    "deduplicated": orders.dropDuplicates(["franchise_id"]).select("store_id", "quantity"),
}
for label, frame in frames.items():
    frame.cache()
    jobs(label, lambda: frame.take(1))
    jobs("  totals", lambda: sorted(frame.groupBy("store_id").sum("quantity").collect()))
    print(" ", held())
    frame.unpersist(blocking=True)
