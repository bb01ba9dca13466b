"""Python values to and from the column format of wasm/engine/column/wire.h."""

from __future__ import annotations

import decimal
import gc
from array import array
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate, chain, pairwise, repeat
from typing import Any

from pyspark.errors import PySparkValueError, unsupported
from pyspark.sql import types as T
from pyspark.sql.row import Row, make_rows

Values = Sequence[Any]

BATCH_ROWS = 2048

_EPOCH = datetime(1970, 1, 1)
_EPOCH_ORDINAL = _EPOCH.toordinal()
_MICROSECOND = timedelta(microseconds=1)
_DECIMAL_BYTES = 16
_DECIMALS = decimal.Context(prec=80, rounding=decimal.ROUND_HALF_UP)


def _spans(micros: Values) -> Iterator[timedelta]:
    return map(timedelta, repeat(0), repeat(0), micros)


def _timestamp_micros(moment: datetime) -> int:
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return (moment - _EPOCH) // _MICROSECOND


# The array code of each type that is held as one plain number.
_CODES: dict[type, str] = {
    T.NullType: "b",
    T.BooleanType: "b",
    T.ByteType: "b",
    T.ShortType: "h",
    T.IntegerType: "i",
    T.LongType: "q",
    T.FloatType: "f",
    T.DoubleType: "d",
    T.DateType: "i",
    T.TimestampType: "q",
    T.TimestampNTZType: "q",
    T.DayTimeIntervalType: "q",
}
# These map built-ins over a column, so that no Python runs for each value.
_FROM_NUMBERS: dict[type, Callable[[Values], Iterator[object]]] = {
    T.BooleanType: lambda flags: map(bool, flags),
    T.DateType: lambda days: map(date.fromordinal, map(_EPOCH_ORDINAL.__add__, days)),
    T.TimestampType: lambda micros: map(_EPOCH.__add__, _spans(micros)),
    T.TimestampNTZType: lambda micros: map(_EPOCH.__add__, _spans(micros)),
    T.DayTimeIntervalType: _spans,
}
_TO_NUMBER: dict[type, Callable[[Any], int]] = {
    T.DateType: lambda day: day.toordinal() - _EPOCH_ORDINAL,
    T.TimestampType: _timestamp_micros,
    T.TimestampNTZType: lambda moment: _timestamp_micros(moment.replace(tzinfo=None)),
    T.DayTimeIntervalType: lambda span: span // _MICROSECOND,
}


def _runs(items: Values, lengths: Values) -> Iterator[Values]:
    return (items[start:end] for start, end in pairwise(accumulate(lengths, initial=0)))


def _columns_as_rows(columns: list[Values], count: int) -> Iterator[tuple[Any, ...]]:
    return zip(*columns, strict=True) if columns else repeat((), count)


