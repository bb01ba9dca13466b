# A view over CSV files, the catalog's facts, percentile_cont, and schemas with VARCHAR.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders.createOrReplaceTempView("orders")
spark.sql("CREATE TEMP VIEW stores USING csv OPTIONS (path 'kiosko_stores.csv', header true, inferSchema = 'true')")
spark.sql("CREATE TEMP VIEW lines (a STRING, b INT) USING CSV OPTIONS (path 'kiosko_stores.csv')")
for query in [
    "SELECT * FROM stores",
    "SHOW COLUMNS IN lines",
    "SHOW DATABASES",
    "SELECT current_catalog(), current_database(), version()",
    "SELECT percentile_cont(0.35) WITHIN GROUP (ORDER BY unit_price), percentile_cont(array(0.1, 0.7)) WITHIN GROUP (ORDER BY quantity ASC) FILTER (WHERE quantity > 1) FROM orders",
]:
    frame = spark.sql(query)
    print(frame.dtypes, frame.isLocal(), [tuple(row) for row in frame.collect()])
catalog = spark.catalog
print(catalog.listCatalogs(), catalog.listDatabases()[0][:3], catalog.getTable("stores"), catalog.databaseExists("other"))
try:
    spark.read.csv("kiosko_stores.csv", schema="store_id VARCHAR(3)")
except Exception as e:
    print(type(e).__name__, str(e).splitlines()[0])
