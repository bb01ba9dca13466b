# Narrow decimals are eight bytes, while wide ones, binaries and nested values are stored whole and never compressed.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext


def size(frame):
    frame.cache().count()
    total = sum(rdd.memSize() for rdd in sc._jsc.sc().getRDDStorageInfo())
    frame.unpersist(blocking=True)
    return total


n = F.col("id")
columns = {
    "byte": (n % 100).cast("byte"),
    "short in runs": (n / 500).cast("short"),
    "float": (n / 7).cast("float"),
    "decimal(10,2)": (n / 4).cast("decimal(10,2)"),
    "constant decimal": F.lit(1.5).cast("decimal(10,2)"),
    "decimal(20,2)": (n / 4).cast("decimal(20,2)"),
    "constant decimal(20,2)": F.lit(1.5).cast("decimal(20,2)"),
    "decimal(38,18)": (n * 1000 + 500).cast("decimal(38,18)"),
    "binary": n.cast("string").cast("binary"),
    "void": F.lit(None),
    "array of ints": F.array(n.cast("int"), F.lit(1), F.lit(None)),
    "array of strings": F.array(n.cast("string"), F.lit("Kiosko Centro")),
    "struct": F.struct(n, n.cast("string"), (n / 4).cast("decimal(20,2)")),
    "map": F.create_map(n.cast("string"), n / 2),
}
for label, column in columns.items():
    frame = spark.range(0, 12000, 1, 1).select(column.alias("value"))
    print(f"{label:<24}{size(frame):>9,}{size(frame.limit(1)):>6}", frame.cache().tail(1))
    frame.unpersist(blocking=True)
