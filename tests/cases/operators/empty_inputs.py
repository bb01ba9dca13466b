# Operators cope with no rows, no partitions and no columns.
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
some = spark.range(0, 6, 1, 2).select("id", (F.col("id") * 2).alias("a"), F.col("id").cast("string").alias("s"))
print(some.unpivot("s", ["id", "a"], "name", "value").count(), some.select().distinct().count(), some.select().repartition(3).count())
print(some.select(F.explode(F.array("id", "a"))).count(), some.crossJoin(some.select()).count(), some.cube().count().collect())
for adaptive in ("true", "false"):
    spark.conf.set("spark.sql.adaptive.enabled", adaptive)
    for none in (some.filter("a = 1"), spark.range(0).select("id", F.lit(1).alias("a"), F.lit("x").alias("s"))):
        other = none.toDF("j", "b", "t")
        frames = [none.orderBy("s"), none.orderBy("s").limit(2), none.groupBy("s").agg(F.collect_set("a")), none.repartition(3).coalesce(2),
                  none.select(F.sum("a").over(Window.orderBy("id"))), none.rollup("s").count(), none.sample(True, 2.0, 1)]
        print([frame.collect() for frame in frames], none.agg(F.max("s"), F.collect_list("a"), F.median("a"), F.mode("s")).first())
        for condition in (F.col("id") == F.col("j"), F.col("id") < F.col("j")):
            print([(len(some.join(other, condition, how).collect()), len(other.join(some, condition, how).collect())) for how in ("inner", "left", "full", "anti")])
