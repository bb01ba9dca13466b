"""Larder's PySpark: the same API, building plans for Larder's engine."""

from pyspark._larder import imports as _imports
from pyspark._larder.lacking import lacking_names as _lacking_names
from pyspark.accumulators import Accumulator, AccumulatorParam
from pyspark.broadcast import Broadcast
from pyspark.conf import SparkConf
from pyspark.context import SparkContext
from pyspark.rdd import RDD
from pyspark.sql.types import Row
from pyspark.storagelevel import StorageLevel
from pyspark.version import __version__

__all__ = [
    "RDD",
    "Accumulator",
    "AccumulatorParam",
    "Broadcast",
    "Row",
    "SparkConf",
    "SparkContext",
    "StorageLevel",
    "__version__",
]

globals().update(
    _lacking_names(
        """BarrierTaskContext BarrierTaskInfo BasicProfiler CPickleSerializer HiveContext
        InheritableThread MarshalSerializer Profiler RDDBarrier SQLContext SparkFiles SparkJobInfo
        SparkStageInfo StatusTracker TaskContext inheritable_thread_target"""
    )
)
_imports.install()
