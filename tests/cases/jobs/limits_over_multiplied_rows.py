# Under a limit, explode and unpivot read only the rows that they need.
import json
import urllib.request

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
orders.createOrReplaceTempView("orders")


def reads(label, frame):
    url = f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/stages"
    earlier = {stage["stageId"] for stage in json.load(urllib.request.urlopen(url))}
    rows = [tuple(row) for row in frame.collect()]
    stages = [s for s in json.load(urllib.request.urlopen(url)) if s["stageId"] not in earlier and s["status"] == "COMPLETE"]
    print(label, rows, sorted((s["numTasks"], s["inputRecords"], s["inputBytes"]) for s in stages))


reads("explode", orders.select(F.explode(F.array("store_id", "product_id"))).limit(5))
reads("unpivot", orders.unpivot("order_id", ["store_id", "product_id"], "kind", "id").limit(5))
