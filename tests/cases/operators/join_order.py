# Each join strategy gives its matches and its unmatched rows in its own order.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()


def rows(frame):
    print([tuple(row) for row in frame.collect()])


left = spark.sql("select * from values (1, 'a'), (2, 'b'), (null, 'c'), (2, 'd'), (5, 'e'), (3, 'f') t(k, l)")
right = spark.sql("select * from values (2, 'b'), (null, 'q'), (3, 'a'), (2, 'z'), (4, 's'), (2, 'c') t(j, r)")
equal = F.col("k") == F.col("j")
for hint in ("broadcast", "merge"):
    for how in ("inner", "left", "right", "full", "semi", "anti"):
        print(hint, how)
        rows(left.join(right.hint(hint), equal, how))
        rows(left.join(right.hint(hint), equal & (F.col("l") < F.col("r")), how))
for how in ("inner", "left", "semi", "anti"):
    rows(left.join(right.hint("shuffle_hash"), equal, how))
for how in ("right", "full"):
    print(sorted(map(str, left.join(right.hint("shuffle_hash"), equal, how).collect())))
