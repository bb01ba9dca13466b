"""A pattern of one character, which has a short cut, matches as it does inside a group."""

import random
import unittest

from support import spark_session

# isort: split
from pyspark.sql import functions as F

ATOMS = ["a", ".", ",", r"\.", r"\d", r"\W", r"\s", "[^0-9]", "[]a]", r"[\]\\]", r"[a-c\s]", "[$,]"]
OTHERS = ["^", "$", r"\b", "a*", "a+?", "[a]b", "[a][1]", "a|1"]


class PatternsTest(unittest.TestCase):
    def test_grouping_changes_no_match(self):
        draw = random.Random(1)
        texts = ["".join(draw.choices("aab12 ,.$]\\\té", k=draw.randrange(9))) for _ in range(200)]
        with spark_session() as spark:
            frame = spark.createDataFrame([(text,) for text in texts], "text STRING")

            def matches(pattern):
                return frame.select(
                    F.regexp_replace("text", pattern, "<$0>"),
                    F.split("text", pattern, 3),
                    F.col("text").rlike(pattern),
                ).collect()

            for pattern in ATOMS + [atom + "+" for atom in ATOMS] + OTHERS:
                with self.subTest(pattern=pattern):
                    self.assertEqual(matches(pattern), matches(f"(?:{pattern})"))
