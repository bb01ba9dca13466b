# Under a limit, explode, unpivot and joins read only the rows that they need, and a UDF a hundred.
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
stores = spark.read.csv("kiosko_stores.csv", schema="store_id STRING", header=True)
reads("join", stores.join(orders, "store_id", "left").select("order_id").limit(3))
small = orders.filter(F.udf(lambda quantity: quantity < 3, "boolean")("quantity")).select("quantity")
reads("udf", small.limit(2))
small.explain()
for bad in [198, 200]:
    evens = spark.range(0, 1000, 1, 1).filter("id % 2 = 0")
    try:
        print(evens.filter(F.udf(lambda number: 1 // (number - bad), "long")("id") < 5).take(2))
    except Exception as e:
        print(type(e).__name__)
