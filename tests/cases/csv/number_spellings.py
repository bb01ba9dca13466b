# Each numeric type accepts its own spellings, and anything else is null.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
texts = ["7", "-0", "+5", "128", "32768", "2147483648", "9223372036854775808", "1.", ".5", "-.5", ".", "-", "1e3", "1.5f", " 2", "0x1p4",
         "1.005", "99999.995", '"1,200"', "NaN", "nan", "Inf", "-Infinity", "1e999", "0.1234567", "123456789.123456789", "TRUE", "1..2"]
with open("numbers.csv", "w") as file:
    file.writelines(",".join([text] * 9) + "\n" for text in texts)

schema = "text STRING, byte BYTE, short SHORT, int INT, long LONG, float FLOAT, double DOUBLE, decimal DECIMAL(7,2), flag BOOLEAN"
spark.read.csv("numbers.csv", schema=schema).show(50, truncate=False)
