# Conditions, set operations, limits and generators of the wrong type or shape.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select id, from t
select :a
select ?
select id.a from t
select * from nope(1)
select upper() from t
select upper(distinct k) from t
select upper(*) from t
select k from t order by 3
select id from t where id
select id from t where k
select id from t where null
select explode(array(1)) + 1
select id from t where explode(array(true))
select explode(id) from t
select explode(array(1)) as (a, b)
select id as (a, b) from t
select id from t union select k, w from u
select array(1) union select 1
select * from t join u on t.id
select (select k, w from u)
select id from t where id in (select k, w from u)
select id from t limit -1
select id from t limit 'a'
select * from t x(a, b)
select id + array(1) from t
"""
for query in queries.strip().splitlines():
    print(query)
    try:
        spark.sql(query)
    except Exception as e:
        print("  ", type(e).__name__, str(e).strip().splitlines()[0])
