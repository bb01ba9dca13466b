"""Exact percentiles stay exact past the size at which their histograms are first compacted."""

import unittest

from support import spark_session


class PercentilesTest(unittest.TestCase):
    def test_quartiles_of_a_long_partition(self):
        size, values = 1_300_000, 1009
        with spark_session() as spark:
            numbers = spark.range(0, size, 1, 1).selectExpr("id % 2 g", f"id * 7919 % {values} n")
            numbers.createOrReplaceTempView("numbers")
            found = spark.sql(
                "SELECT percentile(n, array(0, 0.25, 1)) FROM numbers GROUP BY g ORDER BY g"
            ).collect()
        for group, (answers,) in enumerate(found):
            ordered = sorted(i * 7919 % values for i in range(group, size, 2))
            self.assertEqual(answers, [ordered[0], ordered[len(ordered) // 4], ordered[-1]])
        self.assertEqual(len(found), 2)
