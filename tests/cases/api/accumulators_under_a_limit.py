# A task that a limit stops early never reports what its UDF added to an accumulator.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)
calls = spark.sparkContext.accumulator(0)


@F.udf("int")
def counted(value):
    calls.add(1)
    return value


frame = orders.select(counted("quantity").alias("units"), counted(F.length("order_id")))
actions = {
    "take 3": lambda: frame.take(3),
    "take all": lambda: frame.take(40),
    "take more than there are": lambda: frame.take(41),
    "filter and collect": lambda: frame.filter("units > 1").collect(),
    "shuffle and take": lambda: frame.repartition(2).take(3),
    "cache and take": lambda: frame.cache().take(3),
}
for label, action in actions.items():
    calls.value = 0
    action()
    print(label, calls.value)
