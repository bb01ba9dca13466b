"""Runs Python UDFs over the batches that the engine sends."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from decimal import Decimal
from itertools import starmap
from typing import Any

from pyspark._larder import state
from pyspark._larder.shipping import Shipped, ship
from pyspark._larder.tracebacks import short_traceback
from pyspark._larder.wire import Reader, Writer
from pyspark.errors import LarderError, PythonException, unsupported
from pyspark.sql import types as T


def _double_text(number: float) -> str:
    """Java's Double.toString."""
    exact = Decimal(repr(number))
    if not exact.is_finite():
        return str(exact)
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    sign, digits, _ = exact.normalize().as_tuple()
    fraction = "".join(map(str, digits[1:])) or "0"
    return f"{'-' * sign}{digits[0]}.{fraction}E{exact.adjusted()}"


def _jvm_text(value: Any) -> str:
    """What a UDF of the string type gives for a value: the toString of its JVM counterpart."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return _double_text(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_jvm_text, value))}]"
    if isinstance(value, (str, int, Decimal)):
        return str(value)
    raise unsupported(f"a UDF of the string type that returns a {type(value).__name__}")


class UdfWorker:
    def __init__(self, shipped: Shipped, return_type: T.DataType) -> None:
        self._shipped = shipped
        self._return_type = return_type
        self._tasks: dict[int, Callable[..., Any]] = {}  # by partition

    def run(self, request: dict[str, Any], payload: bytes) -> bytes:
        partition = request["partition"]
        if request["first"]:
            self._tasks[partition] = self._shipped.unpack()
        kinds = [T.from_json(kind) for kind in request["types"]]
        state.current.in_udf = True
        try:
            with redirect_stdout(sys.stderr):
                results = list(starmap(self._tasks[partition], Reader(payload).tuples(kinds)))
            return Writer(_jvm_text).batches([self._return_type], [results], len(results))
        except LarderError:
            raise
        except Exception as error:
            heading = "An exception was thrown from the Python worker."
            text = f"\n  {heading} Please see the stack trace below.\n{short_traceback(error)}"
            raise PythonException(text) from None
        finally:
            state.current.in_udf = False


def udf_handle(function: Callable[..., Any], return_type: T.DataType) -> int:
    """The number by which the engine asks for this function. Equal functions share one."""
    session, key = state.current, (ship(function), return_type)
    if key not in session.udf_handles:
        session.udf_handles[key] = len(session.udfs)
        session.udfs.append(UdfWorker(*key))
    return session.udf_handles[key]
