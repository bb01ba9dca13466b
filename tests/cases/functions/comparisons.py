# Comparisons and conditionals bring their operands to one type and skip the rows that do not reach a branch.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
rows = spark.sql(r"""SELECT * FROM VALUES (7, 3L, 2.5D, 12.35, '12', true, 1Y, 0.1F), (-7, -2L, -0.125D, -0.05, ' 3 ', false, -128Y, -2.5F),
    (2147483647, 9223372036854775807L, 1e300D, 99.99, '0', true, 127Y, 3e38F), (NULL, NULL, double('NaN'), NULL, NULL, NULL, NULL, NULL) AS t(i, l, d, m, s, b, y, f)""")
expressions = r"""
i > 2.5
i <= -6.5
7.5 >= i
i = 7.0
m > 1
m = d
d > 1e308
d = d
d < d
f = 0.1
s = 12
s < 4.5
s = '12'
b = i
b = 'true'
i <=> NULL
i != 7
i == 7
i BETWEEN 0 AND 9
i NOT BETWEEN 0 AND l
i IN (7, NULL)
i IN (1, 2L, 7.0)
s IN (12, 3)
i IN (l, 7)
i IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, NULL)
i IN (true)
array(i) < array(1, 2)
struct(i, s) = struct(7, '12')
map(1, 2) = map(1, 2)
b AND NULL
b OR NULL
NOT b
b AND i
i AND i
b AND 'true'
s = '0' OR 1 / int(s) > 0
if(i > 9, 0, i + 1)
if(i, 1, 2)
if(b, 1, 'x')
if(b, 1, b)
CASE WHEN b THEN 1 WHEN i < 0 THEN 2.5 END
CASE i WHEN 7 THEN 'a' ELSE 'b' END
CASE WHEN i THEN 1 END
coalesce(i, l, 0)
coalesce(s, 1)
coalesce(1, i / 0)
coalesce(b, i)
nvl(m, 0)
ifnull(i, 0.5)
nvl2(i, s, 'none')
nullif(i, 7)
nullifzero(i)
zeroifnull(m)
isnan(d)
isnan(i)
nanvl(d, 0)
nanvl(f, f)
greatest(i, l, m)
least(d, 1)
greatest(i, s)
least(i)
equal_null(i, 7)
typeof(m + 1)
decode(i, 7, 'seven', NULL, 'none', 'other')
assert_true(i > 0)
raise_error('stop')
"""
for ansi in ["true", "false"]:
    spark.conf.set("spark.sql.ansi.enabled", ansi)
    for text in expressions.strip().splitlines():
        try:
            frame = rows.selectExpr(text)
            print(text, "->", frame.columns, frame.dtypes[0][1], frame.schema[0].nullable, [row[0] for row in frame.collect()])
        except Exception as e:
            print(text, "->", type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")
