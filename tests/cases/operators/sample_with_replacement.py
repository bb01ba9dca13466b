# Sampling with replacement repeats the rows that Spark repeats.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
numbers = spark.range(0, 30, 1, 3)
for fraction, seed in ((0.5, 1), (2.0, -7), (0.0, 3)):
    print([row.id for row in numbers.sample(True, fraction, seed).collect()])
print(spark.range(0, 100000, 1, 4).sample(True, 1.5, 42).agg(F.count("*"), F.sum("id")).first())
