# to_char writes a number to a picture of digits, and to_number reads it back.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
rows = spark.sql(r"""SELECT * FROM VALUES (1234.50, '1,234.50'), (-7.00, '-7'), (0.25, '.25'), (0.00, '0012'), (123456.78, '$12.345'), (NULL, NULL) AS t(m, s)""")
expressions = r"""
to_char(m, '9,999.99')
to_char(m, '000,000.00')
to_char(m, '$999,990.00')
to_char(m, 'S9999')
to_char(m, 'MI9999.9')
to_char(m, '9999.999MI')
to_char(m, '9999.99S')
to_char(m, '9999.99PR')
to_char(m, 'S$9999D99')
to_varchar(12, '999')
to_char(1.5D, '9.99')
to_char(date'2026-08-03', 'dd/MM')
try_to_number(s, '9,999.99')
try_to_number(s, 'S9999.99')
try_to_number(s, '0000')
try_to_number(s, '$99.999')
try_to_number(s, 'MI0,000.00')
to_number('<12>', '999PR')
to_number('12-', '999MI')
to_number(' 1 2 ', '999')
to_number(s, '9')
to_binary('4142')
try_to_binary(s)
to_binary(if(m > 0, 'QUI=', NULL), 'base64')
try_to_binary(s, 'base64')
to_binary(s, 'utf-8')
to_binary('x', 'hex')
"""
for text in expressions.strip().splitlines():
    try:
        frame = rows.selectExpr(text)
        print(text, "->", frame.columns, frame.dtypes[0][1], frame.schema[0].nullable, [row[0] for row in frame.collect()])
    except Exception as e:
        print(text, "->", type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")
