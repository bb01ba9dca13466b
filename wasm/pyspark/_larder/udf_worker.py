"""Runs Python UDFs, and the functions of foreach(), over the batches that the engine sends."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from decimal import Decimal
from itertools import chain, starmap
from typing import Any

from pyspark._larder import state
from pyspark._larder.shipping import Shipped, ship
from pyspark._larder.tracebacks import short_traceback
from pyspark._larder.wire import Reader, Writer, read_rows
from pyspark.errors import LarderError, Py4JJavaError, PythonException, unsupported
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


@contextmanager
def _as_worker(failure: Callable[[str], Exception]) -> Iterator[None]:
    state.current.in_udf = True
    try:
        with redirect_stdout(sys.stderr):
            yield
    except LarderError:
        raise
    except Exception as error:
        heading = (
            "An exception was thrown from the Python worker. Please see the stack trace below."
        )
        raise failure(f"\n  {heading}\n{short_traceback(error)}") from None
    finally:
        state.current.in_udf = False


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
        with _as_worker(PythonException):
            results = list(starmap(self._tasks[partition], Reader(payload).tuples(kinds)))
            return Writer(_jvm_text).batches([self._return_type], [results], len(results))


class PartitionWorker:
    """Gathers the batches of each partition, and at its end gives the function their rows."""

    def __init__(self, shipped: Shipped, schema: T.StructType, row_by_row: bool) -> None:
        self._shipped = shipped
        self._schema = schema
        self._row_by_row = row_by_row
        self._tasks: dict[int, tuple[Callable[..., Any], list[bytes]]] = {}  # by partition

    def run(self, request: dict[str, Any], payload: bytes) -> bytes:
        partition = request["partition"]
        if request["first"]:
            self._tasks[partition] = (self._shipped.unpack(), [])
        function, waiting = self._tasks[partition] if payload else self._tasks.pop(partition)
        with _as_worker(Py4JJavaError):
            if self._row_by_row:
                for row in read_rows(self._schema, payload):
                    function(row)
            elif payload:
                waiting.append(bytes(payload))
            else:
                rows = chain.from_iterable(read_rows(self._schema, batch) for batch in waiting)
                outcome = function(rows)
                deque(outcome if isinstance(outcome, Iterator) else (), maxlen=0)
        return b""


def _handle(kind: Callable[..., UdfWorker | PartitionWorker], *arguments: object) -> int:
    """The number by which the engine asks for a worker. Equal functions share one."""
    session = state.current
    if arguments not in session.udf_handles:
        session.udf_handles[arguments] = len(session.udfs)
        session.udfs.append(kind(*arguments))
    return session.udf_handles[arguments]


def udf_handle(function: Callable[..., Any], return_type: T.DataType) -> int:
    return _handle(UdfWorker, ship(function), return_type)


def foreach_handle(function: Callable[..., Any], schema: T.StructType, row_by_row: bool) -> int:
    return _handle(PartitionWorker, ship(function), schema, row_by_row)
