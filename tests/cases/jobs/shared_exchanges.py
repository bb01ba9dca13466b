# A subquery shares an equal shuffle with its query. Adaptive execution shares none that is made from a cache.
import json
import urllib.request

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders.createOrReplaceTempView("orders")


def reads(label, frame):
    url = f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/stages"
    earlier = {stage["stageId"] for stage in json.load(urllib.request.urlopen(url))}
    rows = [tuple(row) for row in frame.collect()]
    stages = [s for s in json.load(urllib.request.urlopen(url)) if s["stageId"] not in earlier and s["status"] == "COMPLETE"]
    print(label, rows, sorted((s["numTasks"], s["inputRecords"], s["inputBytes"]) for s in stages))


spark.conf.set("spark.sql.shuffle.partitions", 4)
best = "WITH t AS (SELECT store_id, sum(quantity) AS units FROM orders GROUP BY 1) SELECT * FROM t WHERE units = (SELECT max(units) FROM t)"
totals = orders.groupBy("store_id").agg(F.sum("quantity").alias("units"))
for adaptive in [True, False]:
    spark.conf.set("spark.sql.adaptive.enabled", adaptive)
    for source in ["file", "cache"]:
        if source == "cache":
            orders.cache().count()
        reads(f"{source}, subquery", spark.sql(best))
        reads(f"{source}, union", totals.union(totals))
        reads(f"{source}, pairs", totals.alias("a").join(totals.alias("b"), F.col("a.units") < F.col("b.units")))
    orders.unpersist(blocking=True)
print("ReusedExchange" in spark.sql(best)._jdf.queryExecution().executedPlan().toString())
spread = spark.createDataFrame([(number,) for number in range(6)], ["number"]).repartition(3)
for adaptive in [True, False]:
    spark.conf.set("spark.sql.adaptive.enabled", adaptive)
    reads("one shuffle twice", spread.union(spread))
top = totals.orderBy("units").limit(2)
print(top.rdd.count(), top.rdd.count())
reads("a limit after its RDD", top)
