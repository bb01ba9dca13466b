# Projections merge unless that would repeat work or redraw a random value.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
for query in [
    items.withColumn("a", F.col("k") + 1).withColumn("a", F.col("a") * 2).drop("v"),
    items.withColumn("a", F.col("k") + 1).withColumn("b", F.col("a") * 2).withColumn("c", F.col("a") + F.col("b")),
    items.select("v", "k").select("k", F.col("v").alias("v")),
    items.withColumn("r", F.rand(1)).filter("r < 0.5").filter("k > 1"),
    items.orderBy(F.rand(3)),
    items.select(F.struct("k", "v").alias("pair")).select("pair.k", "pair.v"),
    items.groupBy("v").agg(F.collect_list("k").alias("ks")).select("v", F.explode("ks")),
    items.limit(3).withColumn("a", F.col("k") + 1),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
