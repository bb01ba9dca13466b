from pyspark import StorageLevel
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

SCHEMA = """order_id STRING, franchise_id INT, store_id STRING, product_id STRING,
            quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"""


def read_sales(path):
    """The orders in a file, each with its revenue."""
    orders = spark.read.csv(path, schema=SCHEMA, header=True)
    return orders.withColumn("revenue", F.col("quantity") * F.col("unit_price"))


def money():
    """An aggregate: total revenue, to the cent."""
    return F.round(F.sum("revenue"), 2).alias("money")


def print_storage():
    """Print what Spark's Storage tab would list."""
    held = sorted(spark.sparkContext._jsc.sc().getRDDStorageInfo(), key=lambda rdd: rdd.id())
    for rdd in held:
        sizes = {"memory": rdd.memSize(), "disk": rdd.diskSize()}
        places = " and ".join(place for place, size in sizes.items() if size)
        print(f"  stored: {rdd.numCachedPartitions()} of {rdd.numPartitions()} partitions, in {places}")
    if not held:
        print("  stored: nothing")
