# The parsed, analyzed and optimized plans of DataFrame steps.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING, name STRING, city STRING, opened DATE", header=True)
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
for query in [
    items.withColumn("a", F.col("k") + 1),
    items.withColumnRenamed("k", "key"),
    items.filter(F.col("k") > 1).orderBy(F.desc("x")),
    items.groupBy("v").agg(F.sum("k")),
    items.join(stores, items.v == stores.store_id),
    items.dropDuplicates(["k"]),
    spark.range(1).select([(F.col("id") + n).alias(f"c{n}") for n in range(27)]),
]:
    query.explain(True)
