# Ranks, buckets and the offset functions, with and without IGNORE NULLS, across batches.
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()


def rows(frame):
    print([tuple(row) for row in frame.collect()])


spark.sql("select * from values (1, 1, null), (2, 1, 'b'), (3, 2, null), (4, 3, 'd'), (5, 3, 'e'), (6, 3, null), (7, 4, 'g') t(id, k, v)").createOrReplaceTempView("t")
for call in ("rank()", "dense_rank()", "percent_rank()", "cume_dist()"):
    print(call, [row[0] for row in spark.sql(f"select {call} over (order by k) from t").collect()])
for call in ("ntile(3)", "ntile(9)", "lag(v)", "lag(v, 2, 'none')", "lag(id, -1, k)", "lead(v, 0)", "lag(v) ignore nulls", "lead(v, 2, 'none') ignore nulls",
             "nth_value(v, 2)", "nth_value(v, 2) ignore nulls", "last(v) ignore nulls", "first(v, true)", "stddev(id)", "median(id)"):
    frame = "" if call.startswith("median") else "order by id"
    print(call, [row[0] for row in spark.sql(f"select {call} over ({frame}) from t").collect()])
numbers = spark.range(0, 20000, 1, 3).select("id", (F.col("id") * F.col("id") % 7).alias("g"), (F.col("id") % 1000).alias("k"))
window = Window.partitionBy("g").orderBy("k")
columns = [F.rank().over(window), F.sum("id").over(window), F.lead("k", 40).over(window), F.count("*").over(window.rangeBetween(-3, 2))]
rows(numbers.select("k", *[column.alias(f"c{i}") for i, column in enumerate(columns)]).agg(*[F.sum(F.col(f"c{i}") * F.col("k")) for i in range(4)]))
for rank in (F.row_number(), F.rank(), F.dense_rank()):
    rows(numbers.withColumn("r", rank.over(window)).filter("r <= 4").agg(F.count("*"), F.sum("k")))
