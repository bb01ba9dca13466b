# Common table expressions nest and shadow views, and set operations widen their inputs.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select k from t union select k from u
select id from t union all select 1.5 union all select null
select k from t intersect select k from u except select 'b'
select k from t except all select k from u
(select id from t order by id limit 1) union all (select id from t order by id desc limit 1) order by 1 desc
select id, id from t where id = 1 union select 2, 3
select 1 union select '2'
with a as (select * from t), b(n, m) as (select id, v from a) select * from b join a on a.id = b.n + 1
with t as (select 1 as z) select * from t, (with t as (select z + 1 as y from t) select * from t)
with s as (select k, sum(v) n from t group by k) select a.k, b.k from s a join s b on a.n > b.n
with s as (select 1 a) select * from s union all select * from s order by a
with s (select 1 a) table s
select id as n from t union all select w from u order by n desc limit 3
select id from t union select w from u order by t.id
select k from t minus select k from u
select k from t intersect all select k from t
select null a union all select 'x' union all select null
select date '2026-01-01' union all select timestamp '2026-01-01 01:00:00'
select array(1) union all select array(null)
select * from ((select 1 a) union (select 2))
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
