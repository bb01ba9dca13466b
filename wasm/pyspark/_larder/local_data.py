"""createDataFrame's work in Python: inferring a schema, or checking rows against one.

Both go a column at a time, and look at each distinct Python class once.
"""

from __future__ import annotations

from array import array
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import reduce
from itertools import chain
from typing import Any

from pyspark._larder.checks import coded, setting_text
from pyspark._larder.wire import Values, Writer, present, struct_columns, transposed
from pyspark.errors import (
    IllegalArgumentException,
    PySparkTypeError,
    PySparkValueError,
    unsupported,
)
from pyspark.sql import types as T

ATOMIC_TYPES: dict[type, T.DataType] = {
    type(None): T.NullType(),
    bool: T.BooleanType(),
    int: T.LongType(),
    float: T.DoubleType(),
    str: T.StringType(),
    bytes: T.BinaryType(),
    bytearray: T.BinaryType(),
    Decimal: T.DecimalType(38, 18),
    date: T.DateType(),
    datetime: T.TimestampType(),
    timedelta: T.DayTimeIntervalType(),
}


def _outline(python_class: type) -> T.DataType:
    """The type of a class's values, with nothing yet known of what they contain."""
    if python_class in ATOMIC_TYPES:
        return ATOMIC_TYPES[python_class]
    if python_class in (array, time):
        raise unsupported(f"values of the class {python_class.__name__}")
    if issubclass(python_class, dict):
        return T.MapType(T.NullType(), T.NullType())
    return T.ArrayType(T.NullType()) if issubclass(python_class, list) else T.StructType()


def _merge(first: T.DataType, second: T.DataType) -> T.DataType:
    if isinstance(first, T.NullType) or first == second:
        return second
    both_atomic = isinstance(first, T.AtomicType) and isinstance(second, T.AtomicType)
    if both_atomic and T.StringType() in (first, second):
        return T.StringType()
    text = f"Can not merge type `{type(first).__name__}` and `{type(second).__name__}`."
    raise coded(PySparkTypeError, "CANNOT_MERGE_TYPE", text)


def _infer_type(values: Values, name: str) -> T.DataType:
    values = present(values)
    if not values:
        text = "Some of types cannot be determined after inferring."
        raise coded(PySparkValueError, "CANNOT_DETERMINE_TYPE", text)
    kind = reduce(_merge, map(_outline, dict.fromkeys(map(type, values))))
    if isinstance(kind, T.ArrayType):
        return T.ArrayType(_infer_type(list(chain.from_iterable(values)), name))
    if isinstance(kind, T.MapType):
        items = [item for value in values for item in value.values()]
        keys = list(chain.from_iterable(values))
        return T.MapType(_infer_type(keys, name), _infer_type(items, name))
    if isinstance(kind, T.StructType):
        if not all(isinstance(value, tuple) or hasattr(value, "__dict__") for value in values):
            text = f"Unable to infer the type of the field `{name}`."
            raise coded(PySparkTypeError, "CANNOT_INFER_TYPE_FOR_FIELD", text)
        return _infer_struct(values)
    return kind


def _positional_names(count: int) -> list[str]:
    return [f"_{position + 1}" for position in range(count)]


def _named_items(row: Any) -> list[tuple[str, Any]]:
    if isinstance(row, (tuple, list)):
        names = getattr(row, "__fields__", None) or getattr(row, "_fields", None)
        return list(zip(names or _positional_names(len(row)), row, strict=False))
    if isinstance(row, dict) or hasattr(row, "__dict__"):
        return sorted((row if isinstance(row, dict) else vars(row)).items())
    text = f"Can not infer schema for type: `{type(row).__name__}`."
    raise coded(PySparkTypeError, "CANNOT_INFER_SCHEMA_FOR_TYPE", text)


def _infer_struct(rows: Values) -> T.StructType:
    columns: dict[str, Any] = {}
    # Tuples of one class and length have the same names, as do Rows that share their attributes.
    alike = len(set(map(type, rows))) == 1 and isinstance(rows[0], (tuple, list))
    if alike and isinstance(rows[0], T.Row):
        alike = len(set(map(id, map(vars, rows)))) == 1
    if alike and len(set(map(len, rows))) == 1:
        names = [name for name, _ in _named_items(rows[0])]
        columns.update(zip(names, transposed(rows, len(rows[0])), strict=False))
    else:
        for name, value in chain.from_iterable(map(_named_items, rows)):
            columns.setdefault(name, []).append(value)
    return T.StructType([T.StructField(name, _infer_type(columns[name], name)) for name in columns])


