// A workload as Python statements, for Larder and for real PySpark alike.

export const PRELUDE = `
import json
from datetime import datetime
from pyspark import StorageLevel
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[*]").config("spark.driver.memory", "2g").getOrCreate()
def answer(rows):
    print(json.dumps([list(row) for row in rows], default=lambda value: datetime.timestamp(value) * 1000))`;

/** `setup` runs once; `reset` before each timed `step`; `check`, or else `step`, prints the answer. */
export function pysparkSteps(workload, file, previous) {
  const name = file.addedAs ?? file.name;
  const revenue = file.schema.includes("unit_price") ? ', "quantity * unit_price AS revenue"' : "";
  const how = workload.infers ? "inferSchema=True" : `schema="${file.schema}"`;
  const read = `t = spark.read.csv("${name}", header=True, ${how}, ${file.sparkOptions ?? ""}).selectExpr("*"${revenue})
t.createOrReplaceTempView("t")`;
  const build = (level) => `answer([[t.persist(StorageLevel.${level}).count()]])`;
  const query = workload.python ?? `answer(spark.sql("""${workload.sql}""").collect())`;
  const clear = "spark.catalog.clearCache()";
  const keepsCache = workload.cached && workload.cached === previous?.cached;
  return {
    setup: keepsCache
      ? ""
      : [clear, read, workload.cached ? build(workload.cached) : ""].join("\n"),
    reset: workload.builds ? clear : "",
    step: workload.builds ? build(workload.builds) : `${workload.infers ? read : ""}\n${query}`,
    check: workload.check && `answer(${workload.check})`,
  };
}
