# Mistakes with DataFrames: columns of another frame, ambiguous self-joins, misplaced aggregates and windows.
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
mistakes = [
    lambda: t.join(t, "id").select("v"),
    lambda: t.join(u, t.k == u.k).select("k"),
    lambda: t.select(u.name),
    lambda: t.select(u.k),
    lambda: t.withColumn("v", F.lit(1)).select(t.v),
    lambda: t.groupBy("k").count().filter("v > 1"),
    lambda: t.groupBy("k").agg(F.sum("v").alias("v")).filter(F.sum("v") > 10),
    lambda: t.groupBy("k").agg(F.col("v")),
    lambda: t.withColumn("s", F.sum("v")),
    lambda: t.filter(F.sum("v") > 1),
    lambda: t.filter(F.row_number().over(Window.orderBy("id")) == 1),
    lambda: t.union(u),
    lambda: t.select("a.b"),
    lambda: t.select("a`b"),
    lambda: t.select("id "),
    lambda: t.toDF("a.b", "k", "v", "x").select("a.b"),
    lambda: t.orderBy("nope"),
    lambda: t.repartition("nope"),
    lambda: t.limit(-1),
    lambda: t.offset(-1),
]
for mistake in mistakes:
    try:
        mistake()
    except Exception as e:
        print("  ", type(e).__name__, str(e).strip().splitlines()[0])
