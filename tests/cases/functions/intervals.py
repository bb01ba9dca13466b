# Dates, timestamps and intervals add, subtract and scale.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
rows = spark.sql(r"""SELECT * FROM VALUES (date'2026-01-31', timestamp'2026-03-01 08:30:00.5', 3), (NULL, NULL, NULL) AS t(d, t, n)""")
expressions = r"""
d + n
n + d
d - 1
d + 1L
d - date'2025-12-25'
t - d
t - '2026-01-01'
d - '2026-01-01'
'2026-01-01' - d
d + d
t + t
t + 1
t - 1
d * 2
d + NULL
d - NULL
t - NULL
d + interval 1 day
d - interval 2 days
d + interval 36 hours
d + interval 1 month
t - interval 1 year
t - interval 90 minutes
interval 1 day + t
'2026-01-01' + interval 1 hour
string((t - d) * n)
(t - d) / 7
1.5 * interval 1 hour
string(interval 1 year / n)
interval 1 day / 0
interval 1 day + interval 2 hours
interval 1 day - interval 1 second
-(t - d)
abs(d - t)
(t - d) div interval 1 hour
t - d > interval 1 day
int(d - date'2026-01-01')
bigint(t - d)
d < t
d = '2026-01-31'
coalesce(d, t)
try_add(d, 1)
"""
for text in expressions.strip().splitlines():
    try:
        frame = rows.selectExpr(text)
        print(text, "->", frame.columns, frame.dtypes[0][1], frame.schema[0].nullable, [row[0] for row in frame.collect()])
    except Exception as e:
        print(text, "->", type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")
