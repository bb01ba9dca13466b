"""The SparkSession and its builder."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pyspark._larder import local_data, state
from pyspark._larder.checks import coded, require, require_text, setting_text
from pyspark._larder.jvm import JavaSparkSession
from pyspark._larder.lacking import lacks
from pyspark.conf import SparkConf
from pyspark.context import SparkContext
from pyspark.errors import (
    AnalysisException,
    PySparkRuntimeError,
    PySparkTypeError,
    PySparkValueError,
    unsupported,
)
from pyspark.rdd import RDD
from pyspark.sql.catalog import Catalog
from pyspark.sql.column import literal
from pyspark.sql.conf import RuntimeConfig
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.readwriter import DataFrameReader
from pyspark.sql.types import DataType, StructType
from pyspark.sql.udf import UDFRegistration
from pyspark.version import __version__


@lacks("create enableHiveSupport remote")
class Builder:
    def __init__(self) -> None:
        self._options: dict[str, str] = {}

    def __get__(self, instance: object, owner: type) -> Builder:
        """Each mention of SparkSession.builder starts afresh."""
        return Builder()

    def config(
        self,
        key: str | None = None,
        value: object = None,
        conf: SparkConf | None = None,
        *,
        map: dict[str, Any] | None = None,
    ) -> Builder:
        given = dict(conf.getAll()) if conf else {str(key): value} if map is None else map
        for name, setting in given.items():
            if (text := setting_text(setting)) is not None:
                self._options[name] = text
        return self

    def master(self, master: str) -> Builder:
        return self.config("spark.master", master)

    def appName(self, name: str) -> Builder:
        return self.config("spark.app.name", name)

    def getOrCreate(self) -> SparkSession:
        if state.current.context is None:
            return SparkSession(SparkContext(conf=SparkConf().setAll(self._options.items())))
        spark = state.current.spark or SparkSession(state.current.context)
        for key, value in self._options.items():
            try:
                spark.conf.set(key, value)
            except AnalysisException:
                pass  # As in Spark, what only a new session can take is passed over.
        return spark


@lacks(
    """addArtifact addArtifacts addTag clearProgressHandlers clearTags copyFromLocalToFs getTags
    interruptAll interruptOperation interruptTag newSession registerProgressHandler
    removeProgressHandler removeTag""",
    properties="_jvm client dataSource profile readStream streams tvf udtf",
)
class SparkSession:
    Builder = Builder
    builder = Builder()
    version = __version__

    def __init__(self, sparkContext: SparkContext) -> None:
        self.sparkContext = self._sc = sparkContext
        self._jsc = sparkContext._jsc
        self._channel = sparkContext._channel
        self._jsparkSession = JavaSparkSession(self._channel)
        self.conf = RuntimeConfig(self._channel)
        self.catalog = Catalog(self)
        self.udf = UDFRegistration()
        state.current.spark = state.current.spark or self

    @classmethod
    def getActiveSession(cls) -> SparkSession | None:
        return state.current.spark

    @classmethod
    def active(cls) -> SparkSession:
        if state.current.spark is None:
            text = "No active or default Spark session found."
            raise coded(PySparkRuntimeError, "NO_ACTIVE_OR_DEFAULT_SESSION", text)
        return state.current.spark

    def stop(self) -> None:
        self.sparkContext.stop()

    def __enter__(self) -> SparkSession:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _frame(self, op: str, payload: bytes = b"", /, **fields: object) -> DataFrame:
        return DataFrame(self, self._channel.exchange(op, payload, **fields)[0])

    @property
    def read(self) -> DataFrameReader:
        return DataFrameReader(self)

    def table(self, tableName: str) -> DataFrame:
        require(tableName, str, "NOT_STR", "tableName")
        return self._frame("table", name=tableName)

    def range(
        self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None
    ) -> DataFrame:
        if end is None:
            start, end = 0, start
        bounds = {"start": str(int(start)), "end": str(int(end)), "stride": str(int(step))}
        slices = self._sc.defaultParallelism if numPartitions is None else int(numPartitions)
        return self._frame("frame", step="range", count=slices, **bounds)

    def sql(self, sqlQuery: str, args: Any = None, **kwargs: Any) -> DataFrame:
        require_text(sqlQuery, "sqlQuery")
        if isinstance(args, dict):
            arguments = [literal(value).alias(name) for name, value in args.items()]
        elif args is None or isinstance(args, list):
            arguments = list(map(literal, args or ()))
        else:
            text = f"Argument `args` should not be a {type(args).__name__}."
            raise coded(PySparkTypeError, "INVALID_TYPE", text)
        if not kwargs:
            return self._frame("sql", text=sqlQuery, arguments=arguments)
        from pyspark._larder.sql_fields import FieldFormatter

        with FieldFormatter(self) as formatter:
            return self._frame(
                "sql", text=formatter.format(sqlQuery, **kwargs), arguments=arguments
            )

    def createDataFrame(
        self,
        data: Iterable[Any] | RDD,
        schema: DataType | str | Iterable[str] | None = None,
        samplingRatio: float | None = None,
        verifySchema: bool = True,
    ) -> DataFrame:
        if isinstance(data, DataFrame):
            text = "Argument `data` should not be a DataFrame."
            raise coded(PySparkTypeError, "INVALID_TYPE", text)
        if isinstance(schema, str):
            schema = DataType.fromDDL(schema)
        require(schema, (DataType, list, tuple, type(None)), "NOT_LIST_OR_NONE_OR_STRUCT", "schema")
        if not isinstance(data, RDD):
            rows, slices = list(data), self._sc.defaultParallelism
        elif data._rows is None or samplingRatio is not None:
            raise unsupported("a frame from the RDD of another, or from a sample of an RDD")
        else:
            rows, slices = data._rows, data.getNumPartitions()
        if isinstance(schema, DataType):
            return self._with_schema(rows, slices, schema, verifySchema)
        if not isinstance(data, RDD):
            return self._local(rows, slices, local_data.infer_schema(rows), schema)
        # Spark infers an RDD's schema from its first row, and runs jobs to fetch that.
        try:
            frame = self._local(rows, slices, local_data.infer_schema(rows[:1]), schema)
        except PySparkValueError:
            raise unsupported(
                "inferring an RDD's schema unless its first row is complete"
            ) from None
        frame.first()
        return frame

    def _with_schema(
        self, rows: list[Any], slices: int, schema: DataType, verify: bool
    ) -> DataFrame:
        if not isinstance(schema, StructType):
            schema, rows = StructType().add("value", schema), [(row,) for row in rows]
        if verify:
            local_data.verify(schema, True, None, rows)
        return self._local(rows, slices, schema, None)

    def _local(
        self, rows: list[Any], slices: int, schema: StructType, names: Iterable[str] | None
    ) -> DataFrame:
        payload = local_data.encode_rows(schema, rows)
        for position, name in enumerate(names or ()):
            schema.fields[position].name = name
        return self._frame("frame", payload, step="local", schema=schema, count=slices)
