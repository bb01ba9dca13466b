# Nested loops, cartesian products, EXISTS under OR, and NOT IN with nulls.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()


def rows(frame):
    print([tuple(row) for row in frame.collect()])


left = spark.sql("select * from values (1), (2), (null), (5) t(k)")
right = spark.sql("select * from values (2), (null), (0), (3) t(j)")
for how in ("inner", "left", "right", "full", "semi", "anti"):
    print(how)
    rows(left.join(right.hint("broadcast"), F.col("k") < F.col("j"), how))
    rows(left.hint("broadcast").join(right, F.col("k") < F.col("j"), how))
rows(spark.range(0, 4, 1, 2).join(spark.range(10, 14, 1, 2).hint("shuffle_replicate_nl")))
left.createOrReplaceTempView("l")
right.createOrReplaceTempView("r")
for test in ("k not in (select j from r)", "k not in (select j from r where j > 0)", "k not in (select j from r where rand(1) > 1)",
             "k = 5 or exists (select 1 from r where j = k)", "k = 5 or exists (select 1 from r where j > k)"):
    rows(spark.sql("select k from l where " + test))
