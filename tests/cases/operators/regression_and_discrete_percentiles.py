# Regression aggregates to the last digit over merged partitions, with nulls and constant operands; percentile_disc.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
points = spark.range(0, 200, 1, 3).selectExpr("id % 7 AS k", "nullif(id % 11, 3) / 3 AS x", "nullif(id * id % 13, 4) * 0.1D AS y")
points = points.union(spark.sql("VALUES (7, 1, 2), (7, 1, 3), (8, 1, 2), (8, 2, 2), (9, 1, 1), (10, NULL, 1)"))
fits = [function("y", "x") for function in (F.regr_slope, F.regr_intercept, F.regr_r2, F.regr_sxy)]
picks = F.expr("percentile_disc(array(0, 0.07, 0.28, 0.5, 0.7, 1)) WITHIN GROUP (ORDER BY x)")
summary = points.groupBy("k").agg(*fits, picks)
print(summary.dtypes)
for row in sorted(summary.collect()):
    print(*row)
spark.range(25).selectExpr("percentile_disc(0.28) WITHIN GROUP (ORDER BY id)").show()
spark.range(25).selectExpr("percentile_disc(0.28) WITHIN GROUP (ORDER BY id)", "regr_slope(id, id)").explain()
