"""Python functions as columns."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyspark._larder.channel import active_channel
from pyspark._larder.checks import coded, require, wrong_type
from pyspark._larder.lacking import lacks
from pyspark.errors import PySparkTypeError, unsupported
from pyspark.sql.column import Column, to_column
from pyspark.sql.types import DataType, StringType


class UserDefinedFunction:
    def __init__(
        self,
        func: Callable[..., Any],
        returnType: DataType | str | None = None,
        name: str | None = None,
        deterministic: bool = True,
    ) -> None:
        if not callable(func):
            raise wrong_type("NOT_CALLABLE", "func", func)
        self._declared_type = StringType() if returnType is None else returnType
        require(self._declared_type, (DataType, str), "NOT_DATATYPE_OR_STR", "returnType")
        self.func = func
        self.deterministic = deterministic
        self.__name__ = name or getattr(func, "__name__", type(func).__name__)
        self.__doc__ = func.__doc__
        self._handle: int | None = None

    @property
    def returnType(self) -> DataType:
        if isinstance(self._declared_type, str):
            self._declared_type = DataType.fromDDL(self._declared_type)
        return self._declared_type

    def asNondeterministic(self) -> UserDefinedFunction:
        self.deterministic = False
        return self

    def _fields(self) -> dict[str, Any]:
        """Hands the function to the session on first use, which is when Spark pickles it."""
        from pyspark._larder.udf_worker import udf_handle

        if self._handle is None:
            self._handle = udf_handle(self.func, self.returnType)
        return {
            "name": self.__name__,
            "udf": self._handle,
            "type": self.returnType,
            "deterministic": self.deterministic,
        }

    def __call__(self, *args: Any, **kwargs: Any) -> Column:
        if kwargs:
            raise unsupported("named arguments to a UDF")
        return Column("udf", *map(to_column, args), **self._fields())


@lacks("registerJavaFunction registerJavaUDAF")
class UDFRegistration:
    def register(
        self, name: str, f: Callable[..., Any], returnType: DataType | str | None = None
    ) -> UserDefinedFunction:
        if not isinstance(f, UserDefinedFunction):
            udf = UserDefinedFunction(f, returnType, name)
        elif returnType is None:
            udf = UserDefinedFunction(f.func, f.returnType, name, f.deterministic)
        else:
            text = "returnType can not be specified when `f` is a user-defined function, but got"
            condition = "CANNOT_SPECIFY_RETURN_TYPE_FOR_UDF"
            raise coded(PySparkTypeError, condition, f"{text} {returnType}.")
        active_channel().call("register_udf", **udf._fields())
        return udf
