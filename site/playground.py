from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()
schema = """order_id STRING, franchise_id INT, store_id STRING, product_id STRING,
            quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"""
orders = spark.read.csv("kiosko_orders_1m.csv", schema=schema, header=True)
sales = orders.withColumn("revenue", F.col("quantity") * F.col("unit_price"))

sales.cache()
for key in ["store_id", "product_id"]:
    sales.groupBy(key).agg(F.round(F.sum("revenue"), 2).alias("revenue")).orderBy(key).show()
sales.unpersist()
