"""Python's end of the JavaScript runtime: the command channel, and Stop."""

import importlib
import json
import math
import operator
import random
import signal
import sys
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from pyodide.ffi import can_run_sync, run_sync, to_js

RunUdf = Callable[[str, bytes], tuple[str, bytes]]

_PAUSE_SECONDS = 0.02
_CALLED_FROM_JS = (__name__, "asyncio", "pyodide", "_pyodide")
_PRELOADED = (
    "csv",
    "datetime",
    "decimal",
    "encodings.utf_8_sig",
    "tempfile",
    "urllib.request",
    "pyspark.sql.functions",
    "pyspark.sql.types",
    "pyspark.sql.window",
    "pyspark._larder.runner",
)

# The PythonHost of js/runtime/python.js.
_host: Any = None
_in_command = False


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


def _take_messages(_signal: int, frame: FrameType | None) -> None:
    """Without shared memory, Stop is a message, which a busy script is signalled to look for."""
    callers = {str(caller.f_globals.get("__name__")) for caller, _ in traceback.walk_stack(frame)}
    # Suspending is fatal if the stack passes through JavaScript, as it may in these cases.
    if "js" in sys.modules or any(name.startswith(_CALLED_FROM_JS) for name in callers):
        return
    if can_run_sync():
        _settled(_host.pause(0, True))
        _check_stop()


def _settled(value: Any) -> Any:
    return run_sync(value) if hasattr(value, "then") else value


def _check_stop() -> None:
    if _host.takeStop():
        raise KeyboardInterrupt
