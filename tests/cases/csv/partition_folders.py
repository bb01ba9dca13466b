# partitionBy moves columns into folder names, and reading brings them back, typed, at the end.
import os

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
rows = [(1, "a/b", "2026-08-03", 10), (2, None, "2026-08-03", 20), (2, "x y", "2026-08-04", 30), (1, "a/b", "2026-08-03", 40)]
spark.createDataFrame(rows, "n INT, tag STRING, day STRING, total INT").coalesce(1).write.partitionBy("day", "n", "tag").csv("out", header=True)
print(sorted(folder for folder, _, names in os.walk("out") if any(name.startswith("part") for name in names)))

back = spark.read.csv("out", header=True, inferSchema=True)
print(back.dtypes)
back.orderBy("total").show()
print(back.filter("n = 2 AND total > 20").collect())
print(spark.read.csv("out", header=True, schema="n STRING, total LONG").dtypes)
print(spark.read.csv("out/day=2026-08-03", header=True).columns)
try:
    spark.read.csv("out/day=*", header=True)
except Exception as e:
    print("CONFLICTING_DIRECTORY_STRUCTURES" in str(e), type(e).__name__)
print(spark.read.option("basePath", "out").csv("out/day=2026-08-04", header=True).columns)
print(spark.read.csv("out", header=True, recursiveFileLookup=True, pathGlobFilter="*.{csv,txt}").columns)
