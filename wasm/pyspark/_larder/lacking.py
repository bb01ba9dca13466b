"""Stand-ins for what PySpark has and Larder lacks. Using one raises LarderUnsupportedError."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn, TypeVar

from pyspark.errors import unsupported

Class = TypeVar("Class", bound=type)


class Lacking:
    """Can be imported and passed around, but not called, subclassed or looked into."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise unsupported(self._name)

    __mro_entries__ = __call__

    def __getattr__(self, attribute: str) -> NoReturn:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        raise unsupported(self._name)


def lacking_names(names: str) -> dict[str, Lacking]:
    return {name: Lacking(name) for name in names.split()}


def lacks(methods: str, properties: str = "") -> Callable[[Class], Class]:
    """Gives a class a stand-in for each of these members."""

    def decorate(cls: Class) -> Class:
        for name in methods.split():
            setattr(cls, name, Lacking(f"{cls.__name__}.{name}()"))
        for name in properties.split():
            setattr(cls, name, property(Lacking(f"{cls.__name__}.{name}")))
        return cls

    return decorate
