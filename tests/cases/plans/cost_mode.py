# The size that Spark estimates for each kind of node.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING, name STRING, city STRING, opened DATE", header=True)
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
for query in [
    orders.join(stores, "store_id").groupBy("city").count().orderBy("city").limit(3),
    orders.select("store_id").join(orders.groupBy("store_id").count(), "store_id"),
    orders.rollup("store_id").count(),
    spark.range(123456).union(spark.range(10)).sample(0.3, 1),
    items.crossJoin(spark.range(1000)),
    orders.agg(F.sum("quantity")),
]:
    query.explain("cost")
