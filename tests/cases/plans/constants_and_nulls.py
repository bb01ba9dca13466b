# The optimizer works out constants and nulls before any row is read.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
items.createOrReplaceTempView("items")
for text in [
    "SELECT k + 1 + 2 AS a, 2 * k * 3 AS b, k * 1 AS c, x + 1 + 2 AS d, k + NULL AS e, 1 + 2 * 3 AS f FROM items",
    "SELECT coalesce(NULL, k, 1, 2) AS a, nvl(k, 0) AS b, if(true, k, 2) AS c, if(k > 1, true, false) AS d FROM items",
    "SELECT CASE WHEN false THEN 1 WHEN k > 1 THEN 2 WHEN true THEN 3 ELSE 4 END AS a, if(k > 5, 1 / 0, 1) AS b FROM items",
    "SELECT concat(v, concat('-', v)) AS a, upper(lower(v)) AS b, named_struct('p', k, 'q', v).q AS c FROM items",
    "SELECT try_multiply(2000000000, k) AS a, try_add(1, try_add(k, 2147483645)) AS b FROM items",
    "SELECT * FROM items WHERE k = 2 AND x > k",
    "SELECT * FROM items WHERE k = 1 AND k = 2",
    "SELECT * FROM items WHERE v NOT IN ('a', NULL)",
    "SELECT one, count(*) FROM (SELECT *, 1 AS one FROM items) WHERE one = 1 GROUP BY one",
    "SELECT a + 1 FROM VALUES (1), (2), (3) t(a) WHERE a > 1",
]:
    print(text)
    query = spark.sql(text)
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
