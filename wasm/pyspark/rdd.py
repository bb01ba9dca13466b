"""What `df.rdd` offers: its partition count. Larder runs no Python over RDDs."""

from __future__ import annotations

from pyspark._larder.lacking import lacks


@lacks(
    """aggregate aggregateByKey barrier cache cartesian checkpoint cleanShuffleDependencies coalesce
    cogroup collect collectAsMap collectWithJobGroup combineByKey count countApprox
    countApproxDistinct countByKey countByValue distinct filter first flatMap flatMapValues fold
    foldByKey foreach foreachPartition fullOuterJoin getCheckpointFile getResourceProfile
    getStorageLevel glom groupBy groupByKey groupWith histogram id intersection isCheckpointed
    isEmpty isLocallyCheckpointed join keyBy keys leftOuterJoin localCheckpoint lookup map
    mapPartitions mapPartitionsWithIndex mapPartitionsWithSplit mapValues max mean meanApprox min
    name partitionBy persist pipe randomSplit reduce reduceByKey reduceByKeyLocally repartition
    repartitionAndSortWithinPartitions rightOuterJoin sample sampleByKey sampleStdev sampleVariance
    saveAsHadoopDataset saveAsHadoopFile saveAsNewAPIHadoopDataset saveAsNewAPIHadoopFile
    saveAsPickleFile saveAsSequenceFile saveAsTextFile setName sortBy sortByKey stats stdev subtract
    subtractByKey sum sumApprox take takeOrdered takeSample toDF toDebugString toLocalIterator top
    treeAggregate treeReduce union unpersist values variance withResources zip zipWithIndex
    zipWithUniqueId""",
    properties="context ctx is_cached is_checkpointed partitioner",
)
class RDD:
    def __init__(self, partitions: int) -> None:
        self._partitions = partitions

    def getNumPartitions(self) -> int:
        return self._partitions
