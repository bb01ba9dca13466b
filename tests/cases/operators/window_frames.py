# ROWS and RANGE frames of every shape, over ties, nulls and descending keys.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()


def rows(frame):
    print([tuple(row) for row in frame.collect()])


spark.sql("""select * from values (1, 'a', 1, 0.1D), (2, 'a', 1, 0.2D), (3, 'a', null, 0.3D), (4, 'a', 4, null), (5, 'a', 5, 0.7D),
  (6, 'b', 2, 1.1D), (7, null, 9, 2.5D), (8, null, 7, null) t(id, g, k, v)""").createOrReplaceTempView("t")
frames = ["order by k", "order by k, id rows between 1 preceding and 1 following", "order by k, id rows between current row and unbounded following",
          "order by k, id rows between 3 preceding and 2 preceding", "order by k range between 1 preceding and 3 following",
          "order by k desc range between 3 preceding and current row", "order by k nulls last range between 1 following and unbounded following",
          "order by v range between 0.15 preceding and 0.15 following",
          "order by date_add(date'2026-01-01', k) range between interval 3 days preceding and current row", ""]
for frame in frames:
    print(frame)
    calls = ", ".join(f"{call} over (partition by g {frame})" for call in ("sum(v)", "count(*)", "max(string(id))", "collect_list(id)"))
    rows(spark.sql(f"select id, {calls} from t order by id"))
