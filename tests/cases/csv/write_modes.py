# Each save mode treats an existing folder in its own way, and only the first empty partition leaves a file.
import os

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
numbers = spark.range(0, 2, 1, 4)
for mode in ["error", "ignore", "append", "overwrite", "error", "sideways"]:
    try:
        numbers.write.csv("out", mode=mode, header=True)
        print(mode, sorted(name[:10] for name in os.listdir("out") if name[0] != "."), spark.read.csv("out", header=True).count())
    except Exception as e:
        print(mode, type(e).__name__, e.getCondition())

for write in [
    lambda: spark.sql("SELECT array(1) a").write.csv("nested"),
    lambda: numbers.write.partitionBy("id").csv("all"),
    lambda: numbers.write.partitionBy("missing").csv("missing"),
]:
    try:
        write()
    except Exception as e:
        print(e)
