# A value that goes on after its closing quote is kept as written, and an unclosed one ends with its line.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
lines = ['"a"b,c', '"a" ,c', '"a" b,c', '"a,b"c,d', '"a""b",c', '"a"",c', '"a\\"b",c', '"a\\\\",c', '"a\\b",c', '"a,b', '"', ' "a,b"', 'a"b,c"', '"""",c', '"a"\\b,c",d']
with open("stray.csv", "w") as file:
    file.writelines(line + "\n" for line in lines)

for options in [{}, {"escape": '"'}, {"ignoreLeadingWhiteSpace": True, "ignoreTrailingWhiteSpace": True}]:
    print(options)
    for line, row in zip(lines, spark.read.options(**options).csv("stray.csv", schema="a STRING, b STRING").collect()):
        print(" ", line, "->", tuple(row))
