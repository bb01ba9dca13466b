# A filled cache offers the partitioning and the order of its plan.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
by_key = items.repartition(4, "k").cache()
in_order = items.orderBy("k").cache()
numbers = spark.range(6).cache()
print(by_key.count(), in_order.count(), numbers.count())
for query in [
    by_key.groupBy("k").count(),
    by_key.join(items.select("k"), "k"),
    in_order.orderBy("k"),
    in_order.sortWithinPartitions("k"),
    numbers.filter("id > 3").orderBy("id"),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
