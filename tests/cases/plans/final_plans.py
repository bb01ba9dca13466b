# What adaptive execution makes of a plan: reused exchanges, a dropped limit, and no shuffle over a cache that is already in place.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
spark.conf.set("spark.sql.shuffle.partitions", "4")
items = spark.createDataFrame([(1, "a"), (2, "b"), (2, "c")], "k INT, v STRING")
counts = items.groupBy("k").count()
for query in [
    counts.union(counts),
    items.limit(3).groupBy("k").count(),
    items.repartition(3, "v").cache().groupBy("v").count(),
]:
    print(sorted(query.collect()))
    query.explain()
