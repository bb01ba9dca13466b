# A sort-merge join becomes a broadcast join when a side turns out small and is spread over enough reducers.
import json
import urllib.request

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
schema = "order_id STRING, franchise_id INT, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_orders_100k.csv", schema=schema, header=True)


def api(path):
    return json.load(urllib.request.urlopen(f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/{path}"))


def jobs(label, action):
    earlier = len(api("jobs"))
    result = action()
    stages = {stage["stageId"]: stage for stage in api("stages")}
    shapes = []
    for job in sorted(api("jobs"), key=lambda job: job["jobId"])[earlier:]:
        listed = [stages[number] for number in sorted(job["stageIds"])]
        shapes.append(" ".join(
            f"~{s['numTasks']}" if s["status"] == "SKIPPED" else f"{s['numTasks']}({s['inputRecords']},{s['inputBytes']})" for s in listed))
    print(label, "->", result, shapes)


def local(count, name):
    return spark.createDataFrame([(i, i * 2) for i in range(count)], ["k", name])


for rows in [5, 100]:
    for how in ["inner", "left", "full", "semi"]:
        joined = local(rows, "a").join(local(rows + 2, "b"), "k", how)
        jobs(f"{rows} {how}", lambda: [row.k for row in joined.collect()[:8]])
joined = local(5, "a").join(local(7, "b"), "k", "left")
joined.collect()
joined.explain()
totals = orders.groupBy("store_id").count()
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "100k")
jobs("totals joined back", orders.join(totals, "store_id").filter("count > 30000").count)
