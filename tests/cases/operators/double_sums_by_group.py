# Sums of doubles are added in the order that Spark adds them, so their last digits agree.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, franchise_id INT, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_orders_100k.csv", schema=schema, header=True)


def rows(frame):
    print([tuple(row) for row in frame.collect()])


revenue = F.col("quantity") * F.col("unit_price") / 7
rows(orders.groupBy("store_id").agg(F.sum(revenue), F.avg(revenue), F.stddev(revenue)))
rows(orders.groupBy("franchise_id").agg(F.sum(revenue).alias("r")).agg(F.sum("r")))
rows(orders.repartition(5).agg(F.sum(revenue)))
rows(orders.groupBy("product_id").agg(F.countDistinct("franchise_id"), F.sum(revenue)))
