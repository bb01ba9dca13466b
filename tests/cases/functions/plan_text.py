# Plans show the analyzer's casts, the optimizer's replacements, and operands that names leave out.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "i INT, l BIGINT, m DECIMAL(10,2), s STRING, d DATE, t TIMESTAMP, a ARRAY<INT>, r STRUCT<x: INT>"
spark.createDataFrame([], schema).createOrReplaceTempView("v")
for columns in [
    "i + l, -i, i div 2, m * 2, m > i, i > 2.5, s + 1, i << 2, i IN (1, 2), try_add(i, 1), try_cast(s AS int)",
    "nvl(i, l), nullif(i, 1), i BETWEEN 1 AND 2, if(i > 0, 1, l), CASE WHEN i IS NULL THEN s END",
    "left(s, 2), right(s, 2), trim(s), trim(BOTH 'x' FROM s), s LIKE 'a_', s ILIKE '%a', s RLIKE 'a', split(s, ',')",
    "d + 1, d - d, d + INTERVAL 1 HOUR, t - INTERVAL 1 DAY, floor(m), log(i), hash(i), rand(1)",
    "a[0] AS head, r.x, element_at(a, 1), size(a), struct(i, 1), array_join(a, '-'), transform(a, x -> x + i)",
]:
    spark.sql(f"SELECT {columns} FROM v").explain()
