# Without adaptive execution, a plan shows its codegen runs and reused exchanges at once.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
products = spark.read.csv("kiosko_products.csv", schema="product_id STRING, title STRING, category STRING, cost DOUBLE", header=True)
items = spark.createDataFrame([(1, "a", 1.5), (2, "b", 2.5), (2, "c", 0.0), (None, None, None)], "k INT, v STRING, x DOUBLE")
spark.conf.set("spark.sql.adaptive.enabled", "false")
spark.conf.set("spark.sql.shuffle.partitions", "4")
counts = orders.groupBy("store_id").count()
for query in [
    counts.union(counts),
    items.join(counts, items.v == counts.store_id).join(items.select("k"), "k").orderBy("k"),
    orders.join(products, "product_id").select("title").union(orders.join(products, "product_id").select("title")),
    orders.select("store_id").crossJoin(spark.sql("VALUES (1), (2)")),
    orders.agg(F.max("store_id")),
]:
    query.explain()
    print(sorted(str(tuple(row)) for row in query.collect())[:8])
