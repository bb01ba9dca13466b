# IN, NOT IN and EXISTS follow three-valued logic, correlated or not.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select id from t where v in (select w from u)
select id from t where v not in (select w from u)
select id from t where v not in (select w from u where w is not null)
select id from t where (k, v) in (select k, w from u)
select id from t where (k, v) not in (select k, w from u)
select id, v in (select w from u), v not in (select w from u), exists (select 1 from u where u.k = t.k) from t
select id from t where id = 5 or v in (select w from u)
select id from t where exists (select * from u) and not exists (select * from u where w > 100)
select id from t where exists (select * from u where u.w > t.v)
select id from t where v not in (select w from u where u.k = t.k)
select id from t where id in (select max(id) from t b where b.k = t.k)
select id from t where id in (select max(id) from t group by k)
select id from t where exists (select count(*) from u where u.k = t.k)
select id from t where exists (select k from t b where b.k = t.k group by k having count(*) > 1)
select id from t where exists (select 1 from u where u.k = t.k limit 1)
select id from t where k in (select k from u where w in (select v from t))
select id from t where exists (select 1 from u where u.k = t.k and exists (select 1 from t c where c.v = u.w))
select id, name from t left join u on t.k = u.k and u.w in (select v from t)
select count(*) from t natural left join (select 1 as q)
select a.k from (select k from t) a join (select k from t) b on a.k = b.k
select * from ((select 1 a) x join (select 1 a) y using (a))
select k from t group by k having sum(v) in (select w from u)
select k as z from t group by k having exists (select 1 from u where u.k = t.k)
select id, case when exists (select 1 from u where u.k = t.k) then 1 else 0 end e from t
select id from t where 0 in (select count(*) from u where u.k = t.k)
select id from t where k in (select k from u order by k limit 1)
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
