# Patterns print and parse as Java's do, and Spark refuses the letters that changed in its third release.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
def attempt(call):
    try:
        print(call, "->", spark.sql(f"SELECT string({call})").first()[0])
    except Exception as e:
        print(call, "->", type(e).__name__, e.getCondition(), str(e).partition("] ")[2].partition(". Use")[0] if "PARSE" in str(e) else "")


moment = "timestamp'2026-08-13 00:02:00.123456'"
for pattern in ["G y yy yyyyy D L MMM MMMM Q QQQ QQQQ E EEEE F", "a h K k H mm ss S SSSSSSSSS", "VV z O X xxx Z", "'at' h 'o''clock'", "YYYY", "e", "A", "b", "ddd"]:
    attempt(f'date_format({moment}, "{pattern}")')
for text, pattern in [
    ("20260803", "yyyyMMdd"), ("aug 3 99", "MMM d yy"), ("12:05 AM", "h:mm a"), ("10 +0130", "HH Z"), ("2026 60", "yyyy D"), ("10:00:00.1", "HH:mm:ss.SSS"),
    ("2026-08", "yyyy-MM[-dd]"), ("2026-8-3", "yyyy-MM-dd"), ("2026-02-30", "yyyy-MM-dd"), ("2026-01-01 1", "yyyy-MM-dd"), ("24:00", "HH:mm"), ("Mon", "E"),
]:
    attempt(f"to_timestamp('{text}', '{pattern}')")
for call in ["to_date('x')", "try_to_date('x')", "try_to_timestamp('x', 'yyyy')", "to_date('3/8/2026', 'd/M/yyyy')", "unix_timestamp('2026-08-03 08:00:00')", "from_unixtime(-1)"]:
    attempt(call)
