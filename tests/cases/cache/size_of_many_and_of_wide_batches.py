# Past 400 batches Spark samples a block's size, and a batch of long rows closes at 4 MiB.
import json
import urllib.request

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext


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


def size(frame):
    frame.cache().count()
    total = sum(rdd.memSize() for rdd in sc._jsc.sc().getRDDStorageInfo())
    frame.unpersist(blocking=True)
    return total


n = F.col("id")
wide = spark.range(0, 9000, 1, 1).select(n, F.concat(F.repeat(F.lit("x"), 1500), n.cast("string")).alias("text")).cache()
jobs("fill", wide.count)
wide.unpersist(blocking=True)
spark.conf.set("spark.sql.inMemoryColumnarStorage.batchSize", 10)
for rows in [4000, 4010, 5120, 12345]:
    print(rows, size(spark.range(0, rows, 1, 1).select(n * n, n.cast("string"), n % 2 == 0)))
