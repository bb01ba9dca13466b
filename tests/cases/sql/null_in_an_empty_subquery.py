# Outside ANSI mode a constant null is never in or out of a subquery, even one with no rows.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
spark.createDataFrame([(1,), (None,)], "n INT").createOrReplaceTempView("t")
for ansi in ["true", "false"]:
    spark.conf.set("spark.sql.ansi.enabled", ansi)
    for value in ["CAST(NULL AS INT)", "nullif(1, 1)", "n"]:
        test = f"{value} NOT IN (SELECT n FROM t WHERE n > 5)"
        print(ansi, value, spark.sql(f"SELECT n FROM t WHERE {test}").count())
