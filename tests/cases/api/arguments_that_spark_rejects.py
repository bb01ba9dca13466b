# Calls that look reasonable, but that PySpark rejects.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
frame = spark.createDataFrame([(1, 2.0, "a"), (2, 3.0, "b")], "n INT, x DOUBLE, s STRING")
mistakes = {
    "two directions": lambda: frame.orderBy(F.desc("n"), ascending=False).collect(),
    "count(*) in a pivot": lambda: frame.groupBy("n").pivot("s").agg(F.count("*")),
    "a Column to pivot": lambda: frame.groupBy("n").pivot(frame.s),
    "a Column to sum": lambda: frame.groupBy("n").sum(frame.x),
    "a Column as a pattern": lambda: frame.s.like(frame.s),
    "a Column as a separator": lambda: F.concat_ws(F.lit(","), "s"),
    "a Column as a format": lambda: F.to_date("s", F.lit("y")),
    "a bare number": lambda: F.coalesce("x", 0),
    "whole weights": lambda: frame.randomSplit([3, 1]),
    "a limit as text": lambda: frame.limit("5"),
    "a tuple to isin": lambda: frame.filter(frame.n.isin((1, 2))),
}
for label, mistake in mistakes.items():
    try:
        print(label, mistake())
    except Exception as e:
        print(label, type(e).__name__, getattr(e, "getCondition", lambda: "")())
