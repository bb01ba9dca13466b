# A block that cannot be kept is read only as far as the check that refused it, and read whole by the query.
import json
import urllib.request

from pyspark import StorageLevel
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").config("spark.memory.fraction", "0.003").getOrCreate()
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


spark.conf.set("spark.sql.inMemoryColumnarStorage.batchSize", 1000)
orders.persist(StorageLevel(False, True, False, True))
jobs("first count", orders.count)
jobs("second count", orders.count)
