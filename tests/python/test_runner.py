"""The script runner: sessions, tracebacks, and what Larder lacks."""

import unittest

from support import engine, run, spark_session


class RunnerTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(spark_session())

    def test_an_error_points_at_the_learners_line_and_spares_the_session(self):
        result = run("test", "df = spark.range(3).cache()\ndf.select('di')")
        self.assertEqual(result["errorLine"], 2)
        self.assertEqual(result["error"].count('File "'), 1)
        self.assertIn("AnalysisException: [UNRESOLVED_COLUMN", result["error"])
        after = run("test", "print(df.count(), df.storageLevel.useMemory)")
        self.assertEqual(after["stdout"], "3 True\n")

    def test_a_syntax_error_has_its_line(self):
        self.assertEqual(run("test", "x = 1\nprint(x")["errorLine"], 2)

    def test_only_a_failing_exit_is_an_error(self):
        self.assertIsNone(run("test", "raise SystemExit(0)")["error"])
        self.assertIn("SystemExit: 3", run("test", "raise SystemExit(3)")["error"])

    def test_sessions_share_neither_globals_nor_views(self):
        run("test", "mine = 1; spark.range(1).createTempView('v')")
        with spark_session("other"):
            seen = run("other", "print('mine' in globals(), spark.catalog.tableExists('v'))")
        self.assertEqual(seen["stdout"], "False False\n")
        self.assertEqual(run("test", "print(spark.table('v').count())")["stdout"], "1\n")

    def test_what_larder_lacks_is_named(self):
        for code in [
            "spark.range(1).toPandas()",
            "spark.range(1).rdd.map(str)",
            "spark.range(1).write.parquet('out')",
            "spark.read.load('data')",
            "spark.readStream",
            "import pyspark.ml.feature",
            "from pyspark.sql.functions import pandas_udf; pandas_udf('int')",
            "spark.sparkContext._jsc.hadoopConfiguration()",
        ]:
            with self.subTest(code):
                self.assertIn("LarderUnsupportedError", run("test", code)["error"])

    def test_what_pyspark_lacks_fails_as_in_pyspark(self):
        self.assertIn("AttributeError", run("test", "F.average")["error"])
        self.assertIn("ModuleNotFoundError", run("test", "import pyspark.frames")["error"])

    def test_a_deep_expression_is_refused(self):
        code = "spark.range(1).select(sum([F.col('id')] * 5000, F.lit(0)))"
        self.assertIn("LarderLimitError", run("test", code)["error"])

    def test_stop_inside_a_udf_stops_the_script(self):
        code = """
            def interrupted(n):
                raise KeyboardInterrupt
            spark.range(9).select(F.udf(interrupted)("id")).collect()
        """
        self.assertIn("KeyboardInterrupt", run("test", code)["error"])
        self.assertEqual(run("test", "print(spark.range(9).count())")["stdout"], "9\n")

    def test_dropped_frames_are_freed(self):
        before = engine.live_bytes()
        run("test", "frames = [spark.range(9).filter('id > 1') for _ in range(200)]")
        held = engine.live_bytes() - before
        run("test", "del frames; spark.conf.getAll")
        self.assertLess(engine.live_bytes() - before, held / 20)
