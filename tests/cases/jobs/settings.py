# Settings read back as they were set, and bad or fixed ones are refused under their own conditions.
from pyspark import StorageLevel
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
schema = "order_id STRING, franchise_id INT, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_orders_100k.csv", schema=schema, header=True)


def attempt(label, action):
    try:
        print(label, "->", action())
    except Exception as e:
        print(label, "->", type(e).__name__, e.getCondition())


for key in ["adaptive.enabled", "files.maxPartitionBytes", "files.openCostInBytes", "files.minPartitionNum", "broadcastTimeout",
            "adaptive.advisoryPartitionSizeInBytes", "defaultCacheStorageLevel", "legacy.timeParserPolicy", "catalogImplementation",
            "execution.pythonUDF.arrow.enabled", "execution.arrow.pyspark.enabled", "caseSensitive"]:
    attempt(key, lambda: spark.conf.get("spark.sql." + key))
for key in ["spark.app.name", "spark.memory.fraction", "spark.driver.memory", "spark.rdd.compress", "my.key"]:
    attempt(key, lambda: spark.conf.get(key))
attempt("fallback", lambda: spark.conf.get("spark.sql.shuffle.partitions", "7"))
for key, value in [("spark.sql.shuffle.partitions", "many"), ("spark.sql.shuffle.partitions", 0), ("spark.sql.adaptive.enabled", "no"),
                   ("spark.sql.files.maxPartitionBytes", "1.5m"), ("spark.memory.fraction", "0.1"), ("spark.executor.memory", "2g"),
                   ("spark.sql.catalogImplementation", "hive"), ("spark.app.name", "other"), ("my.key", 1)]:
    attempt(f"set {key}", lambda: spark.conf.set(key, value))
spark.conf.set("spark.sql.files.maxPartitionBytes", "1MB")
print(spark.conf.get("spark.sql.files.maxPartitionBytes"), orders.rdd.getNumPartitions())
spark.sql("SET spark.sql.shuffle.partitions=3").show(truncate=False)
spark.conf.unset("spark.sql.shuffle.partitions")
print(spark.conf.get("spark.sql.shuffle.partitions"))
