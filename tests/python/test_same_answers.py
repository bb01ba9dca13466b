"""The optimizer, the number of threads and the storage level never change an answer."""

import sys
import unittest
from pathlib import Path

from support import engine, spark_session

# isort: split
from pyspark import StorageLevel

sys.path.append(str(Path(__file__).parents[1] / "oracle"))
from random_queries import answer, prepare  # noqa: E402

# Outside ANSI mode, so that which rows an expression gets to see cannot decide an error.
SEEDS = [seed for seed in range(18) if seed % 3]
QUERIES_PER_SEED = 25


def answers(seed, settings=None, level=None):
    with spark_session() as spark:
        next_query = prepare(spark, seed)
        for key, value in (settings or {}).items():
            spark.conf.set(key, value)
        if level:
            for view in ("t1", "t2"):
                spark.catalog.cacheTable(view, level)
        queries = [next_query() for _ in range(QUERIES_PER_SEED)]
        return {query: answer(spark, query) for query in queries}


class SameAnswersTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.expected = {seed: answers(seed) for seed in SEEDS}

    def check(self, **variation):
        for seed in SEEDS:
            for query, actual in answers(seed, **variation).items():
                with self.subTest(seed=seed, query=query):
                    self.assertEqual(actual, self.expected[seed][query])

    def test_most_queries_give_rows(self):
        texts = [text for of_seed in self.expected.values() for text in of_seed.values()]
        self.assertGreater(sum(text.startswith("[") for text in texts), 0.9 * len(texts))

    def test_without_the_optimizer(self):
        self.check(settings={"spark.larder.optimizer.enabled": False})

    def test_without_adaptive_execution(self):
        self.check(settings={"spark.sql.adaptive.enabled": False})

    def test_on_other_thread_counts(self):
        self.addCleanup(engine.reopen, 2)
        for threads in (0, 5):
            engine.reopen(threads)
            self.check()

    def test_cached_at_each_level(self):
        small_batches = {"spark.sql.inMemoryColumnarStorage.batchSize": 2}
        for name in ("MEMORY_AND_DISK_DESER", "MEMORY_ONLY", "DISK_ONLY"):
            self.check(settings=small_batches, level=getattr(StorageLevel, name))
