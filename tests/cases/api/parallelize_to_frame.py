# A parallelized list becomes a frame. Inferring its schema runs jobs, and looks at one row only.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
rows = sc.parallelize([("tea", 1), ("bun", 2.5), (7, None)])
frames = [rows.toDF(["item", "units"]), spark.createDataFrame(sc.parallelize([("jam", 3)]), "item STRING, units INT")]
sc._jsc.sc().listenerBus().waitUntilEmpty()
print(rows.getNumPartitions(), "jobs:", len(sc.statusTracker().getJobIdsForGroup()))
for frame in frames:
    print(frame, frame.collect())
    frame.explain()
