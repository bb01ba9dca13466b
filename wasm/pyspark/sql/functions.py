"""Spark's functions. Most come from a table; those written here do more than pass operands on.

Here `max`, `filter`, `sum` and others hide the built-ins of those names.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable
from itertools import count as _count
from typing import TYPE_CHECKING, Any

from pyspark._larder.checks import coded, require, spread
from pyspark._larder.lacking import lacking_names
from pyspark._larder.seeds import seed_or_random
from pyspark._larder.signatures import LACKING
from pyspark._larder.simple_functions import simple_functions
from pyspark.errors import PySparkValueError, unsupported
from pyspark.sql.column import Column, call, literal, plain, to_column
from pyspark.sql.types import DataType, LongType, StringType
from pyspark.sql.udf import UserDefinedFunction

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame

_TIME_FORMAT = "yyyy-MM-dd HH:mm:ss"
_variable_numbers = _count(1)


def _over(name: str, *cols: Any, **fields: object) -> Column:
    return call(name, *map(to_column, cols), **fields)


def col(col: str) -> Column:
    require(col, str, "NOT_STR", "col")
    return to_column(col)


column = col


def lit(col: Any) -> Column:
    return literal(col)


def expr(str: str) -> Column:
    require(str, builtins.str, "NOT_STR", "str")
    return Column("sql", text=str)


def when(condition: Column, value: Any) -> Column:
    require(condition, Column, "NOT_COLUMN", "condition")
    return call("case", condition, value)


def broadcast(df: DataFrame) -> DataFrame:
    return df.hint("broadcast")


def call_function(funcName: str, *cols: Any) -> Column:
    return _over(funcName, *cols, byName=True)


def call_udf(udfName: str, *cols: Any) -> Column:
    return call_function(udfName, *cols)


def udf(f: Any = None, returnType: Any = None, *, useArrow: bool | None = None) -> Any:
    if useArrow:
        raise unsupported("Arrow UDFs")
    if f is None or isinstance(f, (str, DataType)):
        return lambda function: UserDefinedFunction(function, returnType if f is None else f)
    return UserDefinedFunction(f, StringType() if returnType is None else returnType)


def _ordering(method: Callable[[Column], Column]) -> Callable[[Any], Column]:
    return lambda col: method(to_column(col))


asc = asc_nulls_first = _ordering(Column.asc)
asc_nulls_last = _ordering(Column.asc_nulls_last)
desc = desc_nulls_last = _ordering(Column.desc)
desc_nulls_first = _ordering(Column.desc_nulls_first)


def count_distinct(col: Any, *cols: Any) -> Column:
    return _over("count", col, *cols, distinct=True)


def sum_distinct(col: Any) -> Column:
    return _over("sum", col, distinct=True)


def _distinct_text(name: str) -> Callable[..., Column]:
    def function(col: Any, delimiter: Any = None) -> Column:
        return call(name, to_column(col), *[delimiter] * (delimiter is not None), distinct=True)

    return function


countDistinct, sumDistinct = count_distinct, sum_distinct
listagg_distinct, string_agg_distinct = _distinct_text("listagg"), _distinct_text("string_agg")


def _of_list(name: str) -> Callable[..., Column]:
    return lambda *cols: _over(name, *spread(cols, (list, set)))


array, struct = _of_list("array"), _of_list("struct")
create_map, map_concat = _of_list("map"), _of_list("map_concat")


def _of_several(name: str) -> Callable[..., Column]:
    def function(*cols: Any) -> Column:
        if len(cols) < 2:
            text = f"Function `{name}` should take at least 2 columns."
            raise coded(PySparkValueError, "WRONG_NUM_COLUMNS", text)
        return _over(name, *cols)

    return function


greatest, least = _of_several("greatest"), _of_several("least")


def _seeded(name: str) -> Callable[..., Column]:
    return lambda seed=None: call(name, literal(seed_or_random(seed), LongType()))


rand, random, randn = _seeded("rand"), _seeded("rand"), _seeded("randn")


def _trimming(name: str) -> Callable[..., Column]:
    return lambda col, trim=None: _over(name, col) if trim is None else _over(name, trim, col)


trim, ltrim, rtrim = _trimming("trim"), _trimming("ltrim"), _trimming("rtrim")


def log(arg1: Any, arg2: Any = None) -> Column:
    return _over("ln", arg1) if arg2 is None else call("log", float(arg1), to_column(arg2))


def from_unixtime(timestamp: Any, format: str = _TIME_FORMAT) -> Column:
    return call("from_unixtime", to_column(timestamp), plain(format))


def unix_timestamp(timestamp: Any = None, format: str = _TIME_FORMAT) -> Column:
    if timestamp is None:
        return call("unix_timestamp", call("current_timestamp"))
    return call("unix_timestamp", to_column(timestamp), plain(format))


def to_json(col: Any, options: dict[str, str] | None = None) -> Column:
    if options:
        raise unsupported("options of to_json")
    return _over("to_json", col)


def from_json(col: Any, schema: Any, options: dict[str, str] | None = None) -> Column:
    if options:
        raise unsupported("options of from_json")
    if isinstance(schema, str):
        schema = DataType.fromDDL(schema)
    # The engine takes the schema from the type of a null.
    typed = literal(None, schema) if isinstance(schema, DataType) else schema
    return call("from_json", to_column(col), typed)


def json_tuple(col: Any, *fields: str) -> Column:
    if not fields:
        raise coded(PySparkValueError, "CANNOT_BE_EMPTY", "At least one field must be specified.")
    return call("json_tuple", to_column(col), *fields)


def mask(
    col: Any,
    upperChar: Any = None,
    lowerChar: Any = None,
    digitChar: Any = None,
    otherChar: Any = None,
) -> Column:
    given = zip((upperChar, lowerChar, digitChar, otherChar), ("X", "x", "n", None), strict=True)
    return _over("mask", col, *(lit(usual) if each is None else each for each, usual in given))


def uuid(seed: Any = None) -> Column:
    return call("uuid") if seed is None else call("uuid", seed)


def _lambda(function: Callable[..., Column]) -> Column:
    from inspect import signature

    count = len(signature(function).parameters)
    if not 1 <= count <= 3:
        text = f"Function `{function.__name__}` should take between 1 and 3 arguments, but the "
        condition = "WRONG_NUM_ARGS_FOR_HIGHER_ORDER_FUNCTION"
        raise coded(PySparkValueError, condition, f"{text}provided function takes {count}.")
    names = [f"{letter}_{next(_variable_numbers)}" for letter in "xyz"[:count]]
    variables = [Column("variable", text=name) for name in names]
    body = function(*variables)
    if not isinstance(body, Column):
        text = f"Function `{function.__name__}` should return Column, got {type(body).__name__}."
        raise coded(PySparkValueError, "HIGHER_ORDER_FUNCTION_SHOULD_RETURN_COLUMN", text)
    return Column("lambda", body, *variables)


def _with_lambda(name: str) -> Callable[..., Column]:
    return lambda col, f: _over(name, col, _lambda(f))


transform, filter = _with_lambda("transform"), _with_lambda("filter")
exists, forall = _with_lambda("exists"), _with_lambda("forall")
transform_keys, transform_values = _with_lambda("transform_keys"), _with_lambda("transform_values")
map_filter = _with_lambda("map_filter")


def _folding(name: str) -> Callable[..., Column]:
    def function(col: Any, initialValue: Any, merge: Any, finish: Any = None) -> Column:
        steps = [merge] if finish is None else [merge, finish]
        return _over(name, col, initialValue, *map(_lambda, steps))

    return function


aggregate, reduce = _folding("aggregate"), _folding("reduce")


def window(
    timeColumn: Any,
    windowDuration: str,
    slideDuration: str | None = None,
    startTime: str | None = None,
) -> Column:
    durations = {
        "windowDuration": windowDuration,
        "slideDuration": slideDuration or windowDuration,
        "startTime": startTime or "0 second",
    }
    for name, duration in durations.items():
        require(duration, str, "NOT_STR", name)
    return call("window", to_column(timeColumn), *durations.values())


def zip_with(left: Any, right: Any, f: Callable[..., Column]) -> Column:
    return _over("zip_with", left, right, _lambda(f))


def map_zip_with(col1: Any, col2: Any, f: Callable[..., Column]) -> Column:
    return _over("map_zip_with", col1, col2, _lambda(f))


def array_sort(col: Any, comparator: Callable[..., Column] | None = None) -> Column:
    return _over("array_sort", col, *([] if comparator is None else [_lambda(comparator)]))


globals().update(simple_functions(), **lacking_names(LACKING))

_IMPORTED = """Any Callable Column DataType LACKING LongType PySparkValueError StringType
    TYPE_CHECKING annotations builtins call coded lacking_names literal plain require seed_or_random
    simple_functions spread to_column unsupported""".split()
# PySpark has these, but leaves them out of `import *`.
_UNLISTED = """approxCountDistinct bitwiseNOT chr countDistinct partitioning random shiftLeft
    shiftRight shiftRightUnsigned sumDistinct toDegrees toRadians uuid""".split()
__all__ = [name for name in globals() if name[0] != "_" and name not in _IMPORTED + _UNLISTED]
