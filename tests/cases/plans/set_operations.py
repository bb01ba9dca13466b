# Set operations become unions, aggregates, joins and filters.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
for query in [
    items.union(items.filter("k > 1")).union(items).filter("v = 'b'").select("k"),
    items.union(items).distinct(),
    items.filter("false").union(items),
    items.select("k").intersect(orders.select("quantity")),
    orders.select("quantity").subtract(items.select("k")),
    items.subtract(items.filter("k > 1")),
    items.select("k").exceptAll(items.filter("v = 'b'").select("k")),
    items.select("k").intersectAll(orders.select("quantity")),
    items.repartition(4, "k").union(items.repartition(4, "k")).groupBy("k").count(),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
