# Sums that overflow raise an error in ANSI mode; the try forms and legacy mode do not.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
longs = "from values (9223372036854775807L), (1L), (-5L) t(x)"
decimals = "from values (99999999999999999999999999999999999999BD), (1BD) t(x)"
queries = [f"select {name}(x) {source}" for source in (longs, decimals) for name in ("sum", "try_sum", "avg", "try_avg")]
for ansi in ("true", "false"):
    spark.conf.set("spark.sql.ansi.enabled", ansi)
    for query in queries + ["select corr(x, 1) from values (1), (2) t(x)"]:
        try:
            print(spark.sql(query).first())
        except Exception as error:
            print(type(error).__name__, error.getCondition())
