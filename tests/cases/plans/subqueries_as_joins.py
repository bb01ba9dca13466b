# IN, EXISTS and correlated subqueries become joins.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders.createOrReplaceTempView("orders")
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING, name STRING, city STRING, opened DATE", header=True)
stores.createOrReplaceTempView("stores")
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
items.createOrReplaceTempView("items")
for text in [
    "SELECT order_id FROM orders WHERE store_id IN (SELECT store_id FROM stores WHERE city = 'Lima')",
    "SELECT order_id FROM orders WHERE quantity > 3 AND store_id NOT IN (SELECT store_id FROM stores WHERE city = 'Lima')",
    "SELECT city FROM stores s WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.store_id = s.store_id)",
    "SELECT v FROM items WHERE k IN (SELECT quantity FROM orders) OR v IS NULL",
    "SELECT order_id FROM orders a WHERE quantity > (SELECT avg(quantity) + 2 FROM orders b WHERE a.store_id = b.store_id)",
]:
    print(text)
    query = spark.sql(text)
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
