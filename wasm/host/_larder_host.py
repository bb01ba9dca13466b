"""Python's end of the JavaScript runtime: the command channel, and Stop."""

import importlib
import json
import math
import operator
import random
import signal
import time
from collections.abc import Callable
from typing import Any

from pyodide.ffi import can_run_sync, run_sync, to_js

RunUdf = Callable[[str, bytes], tuple[str, bytes]]

_PAUSE_SECONDS = 0.02
_PRELOADED = (
    "csv",
    "datetime",
    "decimal",
    "encodings.utf_8_sig",
    "tempfile",
    "traceback",
    "urllib.request",
    "pyspark.sql.functions",
    "pyspark.sql.types",
    "pyspark.sql.window",
    "pyspark._larder.runner",
)

# The PythonHost of js/runtime/python.js.
_host: Any = None
_in_command = False
_suspended = False  # Python code that runs meanwhile is asyncio's, and must not be interrupted.


def preload() -> None:
    """Import what most scripts need. A memory snapshot is taken straight afterwards."""
    time.sleep = _sleep
    for name in _PRELOADED:
        importlib.import_module(name)


def attach(host: Any) -> None:
    global _host
    _host = host
    signal.signal(host.messageSignal, _take_messages)
    random.seed()  # Every start from one snapshot would otherwise draw the same numbers.


def command(request: str, payload: bytes, run_udf: RunUdf) -> tuple[str, bytes]:
    global _in_command
    if _in_command:
        raise RuntimeError("Spark cannot be used inside a UDF.")
    escaped: list[BaseException] = []

    def serve_udf(udf_request: str, udf_payload: Any) -> Any:
        try:
            return to_js(run_udf(udf_request, udf_payload.to_bytes()))
        except BaseException as error:  # It must not unwind through the engine's stack.
            escaped.append(error)
            failure = {"exception": type(error).__name__, "message": str(error)}
            return to_js((json.dumps({"error": failure}), b""))

    _in_command = True
    try:
        reply = _settled(_host.command(request, to_js(payload), serve_udf))
    finally:
        _in_command = False
    _check_stop()
    if escaped:
        raise escaped[0]
    if not reply:
        raise MemoryError("The engine has no room for this request.")
    return reply.json, reply.payload.to_bytes()


def _sleep(seconds: Any, /) -> None:
    """time.sleep, but Stop ends it."""
    duration = seconds if isinstance(seconds, float) else operator.index(seconds)
    if duration < 0 or math.isnan(duration):
        raise ValueError("sleep length must be non-negative")
    end = time.monotonic() + duration
    while (left := end - time.monotonic()) > 0:
        _settled(_host.pause(1000 * min(left, _PAUSE_SECONDS), not _in_command))
        _check_stop()


def _take_messages(*_: object) -> None:
    """Without shared memory, Stop is a message, which a busy script is signalled to look for."""
    if can_run_sync() and not (_in_command or _suspended):
        _settled(_host.pause(0, True))
        _check_stop()


def _settled(value: Any) -> Any:
    global _suspended
    if not hasattr(value, "then"):
        return value
    _suspended = True
    try:
        return run_sync(value)
    finally:
        _suspended = False


def _check_stop() -> None:
    if _host.takeStop():
        raise KeyboardInterrupt
