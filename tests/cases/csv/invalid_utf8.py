# Bytes that are not UTF-8 become replacement characters, as many as Java gives.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
samples = [b"\xff", b"\xc3", b"\xe2\x82", b"\xe0\x80\x80", b"\xed\xa0\x80", b"\xf0\x9f\x98", b"\xf4\x90\x80\x80", b"\xc0\xaf", b"\xf0\x9f\x98\x80"]
with open("bytes.csv", "wb") as file:
    file.writelines(b"a" + sample + b"z," + sample + b"\n" for sample in samples)

for encoding in ["UTF-8", "US-ASCII"]:
    print([ascii(tuple(row)) for row in spark.read.csv("bytes.csv", encoding=encoding).collect()])
