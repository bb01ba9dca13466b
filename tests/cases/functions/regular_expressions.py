# Regular expressions follow Java, empty matches included.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
rows = spark.sql(r"""SELECT * FROM VALUES ('Spark SQL', 'a', 3), ('  año ß 😀 ', 'ñ', -2), ('', '', 0), ('a,b,,c,', ',', 2), (NULL, NULL, NULL) AS t(s, p, n)""")
expressions = r"""
s RLIKE '^\\w+ '
s RLIKE p
regexp(s, 'ñ.')
regexp_like(s, '(?i)sql$')
s RLIKE '('
s RLIKE 'a{'
s RLIKE '\\u00f1'
regexp_extract(s, '(\\w)(x)?', 2)
regexp_extract(s, '\\p{L}+', 0)
regexp_extract(s, '\\w')
regexp_extract_all(s, '(\\p{Alpha})')
regexp_extract_all(left(s, 7), '\\w*', 0)
regexp_replace(p, '', '-')
regexp_replace(left(s, 7), 'a*', '-')
regexp_replace(s, '(?<v>[ao])', '$' || '{v}$1\\$')
regexp_replace(s, '[^\\w-.]', '')
regexp_replace(s, '^.', '_', 2)
regexp_replace(s, 'a', '$2')
regexp_replace(s, '\\p{Punct}', '')
regexp_replace(s, '\\b', '|')
regexp_count(s, '[a-c]')
regexp_substr(s, '[b-z]+')
regexp_instr(s, ' $')
split(s, p)
split(s, ',', 2)
split(s, '')
split(s, '', 3)
split(s, '\\s+')
split(s, '.')
split(s, '(?=[a-c])')
split(left(s, 7), '|')
split(s, '[, ]', n)
str_to_map('a:1,b,c:2:3')
str_to_map('a=1;a=2', ';', '=')
"""
for text in expressions.strip().splitlines():
    try:
        frame = rows.selectExpr(text)
        print(text, "->", frame.columns, frame.dtypes[0][1], frame.schema[0].nullable, [row[0] for row in frame.collect()])
    except Exception as e:
        print(text, "->", type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")
