# The numbered outline, and the paragraph for each kind of node.
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING, name STRING, city STRING, opened DATE", header=True)
for query in [
    orders.join(stores, "store_id").select("order_id", "city").limit(3),
    orders.groupBy("store_id").agg(F.countDistinct("quantity"), F.first("quantity")),
    orders.select("store_id", F.rank().over(Window.partitionBy("store_id").orderBy("quantity")).alias("r")).filter("r = 1"),
    spark.range(3).crossJoin(spark.range(2).select(F.explode(F.array("id")))),
]:
    query.explain("formatted")
