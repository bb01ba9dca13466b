# Mistakes whose error comes from an unexpected place, and a cache that fails while it fills.
from pyspark.sql import Row, SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders.createOrReplaceTempView("orders")
recent = lambda key: orders.select(F.count("*").over(Window.orderBy(key).rangeBetween(-2, 0)))
mistakes = {
    "days counted in longs": lambda: recent(F.to_date("order_ts")),
    "a range of text": lambda: recent("store_id"),
    "several rows for one": lambda: spark.sql("SELECT (SELECT store_id FROM orders)").collect(),
    "failure in a subquery": lambda: spark.sql("SELECT (SELECT max(1 / (quantity - 1)) FROM orders)").collect(),
    "colons for a reader": lambda: spark.read.csv("kiosko_week.csv", schema="order_id: STRING"),
    "a frame for a name": lambda: spark.catalog.cacheTable(orders),
    "a column for a name": lambda: orders.withColumn(F.col("one"), F.lit(1)),
    "ragged rows": lambda: spark.createDataFrame([(1, 2), (3,)], ["a", "b"]).collect(),
    "failure while caching": lambda: spark.sql("CACHE TABLE shares AS SELECT 1 / (quantity - 1) AS share FROM orders"),
}
for label, mistake in mistakes.items():
    try:
        mistake()
    except Exception as e:
        print(f"{label}: {type(e).__name__}", e.getCondition() if hasattr(e, "getCondition") else "")
print([(table.name, spark.catalog.isCached(table.name)) for table in spark.catalog.listTables()])
try:
    spark.sql("SELECT cast(double('NaN') AS INT)").collect()
except Exception as e:
    print(str(e).splitlines()[0])

row = orders.select("store_id", "quantity").first()
row.__fields__ = ["shop", "units"]
print(type(row) is Row, row, row.units, orders.select("store_id", "quantity").first())
