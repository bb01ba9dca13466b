"""Larder's PySpark: the same API, building plans for Larder's engine."""

from pyspark._larder import imports as _imports
from pyspark._larder.lacking import lacking_names as _lacking_names
from pyspark.accumulators import Accumulator, AccumulatorParam
from pyspark.broadcast import Broadcast
from pyspark.conf import SparkConf
from pyspark.context import SparkContext
from pyspark.rdd import RDD
from pyspark.sql.types import Row
from pyspark.status import SparkJobInfo, SparkStageInfo, StatusTracker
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
    "SparkJobInfo",
    "SparkStageInfo",
    "StatusTracker",
    "StorageLevel",
    "__version__",
]

_lacking = _lacking_names(
    """BarrierTaskContext BarrierTaskInfo BasicProfiler CPickleSerializer HiveContext
    InheritableThread MarshalSerializer Profiler RDDBarrier SQLContext SparkFiles TaskContext
    inheritable_thread_target"""
)
globals().update(_lacking)
__all__.extend(_lacking)
_imports.install()
