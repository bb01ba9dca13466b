# Joins by condition, USING and NATURAL; a merged key stays reachable by its qualifier.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select * from t join u using (k)
select k, t.k, u.k from t full join u using (k)
select u.*, id from t left join u using (k) where u.k is null or t.k = 'a' order by u.k, id
select * from t right join u using (k)
select * from t natural join u
select u.k, count(*) from t left join u using (k) group by u.k
select * from t join u using (k) join u u2 on u2.k = u.k
select * from t left semi join u on t.k = u.k
select * from t anti join u using (k)
select a.id, b.id from t a, t b where a.v = b.v and a.id < b.id
select count(*) from t cross join u
select count(*) from (t join u on t.k = u.k) left join t t2 on t2.id = t.id + 1
select /*+ broadcast(u), coalesce(1), nonsense */ id, name from t join u on t.k = u.k
select t.k, max(u.w) from t left join u on t.k = u.k group by t.k order by t.k
select a.id, b.id from t a left join t b on a.id = b.id + 1 where b.id is null
select * from t a join t b using (id, k) join t c using (id) where id = 1
select t.*, u.* from t join u using (k)
select id from t left outer join u on t.k = u.k and w > 5 where name is null
select count(*) from t join u
select count(*) from t inner join u on true full outer join t z on false
select * from t join u on t.k = u.k join t on true
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
