# Filters move through joins, follow from their keys, and can narrow an outer join.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING, name STRING, city STRING, opened DATE", header=True)
products = spark.read.csv("kiosko_products.csv", schema="product_id STRING, title STRING, category STRING, cost DOUBLE", header=True)
for query in [
    orders.join(stores, "store_id").filter("store_id = 'S01'").select("order_id", "city"),
    orders.join(stores, "store_id", "left").filter("city = 'Lima'").select("order_id"),
    orders.join(stores, "store_id", "left").filter("city IS NULL").select("order_id"),
    orders.join(stores, "store_id", "full").filter("quantity > 4").select("order_id", "city"),
    orders.join(stores, (orders.store_id == stores.store_id) & (orders.quantity > 2) & (stores.city != "Lima"), "left").select("order_id", "city"),
    orders.join(stores, "store_id").filter("(quantity = 1 AND city = 'Lima') OR (quantity = 2 AND city = 'Santiago')").select("order_id"),
    orders.join(stores.groupBy("store_id").count(), "store_id", "left").select("order_id"),
    orders.groupBy("store_id").count().join(stores, "store_id", "left_semi"),
    stores.crossJoin(products).crossJoin(orders).filter((orders.store_id == stores.store_id) & (orders.product_id == products.product_id)).select("city", "title"),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
