"""Runs scripts for a host. Each named session has its own globals and its own Spark."""

from __future__ import annotations

import json
import linecache
import sys

from pyspark._larder import state
from pyspark._larder.tracebacks import error_line, short_traceback

_sessions: dict[str, state.State] = {}


def run(session_name: str, code: str, filename: str) -> str:
    """Returns JSON: `error` is null or a traceback, `errorLine` null or a line of the script."""
    if session_name not in _sessions:
        _sessions[session_name] = state.State()
    session = state.current = _sessions[session_name]
    session.filename = session.main.__file__ = filename
    linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
    host_main, sys.modules["__main__"] = sys.modules["__main__"], session.main
    error, line = None, None
    try:
        exec(compile(code, filename, "exec", dont_inherit=True), vars(session.main))
    except BaseException as raised:
        if not isinstance(raised, SystemExit) or raised.code not in (None, 0):
            error, line = short_traceback(raised), error_line(raised, filename)
    finally:
        sys.modules["__main__"] = host_main
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream and not stream.closed:
                stream.flush()
    return json.dumps({"error": error, "errorLine": line})


def close(session_name: str) -> None:
    """Stops the session's Spark, if it has one, and forgets its globals."""
    if session := _sessions.pop(session_name, None):
        state.current = session
        try:
            if session.context:
                session.context.stop()
        finally:
            vars(session.main).clear()
            state.current = state.State()
