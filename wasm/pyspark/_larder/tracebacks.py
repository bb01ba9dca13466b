"""Tracebacks that show the learner's lines and none of Larder's."""

from __future__ import annotations

import os
import sys
import traceback

# Taken from code, since precompiled files keep the paths that they were compiled with.
_PACKAGE = os.path.dirname(os.path.dirname(sys._getframe().f_code.co_filename)) + os.sep


def _is_ours(filename: str) -> bool:
    return filename.startswith((_PACKAGE, "<frozen importlib"))


def _trim(report: traceback.TracebackException | None) -> None:
    if report is None:
        return
    report.stack[:] = [frame for frame in report.stack if not _is_ours(frame.filename)]
    # A cause with no line of the learner's is one that the package handled itself.
    for link in ("__cause__", "__context__"):
        earlier = getattr(report, link)
        _trim(earlier)
        if earlier and not earlier.stack:
            setattr(report, link, None)


def short_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    _trim(report)
    return "".join(report.format())


def error_line(error: BaseException, filename: str) -> int | None:
    """The innermost line of this file that the error passed through."""
    if isinstance(error, SyntaxError) and error.filename == filename:
        return error.lineno
    steps = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in steps if frame.f_code.co_filename == filename]
    return lines[-1] if lines else None
