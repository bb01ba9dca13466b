"""Column expressions: trees that are sent to the engine unresolved. See docs/plan-json.md."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from pyspark._larder.checks import coded, require, spread, wrong_type
from pyspark._larder.lacking import lacks
from pyspark._larder.literals import Literal
from pyspark.errors import (
    IllegalArgumentException,
    PySparkAttributeError,
    PySparkTypeError,
    PySparkValueError,
    unsupported,
)
from pyspark.sql.types import DataType

if TYPE_CHECKING:
    from pyspark.sql.window import WindowSpec


def literal(value: Any, kind: DataType | None = None) -> Column:
    """A Column as it is, and anything else as a constant."""
    if isinstance(value, Column):
        return value
    if isinstance(value, list):
        if any(isinstance(item, Column) for item in value):
            text = "`lit` does not allow a Column in a list."
            raise coded(PySparkValueError, "COLUMN_IN_LIST", text)
        return call("array", *value)
    return Column("literal", value=Literal(value, kind))


def plain(value: Any) -> Any:
    """For an argument that cannot be a Column. PySpark's bridge takes one for a list, and fails."""
    if isinstance(value, Column):
        iter(value)
    return value


def to_column(value: Any) -> Column:
    """A Column as it is, and a string as the name of one."""
    require(value, (Column, str), "NOT_COLUMN_OR_STR", "col")
    return value if isinstance(value, Column) else Column("name", text=value)


def to_columns(arguments: tuple[Any, ...]) -> list[Column]:
    return list(map(to_column, spread(arguments)))


def call(name: str, *operands: Any, **fields: object) -> Column:
    return Column("call", *map(literal, operands), name=name, **fields)


def type_json(kind: DataType | str, name: str) -> object:
    require(kind, (DataType, str), "NOT_DATATYPE_OR_STR", name)
    return {"ddl": kind} if isinstance(kind, str) else kind


def _unary(name: str) -> Callable[[Column], Column]:
    return lambda self: call(name, self)


def _binary(name: str) -> Callable[[Column, Any], Column]:
    return lambda self, other: call(name, self, other)


def _matching(name: str) -> Callable[[Column, str], Column]:
    return lambda self, other: call(name, self, plain(other))


def _reflected(name: str) -> Callable[[Column, Any], Column]:
    return lambda self, other: call(name, other, self)


def _ordering(descending: bool, nulls_first: bool) -> Callable[[Column], Column]:
    return lambda self: Column("order", self, descending=descending, nullsFirst=nulls_first)


