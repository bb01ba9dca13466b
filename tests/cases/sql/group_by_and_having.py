# GROUP BY takes positions, aliases and ALL; HAVING and ORDER BY may use what is not selected.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select k, sum(v) s, s + 1 as s1 from t group by k
select k, count(*), count(v), count(distinct v), sum(v) filter (where id > 1), first(x, true) is null from t group by k
select k, sum(v) from t group by 1 order by 2 desc, 1
select upper(k) as kk, sum(v) from t group by kk order by kk nulls last
select k, v, count(*) from t group by all order by all
select k, sum(v) as v from t group by k having sum(v) > 10
select k, sum(v) as v from t group by k having v > 10
select sum(v) from t group by k order by k
select sum(v) from t group by k having k = 'a'
select k as kk, sum(v) from t group by k having k = 'a' order by k
select id % 2 as id, count(*) from t group by id % 2 having id % 2 = 1
select id % 2 as id, count(*) from t group by id % 2 having id = 1
select k, count(*) c from t group by k having c > 1 order by count(*), min(id)
select count(*) from t having count(*) > 1
select 1 from t having true
select count(*), sum(v) from t where false
select k from t group by k having count(*)
select count(distinct *) from t
select k, sum(case when v > 10 then 1 else 0 end) as n, avg(v) m from t group by k having n > 0 and m > 1 order by n desc, k
select case when v > 10 then 'hi' else 'lo' end, count(*) from t group by case when v > 10 then 'hi' else 'lo' end
select id + v, count(*) from t group by v + id
select id + 1 + v from t group by id + 1, v
select 'x' as tag, 5 n, count(*) from t group by tag, n
select 5, count(*) from t group by 1
select 'x', count(*) from t where false group by all
select count(*) from t group by 'a'
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
