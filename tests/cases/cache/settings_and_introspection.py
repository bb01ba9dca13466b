# The default level, coalescing inside a cached plan, and releasing a cache's RDD behind Spark SQL's back.
import json
import urllib.request

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
sc = spark.sparkContext


def reads(label, action):
    url = f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/stages"
    earlier = {stage["stageId"] for stage in json.load(urllib.request.urlopen(url))}
    result = action()
    stages = sorted(json.load(urllib.request.urlopen(url)), key=lambda stage: stage["stageId"])
    ran = [(s["numTasks"], s["inputRecords"], s["inputBytes"]) for s in stages if s["stageId"] not in earlier and s["status"] == "COMPLETE"]
    print(label, result, ran, [rdd.numCachedPartitions() for rdd in sc._jsc.sc().getRDDStorageInfo()])
    return result


manager = spark._jsparkSession.sharedState().cacheManager()
spark.conf.set("spark.sql.defaultCacheStorageLevel", "disk_only")
orders.createOrReplaceTempView("orders")
for mark in [orders.cache, orders.persist, lambda: spark.catalog.cacheTable("orders"), lambda: spark.sql("CACHE LAZY TABLE orders")]:
    mark()
    print(orders.storageLevel, manager.isEmpty())
    spark.catalog.clearCache()
spark.conf.unset("spark.sql.defaultCacheStorageLevel")

spark.conf.set("spark.sql.optimizer.canChangeCachedPlanOutputPartitioning", True)
reads("coalesced", orders.groupBy("store_id").count().cache().count)
spark.catalog.clearCache()
print(manager.isEmpty())

reads("filling", orders.cache().count)
for rdd in sc._jsc.getPersistentRDDs().values():
    rdd.unpersist(True)
reads("blocks dropped", orders.count)
print(orders.storageLevel, orders.semanticHash() == orders.select("*").semanticHash(), orders.semanticHash() == orders.limit(1).semanticHash())
print(orders.unpersist().filter("quantity > 1")._jdf.queryExecution().analyzed().toString())
stores = orders.select("store_id").cache()
print(stores.count(), stores._jdf.queryExecution().optimizedPlan().stats(), orders.filter("quantity > 1")._jdf.queryExecution().optimizedPlan().stats())
