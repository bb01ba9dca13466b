"""The SparkContext: one running application, which is one session of the engine."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable
from typing import Any

from pyspark._larder import state
from pyspark._larder.channel import Channel
from pyspark._larder.checks import coded
from pyspark._larder.jvm import JavaSparkContext
from pyspark._larder.lacking import lacks
from pyspark.accumulators import Accumulator, AccumulatorParam, AddingAccumulatorParam
from pyspark.broadcast import Broadcast
from pyspark.conf import SparkConf
from pyspark.errors import PySparkTypeError, unsupported
from pyspark.rdd import RDD
from pyspark.status import StatusTracker
from pyspark.version import __version__


@lacks(
    """addArchive addFile addJobTag addPyFile binaryFiles binaryRecords cancelAllJobs
    cancelJobGroup cancelJobsWithTag clearJobTags dump_profiles
    getJobTags getLocalProperty getSystemProperty hadoopFile hadoopRDD newAPIHadoopFile
    newAPIHadoopRDD pickleFile range removeJobTag runJob sequenceFile
    setInterruptOnCancel setLocalProperty setSystemProperty show_profiles sparkUser textFile
    union wholeTextFiles""",
    properties="_gateway _jvm listArchives listFiles resources",
)
class SparkContext:
    __module__ = "pyspark.core.context"
    version = __version__
    uiWebUrl = "http://localhost:4040"

    def __init__(
        self, master: str | None = None, appName: str | None = None, conf: SparkConf | None = None
    ) -> None:
        if state.current.context:
            raise ValueError("Cannot run multiple SparkContexts at once")
        self._conf = SparkConf().setAll(conf.getAll() if conf else ())
        self.master = master or self._conf.get("spark.master") or "local[*]"
        self.appName = appName or self._conf.get("spark.app.name") or "pyspark-shell"
        self._conf.setMaster(self.master).setAppName(self.appName)
        self._channel = Channel(dict(self._conf.getAll()))
        self._jsc: JavaSparkContext | None = JavaSparkContext(self._channel)
        self._checkpoint_dir: str | None = None
        self._accumulator_ids = itertools.count()
        self.applicationId = self._channel.application_id
        self._conf.set("spark.app.id", self.applicationId).setIfMissing("spark.rdd.compress", True)
        self.defaultParallelism = self._channel.parallelism
        self.defaultMinPartitions = min(self.defaultParallelism, 2)
        self.startTime = int(self.applicationId.removeprefix("local-"))
        state.current.context = self

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> SparkContext:
        return state.current.context or cls(conf=conf)

    def getConf(self) -> SparkConf:
        return SparkConf().setAll(self._conf.getAll())

    def stop(self) -> None:
        if self._jsc is None:
            return
        self._jsc = None
        if state.current.context is self:
            state.current.context = state.current.spark = None
        self._channel.close()

    def setLogLevel(self, logLevel: str) -> None:
        self._channel.call("log_level", level=logLevel)

    def setJobGroup(self, groupId: str, description: str, interruptOnCancel: bool = False) -> None:
        self._channel.call("job_group", group=groupId, description=description)

    def setJobDescription(self, value: str | None) -> None:
        self._channel.call("job_group", description=value)

    def parallelize(self, c: Iterable[Any], numSlices: int | None = None) -> RDD:
        slices = self.defaultParallelism if numSlices is None else int(numSlices)
        if isinstance(c, range) or slices < 1:
            raise unsupported("parallelize() of a range, or into no slices; use spark.range()")
        return RDD(slices, list(c))

    def emptyRDD(self) -> RDD:
        return RDD(0, [])

    def setCheckpointDir(self, dirName: str) -> None:
        from uuid import uuid4

        self._checkpoint_dir = f"file:{os.path.abspath(dirName.removeprefix('file:'))}/{uuid4()}"

    def getCheckpointDir(self) -> str | None:
        return self._checkpoint_dir

    def statusTracker(self) -> StatusTracker:
        return StatusTracker(self._channel)

    def accumulator(self, value: Any, accum_param: AccumulatorParam | None = None) -> Accumulator:
        if accum_param is None and not isinstance(value, (int, float, complex)):
            text = f"No default accumulator param for type {type(value)}."
            raise coded(PySparkTypeError, "NO_DEFAULT_ACCUMULATOR_PARAM", text)
        adding = accum_param or AddingAccumulatorParam()
        return Accumulator(next(self._accumulator_ids), value, adding)

    def broadcast(self, value: Any) -> Broadcast:
        return Broadcast(value)

    def __enter__(self) -> SparkContext:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"
