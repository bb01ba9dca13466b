# Operators widen their operands, and overflow or division by zero is an error only in ANSI mode.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
rows = spark.sql(r"""SELECT * FROM VALUES (7, 3L, 2.5D, 12.35, '12', true, 1Y, 0.1F), (-7, -2L, -0.125D, -0.05, ' 3 ', false, -128Y, -2.5F),
    (2147483647, 9223372036854775807L, 1e300D, 99.99, '0', true, 127Y, 3e38F), (NULL, NULL, double('NaN'), NULL, NULL, NULL, NULL, NULL) AS t(i, l, d, m, s, b, y, f)""")
expressions = r"""
i + 1
i - 1L
i * 2
l + 1
l * l
y + y
-y
abs(y)
-i
+i
negative(d)
i / 2
i / 0
d / 0
i % 3
i % -1
pmod(i, 3)
pmod(i, -3)
pmod(d, 2)
mod(d, 0)
i div 2
d div 2
l div 0
m + i
m * m
m / 3
m / l
m % 2
m div 2
pmod(m, 1)
m - 0.001
m + d
m * f
i + f
f * f
f / f
s + 1
s * 1.5
s / 2
s + s
s div 2
-s
b + 1
i + NULL
NULL + NULL
NULL / 2
m + NULL
m * 99999999999999999999999999999999999999
cast(m AS decimal(38, 18)) * cast(m AS decimal(38, 18))
cast(m AS decimal(38, 30)) / 7.000000000000000000001
try_add(i, 1)
try_subtract(y, 1Y)
try_multiply(l, 2)
try_divide(i, 0)
try_mod(i, 0)
try_divide(m, 3)
i & 5
i | l
y ^ 3Y
~l
d & 1
i << 33
shiftright(l, 1)
shiftrightunsigned(i, 1)
bit_count(i)
getbit(i, 2)
"""
for ansi in ["true", "false"]:
    spark.conf.set("spark.sql.ansi.enabled", ansi)
    for text in expressions.strip().splitlines():
        try:
            frame = rows.selectExpr(text)
            print(text, "->", frame.columns, frame.dtypes[0][1], frame.schema[0].nullable, [row[0] for row in frame.collect()])
        except Exception as e:
            print(text, "->", type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")
