"""DataFrames and SQL."""

from pyspark._larder.lacking import lacking_names as _lacking_names
from pyspark.sql.catalog import Catalog
from pyspark.sql.column import Column
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.group import GroupedData
from pyspark.sql.na import DataFrameNaFunctions
from pyspark.sql.readwriter import DataFrameReader, DataFrameWriter
from pyspark.sql.row import Row
from pyspark.sql.session import SparkSession
from pyspark.sql.stat import DataFrameStatFunctions
from pyspark.sql.udf import UDFRegistration
from pyspark.sql.window import Window, WindowSpec

__all__ = [
    "Catalog",
    "Column",
    "DataFrame",
    "DataFrameNaFunctions",
    "DataFrameReader",
    "DataFrameStatFunctions",
    "DataFrameWriter",
    "GroupedData",
    "Row",
    "SparkSession",
    "UDFRegistration",
    "Window",
    "WindowSpec",
]

_lacking = _lacking_names(
    """DataFrameWriterV2 Geography Geometry HiveContext MergeIntoWriter Observation
    PandasCogroupedOps SQLContext UDTFRegistration VariantVal is_remote"""
)
globals().update(_lacking)
__all__.extend(_lacking)
