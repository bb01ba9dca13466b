"""The few JVM objects that scripts reach through `sc._jsc` and `df._jdf` to see what is cached."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NoReturn

from pyspark._larder.channel import Channel
from pyspark.errors import unsupported

if TYPE_CHECKING:
    from pyspark._larder.frame import Frame


class JavaObject:
    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise unsupported(f"the JVM's {type(self).__name__}.{name}")


class JavaMap(dict[int, JavaObject]):
    def size(self) -> int:
        return len(self)

    def isEmpty(self) -> bool:
        return not self

    def keySet(self) -> set[int]:
        return set(self)


class JavaRDD(JavaObject):
    def __init__(self, channel: Channel, rdd_id: int) -> None:
        self._channel = channel
        self._id = rdd_id

    def id(self) -> int:
        return self._id

    def unpersist(self, blocking: bool = False) -> JavaRDD:
        self._channel.call("unpersist_rdd", rdd=self._id)
        return self


class StorageLevel(JavaObject):
    def __init__(self, description: str) -> None:
        self._description = description

    def description(self) -> str:
        return self._description

    def useDisk(self) -> bool:
        return "Disk" in self._description

    def useMemory(self) -> bool:
        return "Memory" in self._description

    def useOffHeap(self) -> bool:
        return "off heap" in self._description

    def deserialized(self) -> bool:
        return "Deserialized" in self._description

    def replication(self) -> int:
        return int(self._description.split()[-2].removesuffix("x"))

    def toString(self) -> str:
        flags = {
            "disk": self.useDisk(),
            "memory": self.useMemory(),
            "offheap": self.useOffHeap(),
            "deserialized": self.deserialized(),
        }
        words = "".join(f"{word}, " for word, is_set in flags.items() if is_set)
        return f"StorageLevel({words}{self.replication()} replicas)"

    __str__ = toString


class RDDInfo(JavaObject):
    def __init__(self, rdd: dict[str, Any]) -> None:
        self._rdd = rdd

    def id(self) -> int:
        return int(self._rdd["id"])

    def name(self) -> str:
        return str(self._rdd["name"])

    def numPartitions(self) -> int:
        return int(self._rdd["numPartitions"])

    def numCachedPartitions(self) -> int:
        return int(self._rdd["numCachedPartitions"])

    def memSize(self) -> int:
        return int(self._rdd["memoryUsed"])

    def diskSize(self) -> int:
        return int(self._rdd["diskUsed"])

    def isCached(self) -> bool:
        return self.memSize() + self.diskSize() > 0 and self.numCachedPartitions() > 0

    def storageLevel(self) -> StorageLevel:
        return StorageLevel(self._rdd["storageLevel"])

    def toString(self) -> str:
        return (
            f'RDD "{self.name()}" ({self.id()}) StorageLevel: {self.storageLevel()}; '
            f"CachedPartitions: {self.numCachedPartitions()}; "
            f"TotalPartitions: {self.numPartitions()}; "
            f"MemorySize: {_size_text(self.memSize())}; DiskSize: {_size_text(self.diskSize())}"
        )

    __str__ = toString


def _size_text(size: int) -> str:
    for unit, shift in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if size >= 2 << shift:
            return f"{size / (1 << shift):.1f} {unit}"
    return f"{size}.0 B"


class ListenerBus(JavaObject):
    def waitUntilEmpty(self, timeout: int = 0) -> None:
        """The engine's reports never lag, so there is nothing to wait for."""


class JavaSparkContext(JavaObject):
    """Also stands for the Scala context inside it."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def sc(self) -> JavaSparkContext:
        return self

    def listenerBus(self) -> ListenerBus:
        return ListenerBus()

    def getRDDStorageInfo(self) -> list[RDDInfo]:
        held = map(RDDInfo, self._channel.call("storage_info")["rdds"])
        return [rdd for rdd in held if rdd.isCached()]

    def getPersistentRDDs(self) -> JavaMap:
        ids = self._channel.call("storage_info")["persistent"]
        return JavaMap({rdd_id: JavaRDD(self._channel, rdd_id) for rdd_id in ids})


class JavaSparkSession(JavaObject):
    """Also stands for its shared state, and for the cache manager in that."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def sharedState(self) -> JavaSparkSession:
        return self

    cacheManager = sharedState

    def isEmpty(self) -> bool:
        return not self._channel.call("storage_info")["marked"]


class Statistics(JavaObject):
    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def sizeInBytes(self) -> int:
        size = int(self._frame._call("estimate")["bytes"])
        if size == 1 << 63:
            return size - 1  # Spark's figure for "unknown", which a double rounds up
        if size > 1 << 53:
            raise unsupported("exact size estimates of more than 8 PiB")
        return size

    def toString(self) -> str:
        root = self._frame._text("explain", mode="cost").splitlines()[1]
        return root[root.rindex("Statistics(") :]

    __str__ = toString


class SparkPlan(JavaObject):
    """One section of a frame's extended explain()."""

    _title = "Physical"

    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def toString(self) -> str:
        text = QueryExecution(self._frame).toString()
        section = text.partition(f"\n== {self._title} Plan ==\n")[2]
        return re.split(r"\n== (?:Optimized Logical|Physical) Plan ==\n", section)[0]

    treeString = __str__ = toString


class AnalyzedPlan(SparkPlan):
    _title = "Analyzed Logical"

    def toString(self) -> str:
        """Without the line that lists the columns."""
        return super().toString().partition("\n")[2]

    treeString = __str__ = toString


class LogicalPlan(SparkPlan):
    _title = "Optimized Logical"

    def stats(self) -> Statistics:
        return Statistics(self._frame)


class QueryExecution(JavaObject):
    """Also stands for the Dataset that has it."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def queryExecution(self) -> QueryExecution:
        return self

    def analyzed(self) -> AnalyzedPlan:
        return AnalyzedPlan(self._frame)

    def simpleString(self) -> str:
        return self._frame._text("explain", mode="simple")

    def optimizedPlan(self) -> LogicalPlan:
        return LogicalPlan(self._frame)

    def executedPlan(self) -> SparkPlan:
        return SparkPlan(self._frame)

    def toString(self) -> str:
        return self._frame._text("explain", mode="extended")

    __str__ = toString
