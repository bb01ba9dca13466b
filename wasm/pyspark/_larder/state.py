"""What PySpark keeps in globals, kept here once for each of a page's sessions."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark._larder.udf_worker import Task, Worker
    from pyspark.context import SparkContext
    from pyspark.sql.session import SparkSession


class State:
    def __init__(self) -> None:
        self.main = ModuleType("__main__")
        self.filename: str | None = None  # of the script being run
        self.context: SparkContext | None = None
        self.spark: SparkSession | None = None
        self.udfs: list[Worker] = []  # by handle
        self.udf_handles: dict[object, int] = {}
        self.tasks: dict[int, Task] = {}  # of the running command, by the engine's line
        self.task: Task | None = None  # whose function is running


current = State()
