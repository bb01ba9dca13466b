# Rollups, cubes and grouping sets, with grouping() in the select list, HAVING and ORDER BY.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select k, v, sum(id), grouping(k), grouping_id() from t group by rollup(k, v)
select k, v, sum(id) from t group by k, v with cube having grouping(k) = 1 order by grouping(v), v
select k, v, count(k) from t group by grouping sets ((k), (v), (), (k))
select k, v, count(*) from t group by k, rollup(v) order by k, v
select coalesce(k, 'all'), sum(v) from t group by rollup(k) having k is null
select k, v, count(*) from t group by k, v grouping sets (k, (k, v))
select k, sum(v), rank() over (partition by grouping(k) order by sum(v)) r from t group by rollup(k)
select count(*) from t where false group by rollup(k)
select k, sum(v) from t group by rollup(k) order by sum(v), k
select k, sum(v) from t group by rollup(k) order by max(id), k
select k, sum(v) from t group by rollup(k) having count(*) > 1 order by grouping(k)
select k, sum(v) from t group by rollup(k) order by grouping(k), k
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
