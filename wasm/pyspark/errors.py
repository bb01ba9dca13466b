"""PySpark's exception classes, and Larder's own."""

from __future__ import annotations


class PySparkException(Exception):
    def __init__(
        self, message: str = "", errorClass: str | None = None, sqlState: str | None = None
    ) -> None:
        super().__init__(message)
        self._condition = errorClass
        self._sql_state = sqlState

    def getCondition(self) -> str | None:
        return self._condition

    getErrorClass = getCondition

    def getSqlState(self) -> str | None:
        return self._sql_state

    def getMessage(self) -> str:
        return str(self)

    def getMessageParameters(self) -> dict[str, str]:
        raise unsupported("getMessageParameters()")

    def getQueryContext(self) -> list[object]:
        raise unsupported("getQueryContext()")

    def __str__(self) -> str:
        return str(self.args[0])


# fmt: off
class AnalysisException(PySparkException): ...
class ParseException(AnalysisException): ...
class TempTableAlreadyExistsException(AnalysisException): ...
class IllegalArgumentException(PySparkException): ...
class NumberFormatException(IllegalArgumentException): ...
class ArithmeticException(PySparkException): ...
class ArrayIndexOutOfBoundsException(PySparkException): ...
class DateTimeException(PySparkException): ...
class PickleException(PySparkException): ...
class PythonException(PySparkException): ...
class QueryExecutionException(PySparkException): ...
class SessionNotSameException(PySparkException): ...
class SparkNoSuchElementException(PySparkException): ...
class SparkRuntimeException(PySparkException): ...
class SparkUpgradeException(PySparkException): ...
class StreamingQueryException(PySparkException): ...
class UnknownException(PySparkException): ...
class UnsupportedOperationException(PySparkException): ...

class PySparkAssertionError(PySparkException, AssertionError): ...
class PySparkAttributeError(PySparkException, AttributeError): ...
class PySparkImportError(PySparkException, ImportError): ...
class PySparkIndexError(PySparkException, IndexError): ...
class PySparkKeyError(PySparkException, KeyError): ...
class PySparkNotImplementedError(PySparkException, NotImplementedError): ...
class PySparkPicklingError(PySparkException): ...
class PySparkRuntimeError(PySparkException, RuntimeError): ...
class PySparkTypeError(PySparkException, TypeError): ...
class PySparkValueError(PySparkException, ValueError): ...
# fmt: on


class Py4JError(Exception):
    """A call that the JVM has no method for."""


class Py4JJavaError(Py4JError):
    """A JVM error that PySpark has no class for, such as a failed task."""


class LarderError(PySparkException):
    """Raised by Larder where Spark would not have failed."""


class LarderUnsupportedError(LarderError, NotImplementedError):
    """Spark has this feature and Larder does not."""


class LarderLimitError(LarderError):
    """The work is past one of Larder's stated limits."""


class LarderInternalError(LarderError):
    """A fault in Larder itself."""


def unsupported(what: str) -> LarderUnsupportedError:
    message = f"[LARDER_UNSUPPORTED] Larder doesn't support {what}."
    return LarderUnsupportedError(message, "LARDER_UNSUPPORTED")
