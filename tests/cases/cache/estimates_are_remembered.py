# A frame keeps the size estimate that it first gave, or that its join was planned with, after the cache fills.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
size = lambda frame: frame._jdf.queryExecution().optimizedPlan().stats().sizeInBytes()
slim = orders.select("store_id", "quantity").cache()
asked, planned, joined = slim.filter("quantity > 1"), slim.filter("quantity > 2"), slim.join(spark.range(3).toDF("quantity"), "quantity")
print(size(asked))
planned.explain()
joined._jdf.queryExecution().executedPlan().toString()
slim.explain("cost")
slim.count()
slim.explain("cost")
print(size(asked), size(planned), size(joined), size(slim.filter("quantity > 1")))
