# A column's inferred type depends on every value, and on the order in which they come.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
columns = [["1", "1."], ["1.5e1", "2"], ["1e1", "2"], ["1" * 38, "1"], ["1" * 39, "1"], ["3000000000", "1" * 19 + "0"], ["1" * 21, "0.5"],
           ["2026-08-03", "2026"], ["2026", "2026-08-03"], ["true", "1"], ["2026-08-03 08:00:00", "2026-08-03"], ["2026-08-03", "x"], ["007", "-0"]]
with open("order.csv", "w") as file:
    file.writelines(",".join(row) + "\n" for row in zip(*columns))

for options in [{}, {"preferDate": False}, {"timestampFormat": "yyyy-MM-dd HH:mm:ss"}, {"dateFormat": "yyyy/MM/dd"}]:
    print([kind for _, kind in spark.read.options(inferSchema=True, **options).csv("order.csv").dtypes])
