# A query finds a cache when its analyzed plan is the cached one, whether it came from SQL or from the DataFrame API.
import contextlib
import io

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[2]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING, store_name STRING, city STRING, opened_on DATE", header=True)
orders.createOrReplaceTempView("orders")
stores.createOrReplaceTempView("stores")
ranked = Window.partitionBy("store_id").orderBy("quantity")
totals = "SELECT store_id, SUM(quantity) AS units FROM orders GROUP BY store_id"
best = f"WITH totals AS ({totals}) SELECT * FROM totals WHERE units > 3"
above = "SELECT * FROM orders WHERE quantity > (SELECT AVG(quantity) FROM orders)"
stocked = "SELECT * FROM stores s WHERE EXISTS (SELECT 1 FROM orders o WHERE o.store_id = s.store_id)"
pairs = [
    (orders.filter(orders.quantity > 2), "SELECT * FROM orders WHERE quantity > 2"),
    (orders.filter(orders.quantity > 2), "SELECT order_id FROM orders o WHERE 2 < o.QUANTITY"),
    (orders.filter(orders.quantity != 2), "SELECT * FROM orders WHERE quantity <> 2"),
    (orders.filter(orders.quantity.between(1, 2)), "SELECT * FROM orders WHERE quantity BETWEEN 1 AND 2"),
    (orders.filter(orders.unit_price > 1.5), "SELECT * FROM orders WHERE unit_price > 1.5"),
    (orders.filter(orders.store_id.isin("S01", "S02")), "SELECT * FROM orders WHERE store_id IN ('S01', 'S02')"),
    (orders.select("order_id", "quantity"), "SELECT order_id, quantity FROM orders"),
    (orders.select("order_id", "quantity"), "SELECT order_id, quantity AS units FROM orders"),
    (orders.select("order_id", "quantity"), "SELECT order_id, quantity FROM orders WHERE quantity > 1"),
    (orders.select("store_id").distinct(), "SELECT DISTINCT store_id FROM orders"),
    (orders.withColumn("r", orders.quantity * orders.unit_price), "SELECT *, quantity * unit_price FROM orders"),
    (orders.groupBy("store_id").sum("quantity"), totals),
    (orders.groupBy("store_id").count(), "SELECT store_id, COUNT(*) FROM orders GROUP BY 1 ORDER BY 2"),
    (orders.withColumn("n", F.rank().over(ranked)), "SELECT *, RANK() OVER (PARTITION BY store_id ORDER BY quantity) FROM orders"),
    (orders.join(stores, "store_id"), "SELECT city FROM orders JOIN stores USING (store_id)"),
    (orders.join(stores, "store_id"), "SELECT stores.store_id FROM orders JOIN stores USING (store_id)"),
    (orders.join(stores, orders.store_id == stores.store_id), "SELECT * FROM orders o JOIN stores s ON s.store_id = o.store_id"),
    (orders.orderBy("quantity"), "SELECT * FROM orders ORDER BY quantity"),
    (orders.limit(3), "SELECT * FROM orders LIMIT 3"),
    (orders, "SELECT * FROM orders a JOIN orders b USING (order_id)"),
    (orders, stocked),
    (totals, f"{totals} HAVING units > 3"),
    (totals, f"{totals} HAVING SUM(quantity) > 3"),
    (totals, f"{totals} HAVING COUNT(*) > 3"),
    (totals, f"{totals} ORDER BY MAX(quantity)"),
    (totals, best),
    (best, best),
    (best, f"SELECT COUNT(*) FROM ({best})"),
    (above, above),
    (stocked, stocked),
    ("VALUES (1), (2)", "VALUES (1), (2)"),
    ("SELECT * FROM range(3)", "SELECT * FROM range(0, 3)"),
]
for cached, query in pairs:
    (spark.sql(cached) if isinstance(cached, str) else cached).cache()
    with contextlib.redirect_stdout(io.StringIO()) as plan:
        spark.sql(query).explain()
    print(plan.getvalue().count("InMemoryRelation"), query)
    spark.catalog.clearCache()
