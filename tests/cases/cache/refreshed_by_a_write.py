# Writing under a cached path, or refreshing it, empties the cache but keeps it registered.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext


def report(label, frame):
    print(label, len(sc._jsc.sc().getRDDStorageInfo()), frame.storageLevel.useMemory, frame.count())


spark.range(5).coalesce(1).write.csv("numbers")
numbers = spark.read.csv("numbers", schema="n INT").cache()
evens = numbers.filter("n % 2 = 0").cache()
report("first", evens)
spark.range(5, 9).coalesce(1).write.mode("append").csv("numbers")
report("appended", evens)
report("parent", numbers)
with open("numbers/more.csv", "w") as file:
    file.write("100\n")
report("added outside Spark", numbers)
spark.catalog.refreshByPath("numbers")
report("refreshed", numbers)
numbers.createGlobalTempView("shared")
print(spark.catalog.isCached("global_temp.shared"), spark.catalog.dropGlobalTempView("shared"), numbers.storageLevel.useMemory)
