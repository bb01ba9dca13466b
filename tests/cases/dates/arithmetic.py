# Adding days and months, and measuring between dates, at the ends of months.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
pairs = [("2024-01-31 10:00:00", "2024-02-29 09:00:00"), ("2026-08-03 08:00:00", "2025-03-15 20:30:00"), ("2026-01-15 12:00:00", "2026-02-15 11:59:59")]
times = spark.createDataFrame(pairs, "a STRING, b STRING").selectExpr("timestamp(a) a", "timestamp(b) b")
times.selectExpr("date_add(a, 30)", "date_sub(a, 366)", "datediff(b, a)", "add_months(a, 1)", "last_day(b)", "next_day(a, 'Mon')").show()
times.selectExpr("months_between(b, a)", "months_between(b, a, false)", "timestampdiff(MONTH, a, b)", "timestampdiff(HOUR, a, b)", "timestampadd(QUARTER, -1, a)").show()
spark.sql("SELECT make_date(2024, 2, 29), make_timestamp(2026, 1, 1, 23, 59, 60) t, try_make_timestamp(2026, 13, 1, 0, 0, 0) n, timestamp_seconds(1.5), make_dt_interval(1, 2) i").show(truncate=False)
for call in ["make_date(2026, 2, 30)", "next_day(date'2026-01-01', 'x')", "date_add(date'2026-01-01', 1L)"]:
    try:
        spark.sql(f"SELECT {call}").collect()
    except Exception as e:
        print(type(e).__name__, e.getCondition())
