# Conditions are simplified within three-valued logic.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
items.createOrReplaceTempView("items")
for text in [
    "SELECT * FROM items WHERE NOT (k > 1 OR v IS NULL)",
    "SELECT * FROM items WHERE (k = 1 AND v = 'a') OR (k = 1 AND x > 2)",
    "SELECT * FROM items WHERE (k = 1 OR v = 'b') AND (k = 1 OR x > 2)",
    "SELECT * FROM items WHERE k > 0 AND v > 'a' AND x > 0 AND v > 'a'",
    "SELECT * FROM items WHERE k = 1 OR NOT k = 1",
    "SELECT * FROM items WHERE k IN (1) OR k IN (2, 2, 3) OR k IN (4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14)",
    "SELECT * FROM items WHERE v LIKE 'a' OR v LIKE 'b%' OR v LIKE '%c' OR v LIKE '%d%' OR v LIKE 'e%f' OR v LIKE '_g'",
    "SELECT * FROM (SELECT k, CASE WHEN k > 1 THEN 'big' ELSE 'small' END AS size FROM items) WHERE size = 'big'",
    "SELECT * FROM (SELECT k, CASE WHEN k > 1 THEN 'big' ELSE 'small' END AS size FROM items) WHERE size = 'small'",
]:
    print(text)
    query = spark.sql(text)
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
