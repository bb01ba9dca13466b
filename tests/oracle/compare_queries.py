"""Reads Spark's answers to random queries, as answers.py prints them, and checks Larder's."""

import itertools
import json
import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "native"))
import host  # noqa: E402
from random_queries import answer, prepare  # noqa: E402


def verdict(expected, actual):
    if actual.startswith("refused"):
        return "refused"
    # When several rows or expressions fail, Spark does not promise which error it reports.
    both_failed = expected.startswith("error") and actual.startswith("error")
    return "same error" if both_failed else "same rows" if expected == actual else "wrong"


def main():
    host.install()
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.master("local[2]").getOrCreate()
    tally = Counter()
    for seed, records in itertools.groupby(map(json.loads, sys.stdin), lambda record: record[0]):
        prepare(spark, seed)
        for _, query, expected in records:
            actual = answer(spark, query)
            found = verdict(expected, actual)
            tally[found] += 1
            if not found.startswith("same"):
                print(f"{found}: seed {seed}: {query}\n  spark  {expected}\n  larder {actual}")
    print(f"{tally.total()} queries:", ", ".join(f"{n} {found}" for found, n in tally.items()))
    sys.exit(tally["wrong"] > 0 or not tally)


if __name__ == "__main__":
    main()
