# Renaming, dropping and replacing columns, with names that differ in case or repeat.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()


def attempt(label, action):
    try:
        print(label, "->", action())
    except Exception as e:
        print(label, "->", type(e).__name__, getattr(e, "getCondition", lambda: "")())


frame = spark.createDataFrame([(1, 2.0, "a")], "n INT, x DOUBLE, s STRING")
other = spark.createDataFrame([("b", 3)], "S STRING, n LONG")
attempt("replace keeps the place", lambda: frame.withColumn("X", F.lit(0)).columns)
attempt("renames in turn", lambda: frame.withColumnsRenamed({"n": "m", "m": "k"}).columns)
attempt("drop", lambda: frame.drop("N", F.col("s"), F.col("missing"), F.lit(1)).columns)
attempt("drop both", lambda: frame.crossJoin(other).drop("s").columns)
attempt("drop ambiguous", lambda: frame.crossJoin(other).drop(F.col("s")).columns)
attempt("same name twice", lambda: frame.withColumns({"a": frame.n, "A": frame.n}))
attempt("too few names", lambda: frame.toDF("a"))
attempt("star", lambda: frame.select(frame["*"], F.struct(frame["*"]).alias("all")).first())
attempt("by name", lambda: frame.unionByName(other, allowMissingColumns=True).collect())
attempt("unknown key", lambda: frame.dropDuplicates(["z"]))
attempt("no partitions", lambda: frame.repartition(0))
attempt("unknown statistic", lambda: frame.summary("middle"))
frame.select().show()
frame.unpivot("s", ["n", "x"], "name", "value").show()
