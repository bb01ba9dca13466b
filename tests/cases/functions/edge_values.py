# Extreme operands, untyped nulls and operands that run only once.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
rows = spark.sql(r"""SELECT id, int(id) AS n, string(id) AS s FROM range(0, 4, 1, 1)""")
expressions = r"""
rand(1) BETWEEN 0.3 AND 0.62
nullif(int(rand(2) * 2), 0)
if(n % 2 = 0, rand(3), 0)
rand(NULL)
rand(n)
monotonically_increasing_id()
spark_partition_id()
sort_array(shuffle(array(n, 9, 1)))
length(uuid())
upper(NULL)
length(NULL)
abs(NULL)
round(NULL)
floor(NULL)
size(NULL)
concat(NULL, s)
concat_ws(',', NULL)
concat_ws(NULL, s)
coalesce(NULL)
greatest(NULL, NULL)
array(NULL)
NULL IN (1)
NULL = NULL
NOT NULL
reverse(NULL)
element_at(NULL, 1)
explode(NULL)
hex(NULL)
substring(NULL, 1)
format_number(NULL, 1)
format_number(s, 1)
format_string(NULL)
transform(NULL, x -> x)
map_keys(NULL)
sort_array(NULL)
isnan(NULL)
hash(NULL)
substring('abc', -2147483648, 2147483647)
substring('abc', 2147483647, 2147483647)
lpad(s, -1, 'x')
repeat('', 2147483647)
round(1e308, -308)
round(1.7976931348623157e308, -308)
round(4.9e-324, 400)
round(9223372036854775807L, -1)
round(99.95, 1)
round(n, -50)
bround(25, -1)
-9223372036854775808L div -1
-2147483648 % -1
cast(9.223372036854775807e18 AS bigint)
cast(-2147483648.9D AS int)
ceil(1e30)
pow(-8, 1 / 3)
pow(-2, 3)
pow(0, -1)
exp(710)
sqrt(-0.0D)
sin(pi())
cos(pi() / 2)
tan(pi() / 4)
log(1, 1)
cast(1e23 AS decimal(38, 0))
cast(0.1F AS decimal(20, 19))
float(16777217)
cast(-0.0D AS string)
array_distinct(array(0.0D, double('NaN'), double('NaN')))
hash(-0.0D)
id * 1.1
id / 3.0
1 / 3
2.0 / 3
10 % 3.5
1e0 * 1.10
n + 1Y
1S + 1Y
32767S + 1S
1.5 + '1'
n * 1.5F
n > '1'
n = ' 1'
s > 1.5
s IN (1, '2')
s IN (1.0, 2)
true > false
binary(s) = s
'a' < 'B'
'é' > 'z'
CASE WHEN n > 1 THEN s ELSE n END
array(s, 1)
array(1.5, 2L, 1e0)
coalesce(NULL, date'2026-01-01', '2026-02-02')
struct(n) IN (struct(1))
if(n > 1, array(1), array())
if(n > 1, struct(1 AS a), struct(2.5 AS a))
cast(NULL AS int) + int('x')
if(n > 9, int('x'), n)
nullif(n, 0) + 10 / n
nullif(n, 1) + rand(4)
(1 / n) / nullif(n, 0)
initcap('hELLO wORLD-wide o\'neil\tx')
trim('\t x \n')
s LIKE '\\x'
s LIKE '1\\'
'a\nb' LIKE 'a_b'
'a\n' RLIKE 'a$'
'a\rb' RLIKE 'a.b'
split('a1b22', '\\d')
split('a.b', '\\.')
regexp_replace('a b', '\\s', '\\\\')
regexp_replace('$5', '[$,]', '')
regexp_extract('ab', '(?<=a)(b)')
regexp_replace('a-b', '[a-zA-Z0-9_-]', '')
translate('aab', 'aa', 'xy')
instr('abc', '')
replace('aaa', 'aa', 'b')
format_string('%5s|%-5s|%c|%o|%08.3f|%,.0f', s, s, 65, 8, -1.5D, 1234.5D)
format_string('%s %s', date'2026-01-01', 1.50)
format_number(1234567.891D, 0)
format_number(0.5D, 0)
format_number(1e20, 2)
format_number(2.5F, 0)
format_number(0.1F, 10)
element_at(map(1, 'a'), id)
map(1, 'a')['1']
element_at(array(1), 1L)
array(1, 2)['1']
slice(array(1, 2), -5, 4)
"""
for text in expressions.strip().splitlines():
    try:
        frame = rows.selectExpr(text)
        print(text, "->", frame.columns, frame.dtypes[0][1], frame.schema[0].nullable, [row[0] for row in frame.collect()])
    except Exception as e:
        print(text, "->", type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")
