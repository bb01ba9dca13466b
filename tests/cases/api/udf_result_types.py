# A UDF result of the wrong Python type is null, unless the type is string.
from decimal import Decimal

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
values = [1, 2**31, 1.5, 1e10, True, "7", Decimal("1.005"), [1, None], None]
kinds = ["int", "long", "double", "boolean", "string", "decimal(5,2)", "array<int>"]
pick = lambda n: values[n]
spark.range(0, len(values), 1, 1).select([F.udf(pick, kind)("id").alias(kind) for kind in kinds]).show()
pair = F.udf(lambda n: {"twice": n * 2, "word": "x" * n}, "twice long, word string")
spark.range(2).select(pair("id").alias("pair")).select("pair.*").show()
