# The order of distinct rows follows the order that Spark gives the keys, and which keys miss its small hash map.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)


def firsts(frame):
    print(*(row[0] for row in frame.collect()))


firsts(orders.distinct())
orders.dropDuplicates(orders.columns[::-1]).explain()
spark.conf.set("spark.sql.shuffle.partitions", 1)
numbers = spark.range(0, 12, 1, 1)
number = F.col("id")
for key in [
    F.when(number != 2, number),
    number / 2,
    (number / 2).cast("float"),
    (number * 131072).cast("decimal(10,0)"),
    (number * 97 - 300).cast("decimal(30,5)"),
    F.timestamp_seconds(number * 86400 * 8),
    F.array(F.when(number != 2, number)),
]:
    firsts(numbers.select(key).distinct())
gaps = numbers.groupBy(F.when(number % 5 != 1, number % 5))
firsts(gaps.count())
firsts(gaps.agg(F.sum(number.cast("decimal(20,0)"))))
for key in [number * 4096, F.concat(F.lit("é-"), number)]:
    rows = spark.range(0, 12000, 1, 1).groupBy(key).count().collect()
    print([row[0] for row in rows[::1000]])
