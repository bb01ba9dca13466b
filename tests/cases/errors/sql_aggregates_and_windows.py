# Aggregates and windows are rejected where Spark rejects them.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select k from t group by k having sum(v) > 10 order by max(id) desc
select k, sum(v) as v from t group by k order by sum(v), k
select k, (select max(w) from u where u.k = t.k), count(*) from t group by k
select id, sum(v) from t
select id, sum(v) from t group by k
select * from t group by k
select sum(max(v)) from t
select k from t where sum(v) > 1 group by k
select k from t group by sum(v)
select k, sum(v) from t group by 2
select k, sum(v) s from t group by s
select k from t group by 3
select k from t group by k having v > 1
select k from t group by k order by v
select id from t having id > 1
select id from t order by sum(v)
select id from t where row_number() over (order by id) = 1
select k from t group by k having rank() over (order by k) = 1
select id from t order by row_number() over (order by v desc, id)
select row_number() over () from t
select upper(k) over () from t
select count(distinct k) over () from t
select sum(row_number() over (order by id)) from t
select lag(v) over (order by id rows between 1 preceding and current row) from t
select k, sum(v) over () from t group by k
select grouping(k) from t group by k
"""
for query in queries.strip().splitlines():
    print(query)
    try:
        spark.sql(query)
    except Exception as e:
        print("  ", type(e).__name__, str(e).strip().splitlines()[0])
