# checkpoint() needs a folder and cuts the lineage. Spark lists no storage for it and counts no input from it.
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


try:
    orders.checkpoint()
except Exception as e:
    print(type(e).__name__, sc.getCheckpointDir())
sc.setCheckpointDir("saved")
print(sc.getCheckpointDir().split("/")[-2])
saved = reads("checkpoint", orders.groupBy("store_id").count().checkpoint)
reads("collect", saved.collect)
saved.explain()
print(saved.storageLevel, sc._jsc.getPersistentRDDs().size())
