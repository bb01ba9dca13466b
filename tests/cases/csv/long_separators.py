# A separator may be several characters, or one outside ASCII.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
for separator in ["||", ", ", "§", "\\t"]:
    with open("long.csv", "w", encoding="utf-8") as file:
        file.write('a#b#c\n1#"x#y"#\n#p|q,r#3\n'.replace("#", separator.replace("\\t", "\t")))
    frame = spark.read.csv("long.csv", sep=separator, header=True, inferSchema=True)
    print(frame.dtypes, [tuple(row) for row in frame.collect()])
