# Sorts, limits and repartitions that merge, move or disappear.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
for query in [
    items.orderBy("k").groupBy().count(),
    items.orderBy("k").agg(F.sum("x")),
    items.orderBy("k").orderBy("v"),
    items.orderBy("v").select("k").limit(2),
    items.orderBy("v").offset(1).limit(2),
    items.limit(5).limit(4).groupBy("k").count(),
    items.union(items).limit(10),
    items.repartition(4).repartition(2),
    items.repartition(2).coalesce(4),
    items.repartition("k").groupBy("k", "v").count(),
    items.coalesce(1).groupBy("k").count(),
    spark.range(10).orderBy("id").limit(20),
    spark.range(10).groupBy("id").count(),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
