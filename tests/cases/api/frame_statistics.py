# The statistics of df.stat, and writing to the noop format to fill a cache.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
orders = spark.read.csv("kiosko_week.csv", header=True, inferSchema=True)
print(round(orders.stat.corr("quantity", "unit_price"), 9), round(orders.cov("quantity", "unit_price"), 9))
print(orders.approxQuantile(["quantity", "unit_price"], [0.0, 0.5, 0.9], 0.01))
orders.crosstab("store_id", "quantity").orderBy(1).show()
print([row.order_id for row in orders.sampleBy("store_id", {"S01": 0.3, "S03": 0.5}, seed=4).collect()])
orders.cache().write.format("noop").mode("overwrite").save()
for rdd in spark.sparkContext._jsc.sc().getRDDStorageInfo():
    print(rdd.numCachedPartitions(), rdd.storageLevel(), rdd.storageLevel().description(), str(rdd).split(";", 1)[1][-80:])
print(orders.sameSemantics(orders.alias("o")), orders.sameSemantics(orders.limit(1)), orders.isEmpty())
