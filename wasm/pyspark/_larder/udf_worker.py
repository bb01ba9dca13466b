"""Runs Python UDFs, and the functions of foreach(), over the batches that the engine sends."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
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
from pyspark.accumulators import Accumulator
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


class Task:
    """What one task of the engine keeps in Python between its batches."""

    def __init__(self) -> None:
        self.functions: dict[Worker, Callable[..., Any]] = {}  # its own copies
        self.waiting: list[bytes] = []
        self.sums: dict[Accumulator, Any] = {}  # reach the script if the task gets to its end


class Worker(ABC):
    _failure: Callable[[str], Exception]

    def __init__(self, shipped: Shipped) -> None:
        self._shipped = shipped

    @abstractmethod
    def _run(self, task: Task, kinds: list[T.DataType], payload: bytes) -> bytes: ...

    def serve(self, request: dict[str, Any], payload: bytes) -> bytes:
        """An empty payload ends the task."""
        session = state.current
        if request["first"]:
            session.tasks[request["line"]] = Task()
        task = session.tasks[request["line"]]
        if self not in task.functions:
            task.functions[self] = self._shipped.unpack()
        with _as_worker(task, self._failure):
            results = self._run(task, list(map(T.from_json, request["types"])), payload)
        if not payload:
            for accumulator, term in session.tasks.pop(request["line"]).sums.items():
                accumulator.add(term)
        return results


@contextmanager
def _as_worker(task: Task, failure: Callable[[str], Exception]) -> Iterator[None]:
    state.current.task = task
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
        state.current.task = None


class UdfWorker(Worker):
    _failure = PythonException

    def __init__(self, shipped: Shipped, return_type: T.DataType) -> None:
        super().__init__(shipped)
        self._return_type = return_type

    def _run(self, task: Task, kinds: list[T.DataType], payload: bytes) -> bytes:
        if not payload:
            return b""
        results = list(starmap(task.functions[self], Reader(payload).tuples(kinds)))
        return Writer(_jvm_text).batches([self._return_type], [results], len(results))


class PartitionWorker(Worker):
    """Gathers the batches of each partition, and at its end gives the function their rows."""

    _failure = Py4JJavaError

    def __init__(self, shipped: Shipped, schema: T.StructType, row_by_row: bool) -> None:
        super().__init__(shipped)
        self._schema = schema
        self._row_by_row = row_by_row

    def _run(self, task: Task, kinds: list[T.DataType], payload: bytes) -> bytes:
        function = task.functions[self]
        if self._row_by_row:
            for row in read_rows(self._schema, payload):
                function(row)
        elif payload:
            task.waiting.append(bytes(payload))
        else:
            rows = chain.from_iterable(read_rows(self._schema, batch) for batch in task.waiting)
            outcome = function(rows)
            deque(outcome if isinstance(outcome, Iterator) else (), maxlen=0)
        return b""


def _handle(kind: Callable[..., Worker], *arguments: object) -> int:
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
