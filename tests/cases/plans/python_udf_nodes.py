# Each Python function runs in a node of its own, and a filter on its result runs it twice.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
following = F.udf(lambda number: None if number is None else number + 1, "int")
for query in [
    items.withColumn("next", following("k")).filter("next > 2").filter("v = 'b'"),
    items.withColumn("a", following("k")).withColumn("b", following("a")),
    items.select(following(following("k") + 1)),
    items.groupBy(following("k").alias("next")).agg(following(F.max("k"))),
    items.orderBy(following("k")),
    items.select(following("k")).limit(10),
    items.join(spark.range(3), following(items.k + F.col("id")) == 4),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
