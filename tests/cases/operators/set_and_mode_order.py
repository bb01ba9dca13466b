# collect_set lists its values, and mode breaks its ties, in the order of the hash tables behind them.
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
schema = "order_id STRING, store_id STRING, product_id STRING, quantity INT, unit_price DOUBLE, order_ts TIMESTAMP"
orders = spark.read.csv("kiosko_week.csv", schema=schema, header=True)


def rows(frame):
    print([tuple(row) for row in frame.collect()])


numbers = spark.range(0, 40, 1, 1).selectExpr("id * 1000003 * 9001 l", "int(id * 37) i", "id / 8 d", "concat('k', id % 11) s", "id % 2 = 0 b",
                                              "cast(id / 4 as decimal(6, 2)) m", "struct(id % 4, 'x') t", "date_add(date'2026-08-03', int(id % 5)) day")
for name in numbers.columns:
    print(numbers.agg(F.collect_set(name).cast("string")).first()[0])
print(tuple(numbers.agg(*[F.mode(name) for name in ("l", "i", "d", "s", "b", "day")]).first()))
rows(orders.groupBy("store_id").agg(F.collect_set("product_id"), F.collect_set("unit_price"), F.mode("quantity"), F.mode("order_id")))
for size, partitions in ((11, 2), (12, 1), (30, 4)):
    print(spark.range(0, size, 1, partitions).agg(F.collect_set(F.col("id") * 37)).first()[0])
print(spark.range(0, 12, 1, 1).select(F.collect_set(F.col("id") % 11 * 37).over(Window.partitionBy())).first()[0])
