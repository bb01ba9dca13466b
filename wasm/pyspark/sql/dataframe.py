"""DataFrame transformations. Each sends one step to the engine, which analyzes it at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any

from pyspark._larder.checks import (
    NO_VALUE,
    coded,
    no_attribute,
    require,
    require_floats,
    require_int,
    require_text,
    spread,
    wrong_type,
)
from pyspark._larder.frame import Frame
from pyspark._larder.lacking import lacks
from pyspark._larder.seeds import seed_or_random
from pyspark.errors import (
    IllegalArgumentException,
    Py4JJavaError,
    PySparkIndexError,
    PySparkTypeError,
    PySparkValueError,
    unsupported,
)
from pyspark.rdd import RDD, JsonLines
from pyspark.sql.column import Column, to_column, to_columns
from pyspark.sql.group import GroupedData
from pyspark.sql.na import DataFrameNaFunctions
from pyspark.sql.readwriter import DataFrameWriter
from pyspark.sql.stat import DataFrameStatFunctions
from pyspark.storagelevel import StorageLevel


def _require_names(names: Iterable[object], condition: str, argument: str) -> None:
    for name in names:
        require(name, str, condition, argument)


@lacks(
    """asTable dropDuplicatesWithinWatermark freqItems groupingSets
    lateralJoin mapInArrow mapInPandas mergeInto metadataColumn observe pandas_api
    repartitionById to toArrow toPandas transpose withMetadata withWatermark
    writeTo""",
    properties="executionInfo plot writeStream",
)
class DataFrame(Frame):
    __module__ = "pyspark.sql.classic.dataframe"

    def _step(self, step: str, **fields: object) -> DataFrame:
        return DataFrame(self.sparkSession, self._call("frame", step=step, **fields))

    def _combine(self, step: str, other: DataFrame, **fields: object) -> DataFrame:
        require(other, DataFrame, "NOT_DATAFRAME", "other")
        return self._step(step, other=other, **fields)

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, Column):
            return self.filter(item)
        if isinstance(item, (list, tuple)):
            return self.select(*item)
        require(item, (str, int), "NOT_COLUMN_OR_FLOAT_OR_INT_OR_LIST_OR_STR", "item")
        name = self.columns[item] if isinstance(item, int) else item
        self._call("resolve", text=name)
        return Column("column", frame=self._handle, text=name)

    def __getattr__(self, name: str) -> Any:
        if "_schema_json" not in vars(self) or name not in self.columns:
            raise no_attribute(name)
        return self[name]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *filter(str.isidentifier, self.columns)})

    def transform(self, func: Callable[..., DataFrame], *args: Any, **kwargs: Any) -> DataFrame:
        result = func(self, *args, **kwargs)
        assert isinstance(result, DataFrame), (
            f"Func returned an instance of type [{type(result)}], should have been DataFrame."
        )
        return result

    # Columns

    def select(self, *cols: Any) -> DataFrame:
        return self._step("select", exprs=to_columns(cols))

    def selectExpr(self, *expr: Any) -> DataFrame:
        _require_names(spread(expr), "NOT_STR", "expr")
        return self.select([Column("sql", text=text) for text in spread(expr)])

    def colRegex(self, colName: str) -> Column:
        require(colName, str, "NOT_STR", "colName")
        return Column("column", frame=self._handle, text=colName, pattern=True)

    def withColumn(self, colName: str, col: Column) -> DataFrame:
        require(col, Column, "NOT_COLUMN", "col")
        return self.withColumns({require_text(colName, "colName"): col})

    def withColumns(self, *colsMap: dict[str, Column]) -> DataFrame:
        (columns,) = colsMap
        require(columns, dict, "NOT_DICT", "colsMap")
        _require_names(columns, "NOT_STR", "colName")
        exprs = list(map(to_column, columns.values()))
        return self._step("with_columns", names=list(columns), exprs=exprs)

    def withColumnRenamed(self, existing: str, new: str) -> DataFrame:
        return self.withColumnsRenamed(
            {require_text(existing, "existing"): require_text(new, "new")}
        )

    def withColumnsRenamed(self, colsMap: dict[str, str]) -> DataFrame:
        require(colsMap, dict, "NOT_DICT", "colsMap")
        _require_names([*colsMap, *colsMap.values()], "NOT_STR", "colsMap")
        return self._step("rename", names=list(colsMap), newNames=list(colsMap.values()))

    def toDF(self, *cols: str) -> DataFrame:
        _require_names(cols, "NOT_LIST_OF_STR", "cols")
        return self._step("to_df", names=cols)

    def drop(self, *cols: Any) -> DataFrame:
        names = [name for name in cols if isinstance(name, str)]
        exprs = [to_column(column) for column in cols if not isinstance(column, str)]
        if any(column._fields.get("pattern") for column in exprs):
            raise unsupported("colRegex in drop(), where Spark ignores it")
        return self._step("drop", names=names, exprs=exprs)

    def alias(self, alias: str) -> DataFrame:
        assert isinstance(alias, str), "alias should be a string"
        return self._step("alias", name=alias)

    def unpivot(
        self, ids: Any, values: Any, variableColumnName: str, valueColumnName: str
    ) -> DataFrame:
        def columns(given: Any) -> list[Column]:
            return list(map(to_column, spread((given,), (list, tuple))))

        exprs = None if values is None else columns(values)
        names = [variableColumnName, valueColumnName]
        return self._step("unpivot", keys=columns(ids), exprs=exprs, names=names)

    melt = unpivot

    # Rows

    def filter(self, condition: Column | str) -> DataFrame:
        require(condition, (Column, str), "NOT_COLUMN_OR_STR", "condition")
        if isinstance(condition, str):
            condition = Column("sql", text=condition)
        return self._step("filter", condition=condition)

    where = filter

    def limit(self, num: int) -> DataFrame:
        require_int(num, "num")
        return self._step("limit", count=num)

    def offset(self, num: int) -> DataFrame:
        require_int(num, "num")
        return self._step("offset", count=num)

    def distinct(self) -> DataFrame:
        return self.dropDuplicates()

    def dropDuplicates(self, subset: Iterable[str] | None = None) -> DataFrame:
        if subset is None:
            return self._step("deduplicate", names=self.columns)
        if isinstance(subset, str) or not isinstance(subset, Iterable):
            raise wrong_type("NOT_LIST_OR_TUPLE", "subset", subset)
        names = list(subset)
        _require_names(names, "NOT_STR", "subset")
        return self._step("deduplicate", names=names)

    drop_duplicates = dropDuplicates

    def sample(
        self, withReplacement: Any = None, fraction: Any = None, seed: int | None = None
    ) -> DataFrame:
        if isinstance(withReplacement, float):
            seed = seed if fraction is None else fraction
            withReplacement, fraction = False, withReplacement
        if not isinstance(withReplacement, (bool, type(None))) or not isinstance(fraction, float):
            kinds = ", ".join(type(each).__name__ for each in (withReplacement, fraction, seed))
            text = (
                "Argument `withReplacement (optional), fraction (required) and seed (optional)` "
                f"should be a bool, float or int, got {kinds}."
            )
            raise coded(PySparkTypeError, "NOT_BOOL_OR_FLOAT_OR_INT", text)
        seed_text = str(seed_or_random(seed))
        return self._step("sample", upper=fraction, replace=bool(withReplacement), seed=seed_text)

    def randomSplit(self, weights: list[float], seed: int | None = None) -> list[DataFrame]:
        if min(weights, default=0) < 0:
            text = f"Value for `weights` must be positive, got '{min(weights)}'."
            raise coded(PySparkValueError, "VALUE_NOT_POSITIVE", text)
        require_floats(weights, "weights")
        # Python's sum() compensates for rounding, and Spark's does not.
        *_, total = accumulate(weights, initial=0.0)
        if total == 0:
            raise IllegalArgumentException("requirement failed: Sum of weights must be positive")
        bounds = accumulate((weight / total for weight in weights), initial=0.0)
        seed_text = str(seed_or_random(seed))
        return [
            self._step("split", lower=lower, upper=upper, seed=seed_text)
            for lower, upper in pairwise(bounds)
        ]

    # Order and partitions

    def _sort_key(self, key: Any) -> Column:
        if not isinstance(key, int) or isinstance(key, bool):
            require(key, (Column, str), "NOT_COLUMN_OR_INT_OR_STR", "col")
            return to_column(key)
        if key == 0:
            raise coded(PySparkIndexError, "ZERO_INDEX", "Index must be non-zero.")
        column: Column = self[abs(key) - 1]
        return column if key > 0 else column.desc()

    def _sort(self, cols: tuple[Any, ...], ascending: Any, is_global: bool) -> DataFrame:
        if not cols:
            raise coded(
                PySparkValueError, "CANNOT_BE_EMPTY", "At least one cols must be specified."
            )
        keys = list(map(self._sort_key, spread(cols)))
        require(ascending, (int, list), "NOT_COLUMN_OR_INT_OR_STR", "ascending")
        directions = ascending if isinstance(ascending, list) else [ascending] * len(keys)
        keys = [key if up else key.desc() for key, up in zip(keys, directions, strict=False)]
        return self._step("sort", exprs=keys, **{"global": is_global})

    def sort(self, *cols: Any, **kwargs: Any) -> DataFrame:
        return self._sort(cols, kwargs.get("ascending", True), is_global=True)

    orderBy = sort

    def sortWithinPartitions(self, *cols: Any, **kwargs: Any) -> DataFrame:
        return self._sort(cols, kwargs.get("ascending", True), is_global=False)

    def _repartition(self, step: str, first: Any, cols: tuple[Any, ...]) -> DataFrame:
        if isinstance(first, int):
            return self._step(step, count=first, exprs=to_columns(cols))
        require(first, (Column, str), "NOT_COLUMN_OR_STR", "numPartitions")
        return self._step(step, exprs=to_columns((first, *cols)))

    def repartition(self, numPartitions: Any, *cols: Any) -> DataFrame:
        return self._repartition("repartition", numPartitions, cols)

    def repartitionByRange(self, numPartitions: Any, *cols: Any) -> DataFrame:
        if isinstance(numPartitions, int) and not cols:
            text = "At least one partition-by expression must be specified."
            raise coded(PySparkValueError, "CANNOT_BE_EMPTY", text)
        return self._repartition("repartition_by_range", numPartitions, cols)

    def coalesce(self, numPartitions: int) -> DataFrame:
        require_int(numPartitions, "numPartitions")
        return self._step("coalesce", count=numPartitions)

    def hint(self, name: str, *parameters: Any) -> DataFrame:
        require(name, str, "NOT_STR", "name")
        given = spread(parameters)
        count = given.pop(0) if given and isinstance(given[0], int) else None
        return self._step("hint", name=name, count=count, exprs=list(map(to_column, given)))

    def checkpoint(self, eager: bool = True) -> DataFrame:
        if self.sparkSession.sparkContext.getCheckpointDir() is None:
            raise Py4JJavaError("Checkpoint directory has not been set in the SparkContext")
        if not eager:
            raise unsupported("checkpoint(eager=False)")
        return DataFrame(self.sparkSession, self._call("checkpoint", reliable=True))

    def localCheckpoint(
        self, eager: bool = True, storageLevel: StorageLevel | None = None
    ) -> DataFrame:
        reply = self._call("checkpoint", eager=bool(eager), level=storageLevel)
        return DataFrame(self.sparkSession, reply)

    # Several frames

    def join(self, other: DataFrame, on: Any = None, how: str | None = None) -> DataFrame:
        assert isinstance(how, (str, type(None))), "how should be a string"
        how = "inner" if how is None else how
        keys = [] if on is None else on if isinstance(on, list) else [on]
        if not keys or isinstance(keys[0], str):
            _require_names(keys, "NOT_STR", "on")
            return self._combine("join", other, how=how, names=keys)
        assert isinstance(keys[0], Column), "on should be Column or list of Column"
        return self._combine("join", other, how=how, condition=reduce(Column.__and__, keys))

    def crossJoin(self, other: DataFrame) -> DataFrame:
        return self.join(other, how="cross")

    def union(self, other: DataFrame) -> DataFrame:
        return self._combine("union", other)

    unionAll = union

    def unionByName(self, other: DataFrame, allowMissingColumns: bool = False) -> DataFrame:
        return self._combine("union_by_name", other, allowMissing=bool(allowMissingColumns))

    def intersect(self, other: DataFrame) -> DataFrame:
        return self._combine("intersect", other, all=False)

    def intersectAll(self, other: DataFrame) -> DataFrame:
        return self._combine("intersect", other, all=True)

    def subtract(self, other: DataFrame) -> DataFrame:
        return self._combine("except", other, all=False)

    def exceptAll(self, other: DataFrame) -> DataFrame:
        return self._combine("except", other, all=True)

    def _subquery(self, use: str, *values: Column) -> Column:
        return Column("subquery", *values, frame=self._handle, text=use)

    def scalar(self) -> Column:
        return self._subquery("scalar")

    def exists(self) -> Column:
        return self._subquery("exists")

    # Aggregation

    def _grouped(self, grouping: str, cols: tuple[Any, ...]) -> GroupedData:
        keys = []
        for key in spread(cols):
            is_position = isinstance(key, int) and not isinstance(key, bool)
            if is_position and key < 1:
                text = f"Index must be positive, got '{key}'."
                raise coded(PySparkIndexError, "INDEX_NOT_POSITIVE", text)
            keys.append(self[key - 1] if is_position else to_column(key))
        return GroupedData(self, grouping=grouping, keys=keys)

    def groupBy(self, *cols: Any) -> GroupedData:
        return self._grouped("plain", cols)

    groupby = groupBy

    def rollup(self, *cols: Any) -> GroupedData:
        return self._grouped("rollup", cols)

    def cube(self, *cols: Any) -> GroupedData:
        return self._grouped("cube", cols)

    def agg(self, *exprs: Any) -> DataFrame:
        return self.groupBy().agg(*exprs)

    def describe(self, *cols: Any) -> DataFrame:
        chosen = self.select(*cols) if spread(cols) else self
        return chosen.summary("count", "mean", "stddev", "min", "max")

    def summary(self, *statistics: Any) -> DataFrame:
        _require_names(spread(statistics), "NOT_STR", "statistics")
        return self._step("summary", names=spread(statistics))

    def toJSON(self, use_unicode: bool = True) -> RDD:
        if not use_unicode:
            raise unsupported("toJSON(use_unicode=False)")
        return JsonLines(self.selectExpr("to_json(struct(*))"))

    # Shorthands for `na` and `stat`

    @property
    def na(self) -> DataFrameNaFunctions:
        return DataFrameNaFunctions(self)

    def dropna(self, how: str = "any", thresh: int | None = None, subset: Any = None) -> DataFrame:
        return self.na.drop(how, thresh, subset)

    def fillna(self, value: Any, subset: Any = None) -> DataFrame:
        return self.na.fill(value, subset)

    def replace(self, to_replace: Any, value: Any = NO_VALUE, subset: Any = None) -> DataFrame:
        return self.na.replace(to_replace, value, subset)

    @property
    def stat(self) -> DataFrameStatFunctions:
        return DataFrameStatFunctions(self)

    def approxQuantile(self, col: Any, probabilities: Any, relativeError: float) -> list[Any]:
        return self.stat.approxQuantile(col, probabilities, relativeError)

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        return self.stat.corr(col1, col2, method)

    def cov(self, col1: str, col2: str) -> float:
        return self.stat.cov(col1, col2)

    def crosstab(self, col1: str, col2: str) -> DataFrame:
        return self.stat.crosstab(col1, col2)

    def sampleBy(self, col: Any, fractions: dict[Any, float], seed: int | None = None) -> DataFrame:
        return self.stat.sampleBy(col, fractions, seed)

    @property
    def write(self) -> DataFrameWriter:
        return DataFrameWriter(self)
