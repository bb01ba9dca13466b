# The operators and steps that each kind of aggregate takes.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders = orders.withColumn("price", F.col("unit_price").cast("decimal(8, 2)"))
for query in [
    orders.groupBy(F.hour("order_ts").alias("hour")).agg(F.sum("quantity") + 1),
    orders.groupBy("unit_price").count(),
    orders.groupBy("store_id").agg(F.max("product_id"), F.min("order_ts")),
    orders.groupBy("store_id").agg(F.sort_array(F.collect_set("quantity"))),
    orders.groupBy("store_id").agg(F.countDistinct("quantity"), F.avg("quantity")),
    orders.groupBy("store_id").agg(F.sum("price"), F.avg("price")),
    orders.agg(F.expr("count(DISTINCT store_id) FILTER (WHERE quantity > 4)"), F.count("*")),
    orders.groupBy("store_id").agg(F.sum("quantity").alias("units")).filter("units > 30 AND store_id <> 'S01'"),
    orders.select("store_id", "quantity").distinct().groupBy("store_id").agg(F.max("quantity")),
    orders.rollup("store_id", "product_id").count(),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