@lacks("outer")
class Column:
    __module__ = "pyspark.sql.classic.column"

    def __init__(self, kind: str, /, *args: Column, **fields: Any) -> None:
        self._kind = kind
        self._args = args
        self._fields = fields

    def _plan_json(self) -> list[dict[str, Any]]:
        """The nodes with operands first, which needs no recursion to write or to read."""
        nodes, waiting = [], [self]
        while waiting:
            column = waiting.pop()
            nodes.append({"kind": column._kind, "args": len(column._args), **column._fields})
            waiting += column._args
        return nodes[::-1]

    __add__, __radd__ = _binary("+"), _reflected("+")
    __sub__, __rsub__ = _binary("-"), _reflected("-")
    __mul__, __rmul__ = _binary("*"), _reflected("*")
    __truediv__, __rtruediv__ = _binary("/"), _reflected("/")
    __mod__, __rmod__ = _binary("%"), _reflected("%")
    __pow__, __rpow__ = _binary("power"), _reflected("power")
    __and__ = __rand__ = _binary("and")
    __or__ = __ror__ = _binary("or")
    __lt__, __le__ = _binary("<"), _binary("<=")
    __gt__, __ge__ = _binary(">"), _binary(">=")
    __neg__, __invert__ = _unary("negative"), _unary("not")

    def __eq__(self, other: Any) -> Column:  # type: ignore[override]
        return call("=", self, other)

    def __ne__(self, other: Any) -> Column:  # type: ignore[override]
        return ~(self == other)

    eqNullSafe = _binary("<=>")
    bitwiseAND, bitwiseOR, bitwiseXOR = _binary("&"), _binary("|"), _binary("^")
    contains = _binary("contains")
    startswith, endswith = _binary("startswith"), _binary("endswith")
    like, ilike, rlike = _matching("like"), _matching("ilike"), _matching("rlike")
    isNull, isNotNull, isNaN = _unary("isNull"), _unary("isNotNull"), _unary("isNaN")

    asc = asc_nulls_first = _ordering(descending=False, nulls_first=True)
    asc_nulls_last = _ordering(descending=False, nulls_first=False)
    desc = desc_nulls_last = _ordering(descending=True, nulls_first=False)
    desc_nulls_first = _ordering(descending=True, nulls_first=True)

    def alias(self, *alias: str, **kwargs: Any) -> Column:
        metadata = kwargs.pop("metadata", None)
        assert not kwargs, f"Unexpected kwargs where passed: {kwargs}"
        if metadata:
            raise unsupported("column metadata")
        for name in alias:
            require(name, str, "NOT_STR", "alias")
        return Column("alias", self, names=alias)

    name = alias

    def cast(self, dataType: DataType | str) -> Column:
        return Column("cast", self, type=type_json(dataType, "dataType"))

    astype = cast

    def try_cast(self, dataType: DataType | str) -> Column:
        return Column("cast", self, type=type_json(dataType, "dataType"), lenient=True)

    def between(self, lowerBound: Any, upperBound: Any) -> Column:
        return (self >= lowerBound) & (self <= upperBound)

    def isin(self, *cols: Any) -> Column:
        if len(cols) == 1 and hasattr(type(cols[0]), "_subquery"):
            is_struct = self._kind == "call" and self._fields["name"] == "struct"
            result: Column = cols[0]._subquery("in", *(self._args if is_struct else [self]))
            return result
        return call("in", self, *spread(cols, (list, set)))

    def substr(self, startPos: int | Column, length: int | Column) -> Column:
        if type(startPos) is not type(length):
            kinds = f"{type(startPos).__name__} and {type(length).__name__}"
            text = f"Argument `startPos` and `length` should be the same type, got {kinds}."
            raise coded(PySparkTypeError, "NOT_SAME_TYPE", text)
        require(startPos, (int, Column), "NOT_COLUMN_OR_INT", "startPos")
        return call("substr", self, startPos, length)

    def _is_case(self) -> bool:
        return self._kind == "call" and self._fields["name"] == "case"

    def when(self, condition: Column, value: Any) -> Column:
        require(condition, Column, "NOT_COLUMN", "condition")
        if not self._is_case():
            raise IllegalArgumentException(
                "when() can only be applied on a Column previously generated by when() function"
            )
        if len(self._args) % 2:
            raise IllegalArgumentException("when() cannot be applied once otherwise() is applied")
        return call("case", *self._args, condition, value)

    def otherwise(self, value: Any) -> Column:
        if not self._is_case() or len(self._args) % 2:
            once = "once " if self._is_case() else ""
            raise IllegalArgumentException(
                f"otherwise() can only be applied {once}on a Column previously generated by when()"
            )
        return call("case", *self._args, value)

    def over(self, window: WindowSpec) -> Column:
        if not hasattr(type(window), "_apply"):
            raise wrong_type("NOT_WINDOWSPEC", "window", window)
        return window._apply(self)

    def transform(self, f: Callable[[Column], Column]) -> Column:
        return f(self)

    def withField(self, fieldName: str, col: Column) -> Column:
        require(fieldName, str, "NOT_STR", "fieldName")
        require(col, Column, "NOT_COLUMN", "col")
        return call("with_field", self, fieldName, col)

    def dropFields(self, *fieldNames: str) -> Column:
        column = self
        for name in fieldNames:
            column = call("drop_field", column, name)
        return column

    def getItem(self, key: Any) -> Column:
        return self[key]

    def getField(self, name: Any) -> Column:
        return self[name]

    def __getitem__(self, key: Any) -> Column:
        if not isinstance(key, slice):
            return Column("extract", self, literal(key))
        if key.step is not None:
            raise coded(PySparkValueError, "SLICE_WITH_STEP", "Slice with step is not supported.")
        return self.substr(key.start, key.stop)

    def __getattr__(self, name: str) -> Column:
        if name.startswith("__"):
            text = "Dunder(double underscore) attribute is for internal use only."
            raise coded(PySparkAttributeError, "CANNOT_ACCESS_TO_DUNDER", text)
        return self[name]

    def __iter__(self) -> Iterator[NoReturn]:
        raise coded(PySparkTypeError, "NOT_ITERABLE", "Column is not iterable.")

    def __contains__(self, item: object) -> NoReturn:
        text = (
            "Cannot apply 'in' operator against a column: please use 'contains' in a string column "
            "or 'array_contains' function for an array column."
        )
        raise coded(PySparkValueError, "CANNOT_APPLY_IN_FOR_COLUMN", text)

    def __bool__(self) -> NoReturn:
        text = (
            "Cannot convert column into bool: please use '&' for 'and', '|' for 'or', '~' for "
            "'not' when building DataFrame boolean expressions."
        )
        raise coded(PySparkValueError, "CANNOT_CONVERT_COLUMN_INTO_BOOL", text)

    def __repr__(self) -> str:
        from pyspark._larder.column_text import column_text

        return f"Column<'{column_text(self)}'>"
