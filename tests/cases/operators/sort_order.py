# Sorting places nulls, NaN, zeros, long strings, decimals and nested values as Spark does, ties included.
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
values = spark.sql("""select * from values
  (1, 2L, 0.0D, 'shared prefix b', 1.5BD, array(1, 2)), (2, null, -0.0D, 'shared prefix', null, array(1)),
  (3, 2L, double('NaN'), '', -1.5BD, null), (4, -9223372036854775808L, null, null, 100000000000000000000BD, array()),
  (5, null, double('-inf'), 'é', 100000000000000000001BD, array(null, 3)), (6, 9223372036854775807L, 0.0D, 'shared prefix a', 1.5BD, array(1, 2)),
  (7, 2L, double('inf'), 'Z', -100000000000000000000BD, array(0, 9)), (8, null, 1.0D, 'shared ', 0BD, array(1, null))
  t(id, l, d, s, m, a)""").coalesce(1)
for name in "ldsma":
    column = F.col(name)
    for key in (column.asc(), column.desc(), column.asc_nulls_last(), column.desc_nulls_first()):
        print(name, [row.id for row in values.orderBy(key).collect()])
print([row.id for row in values.orderBy("l", F.desc("d"), "s").collect()])
