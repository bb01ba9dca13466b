"""The checks of arguments that PySpark makes in Python, with its error conditions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

from pyspark.errors import (
    Py4JError,
    Py4JJavaError,
    PySparkAttributeError,
    PySparkException,
    PySparkTypeError,
)

Raised = TypeVar("Raised", bound=PySparkException)

# A condition such as NOT_LIST_OR_TUPLE spells out what was wanted. These words read differently.
_WORDS = {
    "COLUMN": "Column",
    "DATAFRAME": "DataFrame",
    "DATATYPE": "DataType",
    "LIST_OF_FLOAT": "list of floats",
    "LIST_OF_RDD": "list[RDD]",
    "LIST_OF_STR": "list[str]",
    "NONE": "None",
    "STRUCT": "StructType",
    "WINDOWSPEC": "WindowSpec",
}

# Marks an omitted argument where None has a meaning.
NO_VALUE: Any = object()


def coded(kind: type[Raised], condition: str, text: str) -> Raised:
    return kind(f"[{condition}] {text}", condition)


def wrong_type(condition: str, name: str, value: object) -> PySparkTypeError:
    parts = condition.removeprefix("NOT_").split("_OR_")
    *others, last = (_WORDS.get(part, part.lower()) for part in parts)
    wanted = f"{', '.join(others)} or {last}" if others else last
    article = "an" if wanted.startswith("i") else "a"
    text = f"Argument `{name}` should be {article} {wanted}, got {type(value).__name__}."
    return coded(PySparkTypeError, condition, text)


def require(value: object, kinds: type | tuple[type, ...], condition: str, name: str) -> None:
    if not isinstance(value, kinds):
        raise wrong_type(condition, name, value)


def require_int(value: object, name: str) -> None:
    """For an argument that goes straight to a JVM method that takes an int."""
    if type(value) is not int or not -(1 << 31) <= value < 1 << 31:
        raise Py4JError(f"Argument `{name}` should be a 32-bit int, got {value!r}.")


def require_text(value: object, name: str) -> str:
    """For an argument that goes straight to a JVM method that takes a string."""
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable):
        iter(value)  # as Py4J does, which a Column refuses
    elif hasattr(type(value), "printSchema"):
        raise no_attribute("_get_object_id")
    raise Py4JError(f"Argument `{name}` should be a str, got {type(value).__name__}.")


def require_floats(values: Iterable[object], name: str) -> None:
    if not all(isinstance(value, float) for value in values):
        raise Py4JJavaError(f"java.lang.ClassCastException: `{name}` takes floats, such as 1.0.")


def no_attribute(name: str) -> PySparkAttributeError:
    text = f"Attribute `{name}` is not supported."
    return coded(PySparkAttributeError, "ATTRIBUTE_NOT_SUPPORTED", text)


def spread(arguments: tuple[Any, ...], kinds: tuple[type, ...] = (list,)) -> list[Any]:
    """The arguments of a call that takes either f(a, b) or f([a, b])."""
    if len(arguments) == 1 and isinstance(arguments[0], kinds):
        return list(arguments[0])  # type: ignore[call-overload]
    return list(arguments)


def setting_text(value: object) -> str | None:
    """A setting or an option as Spark receives it."""
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)
