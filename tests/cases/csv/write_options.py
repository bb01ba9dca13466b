# Writing trims values, quotes only those that need it, and tells an empty string from null.
import glob

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
frame = spark.sql("""SELECT '#a' a, ' x ' b, '' c, string(NULL) d, 'q"r' e, 'a,b;c' f, 'b\\\\s,' g, 'l\\nm' h, 'año €' i, 1e10 j, 0.00000001 k, true l,
    TIMESTAMP'2026-01-01 01:02:03.456789' m, DATE'2026-01-01' n, TIMESTAMP_NTZ'2026-01-01 01:02:03' o""")
for options in [
    {},
    {"header": True, "escape": '"'},
    {"quoteAll": True, "nullValue": "NA"},
    {"sep": ";", "emptyValue": "", "escapeQuotes": False, "lineSep": "\r\n"},
    {"ignoreLeadingWhiteSpace": False, "dateFormat": "d MMM yy", "timestampFormat": "h:mm a", "encoding": "ISO-8859-1"},
]:
    frame.write.mode("overwrite").options(**options).csv("out")
    print([open(path, "rb").read() for path in glob.glob("out/part-*")])
