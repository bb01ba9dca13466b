"""Reading and writing files. The engine knows the options; these classes only gather them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from pyspark._larder.checks import require, setting_text, spread
from pyspark._larder.lacking import lacks
from pyspark.errors import unsupported
from pyspark.rdd import RDD
from pyspark.sql.column import type_json
from pyspark.sql.types import StructType

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame
    from pyspark.sql.session import SparkSession

# The keyword arguments of each method, in the order that they take by position.
_READ_CSV = """sep encoding quote escape comment header inferSchema ignoreLeadingWhiteSpace
    ignoreTrailingWhiteSpace nullValue nanValue positiveInf negativeInf dateFormat timestampFormat
    maxColumns maxCharsPerColumn maxMalformedLogPerPartition mode columnNameOfCorruptRecord
    multiLine charToEscapeQuoteEscaping samplingRatio enforceSchema emptyValue locale lineSep
    pathGlobFilter recursiveFileLookup modifiedBefore modifiedAfter unescapedQuoteHandling"""
_READ_TEXT = "wholetext lineSep pathGlobFilter recursiveFileLookup modifiedBefore modifiedAfter"
_WRITE_CSV = """compression sep quote escape header nullValue escapeQuotes quoteAll dateFormat
    timestampFormat ignoreLeadingWhiteSpace ignoreTrailingWhiteSpace charToEscapeQuoteEscaping
    encoding emptyValue lineSep"""


class _Options:
    def __init__(self) -> None:
        self._format = "parquet"
        self._options: dict[str, str] = {}

    def format(self, source: str) -> Self:
        self._format = source.lower().removeprefix("com.databricks.spark.")
        return self

    def option(self, key: str, value: object) -> Self:
        # Spark ignores the case of keys, so the last spelling must replace the earlier ones.
        self._options = {k: v for k, v in self._options.items() if k.lower() != key.lower()}
        if (text := setting_text(value)) is not None:
            self._options[key] = text
        return self

    def options(self, **options: object) -> Self:
        for key, value in options.items():
            self.option(key, value)
        return self

    def _arguments(
        self, method: str, known: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Self:
        names = known.split()
        for key in kwargs.keys() - names:
            where = f"{type(self).__name__}.{method}()"
            raise TypeError(f"{where} got an unexpected keyword argument '{key}'")
        given = dict(zip(names, args, strict=False)) | kwargs
        self.options(**{key: value for key, value in given.items() if value is not None})
        return self.format(method)

    def _path(self, given: Any) -> Any:
        return self._options.pop("path", []) if given is None else given


@lacks("jdbc json orc parquet xml")
class DataFrameReader(_Options):
    def __init__(self, spark: SparkSession) -> None:
        super().__init__()
        self._spark = spark
        self._schema: object = None

    def schema(self, schema: StructType | str) -> Self:
        require(schema, (StructType, str), "NOT_STR_OR_STRUCT", "schema")
        self._schema = type_json(schema, "schema")
        return self

    def load(
        self,
        path: str | list[str] | None = None,
        format: str | None = None,
        schema: StructType | str | None = None,
        **options: object,
    ) -> DataFrame:
        self.format(format or self._format).options(**options)
        if schema is not None:
            self.schema(schema)
        if self._format not in ("csv", "text"):
            raise unsupported(f"reading the {self._format} format")
        paths = spread((self._path(path),))
        for each in paths:
            if isinstance(each, RDD):
                raise unsupported("reading CSV from an RDD")
            require(each, str, "NOT_STR_OR_LIST_OF_RDD", "path")
        return self._spark._frame(
            "read_csv", format=self._format, paths=paths, options=self._options, schema=self._schema
        )

    def csv(
        self,
        path: str | list[str],
        schema: StructType | str | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> DataFrame:
        return self._arguments("csv", _READ_CSV, args, kwargs).load(path, schema=schema)

    def text(self, paths: str | list[str], *args: Any, **kwargs: Any) -> DataFrame:
        return self._arguments("text", _READ_TEXT, args, kwargs).load(paths)

    def table(self, tableName: str) -> DataFrame:
        return self._spark.table(tableName)


@lacks("bucketBy clusterBy insertInto jdbc json orc parquet saveAsTable sortBy text xml")
class DataFrameWriter(_Options):
    def __init__(self, df: DataFrame) -> None:
        super().__init__()
        self._df = df
        self._mode = "errorifexists"
        self._partition_by: list[str] = []

    def mode(self, saveMode: str | None) -> Self:
        self._mode = saveMode or self._mode
        return self

    def partitionBy(self, *cols: Any) -> Self:
        self._partition_by = spread(cols, (list, tuple))
        return self

    def save(
        self,
        path: str | None = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: str | list[str] | None = None,
        **options: object,
    ) -> None:
        self.format(format or self._format).mode(mode).options(**options)
        if partitionBy is not None:
            self.partitionBy(partitionBy)
        if self._format == "noop" and self._mode.lower() in ("append", "overwrite"):
            self._df._call("discard")
            return
        if self._format != "csv":
            raise unsupported(f"writing the {self._format} format in the mode {self._mode}")
        path = self._path(path)
        require(path, str, "NOT_STR", "path")
        fields = {"mode": self._mode, "options": self._options, "partitionBy": self._partition_by}
        self._df._call("write_csv", path=path, **fields)

    def csv(self, path: str, mode: str | None = None, *args: Any, **kwargs: Any) -> None:
        self._arguments("csv", _WRITE_CSV, args, kwargs).save(path, mode=mode)
