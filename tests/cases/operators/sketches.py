# The approximate aggregates give the same approximations as Spark on data too large to be exact.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()


def rows(frame):
    print([tuple(row) for row in frame.collect()])


numbers = spark.range(0, 400000, 1, 3).select("id", (F.col("id") * 7919 % 100003).alias("x"))
fractions = [0.0, 0.01, 0.25, 0.5, 0.9, 1.0]
rows(numbers.agg(F.percentile_approx("x", fractions), F.percentile_approx("x", fractions, 50), F.percentile("x", fractions)))
rows(numbers.groupBy(F.col("id") % 2).agg(F.percentile_approx(F.col("x") / 3, 0.37, 200)))
rows(numbers.agg(*[F.approx_count_distinct(F.col("x") % size) for size in (10, 300, 1000, 5000, 100003)], F.approx_count_distinct("id", 0.01)))
rows(spark.range(3000).agg(*[F.approx_count_distinct(F.col("id") % size) for size in range(1200, 2800, 100)]))
