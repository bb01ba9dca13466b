# Limits scan as little as they can, and a full sort reads its input twice.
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


numbers = spark.range(0, 100000, 1, 10)
jobs("take", lambda: len(orders.take(5)))
jobs("take of many", lambda: len(orders.take(3000)))
jobs("take of none", lambda: orders.filter("quantity > 9").take(1))
jobs("take from a range", lambda: len(numbers.take(25000)))
jobs("tail", lambda: numbers.tail(2))
jobs("isEmpty", orders.isEmpty)
jobs("count of a limit", orders.limit(7).count)
jobs("top rows", lambda: orders.orderBy(F.desc("order_id")).limit(2).select("order_id").collect())
jobs("sort", lambda: len(orders.select("quantity").orderBy("quantity").collect()))
totals = orders.groupBy("store_id").count().orderBy("store_id")
jobs("sorted totals", totals.collect)
jobs("again", totals.collect)
jobs("their first", totals.first)
jobs("cached top rows", orders.orderBy("order_id").limit(3).cache().count)
jobs("cached sort", orders.select("quantity").orderBy("quantity").cache().count)
jobs("local rows", spark.sql("SELECT * FROM VALUES (1), (2)").collect)
jobs("empty range", spark.range(0).collect)
jobs("count of an empty range", spark.range(0).count)
jobs("scalar subquery", spark.sql("SELECT COUNT(*) FROM {t} WHERE quantity > (SELECT AVG(quantity) FROM {t})", t=orders).collect)
