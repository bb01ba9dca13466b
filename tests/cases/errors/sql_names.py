# Unknown and ambiguous names in SQL, with the suggestions that Spark makes.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select * from
select from t
select idd from t
select t.idd from t
select z.id from t
select nam from t join u on t.k = u.k
select k from t join u on t.k = u.k
select k from t a, t b
select id
select id from (select id, id + 1 as id from t)
select id + 1 as a from t where a > 1
select id from t where k = "a" and k = a
select z.* from t
select id.* from t
select * from nope
select * from db.nope
select nope(id) from t
select distinct k from t order by v
select * from t join u using (id)
select 1 as a, 2 as a, a + 1
select distinct k as kk from t order by k
select 5 / 2, 5 div 2, -5 % 3, 1e-2, 1.e1, 2 * -id, - id, -(1), 1--1
select s.b from (select named_struct('a', 1) s)
select * from default.t
cache table nope
uncache table nope
"""
for query in queries.strip().splitlines():
    print(query)
    try:
        spark.sql(query)
    except Exception as e:
        print("  ", type(e).__name__, str(e).strip().splitlines()[0])
