# multiLine reads a file with its first line ending, and turns that ending into a newline inside quotes.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
files = {
    "crlf": 'a,b\r\n1,"x\r\ny"\r\n\r\n2,"p\nq"\r\n',
    "cr": 'a,b\r1,"x\ry"\r2,z',
    "lf_then_crlf": 'a,b\n1,x\r\n2,"y"\r\n',
    "lone_cr": "a,b\r\n2,y\rz\r\n3,w\n",
    "blank": "\na,b\n  \n1,x\n#2,y\n",
    "unclosed": 'a,b\n1,"x\n2,y\n',
    "doubled": 'a,b\n1,"say ""hi""\nagain"\n2,""\n',
}
for name, text in files.items():
    with open(name + ".csv", "w", newline="") as file:
        file.write(text)
    for options in [{}, {"escape": '"', "comment": "#"}]:
        frame = spark.read.options(header=True, multiLine=True, **options).csv(name + ".csv")
        print(name, frame.columns, [tuple(row) for row in frame.collect()])
