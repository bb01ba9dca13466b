# How repr() shows columns, rows and types.
from pyspark.sql import Row, Window
from pyspark.sql import types as T

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
a = F.col("a")
window = Window.partitionBy("a").orderBy("b").rowsBetween(-1, 0)
for column in [a * 2, a != 2, -a, a.alias("b"), a.cast("int"), a.desc(), a.isNull(), a.isin(1, 2), a[1], a.b, F.lit(2**40),
               F.when(a > 1, "x").otherwise(None), F.sum(a).over(window), F.expr("a + 1"), a.between(1, 2), F.round(a, 2)]:
    print(column)
Pair = Row("left", "right")
print(Pair, Pair(1, 2), "left" in Pair(1, 2), Pair(1, 2) == (1, 2), Row(a=[Row(b=1)]).asDict(True))
schema = T.StructType.fromDDL("a ARRAY<STRUCT<b: DECIMAL(5,2)>>, m MAP<STRING, TINYINT> NOT NULL, t INTERVAL HOUR TO MINUTE")
print(schema, schema.json(), schema["m"].dataType.simpleString(), sep="\n")
spark.createDataFrame([], schema).printSchema()
spark.createDataFrame([], schema).printSchema(2)
