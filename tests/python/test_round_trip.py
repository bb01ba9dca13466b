"""Random rows of random types come back from the engine as they went in."""

import datetime
import decimal
import random
import unittest

from support import spark_session

# isort: split
from pyspark.sql import functions as F
from pyspark.sql import types as T

MOMENT = datetime.datetime(1970, 1, 1)
ATOMS = {
    T.BooleanType(): lambda r: r.random() < 0.5,
    T.ByteType(): lambda r: r.randint(-128, 127),
    T.ShortType(): lambda r: r.randint(-(2**15), 2**15 - 1),
    T.IntegerType(): lambda r: r.choice([-(2**31), 0, 2**31 - 1]),
    T.LongType(): lambda r: r.choice([-(2**63), 2**53 + 1, 2**63 - 1]),
    T.FloatType(): lambda r: r.randint(-999, 999) / 8,
    T.DoubleType(): lambda r: r.choice([r.random(), float("inf"), 5e-324]),
    T.DecimalType(38, 4): lambda r: decimal.Decimal(f"{r.randint(1 - 10**38, 10**38 - 1)}e-4"),
    T.StringType(): lambda r: "".join(r.choices('a,"\n\0é東🍵', k=r.randint(0, 4))),
    T.BinaryType(): lambda r: r.randbytes(r.randint(0, 4)),
    T.DateType(): lambda r: datetime.date.fromordinal(r.randint(1, 3652059)),
    T.TimestampType(): lambda r: MOMENT + datetime.timedelta(0, 0, r.randint(-(10**16), 10**17)),
    T.DayTimeIntervalType(): lambda r: datetime.timedelta(0, 0, r.randint(-(10**15), 10**15)),
}


def random_struct(r, depth):
    kinds = [random_type(r, depth) for _ in range(r.randint(1, 4))]
    return T.StructType([T.StructField(f"c{i}", kind) for i, kind in enumerate(kinds)])


def random_type(r, depth):
    match r.randrange(6) if depth else None:
        case 0:
            return T.ArrayType(random_type(r, depth - 1))
        case 1:
            return T.MapType(T.StringType(), random_type(r, depth - 1))
        case 2:
            return random_struct(r, depth - 1)
    return r.choice(list(ATOMS))


def random_value(r, kind, null_share=0.2):
    if r.random() < null_share:
        return None
    if isinstance(kind, T.ArrayType):
        return [random_value(r, kind.elementType) for _ in range(r.randrange(4))]
    if isinstance(kind, T.MapType):
        return {key: random_value(r, kind.valueType) for key in "xyz"[: r.randrange(4)]}
    if isinstance(kind, T.StructType):
        return tuple(random_value(r, field.dataType) for field in kind)
    return ATOMS[kind](r)


class RoundTripTest(unittest.TestCase):
    def setUp(self):
        self.spark = self.enterContext(spark_session())

    def test_rows_survive_collect_and_an_identity_udf(self):
        for seed in range(60):
            with self.subTest(seed):
                r = random.Random(seed)
                schema = random_struct(r, depth=2)
                rows = [random_value(r, schema, 0) for _ in range(r.choice([0, 1, 30, 30, 2100]))]
                frame = self.spark.createDataFrame(rows, schema)
                self.assertEqual(frame.schema, schema)
                self.assertTrue(frame.collect() == rows)
                same = [F.udf(lambda value: value, each.dataType)(each.name) for each in schema]
                self.assertTrue(frame.select(same).collect() == rows)

    def test_literals_are_exact(self):
        r = random.Random(0)
        values = [make(r) for make in ATOMS.values() for _ in range(8)]
        self.assertEqual(list(self.spark.range(1).select([*map(F.lit, values)]).first()), values)
