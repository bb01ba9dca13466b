"""RDDs, as far as counting partitions and rows, and turning a parallelized list into a frame."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyspark._larder.lacking import lacks

if TYPE_CHECKING:
    from pyspark._larder.frame import Frame
    from pyspark.sql.dataframe import DataFrame


@lacks(
    """aggregate aggregateByKey barrier cache cartesian checkpoint cleanShuffleDependencies
    coalesce cogroup collect collectAsMap collectWithJobGroup combineByKey count countApprox
    countApproxDistinct countByKey countByValue distinct filter first flatMap flatMapValues fold
    foldByKey foreach foreachPartition fullOuterJoin getCheckpointFile getResourceProfile
    getStorageLevel glom groupBy groupByKey groupWith histogram id intersection isCheckpointed
    isEmpty isLocallyCheckpointed join keyBy keys leftOuterJoin localCheckpoint lookup map
    mapPartitions mapPartitionsWithIndex mapPartitionsWithSplit mapValues max mean meanApprox
    min name partitionBy persist pipe randomSplit reduce reduceByKey reduceByKeyLocally
    repartition repartitionAndSortWithinPartitions rightOuterJoin sample sampleByKey sampleStdev
    sampleVariance saveAsHadoopDataset saveAsHadoopFile saveAsNewAPIHadoopDataset
    saveAsNewAPIHadoopFile saveAsPickleFile saveAsSequenceFile saveAsTextFile setName sortBy
    sortByKey stats stdev subtract subtractByKey sum sumApprox take takeOrdered takeSample
    toDebugString toLocalIterator top treeAggregate treeReduce union unpersist values variance
    withResources zip zipWithIndex zipWithUniqueId""",
    properties="context ctx is_cached is_checkpointed partitioner",
)
class RDD:
    __module__ = "pyspark.core.rdd"

    def __init__(self, partitions: int, rows: list[Any] | None = None) -> None:
        self._partitions = partitions
        self._rows = rows  # of a parallelized list

    def getNumPartitions(self) -> int:
        return self._partitions

    def toDF(self, schema: Any = None, sampleRatio: float | None = None) -> DataFrame:
        from pyspark.sql.session import SparkSession

        return SparkSession.builder.getOrCreate().createDataFrame(self, schema, sampleRatio)


class FrameRows(RDD):
    """What df.rdd gives."""

    def __init__(self, frame: Frame, partitions: int) -> None:
        super().__init__(partitions)
        self._frame = frame

    def count(self) -> int:
        return int(self._frame._call("rdd_count")["count"])


class JsonLines(FrameRows):
    """What toJSON() gives: the one column of a frame."""

    def __init__(self, frame: DataFrame) -> None:
        super().__init__(frame, frame.rdd.getNumPartitions())

    def collect(self) -> list[str]:
        return [line for (line,) in self._frame.collect()]

    def take(self, num: int) -> list[str]:
        return [line for (line,) in self._frame.take(num)]

    def first(self) -> str:
        for line in self.take(1):
            return line
        raise ValueError("RDD is empty")
