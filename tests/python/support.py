"""Runs snippets through the script runner, on the native engine."""

import contextlib
import io
import json
import sys
import textwrap
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "native"))
import host  # noqa: E402

engine = host.install()

from pyspark._larder import runner  # noqa: E402

START = """
from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.getOrCreate()
"""


def run(session, code, filename="cell.py"):
    """The runner's result, with what the code printed as `stdout`."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        result = json.loads(runner.run(session, textwrap.dedent(code), filename))
    return result | {"stdout": printed.getvalue()}


@contextlib.contextmanager
def spark_session(name="test"):
    """Gives the SparkSession of a started session, and closes that session afterwards."""
    assert run(name, START)["error"] is None
    try:
        yield sys.modules["pyspark.sql"].SparkSession.active()
    finally:
        runner.close(name)
