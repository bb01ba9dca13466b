# A df["x"] keeps its side in a self-join, and reaches the key that a join by name hides.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
frames = [
    t.join(t, t.id == t.id).select(F.count("*")),
    t.alias("a").join(t.alias("b"), F.col("a.id") == F.col("b.id") + 1).select("a.id", "b.*"),
    t.join(u, "k", "left").select(u.k, t.k, u.name),
    t.join(u, "k", "full").filter(u.k.isNull()).select("id"),
    t.join(u, t.k == u.k, "left").select(u.name, u["*"], t["id"]),
    t.join(u, t.k == u.k).drop(u.k).select("k"),
    t.join(u, ["k"]).groupBy(u.k).count(),
]
for frame in frames:
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", sorted(rows, key=repr))
