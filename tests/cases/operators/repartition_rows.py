# Round-robin, hash and range exchanges put each row in the partition where Spark puts it.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)


def rows(frame):
    print([tuple(row) for row in frame.collect()])


where = F.spark_partition_id()
rows(orders.repartition(3).select(F.substring("order_id", 7, 2), where))
rows(orders.repartition(4, "store_id", "quantity").select(F.substring("order_id", 7, 2), where))
rows(orders.repartitionByRange(3, F.desc("quantity"), "order_id").select(F.substring("order_id", 7, 2), where))
nested = spark.range(0, 8, 1, 1).select("id", F.array("id", F.lit(None)), F.struct(F.col("id").cast("string")), F.col("id").cast("decimal(30,2)"),
                                       F.create_map(F.col("id").cast("int"), F.lit("x")), (F.col("id") - 3).cast("float"))
print([row.id for row in nested.repartition(2).collect()])
rows(spark.range(0, 10, 1, 5).coalesce(2).select("id", where))
rows(spark.range(20, -3, -4, 4).select("id", where))
for shuffled in (orders.repartition(7), orders.repartition(25), orders.repartition(8, "store_id")):
    for count in (1, 3, 5):
        rows(shuffled.coalesce(count).groupBy(where).agg(F.count("*"), F.last("order_id")))
