# Which tied rows a sorted show or limit gives follows from how Spark selects and merges them.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)


def rows(frame):
    print([tuple(row) for row in frame.collect()])


for count in (1, 3, 7, 20):
    rows(orders.orderBy("quantity").limit(count).select("order_id"))
rows(orders.orderBy(F.desc("unit_price"), "store_id").limit(9).select("order_id"))
numbers = spark.range(0, 9000, 1, 5).withColumn("k", F.col("id") * 7919 % 13)
rows(numbers.orderBy("k").limit(12))
rows(numbers.orderBy(F.desc(F.floor(F.col("id") / 50))).limit(12))
rows(numbers.orderBy("k").offset(5).limit(4))
rows(numbers.orderBy("k").limit(10).groupBy("k").agg(F.collect_list("id")))
print(numbers.tail(3), numbers.offset(8998).collect())
