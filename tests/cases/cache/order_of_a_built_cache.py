# A built cache changes how coalesce groups partitions and which side a cross join broadcasts, and a sorted one ends a top-n early.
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


numbers = spark.range(0, 12, 1, 12).cache()
numbers.count()
print([row.id for row in numbers.coalesce(3).collect()])
letters = spark.createDataFrame([("a",), ("b",)], ["letter"]).cache()
print([tuple(row) for row in letters.crossJoin(numbers).collect()][:4])
spark.catalog.clearCache()
ranked = spark.range(0, 30000, 1, 1).select((F.col("id") % 3).alias("k"), "id").sortWithinPartitions("k").cache()
ranked.count()
reads("top", lambda: ranked.orderBy("k").take(3))
