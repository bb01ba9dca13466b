"""Turns the table of signatures into Python functions."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from pyspark._larder.signatures import SIGNATURES
from pyspark.sql.column import Column, call, literal, plain, to_column


def _value(argument: Any) -> Column:
    return literal(list(argument) if isinstance(argument, tuple) else argument)


def _name_or_value(argument: Any) -> Column:
    return to_column(argument) if isinstance(argument, str) else literal(argument)


_CONVERTERS = {"!": lambda argument: literal(plain(argument)), "'": _value, "#": _name_or_value}


@cache
def _binder(name: str, signature: str) -> Callable[..., tuple[Any, ...]]:
    """A function that takes these parameters and returns their values, so that Python itself binds
    keywords and words the errors. It is compiled on first use, which keeps the import quick."""
    parameters = [parameter.lstrip("!'#") for parameter in signature.split()]
    values = "".join(parameter.lstrip("*").partition("=")[0] + "," for parameter in parameters)
    binder: Callable[..., tuple[Any, ...]] = eval(f"lambda {','.join(parameters)}: ({values})")
    binder.__qualname__ = name
    return binder


def _operands(signature: str, values: tuple[Any, ...]) -> list[Column]:
    operands: list[Column] = []
    for parameter, value in zip(signature.split(), values, strict=True):
        if parameter.startswith("*"):
            operands += map(to_column, value)
        elif value is not None or not parameter.endswith("=None"):
            operands.append(_CONVERTERS.get(parameter[0], to_column)(value))
    return operands


def _function(name: str, sql_name: str, signature: str) -> Callable[..., Column]:
    def function(*args: Any, **kwargs: Any) -> Column:
        return call(sql_name, *_operands(signature, _binder(name, signature)(*args, **kwargs)))

    function.__name__ = function.__qualname__ = name
    return function


def sql_names() -> dict[str, tuple[str, str]]:
    """The SQL name and the signature of each function, by its name in Python."""
    return {
        entry.partition(">")[0]: (entry.rpartition(">")[2], signature)
        for signature, entries in SIGNATURES.items()
        for entry in entries.split()
    }


def simple_functions() -> dict[str, Callable[..., Column]]:
    return {name: _function(name, *entry) for name, entry in sql_names().items()}
