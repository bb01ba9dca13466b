# A limit over a filter that seldom passes reads, and fails on, no more than it must.
import json
from urllib.request import urlopen

from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[1]").getOrCreate()
sc = spark.sparkContext
with open("rare.csv", "w") as file:
    for n in range(30000):
        file.write(f"{n},{n % 7 if n % 1000 else 'bad'},text {n}\n")


def report(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, error.getCondition())
    stages = json.load(urlopen(f"{sc.uiWebUrl}/api/v1/applications/{sc.applicationId}/stages"))
    if stages[0]["status"] == "COMPLETE":
        print("  ", stages[0]["inputBytes"], stages[0]["inputRecords"])


for mode in ["PERMISSIVE", "DROPMALFORMED"]:
    rows = spark.read.csv("rare.csv", "n INT, k INT, s STRING", mode=mode)
    for cached in [False, True]:
        if cached:
            rows.cache().count()
        report("first", lambda: rows.filter("n % 9001 = 9000").first())
        report("three", lambda: rows.filter("n % 4999 = 4998 AND k < 6").take(3))
        report("none", lambda: rows.filter("length(s) + n < 0").take(2))
        report("before a fault", lambda: rows.filter("10 div (5001 - n) = 5").first())
        report("past a fault", lambda: rows.filter("10 div (5001 - n) = -5").first())
    rows.unpersist()
