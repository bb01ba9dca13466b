"""The half of DataFrame that makes no new frame: its schema, actions, caching and views."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Self

from pyspark._larder.channel import FrameHandle, Reply
from pyspark._larder.checks import coded, require, require_int, require_text, wrong_type
from pyspark._larder.jvm import QueryExecution
from pyspark._larder.wire import read_rows
from pyspark.errors import PySparkValueError, unsupported
from pyspark.rdd import RDD, FrameRows
from pyspark.sql.row import Row
from pyspark.sql.types import StructType
from pyspark.storagelevel import StorageLevel

if TYPE_CHECKING:
    from pyspark.sql.session import SparkSession

_SHOWN_CELL_WIDTH = 20


class Frame:
    isStreaming = False

    def __init__(self, session: SparkSession, reply: Reply) -> None:
        self.sparkSession = session
        self.is_cached = False
        self._handle = FrameHandle(session._channel, reply["frame"])
        self._schema_json = reply["schema"]
        self._partitions: int | None = None

    def _plan_json(self) -> int:
        return self._handle._plan_json()

    def _call(self, op: str, **fields: object) -> Reply:
        return self._handle.channel.call(op, frame=self, **fields)

    def _rows(self, op: str, **fields: object) -> list[Row]:
        _, payload = self._handle.channel.exchange(op, b"", frame=self, **fields)
        return read_rows(self.schema, payload)

    @property
    def schema(self) -> StructType:
        return StructType.fromJson(self._schema_json)

    @property
    def columns(self) -> list[str]:
        return [field["name"] for field in self._schema_json["fields"]]

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        return [(field.name, field.dataType.simpleString()) for field in self.schema]

    def printSchema(self, level: int | None = None) -> None:
        print(self.schema.treeString(level or 0))

    def __repr__(self) -> str:
        return f"DataFrame[{', '.join(f'{name}: {kind}' for name, kind in self.dtypes)}]"

    def explain(self, extended: bool | str | None = None, mode: str | None = None) -> None:
        if extended is not None and mode is not None:
            text = "extended and mode should not be set together."
            raise coded(PySparkValueError, "CANNOT_SET_TOGETHER", text)
        require(extended, (bool, str, type(None)), "NOT_BOOL_OR_STR", "extended")
        require(mode, (str, type(None)), "NOT_STR", "mode")
        if mode is None:
            mode = extended if isinstance(extended, str) else "extended" if extended else "simple"
        print(self._text("explain", mode=mode))

    @property
    def _jdf(self) -> QueryExecution:
        return QueryExecution(self)

    def _text(self, op: str, **fields: object) -> str:
        _, payload = self._handle.channel.exchange(op, b"", frame=self, **fields)
        return bytes(payload).decode(errors="replace")

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        if not isinstance(n, int) or isinstance(n, bool):
            raise wrong_type("NOT_INT", "n", n)
        require(vertical, bool, "NOT_BOOL", "vertical")
        try:
            width = _SHOWN_CELL_WIDTH if truncate is True else int(truncate)
        except ValueError:
            raise wrong_type("NOT_BOOL", "truncate", truncate) from None
        print(self._text("show", count=n, truncate=width, vertical=vertical))

    def collect(self) -> list[Row]:
        return self._rows("collect")

    def count(self) -> int:
        return int(self._call("count")["count"])

    def take(self, num: int) -> list[Row]:
        require_int(num, "num")
        return self._rows("take", count=num)

    def tail(self, num: int) -> list[Row]:
        require_int(num, "num")
        return self._rows("tail", count=num)

    def head(self, n: int | None = None) -> Any:
        return self.first() if n is None else self.take(n)

    def first(self) -> Row | None:
        return next(iter(self.take(1)), None)

    def isEmpty(self) -> bool:
        return bool(self._call("is_empty")["empty"])

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Row]:
        if prefetchPartitions:
            raise unsupported("prefetchPartitions")
        partitions = range(self.rdd.getNumPartitions())
        return (row for each in partitions for row in self._rows("partition_rows", partition=each))

    def _foreach(self, function: Callable[..., object], row_by_row: bool) -> None:
        from pyspark._larder.udf_worker import foreach_handle

        self._call("foreach", udf=foreach_handle(function, self.schema, row_by_row))

    def foreach(self, f: Callable[[Row], object]) -> None:
        self._foreach(f, row_by_row=True)

    def foreachPartition(self, f: Callable[[Iterator[Row]], object]) -> None:
        self._foreach(f, row_by_row=False)

    def inputFiles(self) -> list[str]:
        return list(dict.fromkeys(self._call("input_files")["files"]))

    @property
    def rdd(self) -> RDD:
        if self._partitions is None:
            self._partitions = self._call("partitions")["count"]
        return FrameRows(self, self._partitions)

    def sameSemantics(self, other: Frame) -> bool:
        require(other, Frame, "NOT_DATAFRAME", "other")
        return bool(self._call("same_result", other=other)["same"])

    def semanticHash(self) -> int:
        return int(self._call("identify")["hash"])

    def isLocal(self) -> bool:
        return bool(self._call("identify")["local"])

    def cache(self) -> Self:
        self.is_cached = True
        self._call("persist")
        return self

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_DESER) -> Self:
        if not isinstance(storageLevel, StorageLevel):
            raise TypeError("storageLevel must be of type pyspark.StorageLevel")
        self.is_cached = True
        self._call("persist", level=storageLevel)
        return self

    def unpersist(self, blocking: bool = False) -> Self:
        self.is_cached = False
        self._call("unpersist")
        return self

    @property
    def storageLevel(self) -> StorageLevel:
        return StorageLevel(*self._call("storage_level")["level"])

    def _create_view(self, name: str, replace: bool, is_global: bool) -> None:
        require_text(name, "name")
        self._call("create_view", name=name, replace=replace, **{"global": is_global})

    def createTempView(self, name: str) -> None:
        self._create_view(name, replace=False, is_global=False)

    def createOrReplaceTempView(self, name: str) -> None:
        self._create_view(name, replace=True, is_global=False)

    registerTempTable = createOrReplaceTempView

    def createGlobalTempView(self, name: str) -> None:
        self._create_view(name, replace=False, is_global=True)

    def createOrReplaceGlobalTempView(self, name: str) -> None:
        self._create_view(name, replace=True, is_global=True)
