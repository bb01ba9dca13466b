"""Prints the answers to random queries as JSON lines, on whichever `pyspark` can be imported."""

import json
import sys

from pyspark.sql import SparkSession
from random_queries import answer, prepare

QUERIES_PER_SEED = 25


def print_answers(seeds):
    with SparkSession.builder.master("local[2]").getOrCreate() as spark:
        spark.sparkContext.setLogLevel("OFF")
        spark.conf.set("spark.sql.session.timeZone", "UTC")
        for seed in seeds:
            next_query = prepare(spark, seed)
            for _ in range(QUERIES_PER_SEED):
                query = next_query()
                print(json.dumps([seed, query, answer(spark, query)]), flush=True)


if __name__ == "__main__":
    print_answers(range(int(sys.argv[1]), int(sys.argv[2])))
