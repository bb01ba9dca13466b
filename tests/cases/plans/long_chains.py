# Long chains of steps plan quickly and give the right rows, even where inlining would double an expression at each step.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
start = spark.range(0, 4, 1, 1).withColumn("x", F.col("id").cast("double"))
doubled = added = filtered = start
for step in range(60):
    doubled = doubled.withColumn("x", F.col("x") + F.col("x"))
    added = added.withColumn(f"c{step}", F.col("id") + step)
    filtered = filtered.filter(F.col("id") != step + 3)
print(doubled.collect())
print(filtered.collect())
added.select("c7", "c59").explain()
