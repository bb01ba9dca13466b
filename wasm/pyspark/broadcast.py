"""Read-only values that every task shares."""

from __future__ import annotations

import copy
from typing import Any

from pyspark._larder.lacking import lacks


@lacks("destroy dump load load_from_path")
class Broadcast:
    def __init__(self, value: Any) -> None:
        self.value = copy.deepcopy(value)

    def unpersist(self, blocking: bool = False) -> None:
        """Spark drops the executors' copies and sends them again on demand; here there are none."""
