# createDataFrame deals rows to partitions in the batches that Python pickles.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
for count in (0, 3, 12, 25, 47, 1000, 20000):
    frame = spark.createDataFrame([(n,) for n in range(count)], "n INT")
    sizes = frame.groupBy(F.spark_partition_id().alias("partition")).count().collect()
    print(count, frame.rdd.getNumPartitions(), [tuple(row) for row in sorted(sizes)])
