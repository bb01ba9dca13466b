"""Values that UDFs add to and the script reads."""

from __future__ import annotations

from typing import Any

from pyspark._larder import state
from pyspark._larder.checks import coded
from pyspark.errors import PySparkRuntimeError


class AccumulatorParam:
    def zero(self, value: Any) -> Any:
        raise NotImplementedError

    def addInPlace(self, value1: Any, value2: Any) -> Any:
        raise NotImplementedError


class AddingAccumulatorParam(AccumulatorParam):
    def zero(self, value: Any) -> Any:
        return type(value)()

    def addInPlace(self, value1: Any, value2: Any) -> Any:
        return value1 + value2


class Accumulator:
    def __init__(self, aid: int, value: Any, accum_param: AccumulatorParam) -> None:
        self.aid = aid
        self.accum_param = accum_param
        self._value = value

    def _require_driver(self) -> None:
        if state.current.task:
            text = "Value `Accumulator.value` cannot be accessed inside tasks."
            raise coded(PySparkRuntimeError, "VALUE_NOT_ACCESSIBLE", text)

    @property
    def value(self) -> Any:
        self._require_driver()
        return self._value

    @value.setter
    def value(self, value: Any) -> None:
        self._require_driver()
        self._value = value

    def add(self, term: Any) -> None:
        if state.current.task is None:
            self._value = self.accum_param.addInPlace(self._value, term)
            return
        sums = state.current.task.sums
        so_far = sums[self] if self in sums else self.accum_param.zero(self._value)
        sums[self] = self.accum_param.addInPlace(so_far, term)

    def __iadd__(self, term: Any) -> Accumulator:
        self.add(term)
        return self

    def __str__(self) -> str:
        return str(self._value)

    def __repr__(self) -> str:
        return f"Accumulator<id={self.aid}, value={self._value}>"
