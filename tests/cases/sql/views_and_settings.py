# Statements make, describe and drop temporary views.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
describe select id, k from t
describe table u
show views
create or replace temp view z(a) as select id from t
select * from z where a = 1
create or replace global temporary view g as select 1 a
select g.a, global_temp.g.a from global_temp.g
drop view if exists z
set spark.sql.shuffle.partitions = 2
set spark.sql.shuffle.partitions
refresh table t
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
