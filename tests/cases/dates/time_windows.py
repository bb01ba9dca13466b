# window() in a grouping and in a select list, tumbling and sliding.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders.createOrReplaceTempView("orders")
tumbling = orders.groupBy(F.window("order_ts", "2 days")).agg(F.sum("quantity"))
tumbling.printSchema()
tumbling.show(truncate=False)
tumbling.explain()
sliding = orders.groupBy(F.window("order_ts", "3 days", "2 days", "1 hour").alias("span")).count()
sliding.printSchema()
sliding.show(truncate=False)
orders.groupBy(F.window("order_ts", "1 week")).pivot("store_id").count().show(truncate=False)
days = spark.createDataFrame([("1969-12-31 23:10:00",), (None,)], ["at"])
days.select("*", F.window("at", "1 hour", "30 minutes")).show(truncate=False)
spark.sql("SELECT window.start, count(*) FROM orders GROUP BY window(order_ts, '1 week') ORDER BY 1").show()
try:
    orders.groupBy(F.window("order_ts", "1 month")).count()
except Exception as e:
    print(type(e).__name__, e)
spark.sql("SELECT cast('epoch' AS timestamp) AS epoch, to_date(' Tomorrow ') - to_date('yesterday') AS gap").show()
