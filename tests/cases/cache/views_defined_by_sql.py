# A view made from SQL text follows the views beneath it, and releasing it releases the caches built on it.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
schema = "order_id STRING, franchise_id INT, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_orders_100k.csv", schema=schema, header=True)


def size(frame):
    frame.cache().count()
    total = sum(rdd.memSize() for rdd in sc._jsc.sc().getRDDStorageInfo())
    frame.unpersist(blocking=True)
    return total


def report(label):
    print(label, [(name, spark.catalog.isCached(name)) for name in ["bulk", "north"] if spark.catalog.tableExists(name)],
          sc._jsc.getPersistentRDDs().size())


orders.createOrReplaceTempView("orders")
spark.sql("CREATE TEMP VIEW bulk AS SELECT store_id, quantity FROM orders WHERE quantity >= 4")
spark.sql("CREATE TEMP VIEW north AS SELECT * FROM bulk WHERE store_id = 'S02'")
spark.sql("CACHE TABLE bulk")
spark.sql("CACHE TABLE north")
report("both cached")
print(spark.sql("SELECT store_id, quantity FROM orders WHERE quantity >= 4").storageLevel)
spark.sql("UNCACHE TABLE bulk")
report("parent released")
spark.sql("CACHE TABLE north")
orders.limit(40).createOrReplaceTempView("orders")
report("source replaced")
print(spark.table("north").count())
spark.sql("SELECT quantity FROM bulk").explain(True)
spark.sql("SHOW VIEWS").show()
