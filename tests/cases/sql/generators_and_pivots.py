# Generators in the select list and in FROM, lateral views, PIVOT and UNPIVOT.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select * from explode(array(1, 2))
select id, explode(array(v, 1)), posexplode_outer(array()) from t where id < 3
select explode(map('a', 1)) as (p, q), inline(array(struct(1, 'x')))
select k, explode(collect_list(v)) from t group by k
select id, e.n, p from t lateral view explode(array(1, 2)) e as n lateral view outer posexplode(array()) f as p, q where id = 1
select id, n from t, lateral explode(array(id, 2)) as e(n) where id < 3
select stack(2, 1, 'a', 2, 'b')
select * from (select k, v, id from t) pivot (sum(id) for k in ('a', 'b' as bee))
select * from (select k, v, id from t) pivot (max(string(id)) as m, count(*) c for k in ('a', null))
select * from (select id, v, x from t) unpivot (val for col in (v, x as ex))
select e.* from (select explode(array(named_struct('a', 1))) e)
select word, count(*) from t lateral view explode(split('a b a', ' ')) w as word group by word
select col, w.col from t lateral view explode(array(1)) w where id = 1
select explode(array(1, 2)) a, explode(array(3, 4)) b
select explode(array(1, 2)) a order by a desc
select explode(array(id)) a, count(*) from t group by id
select * from explode_outer(array()) x(a)
select * from posexplode(array('a')) as p(i, s)
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
