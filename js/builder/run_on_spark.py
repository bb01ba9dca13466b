"""run_on_spark.py TASKS OUTCOMES: run lists of scripts on real PySpark, each list in a new session.

Spark is set up as Larder models it: 12 task slots whose tasks take turns, in UTC.
"""

import contextlib
import io
import json
import os
import shutil
import sys
import time
import urllib.request
from pathlib import Path
from typing import Any

import pyspark.sql
from py4j.java_gateway import (
    JavaObject,  # type: ignore[import-not-found,import-untyped,unused-ignore]
)

SETTINGS = {
    "spark.master": "local[1]",
    "spark.buffer.pageSize": "256k",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.host": "127.0.0.1",
}
Session: Any = pyspark.sql.SparkSession
Context: Any = pyspark.SparkContext


def model_larder() -> None:
    """Apply the settings to every session, and make Spark's reports wait for its events."""
    create, member, urlopen = (
        Session.Builder.getOrCreate,
        JavaObject.__getattr__,
        urllib.request.urlopen,
    )

    def create_session(builder: Any) -> Any:
        slots = builder._options.get("spark.master", "*").removeprefix("local").strip("[]") or "1"
        builder._options.setdefault("spark.default.parallelism", slots if slots.isdigit() else "12")
        return create(builder.config(map=SETTINGS))

    def drained(value: Any) -> Any:
        if Context._active_spark_context:
            Context._active_spark_context._jsc.sc().listenerBus().waitUntilEmpty()
        return value

    Session.Builder.getOrCreate = create_session
    JavaObject.__getattr__ = lambda this, name: member(
        drained(this) if name == "getRDDStorageInfo" else this, name
    )
    urllib.request.urlopen = lambda url, *args, **options: urlopen(drained(url), *args, **options)


def run(scripts: list[dict[str, str]]) -> dict[str, Any]:
    """The last script's output, and whether any of them failed."""
    scope: dict[str, Any] = {"__name__": "__main__"}
    existing = set(Path().iterdir())
    failed = False
    try:
        for script in scripts:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(compile(script["code"], script["name"], "exec"), scope)
    except Exception:
        failed = True
    if Session._instantiatedSession:
        Session._instantiatedSession.stop()
    for written in set(Path().iterdir()) - existing:
        shutil.rmtree(written) if written.is_dir() else written.unlink()
    return {"stdout": output.getvalue(), "failed": failed}


def main(tasks: str, outcomes: str) -> None:
    os.environ.update(TZ="UTC", SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    time.tzset()
    # Started first, or the settings of the first session would become the defaults of the rest.
    Context._ensure_initialized()
    model_larder()
    results = [run(scripts) for scripts in json.loads(Path(tasks).read_text("utf-8"))]
    Path(outcomes).write_text(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
