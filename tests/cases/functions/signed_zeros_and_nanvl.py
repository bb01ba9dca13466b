# Arrays keep both zeros apart, and nanvl leaves its second operand alone until it is needed.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
zeros = spark.createDataFrame([([0.0], [-0.0, None, float("nan")])], ["a", "b"])
print(*zeros.selectExpr("array_distinct(concat(a, b, b))", "array_union(a, b)", "array_intersect(a, b)", "array_except(a, b)", "arrays_overlap(a, b)").first())
values = spark.createDataFrame([(1.0, 0), (None, 0), (float("nan"), 4)], ["value", "divisor"])
print([row[0] for row in values.selectExpr("nanvl(value, 1 / divisor)").collect()])
