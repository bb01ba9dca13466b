"""Runs cases on real PySpark and writes what each prints to its .out file.

Spark is set up so that its figures repeat: it plans for 12 task slots, or for the N of a script's
local[N], but runs one task at a time. Execution pages are too small to push cached blocks out.
"""

import argparse
import contextlib
import io
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
import urllib.request
from pathlib import Path

from py4j.java_gateway import JavaObject
from pyspark import SparkContext
from pyspark.sql import SparkSession

sys.path.append(str(Path(__file__).parents[1] / "native"))
from host import ROOT, find_cases, write_dataset  # noqa: E402

FORCED_SETTINGS = {
    "spark.master": "local[1]",
    "spark.buffer.pageSize": "256k",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
}


def task_slots(master):
    if master == "local":
        return "1"
    stated = re.fullmatch(r"local\[(\d+)\]", master)
    return stated[1] if stated else "12"


def drain_listeners():
    """Spark's reports trail its scheduler."""
    SparkContext._active_spark_context._jsc.sc().listenerBus().waitUntilEmpty()


def run_first(owner, name, step):
    original = getattr(owner, name)

    def wrapper(*args, **kwargs):
        step(*args)
        return original(*args, **kwargs)

    setattr(owner, name, wrapper)


def configure(builder):
    options = builder._options
    options.setdefault("spark.default.parallelism", task_slots(options.get("spark.master", "")))
    options.setdefault("spark.sql.session.timeZone", "UTC")
    options.update(FORCED_SETTINGS)


def make_spark_repeatable():
    os.environ.update(TZ="UTC", SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    time.tzset()
    run_first(SparkSession.Builder, "getOrCreate", configure)
    run_first(urllib.request, "urlopen", lambda *_: drain_listeners())
    run_first(
        JavaObject, "__getattr__", lambda _, name: name == "getRDDStorageInfo" and drain_listeners()
    )


def prepare_folder(case, data):
    """Empties the current folder, and links in the Kiosko files that the case names."""
    for entry in Path().iterdir():
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    for name in set(re.findall(r"kiosko_\w+\.csv", case.read_text())):
        if (data / name).exists() or write_dataset(name, data):
            Path(name).symlink_to(data / name)


def record(case):
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            runpy.run_path(str(case), run_name="__main__")
    except Exception:
        print("failed", case, traceback.format_exc(limit=-2), sep="\n", flush=True)
        return False
    finally:
        for running in (SparkSession._instantiatedSession, SparkContext._active_spark_context):
            if running:
                running.stop()
    case.with_suffix(".out").write_text(printed.getvalue().replace(os.getcwd(), "/data"))
    print("recorded", case.relative_to(ROOT) if case.is_relative_to(ROOT) else case, flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, help="scripts or folders; default: all")
    cases = find_cases(parser.parse_args().cases)
    results = []
    make_spark_repeatable()
    # The JVM keeps the folder and the heap size that it starts with.
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if len(cases) > 1:
            SparkContext._ensure_initialized()
        for case in cases:
            if len(cases) > 1 and "spark.driver.memory" in case.read_text():
                alone = [sys.executable, ROOT / "tests/oracle/record.py", case]
                results.append(subprocess.run(alone).returncode == 0)
            else:
                prepare_folder(case, Path(data))
                results.append(record(case))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
