# Every join strategy and type agrees with nested loops in Python, on seeded tables whose matches span batches.
import random
from collections import Counter

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("case").master("local[2]").config("spark.sql.shuffle.partitions", "2").getOrCreate()
rng = random.Random(1)


def table(size, keys):
    return [(rng.choice(keys), rng.choice(["x", "a longer key", None]), rng.randrange(50)) for _ in range(size)]


def expected(left, right, how, extra):
    def match(a, b):
        return None not in a[:2] and a[:2] == b[:2] and (not extra or a[2] < b[2] - 40)

    pairs = [(a, b) for a in left for b in right if match(a, b)]
    matched_left, matched_right = {a for a, _ in pairs}, {b for _, b in pairs}
    if how in ("semi", "anti"):
        return [a for a in left if (a in matched_left) == (how == "semi")]
    rows = [a + b for a, b in pairs]
    if how in ("left", "full"):
        rows += [a + (None,) * 3 for a in left if a not in matched_left]
    if how in ("right", "full"):
        rows += [(None,) * 3 + b for b in right if b not in matched_right]
    return rows


for left, right in ((table(30, [None, 1, 2, 9]), table(7000, [1] * 30 + [2, 3])), (table(2500, range(99)), table(150, [None, *range(30, 130)]))):
    first = spark.createDataFrame(left, "k INT, s STRING, v INT")
    second = spark.createDataFrame(right, "j INT, t STRING, w INT")
    for extra in (False, True):
        condition = (F.col("k") == F.col("j")) & (F.col("s") == F.col("t")) & (F.col("v") < F.col("w") - 40 if extra else F.lit(True))
        for how in ("inner", "left", "right", "full", "semi", "anti"):
            wanted = Counter(expected(left, right, how, extra))
            results = [first.join(second.hint(hint), condition, how).collect() for hint in ("broadcast", "merge", "shuffle_hash")]
            print(how, wanted.total(), [Counter(map(tuple, rows)) == wanted for rows in results])
