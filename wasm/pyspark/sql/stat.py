"""Statistics of a frame: `df.stat`. Each is a query built from the rest of the API."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from pyspark._larder.checks import coded, require, require_floats, wrong_type
from pyspark._larder.lacking import lacks
from pyspark._larder.seeds import seed_or_random
from pyspark.errors import IllegalArgumentException, PySparkValueError
from pyspark.sql.column import Column, call, literal, to_column
from pyspark.sql.types import LongType, NumericType

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame

_MAX_ACCURACY = (1 << 31) - 1


def _label(name: str) -> Column:
    column = to_column(name)
    return call("case", column.isNull(), "null", column.cast("string"))


@lacks("freqItems")
class DataFrameStatFunctions:
    __module__ = "pyspark.sql.dataframe"

    def __init__(self, df: DataFrame) -> None:
        self.df = df

    def _as_double(self, name: str, argument: str) -> Column:
        require(name, str, "NOT_STR", argument)
        kind = self.df.select(name).schema[0].dataType
        if not isinstance(kind, NumericType):
            text = f"Column {name} has the type {kind.simpleString()}, which is not numeric."
            raise IllegalArgumentException(f"requirement failed: {text}")
        return to_column(name).cast("double")

    def approxQuantile(self, col: Any, probabilities: Any, relativeError: float) -> list[Any]:
        require(col, (str, list, tuple), "NOT_LIST_OR_STR_OR_TUPLE", "col")
        require(probabilities, (list, tuple), "NOT_LIST_OR_TUPLE", "probabilities")
        for share in probabilities:
            if not isinstance(share, (float, int)) or not 0 <= share <= 1:
                raise wrong_type("NOT_LIST_OF_FLOAT_OR_INT", "probabilities", share)
        require(relativeError, (float, int), "NOT_FLOAT_OR_INT", "relativeError")
        if relativeError < 0:
            text = f"must be greater than or equal to 0, got '{relativeError}'."
            raise coded(PySparkValueError, "NEGATIVE_VALUE", f"Value for `relativeError` {text}")
        accuracy = max(1, round(1 / max(relativeError, 1 / _MAX_ACCURACY)))
        require_floats(probabilities, "probabilities")
        shares = list(probabilities)
        quantiles = [
            call(
                "percentile_approx",
                call("nanvl", self._as_double(name, "col"), None),
                shares,
                accuracy,
            )
            for name in ([col] if isinstance(col, str) else col)
        ]
        results = [values or [] for values in self.df.select(quantiles).collect()[0]]
        return results[0] if isinstance(col, str) else results

    def _of_pair(self, function: str, col1: str, col2: str, when_undefined: float) -> float:
        pair = (self._as_double(col1, "col1"), self._as_double(col2, "col2"))
        zero_for_null = [call("coalesce", column, 0.0) for column in pair]
        result: float | None = self.df.select(call(function, *zero_for_null)).head()[0]
        return when_undefined if result is None else result

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        if method and method != "pearson":
            text = f"Value for `method` only supports the 'pearson', got '{method}'."
            raise coded(PySparkValueError, "VALUE_NOT_PEARSON", text)
        return self._of_pair("corr", col1, col2, math.nan)

    def cov(self, col1: str, col2: str) -> float:
        return self._of_pair("covar_samp", col1, col2, 0.0)

    def crosstab(self, col1: str, col2: str) -> DataFrame:
        require(col1, str, "NOT_STR", "col1")
        require(col2, str, "NOT_STR", "col2")
        grouped = self.df.groupBy(_label(col1).alias(f"{col1}_{col2}"))
        counts = grouped._pivot(call("regexp_replace", _label(col2), "`", "")).count()
        return counts._step("fill", value=literal(0, LongType()))

    def sampleBy(self, col: Any, fractions: dict[Any, float], seed: int | None = None) -> DataFrame:
        require(fractions, dict, "NOT_DICT", "fractions")
        if not all(0 <= share <= 1 for share in fractions.values()):
            raise IllegalArgumentException("requirement failed: Fractions must be in [0, 1]")
        share = literal(0.0)
        for key, fraction in fractions.items():
            share = call("if", to_column(col).eqNullSafe(key), float(fraction), share)
        return self.df.filter(call("rand", literal(seed_or_random(seed), LongType())) < share)
