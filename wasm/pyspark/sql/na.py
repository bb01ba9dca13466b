"""Dropping, filling and replacing values: `df.na`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyspark._larder.checks import NO_VALUE, coded, require
from pyspark.errors import PySparkTypeError, PySparkValueError
from pyspark.sql.column import Column, literal

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame


def _names(subset: Any, condition: str) -> list[str] | None:
    if subset is None:
        return None
    require(subset, (str, list, tuple), condition, "subset")
    return [subset] if isinstance(subset, str) else list(subset)


def _widened(value: Any) -> Column:
    """Spark takes any number here as a double."""
    return literal(float(value) if type(value) is int else value)


def _family(value: object) -> type:
    return float if type(value) is int else type(value)


def _replacements(to_replace: Any, value: Any) -> dict[Any, Any]:
    if isinstance(to_replace, dict):
        return to_replace
    if value is NO_VALUE:
        text = "Argument `value` is required when `to_replace` is dict."
        raise coded(PySparkTypeError, "ARGUMENT_REQUIRED", text)
    condition = "NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_LIST_OR_STR_OR_TUPLE"
    require(to_replace, (float, int, str, list, tuple), condition, "to_replace")
    old = to_replace if isinstance(to_replace, (list, tuple)) else [to_replace]
    if not isinstance(value, (list, tuple)):
        return dict.fromkeys(old, value)
    if len(old) != len(value):
        text = (
            f"to_replace and value should be of the same length, got {len(old)} and {len(value)}."
        )
        raise coded(PySparkValueError, "LENGTH_SHOULD_BE_THE_SAME", text)
    return dict(zip(old, value, strict=True))


class DataFrameNaFunctions:
    __module__ = "pyspark.sql.dataframe"

    def __init__(self, df: DataFrame) -> None:
        self.df = df

    def drop(self, how: str = "any", thresh: int | None = None, subset: Any = None) -> DataFrame:
        if how not in ("any", "all", None):
            text = f"Value for `how` must be 'any' or 'all', got '{how}'."
            raise coded(PySparkValueError, "VALUE_NOT_ANY_OR_ALL", text)
        names = _names(self.df.columns if subset is None else subset, "NOT_LIST_OR_STR_OR_TUPLE")
        if thresh is None:
            thresh = len(names or ()) if how == "any" else 1
        return self.df._step("drop_nulls", names=names, count=thresh)

    def fill(self, value: Any, subset: Any = None) -> DataFrame:
        require(value, (float, int, str, dict), "NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_STR", "value")
        if isinstance(value, dict):
            exprs = list(map(literal, value.values()))
            return self.df._step("fill_each", names=list(value), exprs=exprs)
        names = _names(subset, "NOT_LIST_OR_TUPLE")
        return self.df._step("fill", names=names, value=_widened(value))

    def replace(self, to_replace: Any, value: Any = NO_VALUE, subset: Any = None) -> DataFrame:
        pairs = _replacements(to_replace, value)
        given = [*pairs, *(new for new in pairs.values() if new is not None)]
        if set(map(_family, given)) not in (set(), {bool}, {float}, {str}):
            text = "Mixed type replacements are not supported."
            raise coded(PySparkValueError, "MIXED_TYPE_REPLACEMENT", text)
        return self.df._step(
            "replace",
            names=_names(subset, "NOT_LIST_OR_STR_OR_TUPLE"),
            keys=list(map(_widened, pairs)),
            exprs=list(map(_widened, pairs.values())),
        )
