# Windows with named specifications and frames, over plain and aggregated rows.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select id, row_number() over (order by id desc) rn, rn + 1 as r2 from t
select k, sum(v), rank() over (order by sum(v) desc), sum(sum(v)) over () from t group by k having count(*) > 0 order by 3, 1
select id, rank() over w, dense_rank() over w, ntile(2) over (order by id), cume_dist() over w, percent_rank() over w from t window w as (order by v)
select id, sum(id) over (order by v range between 10 preceding and current row), last(v) ignore nulls over (order by id rows unbounded preceding), nth_value(id, 2) over (order by id) from t
select id, v - avg(v) over (partition by id % 2) + 1 as d, max(id + 1) over (partition by upper(k)) m from t
select sum(v) over (order by id rows between current row and 1 preceding) from t
select k, round(100.0 * sum(v) / sum(sum(v)) over (), 1) pct from t group by k
select distinct k, count(*) over (partition by k) from t
select id, sum(v) over (order by id) as run from t order by v, id
select * from (select *, dense_rank() over (partition by k order by v desc) r from t) where r = 1
select id, first_value(v) over (partition by k order by id), last_value(v) over (partition by k order by id rows between unbounded preceding and unbounded following) from t
select id, lag(v) ignore nulls over (order by id) a, lag(v, -1) over (order by id) b, lag(v, 1, id) over (order by id) c from t
select id, sum(1) over (partition by 1 order by id) a, row_number() over (order by null, id) b, row_number() over (order by (select 1), id) c from t
select id, sum(x) over (order by x range between 1.5 preceding and 1 following) s from t
select d, count(*) over (order by d range between interval 1 day preceding and current row) a, count(*) over (order by d range 2 preceding) b from (select date_add(date '2026-01-01', id) d from t)
select id, count(*) over (order by ts desc range between interval 2 hours preceding and current row) a from (select id, timestamp_seconds(id * 3600) ts from t)
select id, sum(v) over w2 s from t window w as (partition by k), w2 as w
select id, max(rn) over () m from (select id, row_number() over (order by id) rn from t)
select id, sum(row_number() over (order by id)) over () s from t
select id + 1 a, rank() over (order by id) + a r from t
select k, sum(v) s, rank() over (order by k) + s r from t group by k
select k, sum(v) s, rank() over (order by sum(v)) r from t group by k having s > 10
select k, sum(v) s, rank() over (order by sum(v)) r from t group by k having sum(v) > 10
select id, rank() over (order by (select count(*) from u where u.k = t.k)) r from t
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
