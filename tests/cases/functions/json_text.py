# JSON text is searched by path, written from nested values, and read into them.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
rows = spark.sql(r"""SELECT * FROM VALUES ('{"a": 1.50, "b": {"c": [1, {"d": "x\\n"}]}, "e": [{"f": "p"}, {"f": "q"}], "n": null}'), ('{\'a\': 12345678901234567890, "e": [{"f": 1}]}'), ('[1, 2]'), ('{"a": '), (''), (NULL) AS t(j)""")
expressions = r"""
get_json_object(j, '$.a')
get_json_object(j, '$.b')
get_json_object(j, '$.b.c[1].d')
get_json_object(j, "$['e'][*].f")
get_json_object(j, '$[1]')
get_json_object(j, '$.n')
get_json_object(j, '$')
get_json_object(j, 'a')
json_tuple(j, 'a', 'b')
json_array_length(j)
json_object_keys(j)
to_json(struct(1.50 AS m, NULL AS n, array(1e10, NULL, double('NaN')) AS a, date'2026-08-03' AS d, timestamp'2026-08-03 01:02:03.4567' AS t, map(1, 'é"') AS k))
to_json(array(j))
to_json(j)
from_json(j, 'a DOUBLE, b STRING, e ARRAY<STRUCT<f: STRING>>')
from_json(j, 'a INT, e ARRAY<STRUCT<f: INT>>')
from_json(j, 'ARRAY<INT>')
from_json(j, 'MAP<STRING, STRING>')
"""
for text in expressions.strip().splitlines():
    try:
        frame = rows.selectExpr(text)
        print(text, "->", frame.columns, frame.dtypes[0][1], frame.schema[0].nullable, [row[0] for row in frame.collect()])
    except Exception as e:
        print(text, "->", type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")
