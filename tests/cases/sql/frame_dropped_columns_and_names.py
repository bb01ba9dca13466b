# Filters and sorts reach dropped columns and unselected aggregates, and items get Spark's names.
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
frames = [
    t.withColumn("v", F.lit(1)).filter(t.v > 10),
    t.select("id").filter("v > 10"),
    t.select("id").filter(t.v > 10).orderBy(F.desc("x")),
    t.select("k").distinct().orderBy("v").select(F.count("*")),
    t.drop("v").filter(F.col("v") > 10),
    t.withColumnRenamed("v", "w").filter("v > 10"),
    t.groupBy("k").count().filter("count > 1"),
    t.groupBy("k").count().filter(F.sum("v") > 10),
    t.groupBy("k").count().orderBy(F.max("id")),
    t.groupBy("k").agg(F.sum("v")).orderBy("sum(v)", "k"),
    t.groupBy("k").agg(F.sum("v")).filter("sum(v) > 10"),
    t.groupBy((F.col("id") % 2).alias("odd"), F.upper("k")).agg(F.count("*"), F.sum("v").cast("int")),
    t.select(F.col("id").cast("string").cast("int"), F.col("id").alias("a").cast("long"), (F.col("id") + 1).cast("long"), F.col("id").alias("a") + 1),
    t.select(F.sum(F.col("v").alias("b"))),
    t.select(F.sum("v").over(Window.partitionBy("k")), F.row_number().over(Window.partitionBy("k").orderBy(F.desc("id")))),
    t.select("id", F.sum("id").over(Window.orderBy("v").rangeBetween(-10, 0)).alias("s"), F.sum("id").over(Window.orderBy("id").rowsBetween(Window.unboundedPreceding, -1)).alias("r")),
    t.withColumn("e", F.explode(F.array("id", "v"))).filter("id = 1"),
    t.select(F.explode(F.array("id")).alias("e"), F.rank().over(Window.orderBy("id")).alias("r")),
    t.select(F.struct("id", t.k, F.col("v").alias("z"), F.lit(1)).alias("s")).select("s.*", "s.id", F.col("s").z, F.col("s")["k"]),
    t.select(F.transform(F.array("id"), lambda a: a + F.col("v")).alias("r")),
    t.cube("k", "v").agg(F.grouping("k"), F.grouping_id(), F.count("k")),
    t.rollup("k").count().orderBy("k", "count"),
    t.groupBy().pivot("v").agg(F.max("k")),
    t.groupBy("k").pivot("v", [10, 20]).agg(F.collect_list("id")),
    t.unpivot("id", ["v", "x"], "what", "n"),
    t.select("id", "v").unpivot("id", None, "what", "n"),
]
for frame in frames:
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", sorted(rows, key=repr))
