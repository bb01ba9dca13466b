"""Pickles a function with the values that it refers to, as Spark does to send it to workers.

So a UDF sees those values as they were when it was first used, and its changes to them reach
neither the script nor another task.
"""

from __future__ import annotations

import dis
import io
import pickle
from collections.abc import Callable, Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from pyspark.accumulators import Accumulator
from pyspark.broadcast import Broadcast


class Shipped(NamedTuple):
    """Two are equal when Spark's cache would take the functions for the same."""

    pickled: bytes
    shared: tuple[object, ...]  # what every copy refers to, and so is left out of the pickle

    def unpack(self) -> Callable[..., Any]:
        function: Callable[..., Any] = _Unpickler(self).load()
        return function


def _is_from_script(value: object) -> bool:
    return isinstance(value, FunctionType) and value.__globals__.get("__name__") == "__main__"


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if "GLOBAL" in step.opname)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant)


# A function is rebuilt in two steps, since it may refer to itself.
def _empty_function(code: CodeType, script_globals: dict[str, Any]) -> FunctionType:
    return FunctionType(code, script_globals, closure=tuple(CellType() for _ in code.co_freevars))


def _fill_function(function: FunctionType, parts: tuple[Any, ...]) -> None:
    read, cells, function.__defaults__, function.__kwdefaults__, function.__dict__ = parts
    function.__globals__.update(read)
    for cell, contents in zip(function.__closure__ or (), cells, strict=True):
        cell.cell_contents = contents


class _Pickler(pickle.Pickler):
    _SHARED = (CodeType, FunctionType, ModuleType, type, Accumulator, Broadcast)

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.shared: list[object] = []
        self._script_globals = {"__name__": "__main__"}

    def persistent_id(self, value: object) -> int | None:
        if not isinstance(value, self._SHARED) or _is_from_script(value):
            return None
        self.shared.append(value)
        return len(self.shared) - 1

    def reducer_override(self, value: Any) -> Any:
        if not _is_from_script(value):
            return NotImplemented
        known = value.__globals__
        read = {name: known[name] for name in _globals_read(value.__code__) if name in known}
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        parts = (read, cells, value.__defaults__, value.__kwdefaults__, vars(value))
        arguments = (value.__code__, self._script_globals)
        return _empty_function, arguments, parts, None, None, _fill_function


class _Unpickler(pickle.Unpickler):
    def __init__(self, shipped: Shipped) -> None:
        super().__init__(io.BytesIO(shipped.pickled))
        self._shared = shipped.shared

    def persistent_load(self, position: int) -> object:
        return self._shared[position]


def ship(function: Callable[..., Any]) -> Shipped:
    file = io.BytesIO()
    pickler = _Pickler(file)
    try:
        pickler.dump(function)
    except Exception as cause:
        text = f"Could not serialize object: {type(cause).__name__}: {cause}"
        raise pickle.PicklingError(text) from None
    return Shipped(file.getvalue(), tuple(pickler.shared))
