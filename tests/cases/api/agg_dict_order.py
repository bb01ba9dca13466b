# The columns of agg({...}) come in the order of the JVM's hash maps, not the dict's.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
names = ["quantity", "unit_price", "a", "b", "total", "año", "weight", "id", "x1", "x2", "x3", "x4", "x5", "x6"]
frame = spark.createDataFrame([tuple(range(len(names)))], names)
for count in (2, 3, 4, 5, 8, 14):
    print(frame.agg({name: "max" for name in names[:count]}).columns)
frame.groupBy("id").agg({"*": "count", "quantity": "mean", "total": "std"}).show()
