# What createDataFrame infers from Python values, and what it rejects.
import collections
import datetime
from decimal import Decimal

from pyspark.sql import Row

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()


def attempt(label, action):
    try:
        print(label, "->", action())
    except Exception as e:
        print(label, "->", type(e).__name__, getattr(e, "getCondition", lambda: "")())


Point = collections.namedtuple("Point", "x y")
samples = {
    "nested": [([1, None], {"a": 1.5}, Row(p=1, q="x"), (1, "a"))],
    "named tuples": [Point(1, 2.0), Point(None, 3.0)],
    "text absorbs the rest": [("a",), (1,), (True,), (2.5,)],
    "dicts with gaps": [{"b": 1}, {"a": "x", "c": [b"\x00"]}],
    "moments": [(datetime.timedelta(hours=36), Decimal("1.25"), datetime.datetime(2026, 8, 3, 1, tzinfo=datetime.timezone(datetime.timedelta(hours=5))))],
    "empty list": [([],)],
    "a set": [({1},)],
    "date and timestamp": [(datetime.date(2026, 8, 3),), (datetime.datetime(2026, 8, 3),)],
}
for label, rows in samples.items():
    attempt(label, lambda: (spark.createDataFrame(rows), spark.createDataFrame(rows).collect()))
attempt("fewer names", lambda: spark.createDataFrame([(1, 2, 3)], ["a"]).columns)
attempt("one type", lambda: spark.createDataFrame([1, None], "int").collect())
attempt("too big", lambda: spark.createDataFrame([(300,)], "a TINYINT"))
attempt("too short", lambda: spark.createDataFrame([(1,)], "a INT, b INT"))
attempt("not null", lambda: spark.createDataFrame([(None,)], "a INT NOT NULL"))
attempt("rounded", lambda: spark.createDataFrame([(Decimal("1.255"),)], "a DECIMAL(4,2)").collect())
