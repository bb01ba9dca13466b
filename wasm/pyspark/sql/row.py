"""One row of a result: a tuple whose items may have names."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from types import MappingProxyType
from typing import Any

from pyspark._larder.checks import coded, no_attribute
from pyspark.errors import PySparkRuntimeError, PySparkTypeError, PySparkValueError


class Row(tuple[Any, ...]):
    """Row(a=1) has the field a. Row("a") has none, and makes such rows when it is called."""

    __module__ = "pyspark.sql.types"
    __fields__: list[str]
    _positions: Mapping[str, int] = MappingProxyType({})

    def __new__(cls, *args: Any, **kwargs: Any) -> Row:
        if args and kwargs:
            text = "args and kwargs should not be set together."
            raise coded(PySparkValueError, "CANNOT_SET_TOGETHER", text)
        row = tuple.__new__(cls, args or kwargs.values())
        if kwargs:
            _set_attributes(row, _attributes(tuple(kwargs)))
        return row

    def __call__(self, *args: Any) -> Row:
        if len(args) > len(self):
            text = f"Expected {len(self)} values for `fields`, got {len(args)}."
            raise coded(PySparkValueError, "TOO_MANY_VALUES", text)
        return _make_row(self, args)

    def _is_named(self) -> bool:
        return "__fields__" in vars(self)

    def asDict(self, recursive: bool = False) -> dict[str, Any]:
        if not self._is_named():
            raise coded(PySparkTypeError, "CANNOT_CONVERT_TYPE", "Cannot convert Row into dict.")
        return dict(zip(self.__fields__, map(_plain, self) if recursive else self, strict=False))

    def __contains__(self, item: object) -> bool:
        return item in self.__fields__ if self._is_named() else tuple.__contains__(self, item)

    def __getitem__(self, item: Any) -> Any:
        position = item if isinstance(item, (int, slice)) else self._positions.get(item)
        if position is None:
            raise PySparkValueError(item) if self._is_named() else no_attribute("__fields__")
        return tuple.__getitem__(self, position)

    def __getattr__(self, name: str) -> Any:
        try:
            return tuple.__getitem__(self, self._positions[name])
        except LookupError:
            raise no_attribute(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "__fields__":
            raise coded(PySparkRuntimeError, "READ_ONLY", "Row is read-only.")
        _set_attributes(self, _attributes(tuple(value)))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._is_named():
            return _make_row, (self.__fields__, tuple(self))
        return Row, tuple(self)

    def __repr__(self) -> str:
        if not self._is_named():
            return f"<Row({', '.join(map(repr, self))})>"
        items = zip(self.__fields__, self, strict=False)
        return f"Row({', '.join(f'{name}={value!r}' for name, value in items)})"


def _plain(value: Any) -> Any:
    if isinstance(value, Row):
        return value.asDict(recursive=True)
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value


@lru_cache(maxsize=256)
def _attributes(names: tuple[str, ...]) -> dict[str, object]:
    """Rows with the same fields share one __dict__, so that making many runs no Python."""
    positions = {name: at for at, name in reversed(list(enumerate(names)))}
    return {"__fields__": list(names), "_positions": positions}


_set_attributes = vars(Row)["__dict__"].__set__


def _make_row(names: Sequence[str], values: Iterable[Any]) -> Row:
    row = tuple.__new__(Row, values)
    _set_attributes(row, _attributes(tuple(names)))
    return row


def make_rows(names: Sequence[str], rows: Iterable[Iterable[Any]]) -> list[Row]:
    made = list(map(tuple.__new__, repeat(Row), rows))
    deque(map(_set_attributes, made, repeat(_attributes(tuple(names)))), maxlen=0)
    return made
