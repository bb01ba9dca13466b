# A missing path, an empty folder, an impossible schema and a bad option each fail before any row is read.
import os

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
os.mkdir("nothing")
with open("one.csv", "w") as file:
    file.write("1,2\n")

for arguments in [
    {"path": "missing.csv"},
    {"path": "missing*.csv"},
    {"path": "nothing"},
    {"path": "one.csv", "schema": "a ARRAY<INT>"},
    {"path": "one.csv", "schema": "a INT, A INT"},
    {"path": "one.csv", "schema": "a INT, _corrupt_record INT"},
    {"path": "one.csv", "sep": ""},
    {"path": "one.csv", "sep": "\\x"},
    {"path": "one.csv", "quote": "ab"},
]:
    try:
        spark.read.csv(**arguments).collect()
    except Exception as e:
        print(type(e).__name__, str(e).replace(os.getcwd(), ""))
