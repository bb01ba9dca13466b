# Stars, aliases, keywords used as names, and the clauses that order and cut the rows.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select s.a, s.b.c, s['a'], arr[0], m['k'], m.k, s.* from (select named_struct('a', 1, 'b', named_struct('c', 2)) s, array(5) arr, map('k', 1) m)
select * except (v, x) from t
select distinct k from t order by t.k desc
select id from t order by v desc, x, id
select id from t order by id limit 2 offset 1
select id from t order by -id limit 1 + 1
select id from t order by id limit all
values (1, 'a'), (2.5, null)
select * from values 1, 2 v(a)
select * from range(3) r, range(1, 6, 2) s(n)
table u
from u select name
select * from t tablesample (2 rows)
select id from t distribute by k sort by id
select distinct k as kk from t order by kk
select `a b`, `c``d` from (select 1 `a b`, 2 `c``d`)
select date, year, count, order, user, end, left, first, rows, values from (select 1 date, 2 year, 3 count, 4 as order, 5 user, 6 as end, 7 as left, 8 first, 9 rows, 10 as values)
select 1 limit, 2 offset, 3 window, 4 group, 5 table, 6 all, 7 interval, 8 over, 9 filter
select 2nd, _x, a1 from (select 1 2nd, 2 _x, 3 a1)
select 1 as `x` order by x
select id from t order by 'a', true, 1 + 1, id desc
select id from t sort by id desc limit 0
select id from t offset 3
select id, k from t cluster by id
select * from range(5, 0, -2)
select z.a from (select array(named_struct('a', 1)) z)
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
