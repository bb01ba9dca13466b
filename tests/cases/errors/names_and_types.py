# Names that need quoting, in suggestions and as views, and the types that aggregates accept.
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
mistakes = [
    lambda: orders.select("count(*)"),
    lambda: orders.orderBy("quantity desc"),
    lambda: orders.createOrReplaceTempView("my-view"),
    lambda: orders.select(F.rank().over(Window.partitionBy("store_id"))),
    lambda: orders.select(F.when(F.col("quantity") > 1, True).otherwise(0)),
    lambda: orders.summary("median"),
]
for mistake in mistakes:
    try:
        mistake()
    except Exception as e:
        print(type(e).__name__, "|", str(e).splitlines()[0])
orders.createOrReplaceTempView("`my-view`")
spark.catalog.cacheTable("`my-view`")
print(spark.catalog.isCached("`my-view`"), spark.catalog.dropTempView("my-view"))
orders.select(F.avg("order_ts").cast("timestamp"), F.sum("order_ts")).show()
orders.describe("quantity").printSchema()
print(type(orders), type(orders.quantity), type(spark.sparkContext))
