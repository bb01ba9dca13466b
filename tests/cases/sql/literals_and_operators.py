# Literals, operators, predicates, casts and lambdas, with their types and default names.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
t = spark.sql("VALUES (1, 'a', 10, 1.5D), (2, 'a', 20, NULL), (3, 'b', NULL, 2.5D), (4, NULL, 20, 4D), (5, 'c', 7, 0.5D) AS t(id, k, v, x)")
u = spark.sql("VALUES ('a', 'Ann', 10), ('b', 'Bob', NULL), ('d', 'Dee', 20) AS u(k, name, w)")
t.createOrReplaceTempView("t")
u.createOrReplaceTempView("u")
queries = r"""
select 1, -1, 1.50, 1e2, 10L, 3S, 2Y, 1.5F, 2BD, .5, 1., 2147483648, -2147483648, 99999999999999999999, 0.00
select 'a' 'b', 'it''s', "q", 'a\nb', r'a\nb', '\u00e9', '\%', x'4a', null, true
select date '2026-08-03', timestamp '2026-08-03 01:02:03', timestamp_ntz '2026-08-03 01:02:03'
select 1 + 2 * 3, (1 + 2) * 3, 7 div 2, 7 % 3, - -1, +1, ~1, 1 & 3 | 4 ^ 1, 1 << 2, 16 >> 1, 'a' || 'b' || 'c', 1 - -1, 1 -1
select not 1 = 2, 1 <> 2, 1 != 2, 1 == 1, 1 <=> null, true and false or true, true and true and true and true, ! true
select id between 1 and 2, id not between 1 and 2, k is null, k is not null, (id > 1) is true, (v > 10) is not false, (v > 10) is unknown, v is distinct from 20, v is not distinct from 20 from t
select k like 'a%', k not like 'a%', k ilike 'A', k rlike '^a', k like 'a!%' escape '!', id in (1, 2), id not in (1, null) from t
select id from t where k like any ('a%', 'b%') and k not like all ('z%')
select case k when 'a' then 1 when 'b' then 2 end, case when v > 10 then 'hi' else 'lo' end from t
select cast(id as string), cast(cast(id as long) as string), id::double, try_cast(k as int), cast(id + 1 as long), cast(t.v as decimal(5,2)) from t
select current_date is null, current_timestamp is null
select transform(array(1, 2), x -> x + id) a, aggregate(array(1, 2), 0, (a, b) -> a + b) b, filter(array(1, 2, 3), (x, i) -> i > 0) c, exists(array(1), x -> x = id) d from t
select struct(id, k as kk, v + 1), (id, k), array(t.id, v), struct(*) from t where id = 1
select ID, T.K, `v`, t.`X` from T
select id + 1 as a, a * 2 as b, b + a as c, a from t
select id as v, v + 1 from t
select id order_, k key, v value, x as from from t
select id from t where (k, v) in (('a', 10), ('c', 7))
select id from t where ((select 1) + 1) = id
select id from t where
select 1 a, 2 a
select left('abc', 2), right('abc', 1), if(true, 1, 2), date('2026-01-01'), timestamp('2026-01-01'), int('1'), char(65), any(true), current_date() = current_date
select id from t where not id in (1, 2) and not k is null and not (v > 10)
select id from t where id between 2 and 4 and k between 'a' and 'b' or not id between 1 and 4
select 1; ;
select transform(array(1), x -> transform(array(2), y -> x + y + id)) r, transform(array(named_struct('f', 1)), s -> s.f) q from t where id = 1
"""
for query in queries.strip().splitlines():
    print(query)
    frame = spark.sql(query)
    rows = [tuple(row) for row in frame.collect()]
    print("  ", [f"{field.name}: {field.dataType.simpleString()}{'?' * field.nullable}" for field in frame.schema])
    print("  ", rows if "order by" in query.split(")")[-1] else sorted(rows, key=repr))
