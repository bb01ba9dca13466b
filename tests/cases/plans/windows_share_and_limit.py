# Windows share their sorts and shuffles, and a filter on a rank limits their input.
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
by_key = Window.partitionBy("k").orderBy("v")
for query in [
    items.withColumn("r", F.rank().over(by_key)).withColumn("total", F.sum("x").over(by_key)),
    items.withColumn("a", F.sum("x").over(Window.partitionBy("k", "v"))).withColumn("b", F.sum("x").over(Window.partitionBy("k"))),
    items.withColumn("r", F.row_number().over(by_key)).filter("r = 1 AND k = 2"),
    items.withColumn("r", F.row_number().over(Window.orderBy("v"))).filter("r <= 2"),
    items.withColumn("r", F.percent_rank().over(by_key)).withColumn("n", F.rank().over(by_key)).filter("n < 2"),
    items.withColumn("r", F.rank().over(by_key)).select("v"),
    items.withColumn("first", F.first("x").over(by_key.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing))),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
