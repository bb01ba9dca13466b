# Mistyped SQL raises a ParseException that points at the token.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
selec * from t
select * form t
select id k v from t
select id from t where id = = 1
select id from t where k = 'a
select (id from t
select id) from t
select count(* from t
select id from t group k
select id from t order id
select id from t order by id where v > 1
select id from t limit 1 order by id
select top 3 id from t
select id from t limit 1, 2
select id from t; select 1
select id from t where id between 1
select id from t join u on
select id as 'x' from t
select id 'x' from t
select id, row_number() over (order by id) r from t qualify r = 1
select año from t
select 1 /* open
;
select cast(id as number) from t
select cast(id as varchar) from t
select cast(id as decimal(2, 4)) from t
"""
for query in queries.strip().splitlines():
    print(query)
    try:
        spark.sql(query)
    except Exception as e:
        print("  ", type(e).__name__, str(e).strip().splitlines()[0])
