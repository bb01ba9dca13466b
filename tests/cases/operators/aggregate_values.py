# Every aggregate gives the digits that Spark gives, over nulls, several partitions and no rows.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()


def rows(frame):
    print([tuple(row) for row in frame.collect()])


spark.range(0, 1000, 1, 7).selectExpr("id", "if(id % 9 = 0, null, int(id * id % 101)) i", "id / 7 d", "cast(id / 3 as decimal(20, 2)) m",
                                      "concat('s', id % 13) s", "id % 5 < 4 b", "make_dt_interval(0, int(id)) v").createOrReplaceTempView("t")
calls = """count(i), count(i, s), count_if(b), sum(i), sum(d), sum(m), sum(v), avg(i), avg(d), avg(m), avg(v), try_sum(i), try_avg(m), min(s), max(m),
  min_by(id, i), max_by(s, i), first(i), first(i, true), last(s), any_value(d), bool_and(b), bool_or(b), bit_and(i), bit_or(i), bit_xor(id),
  stddev(d), stddev_pop(i), variance(i), var_pop(d), skewness(i), kurtosis(i), corr(i, d), covar_pop(i, d), covar_samp(i, d), median(i), median(m),
  percentile(d, array(0, 0.333, 1)), percentile(i, 0.3, id % 3), percentile_approx(m, 0.7), mode(i, true), approx_count_distinct(i), approx_count_distinct(s, 0.2),
  sum(i) filter (where b), count(distinct i), listagg(if(id < 4, s, null), '-')"""
for condition in ("true", "id = 500", "d < 0"):
    result = spark.sql(f"select {calls} from t where {condition}")
    print(list(result.first()))
print(result.dtypes)
rows(spark.sql(f"select b, {calls} from t group by b order by b"))
