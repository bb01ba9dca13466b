"""Window specifications."""

from __future__ import annotations

from typing import Any

from pyspark._larder.checks import require
from pyspark.sql.column import Column, to_columns


class WindowSpec:
    __module__ = "pyspark.sql.classic.window"

    def __init__(self, partitions: list[Column], order: list[Column], frame: dict[str, Any]):
        self._partitions = partitions
        self._order = order
        self._frame = frame

    def partitionBy(self, *cols: Any) -> WindowSpec:
        return WindowSpec(to_columns(cols), self._order, self._frame)

    def orderBy(self, *cols: Any) -> WindowSpec:
        order = [key if key._kind == "order" else key.asc() for key in to_columns(cols)]
        return WindowSpec(self._partitions, order, self._frame)

    def rowsBetween(self, start: int, end: int) -> WindowSpec:
        return self._between("rows", start, end)

    def rangeBetween(self, start: int, end: int) -> WindowSpec:
        return self._between("range", start, end)

    def _between(self, unit: str, start: int, end: int) -> WindowSpec:
        require(start, int, "NOT_INT", "start")
        require(end, int, "NOT_INT", "end")
        lower = None if start <= -Window.unboundedFollowing else str(start)
        upper = None if end >= Window.unboundedFollowing else str(end)
        frame = {"unit": unit, "lower": lower, "upper": upper}
        return WindowSpec(self._partitions, self._order, frame)

    def _apply(self, function: Column) -> Column:
        keys = self._partitions + self._order
        return Column("window", function, *keys, partitions=len(self._partitions), **self._frame)


_EVERYTHING = WindowSpec([], [], {})


class Window:
    unboundedPreceding = -(1 << 63)
    unboundedFollowing = (1 << 63) - 1
    currentRow = 0

    partitionBy = staticmethod(_EVERYTHING.partitionBy)
    orderBy = staticmethod(_EVERYTHING.orderBy)
    rowsBetween = staticmethod(_EVERYTHING.rowsBetween)
    rangeBetween = staticmethod(_EVERYTHING.rangeBetween)
