"""A frame whose grouping is chosen and whose aggregates are still to come."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyspark._larder.checks import coded, require
from pyspark._larder.lacking import lacks
from pyspark.errors import AnalysisException, UnsupportedOperationException
from pyspark.sql.column import Column, call, literal, plain

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame

_MAX_PIVOT_VALUES = 10000


def _first_two(items: list[str], noun: str) -> str:
    return ", ".join(items[:2]) + (f" ... {len(items) - 2} more {noun}" if items[2:] else "")


@lacks(
    """apply applyInArrow applyInPandas applyInPandasWithState cogroup transformWithState
    transformWithStateInPandas"""
)
class GroupedData:
    def __init__(self, df: DataFrame, **fields: Any) -> None:
        self._df = df
        self._fields = fields

    def __repr__(self) -> str:
        keys = _first_two(list(map(self._key_text, self._fields["keys"])), "field(s)")
        columns = [f"{name}: {kind}" for name, kind in self._df.dtypes]
        value = _first_two(columns, "field" if len(columns) == 3 else "fields")
        grouping = "pivot" if "pivot" in self._fields else self._fields["grouping"]
        kind = "GroupBy" if grouping == "plain" else grouping.title()
        return f"GroupedData[grouping expressions: [{keys}], value: [{value}], type: {kind}]"

    def _key_text(self, key: Column) -> str:
        name, kind = self._df.select(key).dtypes[0]
        return f"{name}: {kind}" if key._kind == "column" else name

    def agg(self, *exprs: Any) -> DataFrame:
        assert exprs, "exprs should not be empty"
        if len(exprs) == 1 and isinstance(exprs[0], dict):
            names, functions = list(exprs[0]), list(exprs[0].values())
            return self._df._step(
                "aggregate_named", names=names, functions=functions, **self._fields
            )
        assert all(isinstance(expr, Column) for expr in exprs), "all exprs should be Column"
        return self._df._step("aggregate", exprs=exprs, **self._fields)

    def count(self) -> DataFrame:
        return self.agg(call("count", 1).alias("count"))

    def _of_numbers(self, function: str, names: tuple[str, ...]) -> DataFrame:
        for name in names:
            require(plain(name), str, "NOT_STR", "cols")
        return self._df._step("aggregate_numbers", function=function, names=names, **self._fields)

    def avg(self, *cols: str) -> DataFrame:
        return self._of_numbers("avg", cols)

    mean = avg

    def max(self, *cols: str) -> DataFrame:
        return self._of_numbers("max", cols)

    def min(self, *cols: str) -> DataFrame:
        return self._of_numbers("min", cols)

    def sum(self, *cols: str) -> DataFrame:
        return self._of_numbers("sum", cols)

    def pivot(self, pivot_col: str, values: list[Any] | None = None) -> GroupedData:
        require(plain(pivot_col), str, "NOT_STR", "pivot_col")
        return self._pivot(self._df[pivot_col], values)

    def _pivot(self, column: Column, values: list[Any] | None = None) -> GroupedData:
        if "pivot" in self._fields:
            text = "The PIVOT clause may be used at most once per SUBQUERY operation."
            raise coded(UnsupportedOperationException, "REPEATED_CLAUSE", f"{text} SQLSTATE: 42614")
        chosen = self._distinct(column) if values is None else list(map(literal, values))
        return GroupedData(self._df, pivot=column, values=chosen, **self._fields)

    def _distinct(self, column: Column) -> list[Column]:
        """Runs jobs at once, as Spark does to learn the columns of the result."""
        distinct = self._df.select(column.alias("value")).distinct().limit(_MAX_PIVOT_VALUES + 1)
        rows = distinct.sort("value").collect()
        if len(rows) > _MAX_PIVOT_VALUES:
            text = f"The pivot column has more than {_MAX_PIVOT_VALUES} distinct values."
            raise AnalysisException(text, "_LEGACY_ERROR_TEMP_1324")
        kind = distinct.schema[0].dataType
        return [literal(value, kind) for (value,) in rows]
