"""Commands to the engine, and its errors as exceptions. See docs/protocol.md."""

from __future__ import annotations

import json
import os
import sys
from types import FrameType
from typing import Any, NoReturn

from pyspark import errors
from pyspark._larder import state

Reply = dict[str, Any]

# Columns, frames, types and levels go into a request as they are, and write themselves.
_encode = json.JSONEncoder(
    default=lambda value: _plan_json(value), separators=(",", ":"), check_circular=False
).encode


def _plan_json(value: Any) -> object:
    if not hasattr(type(value), "_plan_json"):
        raise TypeError(f"Spark cannot take a value of type {type(value).__name__} here")
    return value._plan_json()


def _script_position() -> dict[str, object]:
    """The innermost line of the running script, even if that calls a helper from elsewhere."""
    filename = state.current.filename
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename != filename:
        frame = frame.f_back
    return {"file": filename, "line": frame.f_lineno} if frame else {}


def _exception(error: Reply) -> BaseException:
    if error["exception"] == "KeyboardInterrupt":
        return KeyboardInterrupt()
    kind = getattr(errors, error["exception"], errors.Py4JJavaError)
    if kind is errors.Py4JJavaError:
        return errors.Py4JJavaError(error["message"])
    raised: BaseException = kind(error["message"], error.get("condition"), error.get("sqlState"))
    return raised


class Channel:
    """One session of the engine."""

    def __init__(self, conf: dict[str, str]) -> None:
        self.released: list[int] = []  # frames to free with the next command
        self.udf_failure: BaseException | None = None
        self._open = True
        self._session = None
        started = self.call("start", conf=conf, cwd=os.getcwd())
        self._session = started["session"]
        self.application_id: str = started["applicationId"]
        self.parallelism: int = started["parallelism"]

    def call(self, op: str, **fields: object) -> Reply:
        return self.exchange(op, b"", **fields)[0]

    def exchange(self, op: str, payload: bytes, **fields: object) -> tuple[Reply, bytes]:
        # Imported late, so that a host may load the package before it has an engine.
        import _larder_host

        if state.current.task:
            raise _driver_only()
        self.require_open()
        request = {"op": op, "session": self._session, **fields, **_script_position()}
        released = self.released[:]
        text = _encode(request | {"release": released} if released else request)
        del self.released[: len(released)]
        text, rows = _larder_host.command(text, payload, self._run_udf)
        state.current.tasks.clear()
        reply = json.loads(text)
        failure, self.udf_failure = self.udf_failure, None
        if "error" in reply:
            raise failure or _exception(reply["error"])
        return reply, rows

    def require_open(self) -> None:
        if not self._open:
            raise errors.Py4JJavaError("Cannot call methods on a stopped SparkContext.")

    def close(self) -> None:
        try:
            self.call("stop")
        finally:
            self._open = False

    def _run_udf(self, text: str, payload: bytes) -> tuple[str, bytes]:
        """Nothing may be raised through the engine: a failure waits for the command to end."""
        try:
            request = json.loads(text)
            return "{}", state.current.udfs[request["udf"]].serve(request, payload)
        except BaseException as failure:
            self.udf_failure = self.udf_failure or failure
            return '{"failed":true}', b""

    def __reduce__(self) -> NoReturn:
        raise _driver_only()


def _driver_only() -> errors.PySparkException:
    condition = "CONTEXT_ONLY_VALID_ON_DRIVER"
    text = "A UDF runs on the workers, and cannot use a DataFrame, SparkSession or SparkContext."
    return errors.PySparkRuntimeError(f"[{condition}] {text}", condition)


class FrameHandle:
    """Keeps one of the engine's frames alive."""

    def __init__(self, channel: Channel, number: int) -> None:
        self.channel = channel
        self.number = number

    def _plan_json(self) -> int:
        self.channel.require_open()
        return self.number

    def __deepcopy__(self, memo: object) -> FrameHandle:
        return self

    def __del__(self) -> None:
        self.channel.released.append(self.number)


def active_channel() -> Channel:
    if state.current.context is None:
        condition = "SESSION_OR_CONTEXT_NOT_EXISTS"
        text = "SparkContext or SparkSession should be created first."
        raise errors.PySparkRuntimeError(f"[{condition}] {text}", condition)
    return state.current.context._channel
