# A column is computed only for the rows that a broadcast join lets through, so the others raise nothing.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
left = spark.createDataFrame([(1, 10, "5"), (2, 0, "x"), (3, 4, "7")], "k INT, n INT, s STRING")
left = left.select("k", (F.lit(20) / F.col("n")).alias("ratio"), F.col("s").cast("int").alias("number"))
for keys, how in [([1, 3], "inner"), ([1, 3], "semi"), ([2], "anti"), ([1, 2], "inner"), ([1], "left")]:
    right = spark.createDataFrame([(key,) for key in keys], "k INT")
    try:
        print(keys, how, left.join(F.broadcast(right), "k", how).collect())
    except Exception as e:
        print(keys, how, e.getCondition())