class Reader:
    def __init__(self, payload: bytes) -> None:
        self._bytes = memoryview(payload)
        self._at = 0

    def tuples(self, kinds: Sequence[T.DataType]) -> Iterator[tuple[Any, ...]]:
        """Every row of every batch."""
        return chain.from_iterable(self._batches(kinds))

    def _batches(self, kinds: Sequence[T.DataType]) -> Iterator[Iterator[tuple[Any, ...]]]:
        while self._at < len(self._bytes):
            (count,) = self._numbers("I", 1)
            yield _columns_as_rows([self._column(kind, count) for kind in kinds], count)

    def _take(self, size: int) -> memoryview:
        self._at += size
        return self._bytes[self._at - size : self._at]

    def _numbers(self, code: str, count: int) -> list[Any]:
        numbers = array(code)
        numbers.frombytes(self._take(count * numbers.itemsize))
        return numbers.tolist()

    def _column(self, kind: T.DataType, count: int) -> Values:
        if not self._take(1)[0]:
            return self._values(kind, count)
        nulls = bytes(self._take(count))
        values = iter(self._values(kind, nulls.count(0)))
        return [None if null else next(values) for null in nulls]

    def _values(self, kind: T.DataType, count: int) -> Values:
        if code := _CODES.get(type(kind)):
            numbers = self._numbers(code, count)
            convert = _FROM_NUMBERS.get(type(kind))
            return list(convert(numbers)) if convert else numbers
        if isinstance(kind, T.DecimalType):
            parts = _runs(self._take(count * _DECIMAL_BYTES), [_DECIMAL_BYTES] * count)
            unscaled = (int.from_bytes(part, "little", signed=True) for part in parts)
            return [_DECIMALS.scaleb(number, -kind.scale) for number in unscaled]
        if isinstance(kind, T.StructType):
            fields = [self._column(field.dataType, count) for field in kind]
            return make_rows(kind.names, _columns_as_rows(fields, count))
        if isinstance(kind, (T.StringType, T.BinaryType)):
            return self._texts(isinstance(kind, T.StringType), count)
        if isinstance(kind, T.ArrayType):
            lengths = self._numbers("I", count)
            return list(_runs(self._column(kind.elementType, sum(lengths)), lengths))
        if isinstance(kind, T.MapType):
            lengths = self._numbers("I", count)
            keys = self._column(kind.keyType, sum(lengths))
            entries = list(zip(keys, self._column(kind.valueType, len(keys)), strict=True))
            return list(map(dict, _runs(entries, lengths)))
        raise unsupported(f"Python values of the type {kind.simpleString()}")

    def _texts(self, decode: bool, count: int) -> Values:
        lengths = self._numbers("I", count)
        joined = bytes(self._take(sum(lengths) + count))
        if decode and joined.count(0) == count:
            return joined.decode(errors="replace").split("\0")[:-1]
        parts = [bytes(part[:-1]) for part in _runs(joined, [size + 1 for size in lengths])]
        return [part.decode(errors="replace") for part in parts] if decode else parts


def read_rows(schema: T.StructType, payload: bytes) -> list[Row]:
    # The collector would otherwise walk the growing list of rows again and again.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return make_rows(schema.names, Reader(payload).tuples([each.dataType for each in schema]))
    finally:
        if was_collecting:
            gc.enable()


def present(values: Values) -> Values:
    return [value for value in values if value is not None]


def transposed(rows: Values, width: int) -> list[Values]:
    flat = list(chain.from_iterable(rows))
    return [flat[position::width] for position in range(width)]


def struct_columns(kind: T.StructType, rows: Values) -> list[Values]:
    """Splits tuples, dicts or objects into one sequence per field."""
    if not all(issubclass(row_type, (tuple, list)) for row_type in set(map(type, rows))):
        rows = [_struct_items(kind, row) for row in rows]
    for length in set(map(len, rows)) - {len(kind)}:
        condition = "FIELD_STRUCT_LENGTH_MISMATCH"
        text = f"Length of object ({length}) does not match with length of fields ({len(kind)})."
        raise PySparkValueError(f"[{condition}] {text}", condition)
    return transposed(rows, len(kind))


def _struct_items(kind: T.StructType, row: Any) -> Values:
    if isinstance(row, (tuple, list)):
        return row
    if not isinstance(row, dict) and not hasattr(row, "__dict__"):
        condition = "UNEXPECTED_TUPLE_WITH_STRUCT"
        raise PySparkValueError(f"[{condition}] Unexpected tuple {row} with StructType.", condition)
    return list(map((row if isinstance(row, dict) else vars(row)).get, kind.names))


def _wrapped(number: int, bits: int) -> int | None:
    """Narrows as the JVM does. What does not fit its long is no number to Spark."""
    if not -(1 << 63) <= number < 1 << 63:
        return None
    half = 1 << (bits - 1)
    return (number + half) % (half * 2) - half


