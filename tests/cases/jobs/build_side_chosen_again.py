# A broadcast join picks its side again as real sizes come in, and goes when it has nothing to match.
import re

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)


def report(frame):
    print([row[1] for row in frame.collect()][:6])
    final = frame._jdf.queryExecution().executedPlan().toString().split("Initial Plan")[0]
    print(re.findall(r"Build\w+|SortMergeJoin", final))


def best_orders():
    best = orders.groupBy("store_id").agg(F.max("quantity").alias("most"), F.avg("quantity"))
    return orders.join(best, "store_id").filter("quantity = most")


report(best_orders())
orders.cache().count()
report(best_orders())
orders.unpersist()
nothing = spark.createDataFrame([("S01", 1)], ["store_id", "rank"]).filter("rank > 1")
for how in ["left", "full", "left_anti"]:
    report(orders.join(nothing, "store_id", how))
report(nothing.select("store_id").join(orders, "store_id", "right"))
