# A map's entries take the order of Java's hash maps on their way from Python and on their way back.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
words = "tea bun jam pie nut fig año z a q milk rice salt oil".split()
sizes = (2, 3, 4, 6, 7, 12, 13)
samples = [words, [n * 37 - 150 for n in range(14)], [n * 2**33 + n for n in range(14)], [n / 4 for n in range(14)]]
for keys in samples:
    frame = spark.createDataFrame([(dict.fromkeys(keys[:size], 1),) for size in sizes], ["m"])
    for row in frame.select(F.map_keys("m").alias("held"), "m").collect():
        print(row.held, list(row.m))
for size in sizes:
    print(list(spark.range(1).select(F.create_map([F.lit(item) for word in words[:size] for item in (word, 0)])).first()[0]))
counts = F.udf(lambda n: dict.fromkeys(words[: n + 2], n), "map<string,int>")
spark.range(4).select(counts("id")).show(truncate=False)
