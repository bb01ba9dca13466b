"""Runs a Python UDF over batches, as isolated from the script as Spark's workers are.

Spark pickles a UDF with all that it refers to. So a UDF sees those values as they were when it was
first used, and its changes to them reach neither the script nor another task.
"""

from __future__ import annotations

import copy
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from decimal import Decimal
from itertools import starmap
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from pyspark._larder import state
from pyspark._larder.tracebacks import short_traceback
from pyspark._larder.wire import Reader, Writer
from pyspark.errors import LarderError, PySparkPicklingError, PythonException, unsupported
from pyspark.sql import types as T


class _Copier:
    """Copies the script's functions along with the globals and cells that they read."""

    def __init__(self) -> None:
        self._memo: dict[int, Any] = {id(module): module for module in list(sys.modules.values())}
        self._globals: dict[str, Any] = {"__name__": "__main__"}

    def copy(self, value: Any) -> Any:
        if id(value) in self._memo:
            return self._memo[id(value)]
        if isinstance(value, FunctionType) and value.__globals__.get("__name__") == "__main__":
            return self._function(value)
        return value if isinstance(value, ModuleType) else copy.deepcopy(value, self._memo)

    def _function(self, function: FunctionType) -> FunctionType:
        old_cells = function.__closure__ or ()
        cells = tuple(self._memo.setdefault(id(cell), CellType()) for cell in old_cells)
        twin = FunctionType(function.__code__, self._globals, function.__name__, None, cells)
        self._memo[id(function)] = twin
        twin.__defaults__ = self.copy(function.__defaults__)
        twin.__kwdefaults__ = self.copy(function.__kwdefaults__)
        vars(twin).update(self.copy(vars(function)))
        for cell, old_cell in zip(cells, old_cells, strict=True):
            if old_cell != CellType():
                cell.cell_contents = self.copy(old_cell.cell_contents)
        for name in _globals_read(function):
            self._globals[name] = self.copy(function.__globals__[name])
        return twin


def _globals_read(function: FunctionType) -> set[str]:
    import dis

    def read_by(code: CodeType) -> Iterator[str]:
        yield from (step.argval for step in dis.get_instructions(code) if "GLOBAL" in step.opname)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from read_by(constant)

    return set(read_by(function.__code__)) & function.__globals__.keys()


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
    def __init__(self, function: Callable[..., Any], return_type: T.DataType) -> None:
        try:
            self._function = _Copier().copy(function)
        except Exception as cause:
            raise PySparkPicklingError(f"Could not serialize object: {cause}") from None
        self._return_type = return_type
        self._tasks: dict[int, Callable[..., Any]] = {}  # by partition

    def run(self, request: dict[str, Any], payload: bytes) -> bytes:
        partition = request["partition"]
        if request["first"]:
            self._tasks[partition] = _Copier().copy(self._function)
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
