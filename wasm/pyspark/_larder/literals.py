"""Python values as Spark literals."""

from __future__ import annotations

from decimal import Decimal
from enum import Enum
from typing import Any

from pyspark._larder.checks import coded
from pyspark._larder.local_data import ATOMIC_TYPES
from pyspark._larder.wire import Writer
from pyspark.errors import SparkRuntimeException, unsupported
from pyspark.sql import types as T

_MAX_PRECISION = 38
_JVM_CLASSES = {dict: "java.util.HashMap", set: "java.util.HashSet", tuple: "java.util.ArrayList"}


def _decimal_type(number: Decimal) -> T.DecimalType:
    _, digits, exponent = number.as_tuple()
    if isinstance(exponent, str) or max(len(digits) + max(exponent, 0), -exponent) > _MAX_PRECISION:
        raise unsupported(f"the decimal literal {number}")
    return T.DecimalType(max(len(digits) + max(exponent, 0), -exponent), max(-exponent, 0))


def _literal_type(value: Any) -> T.DataType:
    if isinstance(value, Decimal):
        return _decimal_type(value)
    if type(value) is int and -(1 << 31) <= value < 1 << 31:
        return T.IntegerType()
    if type(value) is int and not -(1 << 63) <= value < 1 << 63:
        raise unsupported("integer literals of more than 64 bits")
    for python_class in type(value).__mro__:
        if python_class in ATOMIC_TYPES:
            return ATOMIC_TYPES[python_class]
        if python_class in _JVM_CLASSES:
            text = f"Literal for '{value}' of class {_JVM_CLASSES[python_class]}. SQLSTATE: 0A000"
            condition = "UNSUPPORTED_FEATURE.LITERAL_TYPE"
            raise coded(SparkRuntimeException, condition, f"The feature is not supported: {text}")
    raise unsupported(f"literals of the class {type(value).__name__}")


class Literal:
    def __init__(self, value: Any, kind: T.DataType | None = None) -> None:
        self.value = value.value if isinstance(value, Enum) else value
        self.kind = kind or _literal_type(self.value)

    def _plan_json(self) -> dict[str, object]:
        """A batch of one row, so that every type crosses exactly and by one route."""
        return {"type": self.kind, "hex": Writer().batches([self.kind], [[self.value]], 1).hex()}

    def __str__(self) -> str:
        if self.value is None:
            return "NULL"
        if isinstance(self.value, bool):
            return str(self.value).lower()
        if isinstance(self.value, str):
            return f"'{self.value}'"
        return f"{self.value}L" if isinstance(self.kind, T.LongType) else str(self.value)
