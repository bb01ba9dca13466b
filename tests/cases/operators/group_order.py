# Unsorted groups come out in the order that the shuffle and each kind of aggregate give them.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)


def rows(frame):
    print([tuple(row) for row in frame.collect()])


rows(orders.groupBy("store_id", "product_id").count())
rows(orders.groupBy("quantity").agg(F.max("order_id"), F.first("store_id"), F.last("product_id")))
rows(orders.select("unit_price", "quantity").distinct())
rows(orders.rollup("store_id", "quantity").count())
rows(orders.groupBy("product_id").agg(F.collect_list("quantity")))
many = spark.range(0, 900, 1, 2).groupBy((F.col("id") % 150).alias("k")).agg(F.collect_list("id")).collect()
print([tuple(row) for row in many[:3] + many[-3:]])
gaps = spark.range(0, 30, 1, 2).select("id", F.when(F.col("id") % 4 > 0, F.col("id") % 3).alias("k"), F.col("id").cast("string").alias("s"))
rows(gaps.dropDuplicates(["k"]))
rows(spark.sql("select d, count(*) from values (0.0D), (-0.0D), (double('NaN')), (null), (double('NaN')) t(d) group by d"))
rows(spark.sql("select l, count(*) from values (9220275862063677440L), (null), (9220275862063677440L) t(l) group by l"))
