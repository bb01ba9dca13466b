# The parts of dates and timestamps, by function and by extract, around the ends of years and before 1970.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
times = spark.createDataFrame([("2026-08-03 08:02:01.5",), ("2021-01-03 23:59:59",), ("2024-12-30 00:00:00",), ("1969-12-31 23:59:58.25",), (None,)], "s STRING")
times = times.selectExpr("timestamp(s) t")
times.selectExpr(*(f"{name}(t)" for name in "year quarter month day dayofyear dayofweek weekday weekofyear dayname monthname hour minute second".split())).show()
times.selectExpr("extract(yearofweek FROM t)", "extract(dow_iso FROM t)", "extract(second FROM t)", "date_part('doy', t)", "extract(hour FROM t - timestamp'2026-01-01')").show()
times.selectExpr(*(f"date_trunc('{unit}', t)" for unit in ["YEAR", "quarter", "week", "hour", "second", "never"]), "trunc(t, 'mm')", "trunc(t, 'day')").show()
times.selectExpr("unix_seconds(t)", "unix_millis(t)", "unix_timestamp(t)", "unix_date(to_date(t))", "from_utc_timestamp(t, '-05:00')").show()
