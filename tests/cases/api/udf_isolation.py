# A UDF works on a copy of the script's values; only an accumulator carries news back.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
calls, seen, rate = 0, [], 2
counter = sc.accumulator(0)
names = sc.broadcast({0: "even", 1: "odd"})


@F.udf("long")
def scaled(n):
    global calls
    calls += 1
    seen.append(n)
    counter.add(1)
    print("this goes to the worker's log")
    return n * rate


frame = spark.range(0, 6, 1, 2).select(scaled("id").alias("scaled"))
rate = 100
print(frame.collect(), calls, seen, counter.value)
frame.cache().count()
frame.collect()
print(frame.agg(F.sum("scaled")).first()[0], counter.value)
parity = F.udf(lambda n: names.value[n % 2])
spark.range(3).select(parity("id"), F.udf(len, "int")(parity("id")), F.udf(lambda: 7, "int")()).show()


def times_rate(n):
    return n * rate


def build():
    return spark.range(3).select(F.udf(times_rate, "long")("id"))


build().cache()
print("the same function and values find the cache:", build().storageLevel.useMemory)
rate = 3
print("another value does not:", build().storageLevel.useMemory)
