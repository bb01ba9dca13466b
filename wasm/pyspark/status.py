"""Finished jobs and stages, for scripts that ask the SparkContext and not the REST API."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from pyspark._larder.channel import Channel


class SparkJobInfo(NamedTuple):
    jobId: int
    stageIds: list[int]
    status: str


class SparkStageInfo(NamedTuple):
    stageId: int
    currentAttemptId: int
    name: str
    numTasks: int
    numActiveTasks: int
    numCompletedTasks: int
    numFailedTasks: int


class StatusTracker:
    """A script waits for each of its actions, so it never finds anything active."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def _listed(self, what: str) -> Any:
        path = f"/api/v1/applications/{self._channel.application_id}/{what}"
        return json.loads(self._channel.call("rest", path=path)["body"])

    def getJobIdsForGroup(self, jobGroup: str | None = None) -> list[int]:
        return [job["jobId"] for job in self._listed("jobs") if job.get("jobGroup") == jobGroup]

    def getActiveJobsIds(self) -> list[int]:
        return []

    def getActiveStageIds(self) -> list[int]:
        return []

    def getJobInfo(self, jobId: int) -> SparkJobInfo | None:
        for job in self._listed("jobs"):
            if job["jobId"] == jobId:
                return SparkJobInfo(jobId, job["stageIds"], job["status"])
        return None

    def getStageInfo(self, stageId: int) -> SparkStageInfo | None:
        for stage in self._listed("stages"):
            if stage["stageId"] == stageId:
                counts = (stage["numTasks"], 0, stage["numCompleteTasks"], stage["numFailedTasks"])
                return SparkStageInfo(stageId, stage["attemptId"], stage["name"], *counts)
        return None