def _unscaled(kind: T.DecimalType, number: decimal.Decimal) -> int | None:
    if not number.is_finite() or number.adjusted() > kind.precision:
        return None
    unscaled = int(_DECIMALS.to_integral_value(_DECIMALS.scaleb(number, kind.scale)))
    return unscaled if abs(unscaled) < 10**kind.precision else None


# The Python classes that each type takes. Spark turns a value of any other into null.
_ACCEPTED: dict[type, set[type]] = {
    T.NullType: set(),
    T.BooleanType: {bool},
    T.ByteType: {int},
    T.ShortType: {int},
    T.IntegerType: {int},
    T.LongType: {int},
    T.FloatType: {float},
    T.DoubleType: {float},
    T.DecimalType: {decimal.Decimal},
    T.BinaryType: {bytes, bytearray},
    T.ArrayType: {list, tuple, array, Row},
    T.MapType: {dict},
}


def _is_accepted(value: object, classes: set[type]) -> bool:
    return isinstance(value, tuple(classes)) and (bool in classes or not isinstance(value, bool))


class Writer:
    """`as_text` turns a value of a string column into text when it is not a str."""

    def __init__(self, as_text: Callable[[Any], str] = str) -> None:
        self._as_text = as_text
        self.payload = bytearray()

    def batches(self, kinds: Sequence[T.DataType], columns: list[Values], count: int) -> bytes:
        for start in range(0, count, BATCH_ROWS):
            self.payload += array("I", [min(BATCH_ROWS, count - start)])
            for kind, values in zip(kinds, columns, strict=True):
                self._column(kind, values[start : start + BATCH_ROWS])
        return bytes(self.payload)

    def _column(self, kind: T.DataType, values: Values) -> None:
        values = self._normalised(kind, values)
        kept = present(values)
        self.payload.append(len(kept) < len(values))
        if len(kept) < len(values):
            self.payload += bytes([value is None for value in values])
        self._values(kind, kept)

    def _normalised(self, kind: T.DataType, values: Values) -> Values:
        classes = set(map(type, values)) - {type(None)}
        accepted = _ACCEPTED.get(type(kind))
        if accepted is not None and not classes <= accepted:
            values = [value if _is_accepted(value, accepted) else None for value in values]
        convert: Callable[[Any], object] | None = _TO_NUMBER.get(type(kind))
        if isinstance(kind, T.StringType) and classes - {str}:
            convert = self._as_text
        elif isinstance(kind, T.DecimalType):
            convert = lambda number: _unscaled(kind, number)  # noqa: E731
        elif isinstance(kind, T.IntegralType):
            bits = kind._bits
            if max(map(abs, filter(None, values)), default=0) >> (bits - 1):
                convert = lambda number: _wrapped(number, bits)  # noqa: E731
        if convert is None:
            return values
        return [None if value is None else convert(value) for value in values]

    def _values(self, kind: T.DataType, values: Values) -> None:
        if code := _CODES.get(type(kind)):
            self.payload += array(code, values)
        elif isinstance(kind, T.DecimalType):
            for number in values:
                self.payload += number.to_bytes(_DECIMAL_BYTES, "little", signed=True)
        elif isinstance(kind, T.StructType):
            for field, column in zip(kind, struct_columns(kind, values), strict=True):
                self._column(field.dataType, column)
        elif isinstance(kind, (T.StringType, T.BinaryType)):
            if isinstance(kind, T.StringType):
                values = list(map(str.encode, values, repeat("utf-8"), repeat("replace")))
            self.payload += array("I", map(len, values))
            self.payload += b"\0".join([*values, b""])
        elif isinstance(kind, T.ArrayType):
            self.payload += array("I", map(len, values))
            self._column(kind.elementType, list(chain.from_iterable(values)))
        elif isinstance(kind, T.MapType):
            self.payload += array("I", map(len, values))
            self._column(kind.keyType, list(chain.from_iterable(values)))
            self._column(kind.valueType, [item for each in values for item in each.values()])
        elif values:
            raise unsupported(f"Python values of the type {kind.simpleString()}")
