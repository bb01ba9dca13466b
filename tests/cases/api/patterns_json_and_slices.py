# colRegex, toJSON, and lists parallelized into a stated number of slices.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
sc = spark.sparkContext
print(orders.select(orders.colRegex("`.*_ID`"), orders.colRegex("quantity"), orders.colRegex("`order`")).columns)
print(orders.toJSON().first(), orders.select("quantity").toJSON().take(2), len(orders.toJSON().collect()))
sliced = sc.parallelize([(number,) for number in range(7)], 3).toDF(["number"])
print([row[0] for row in sliced.select(F.spark_partition_id()).collect()])
empty = spark.createDataFrame(sc.emptyRDD(), "number BIGINT")
print(empty.rdd.getNumPartitions(), empty.count(), empty.union(sliced).rdd.getNumPartitions())