def infer_schema(rows: Values) -> T.StructType:
    if not rows:
        text = "Can not infer schema from an empty dataset."
        raise coded(PySparkValueError, "CANNOT_INFER_EMPTY_SCHEMA", text)
    schema = _infer_struct(rows)
    lengths = {len(row) for row in rows if isinstance(row, (tuple, list))}
    for length in lengths - {len(schema)}:
        text = (
            "Input row doesn't have expected number of values required by the schema. "
            f"{len(schema)} fields are required while {length} values are provided. SQLSTATE: 2201E"
        )
        raise coded(IllegalArgumentException, "STRUCT_ARRAY_LENGTH_MISMATCH", text)
    return schema


_ALLOWED_CLASSES: dict[type, tuple[type, ...]] = {
    T.NullType: (),
    T.BooleanType: (bool,),
    T.ByteType: (int,),
    T.ShortType: (int,),
    T.IntegerType: (int,),
    T.LongType: (int,),
    T.FloatType: (float,),
    T.DoubleType: (float,),
    T.DecimalType: (Decimal,),
    T.BinaryType: (bytes, bytearray),
    T.DateType: (date, datetime),
    T.TimestampType: (datetime,),
    T.TimestampNTZType: (datetime,),
    T.DayTimeIntervalType: (timedelta,),
    T.ArrayType: (list, tuple, array),
    T.MapType: (dict,),
}


def _unacceptable(kind: T.DataType, name: str | None, value: object) -> PySparkTypeError:
    text = f"{kind} can not accept object {value!r} in type {type(value)}."
    if name is None:
        return coded(PySparkTypeError, "FIELD_DATA_TYPE_UNACCEPTABLE", text)
    return coded(PySparkTypeError, "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME", f"{name}: {text}")


def _verify_range(kind: T.IntegralType, numbers: Values) -> None:
    limit = 1 << (kind._bits - 1)
    for number in (min(numbers), max(numbers)):
        if not -limit <= number < limit:
            text = f"Value for `obj` must be between {-limit} and {limit - 1} (inclusive), "
            raise coded(PySparkValueError, "VALUE_OUT_OF_BOUNDS", f"{text}got {number}")


def _verify_struct(kind: T.StructType, name: str | None, rows: Values) -> None:
    for row in {type(row): row for row in rows}.values():
        if not isinstance(row, (tuple, list, dict)) and not hasattr(row, "__dict__"):
            raise _unacceptable(kind, name, row)
    for field, values in zip(kind, struct_columns(kind, rows), strict=True):
        field_name = f"field {field.name}" + (f" in {name}" if name else "")
        verify(field.dataType, field.nullable, field_name, values)


def verify(kind: T.DataType, nullable: bool, name: str | None, values: Values) -> None:
    kept = present(values)
    if len(kept) < len(values) and not nullable:
        text = f"{name}: This field is not nullable, but got None."
        raise coded(PySparkValueError, "FIELD_NOT_NULLABLE_WITH_NAME", text)
    allowed = _ALLOWED_CLASSES.get(type(kind))
    if allowed is not None and not set(map(type, kept)).issubset(allowed):
        raise _unacceptable(kind, name, next(v for v in kept if type(v) not in allowed))
    if isinstance(kind, T.IntegralType) and kept:
        _verify_range(kind, kept)
    elif isinstance(kind, T.StructType):
        _verify_struct(kind, name, kept)
    elif isinstance(kind, T.ArrayType):
        elements = list(chain.from_iterable(kept))
        verify(kind.elementType, kind.containsNull, f"element in array {name}", elements)
    elif isinstance(kind, T.MapType):
        verify(kind.keyType, False, f"key of map {name}", list(chain.from_iterable(kept)))
        items = [item for value in kept for item in value.values()]
        verify(kind.valueType, kind.valueContainsNull, f"value of map {name}", items)


def encode_rows(schema: T.StructType, rows: Values) -> bytes:
    writer = Writer(as_text=lambda value: setting_text(value) or "")
    kinds = [field.dataType for field in schema]
    return writer.batches(kinds, struct_columns(schema, rows), len(rows))
