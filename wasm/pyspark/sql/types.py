"""Spark's data types."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, ClassVar

from pyspark._larder.channel import active_channel as _active_channel
from pyspark._larder.checks import coded as _coded
from pyspark._larder.checks import wrong_type as _wrong_type
from pyspark._larder.lacking import lacking_names as _lacking_names
from pyspark._larder.lacking import lacks as _lacks
from pyspark.errors import PySparkIndexError, PySparkKeyError, PySparkValueError, unsupported
from pyspark.sql.row import Row


@_lacks("fromInternal needConversion toInternal toNullable")
class DataType:
    _short_name: ClassVar[str | None] = None  # where simpleString() differs from typeName()

    @classmethod
    def typeName(cls) -> str:
        return cls.__name__.removesuffix("Type").lower()

    @classmethod
    def fromDDL(cls, ddl: str) -> DataType:
        return from_json(_active_channel().call("parse_type", type={"ddl": ddl})["type"])

    def simpleString(self) -> str:
        return self._short_name or self.typeName()

    def jsonValue(self) -> Any:
        return self.typeName() if self._short_name else self.simpleString()

    def json(self) -> str:
        return json.dumps(self.jsonValue(), separators=(",", ":"), sort_keys=True)

    def _plan_json(self) -> Any:
        return self.jsonValue()

    def _parts(self) -> list[tuple[str, DataType, str]]:
        """The name, type and remark of each line beneath this type in printSchema()."""
        return []

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"


# fmt: off
class AtomicType(DataType): ...
class NumericType(AtomicType): ...
class FractionalType(NumericType): ...
class BooleanType(AtomicType): ...
class BinaryType(AtomicType): ...
class DateType(AtomicType): ...
class TimestampType(AtomicType): ...
class FloatType(FractionalType): ...
class DoubleType(FractionalType): ...
# fmt: on


class NullType(DataType):
    @classmethod
    def typeName(cls) -> str:
        return "void"


class StringType(AtomicType):
    collation = "UTF8_BINARY"

    def __init__(self, collation: str = collation) -> None:
        if collation != self.collation:
            raise unsupported("collations")


class TimestampNTZType(AtomicType):
    @classmethod
    def typeName(cls) -> str:
        return "timestamp_ntz"


class IntegralType(NumericType):
    _bits: ClassVar[int]


class ByteType(IntegralType):
    _short_name, _bits = "tinyint", 8


class ShortType(IntegralType):
    _short_name, _bits = "smallint", 16


class IntegerType(IntegralType):
    _short_name, _bits = "int", 32


class LongType(IntegralType):
    _short_name, _bits = "bigint", 64


class DecimalType(FractionalType):
    def __init__(self, precision: int = 10, scale: int = 0) -> None:
        self.precision = precision
        self.scale = scale

    def simpleString(self) -> str:
        return f"decimal({self.precision},{self.scale})"

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"


class AnsiIntervalType(AtomicType):
    _units: ClassVar[tuple[str, ...]]

    def __init__(self, startField: int | None = None, endField: int | None = None) -> None:
        if endField is None:
            endField = len(self._units) - 1 if startField is None else startField
        self.startField = startField or 0
        self.endField = endField

    def simpleString(self) -> str:
        units = dict.fromkeys((self._units[self.startField], self._units[self.endField]))
        return f"interval {' to '.join(units)}"


class DayTimeIntervalType(AnsiIntervalType):
    _units = ("day", "hour", "minute", "second")
    DAY, HOUR, MINUTE, SECOND = range(4)


class YearMonthIntervalType(AnsiIntervalType):
    _units = ("year", "month")
    YEAR, MONTH = range(2)


def _remark(name: str, flag: bool) -> str:
    return f" ({name} = {str(flag).lower()})"


def _require_type(value: object, name: str) -> None:
    assert isinstance(value, DataType), f"{name} {value} should be an instance of {DataType}"


class ArrayType(DataType):
    def __init__(self, elementType: DataType, containsNull: bool = True) -> None:
        _require_type(elementType, "elementType")
        self.elementType = elementType
        self.containsNull = containsNull

    def simpleString(self) -> str:
        return f"array<{self.elementType.simpleString()}>"

    def jsonValue(self) -> Any:
        return {"type": "array", **vars(self), "elementType": self.elementType.jsonValue()}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> ArrayType:
        return cls(from_json(json["elementType"]), json["containsNull"])

    def _parts(self) -> list[tuple[str, DataType, str]]:
        return [("element", self.elementType, _remark("containsNull", self.containsNull))]


class MapType(DataType):
    def __init__(
        self, keyType: DataType, valueType: DataType, valueContainsNull: bool = True
    ) -> None:
        _require_type(keyType, "keyType")
        _require_type(valueType, "valueType")
        self.keyType = keyType
        self.valueType = valueType
        self.valueContainsNull = valueContainsNull

    def simpleString(self) -> str:
        return f"map<{self.keyType.simpleString()},{self.valueType.simpleString()}>"

    def jsonValue(self) -> Any:
        inner = {"keyType": self.keyType.jsonValue(), "valueType": self.valueType.jsonValue()}
        return {"type": "map", **vars(self), **inner}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> MapType:
        key, value = from_json(json["keyType"]), from_json(json["valueType"])
        return cls(key, value, json["valueContainsNull"])

    def _parts(self) -> list[tuple[str, DataType, str]]:
        remark = _remark("valueContainsNull", self.valueContainsNull)
        return [("key", self.keyType, ""), ("value", self.valueType, remark)]


class StructField(DataType):
    def __init__(
        self,
        name: str,
        dataType: DataType,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        _require_type(dataType, "dataType")
        assert isinstance(name, str), f"field name {name} should be a string"
        self.name = name
        self.dataType = dataType
        self.nullable = nullable
        self.metadata = metadata or {}

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> Any:
        return {
            "name": self.name,
            "type": self.dataType.jsonValue(),
            "nullable": self.nullable,
            "metadata": self.metadata,
        }

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructField:
        kind = from_json(json["type"])
        return cls(json["name"], kind, json.get("nullable", True), json.get("metadata"))

    def __repr__(self) -> str:
        return f"StructField('{self.name}', {self.dataType}, {self.nullable})"


@_lacks("toDDL")
class StructType(DataType):
    def __init__(self, fields: list[StructField] | None = None) -> None:
        self.fields = fields or []
        assert all(isinstance(field, StructField) for field in self.fields), (
            "fields should be a list of StructField"
        )

    def add(
        self,
        field: str | StructField,
        data_type: str | DataType | None = None,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> StructType:
        if not isinstance(field, StructField):
            if data_type is None:
                text = (
                    "Argument `data_type` is required when passing name of struct_field to create."
                )
                raise _coded(PySparkValueError, "ARGUMENT_REQUIRED", text)
            kind = from_json(data_type) if isinstance(data_type, str) else data_type
            field = StructField(field, kind, nullable, metadata)
        self.fields.append(field)
        return self

    def fieldNames(self) -> list[str]:
        return [field.name for field in self.fields]

    @property
    def names(self) -> list[str]:
        return self.fieldNames()

    def simpleString(self) -> str:
        return f"struct<{','.join(field.simpleString() for field in self)}>"

    def jsonValue(self) -> Any:
        return {"type": "struct", "fields": [field.jsonValue() for field in self]}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructType:
        return cls(list(map(StructField.fromJson, json["fields"])))

    def treeString(self, maxDepth: int = 0) -> str:
        return "root\n" + "".join(_tree_lines(self, " |", maxDepth))

    def _parts(self) -> list[tuple[str, DataType, str]]:
        return [(each.name, each.dataType, _remark("nullable", each.nullable)) for each in self]

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, slice):
            return StructType(self.fields[key])
        if isinstance(key, str):
            if key not in self.names:
                raise _coded(PySparkKeyError, "KEY_NOT_EXISTS", f"Key `{key}` is not exists.")
            return self.fields[self.names.index(key)]
        if not isinstance(key, int):
            raise _wrong_type("NOT_INT_OR_SLICE_OR_STR", "key", key)
        if not -len(self) <= key < len(self):
            text = f"StructType index out of range, got '{key}'."
            raise _coded(PySparkIndexError, "INDEX_OUT_OF_RANGE", text)
        return self.fields[key]


_CONTROL_ESCAPES = str.maketrans(
    {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\f": r"\f", "\b": r"\b", "\v": r"\v", "\a": r"\a"}
)


def _tree_lines(kind: DataType, indent: str, levels: int) -> Iterator[str]:
    """`levels` counts down to 1; from 0 or less it never gets there."""
    for name, inner, remark in kind._parts():
        value = inner.jsonValue()
        type_name = value if isinstance(value, str) else inner.typeName()
        yield f"{indent}-- {name.translate(_CONTROL_ESCAPES)}: {type_name}{remark}\n"
        if levels != 1:
            yield from _tree_lines(inner, indent + "    |", levels - 1)


_PLAIN_TYPES: dict[str, type[DataType]] = {
    kind.typeName(): kind
    for kind in (
        *(NullType, BooleanType, ByteType, ShortType, IntegerType, LongType, DecimalType),
        *(FloatType, DoubleType, StringType, BinaryType, DateType, TimestampType, TimestampNTZType),
    )
}
_NESTED_TYPES: dict[str, Any] = {"array": ArrayType, "map": MapType, "struct": StructType}


def from_json(value: Any) -> DataType:
    """The inverse of DataType.jsonValue()."""
    if isinstance(value, dict):
        nested: DataType = _NESTED_TYPES[value["type"]].fromJson(value)
        return nested
    if value in _PLAIN_TYPES:
        return _PLAIN_TYPES[value]()
    if digits := re.fullmatch(r"decimal\(\s*(\d+)\s*,\s*(\d+)\s*\)", value):
        return DecimalType(int(digits[1]), int(digits[2]))
    if units := re.fullmatch(r"interval (\w+)(?: to (\w+))?", value):
        kind = YearMonthIntervalType if units[1] in ("year", "month") else DayTimeIntervalType
        return kind(kind._units.index(units[1]), kind._units.index(units[2] or units[1]))
    text = f"Unable to parse datatype. {value}."
    raise _coded(PySparkValueError, "CANNOT_PARSE_DATATYPE", text)


_lacking = _lacking_names(
    """CalendarIntervalType CharType Geography GeographyType Geometry GeometryType TimeType
    UserDefinedType VarcharType VariantType VariantVal"""
)
globals().update(_lacking)
__all__ = [name for name in globals() if name.endswith("Type")] + ["Row", "StructField"]
