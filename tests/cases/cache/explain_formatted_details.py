# Formatted plans of a cache over a cache, of a sorted one, and of one that holds only numbers.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
slim = orders.select("store_id", "quantity")
nested = slim.cache().filter("quantity > 2").cache()
nested.select("store_id").explain("formatted")
spark.catalog.clearCache()
ordered = slim.orderBy("quantity").cache()
ordered.count()
ordered.select("store_id").explain("formatted")
spark.range(3).cache().filter("id > 1").explain("formatted")
