# Scalar subqueries, correlated or not, give counts of zero and nulls where nothing matches.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select id, (select max(w) from u) from t
select id, (select count(*) from u where u.k = t.k) from t
select id, (select count(*) + 1 from u where u.k = t.k having count(*) = 0) from t
select id, (select coalesce(sum(w), -1) from u where u.k = t.k) from t
select id, (select name from u where u.k = t.k) from t
select id, (select count(*) from t b where b.v > a.v) + 1 as r from t a
select id, (select sum(b.v) from t b where b.id <= a.id) from t a
select id from t a where v = (select max(v) from t b where b.k = a.k)
select id from t where v > (select avg(v) from t i where i.k = t.k)
select name, (select id from t where t.k = u.k order by v desc limit 1) from u
select k, sum(v) from t group by k having sum(v) > (select avg(v) from t)
select k from t group by k having count(*) > (select count(*) from u where u.k = t.k)
select k, sum(v) / (select sum(v) from t) from t group by k
select sum((select count(*) from u where u.k = t.k)) from t
select id, (select t.id + 1) from t
select id, (select count(distinct w) from u where upper(u.k) = upper(t.k)) from t
select id, (select collect_list(w) from u where u.k = t.k) from t
select id, (select max(b.id) from t b join u on b.k = u.k where u.w = t.v) from t
with s as (select k, sum(v) n from t group by k) select * from s where n = (select max(n) from s)
select id, (select max(w) from u where u.k = t.k) m from t order by m, id
select id, (select distinct w from u where u.k = t.k) from t
select id, (select max(w) from u where u.k = t.k group by u.k) from t
select id, (select max(w) from u where u.k = t.k group by name) from t
select id, (select max(w) from u where u.k = t.k or u.w = t.v) from t
select id, (select count(*) from u where t.v > 10) from t
select id from t where 0 = (select count(*) from u where u.k = t.k)
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
