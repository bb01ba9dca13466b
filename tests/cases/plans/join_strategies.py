# How a join runs follows from its keys, hints, estimated sizes and existing partitions.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING, name STRING, city STRING, opened DATE", header=True)
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
other = spark.createDataFrame([(1, 1.5), (2, -0.0), (None, None)], "j INT, y DOUBLE")
for query in [
    items.join(spark.range(3), items.k == F.col("id")),
    items.join(other, items.k == other.j),
    items.join(other.hint("shuffle_hash"), items.k == other.j, "full"),
    items.join(F.broadcast(other), (items.k == other.j) & (items.k + 1 == other.j * 2), "left"),
    items.join(other, items.x == other.y),
    items.join(other, items.k.eqNullSafe(other.j)),
    items.join(stores, items.v > stores.city, "left").select("v", "city"),
    items.repartition(4, "k").join(other, items.k == other.j).groupBy("j").count(),
    items.groupBy("k").count().join(other, F.col("k") == other.j),
    items.limit(5).join(other.limit(5), items.k == other.j),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
