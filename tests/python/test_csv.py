"""What Larder adds to Spark's CSV: reports of malformed data, refusals, and safe overwrites."""

import contextlib
import json
import random
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from support import engine, spark_session

# isort: split
from pyspark.sql import functions as F


class CsvTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        self.spark = self.enterContext(spark_session())

    def malformed(self, **options):
        with mock.patch.object(engine, "log") as log:
            self.spark.read.csv("in.csv", schema="a INT, b INT", **options).collect()
        events = [json.loads(call.args[1]) for call in log.mock_calls if call.args[0] == "event"]
        keys = ["nulled", "dropped", "fileLine", "column", "text"]
        return [[event[key] for key in keys] for event in events if event["type"] == "malformed"]

    def test_malformed_values_are_counted_and_the_first_is_located(self):
        Path("in.csv").write_bytes(b"a,b\r\n1,2\r\n\r\n3,four\r\n5\r\n6,7,8\r\n")
        self.assertEqual(self.malformed(header=True), [[3, 0, 4, "b", "four"]])
        self.assertEqual(
            self.malformed(header=True, mode="DROPMALFORMED"), [[0, 3, 4, "b", "four"]]
        )

    def test_lines_are_counted_from_the_start_of_a_split_file(self):
        Path("in.csv").write_text(("1,2" + "\n" * 997) * 9000 + "x,2\n")
        self.assertEqual(self.malformed(), [[1, 0, 997 * 9000 + 1, "a", "x"]])

    def test_what_would_be_misread_is_refused(self):
        for content, options, clue in [
            (b"a\n", {"locale": "de-DE"}, "locale=de-DE"),
            ("a,b\n".encode("utf-16"), {"header": True}, "UTF-16"),
            (b"a\r\nb\nc\r\n", {"multiLine": True}, "mixes kinds of line ending"),
            (b"2026-08-03 08:00:00 Europe/Paris\n", {"inferSchema": True}, "named time zones"),
            (b"x" * (17 << 20), {}, "limit of 16 MB"),
            (b'"' + b"x\n" * (9 << 20), {"multiLine": True}, "limit of 16 MB"),
        ]:
            Path("in.csv").write_bytes(content)
            with self.subTest(clue), self.assertRaisesRegex(Exception, clue):
                self.spark.read.csv("in.csv", **options).collect()

    def test_too_many_partitions_are_refused(self):
        self.spark.conf.set("spark.sql.files.maxPartitionBytes", 1)
        with self.assertRaisesRegex(Exception, "100000"):
            self.spark.read.csv("kiosko_orders_at_scale.csv", schema="a INT").coalesce(1).count()

    def test_a_failed_overwrite_keeps_the_old_files(self):
        self.spark.range(5).write.csv("out")
        before = sorted(Path("out").iterdir())
        for frame in [
            self.spark.range(9).select(1 / (F.col("id") - 8)),
            self.spark.read.csv("out"),
        ]:
            with self.assertRaisesRegex(Exception, "DIVIDE_BY_ZERO|a query that reads it"):
                frame.write.csv("out", mode="overwrite")
            self.assertEqual(sorted(Path("out").iterdir()), before)

    def test_random_text_survives_writing_and_reading(self):
        r = random.Random(1)
        texts = ["".join(r.choices('a,"\\\n #é', k=r.randint(1, 6))) for _ in range(2000)]
        rows = list(enumerate(texts))
        spaces = {"ignoreLeadingWhiteSpace": False, "ignoreTrailingWhiteSpace": False}
        for escape in ['"', "\\"]:
            frame = self.spark.createDataFrame(rows, "n INT, text STRING")
            frame.write.csv("out", mode="overwrite", escape=escape, **spaces)
            back = self.spark.read.csv("out", schema=frame.schema, escape=escape, multiLine=True)
            self.assertEqual(sorted(map(tuple, back.collect())), rows)
