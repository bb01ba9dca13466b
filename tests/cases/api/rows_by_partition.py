# foreach fills a whole cache in one job, and toLocalIterator one partition at a time.
import json
import urllib.request

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext


def report(label, result):
    jobs = json.load(urllib.request.urlopen(f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/jobs"))
    held = [rdd.numCachedPartitions() for rdd in sc._jsc.sc().getRDDStorageInfo()]
    print(label, result, held, [job["numTasks"] for job in reversed(jobs)])


def size(frame):
    return frame._jdf.queryExecution().optimizedPlan().stats().sizeInBytes()


numbers = spark.range(0, 9000, 1, 3).withColumn("rest", F.col("id") % 7).cache()
rows = numbers.toLocalIterator()
report("first row", next(rows))
report("the rest", sum(row.rest for row in rows))
numbers.unpersist(blocking=True)

total, partitions = sc.accumulator(0), sc.accumulator(0)
doubled = spark.range(0, 9000, 1, 3).select((F.col("id") * 2).alias("twice")).cache()
doubled.foreach(lambda row: total.add(row.twice))
report("foreach", total.value)
doubled.filter("twice < 10").foreachPartition(lambda rows: partitions.add(100 + len(list(rows))))
report("foreachPartition", partitions.value)
report("after a shuffle", sorted(doubled.groupBy(F.col("twice") % 3).count().toLocalIterator()))
try:
    doubled.foreach(lambda row: 1 / row.twice)
except Exception as e:
    print(type(e).__name__, "ZeroDivisionError" in str(e))

orders = spark.read.csv("kiosko_week.csv", header=True)
print([path.rsplit("/", 1)[1] for path in orders.union(orders).inputFiles()], numbers.inputFiles())
print(size(orders), size(orders.select("store_id")), size(doubled.select("*")), size(spark.createDataFrame([(1,)])))
