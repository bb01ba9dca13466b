# Which filters reach the parser, once casts are taken off their columns.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders.createOrReplaceTempView("orders")
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING, name STRING, city STRING, opened DATE", header=True)
stores.createOrReplaceTempView("stores")
for text in [
    "SELECT order_id FROM orders WHERE quantity > 3.5",
    "SELECT order_id FROM orders WHERE 4.5 < quantity AND quantity < 3000000000",
    "SELECT order_id FROM orders WHERE quantity = 1.5",
    "SELECT order_id FROM orders WHERE quantity IN (5.0, 2.5)",
    "SELECT order_id FROM orders WHERE to_date(order_ts) = '2026-08-04'",
    "SELECT order_id FROM orders WHERE store_id IN ('S02', 'S01') OR quantity IS NULL",
    "SELECT order_id FROM orders WHERE quantity * unit_price > 5 AND product_id LIKE 'P%'",
    "SELECT store_id FROM stores WHERE opened > TIMESTAMP '2020-01-01 10:00:00'",
]:
    print(text)
    query = spark.sql(text)
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
