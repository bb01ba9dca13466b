"""Fills the {fields} of a spark.sql() query with frames, their columns and values."""

from __future__ import annotations

import itertools
import string
from typing import TYPE_CHECKING, Any

from pyspark.errors import unsupported
from pyspark.sql.column import Column
from pyspark.sql.dataframe import DataFrame

if TYPE_CHECKING:
    from pyspark.sql.session import SparkSession

_view_numbers = itertools.count()


class FieldFormatter(string.Formatter):
    """A frame is a temporary view until the `with` block ends."""

    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark
        self._views: dict[int, str] = {}

    def __enter__(self) -> FieldFormatter:
        return self

    def __exit__(self, *exception: object) -> None:
        for view in self._views.values():
            self._spark.catalog.dropTempView(view)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, DataFrame):
            if id(value) not in self._views:
                self._views[id(value)] = f"_pyspark_{next(_view_numbers)}"
                value.createOrReplaceTempView(self._views[id(value)])
            return self._views[id(value)]
        if isinstance(value, Column):
            if value._kind not in ("name", "column"):
                raise unsupported("a computed Column as a field of spark.sql()")
            return str(value._fields["text"])
        if isinstance(value, str):
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return format(value, format_spec)
