"""The session's views, and caching by name: `spark.catalog`."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from pyspark._larder.checks import require_text
from pyspark._larder.lacking import lacking_names, lacks
from pyspark.errors import AnalysisException, unsupported
from pyspark.storagelevel import StorageLevel

if TYPE_CHECKING:
    from pyspark.sql.session import SparkSession

_GLOBAL_DATABASE = "global_temp"

globals().update(lacking_names("Function"))


class CatalogMetadata(NamedTuple):
    name: str
    description: str | None = None


class Database(NamedTuple):
    name: str
    catalog: str | None
    description: str | None
    locationUri: str


class Table(NamedTuple):
    name: str
    catalog: str | None
    namespace: list[str]
    description: str | None = None
    tableType: str = "TEMPORARY"
    isTemporary: bool = True

    @property
    def database(self) -> str | None:
        return self.namespace[0] if self.namespace else None


class Column(NamedTuple):
    name: str
    description: str | None
    dataType: str
    nullable: bool
    isPartition: bool = False
    isBucket: bool = False
    isCluster: bool = False


def _matches(name: str, pattern: str) -> bool:
    choices = pattern.strip().replace("*", ".*").split("|")
    return any(re.fullmatch(choice, name, re.IGNORECASE) for choice in choices)


@lacks(
    """createExternalTable createTable functionExists getDatabase getFunction
    listFunctions recoverPartitions
    registerFunction setCurrentCatalog setCurrentDatabase"""
)
class Catalog:
    def __init__(self, sparkSession: SparkSession) -> None:
        self._spark = sparkSession
        self._call = sparkSession._channel.call

    def currentCatalog(self) -> str:
        return "spark_catalog"

    def currentDatabase(self) -> str:
        return "default"

    def listCatalogs(self, pattern: str | None = None) -> list[CatalogMetadata]:
        name = self.currentCatalog()
        return [CatalogMetadata(name)] if _matches(name, pattern or "*") else []

    def listDatabases(self, pattern: str | None = None) -> list[Database]:
        name = self.currentDatabase()
        folder = self._spark.conf.get("spark.sql.warehouse.dir", None) or "spark-warehouse"
        location = f"file:{os.path.abspath(folder.removeprefix('file:'))}"
        only = Database(name, self.currentCatalog(), "default database", location)
        return [only] if _matches(name, pattern or "*") else []

    def databaseExists(self, dbName: str) -> bool:
        return dbName.lower().removeprefix(f"{self.currentCatalog()}.") == self.currentDatabase()

    def getTable(self, tableName: str) -> Table:
        self._spark.table(tableName)
        *namespace, name = tableName.replace("`", "").split(".")
        return Table(name, None, namespace)

    def listTables(self, dbName: str | None = None, pattern: str | None = None) -> list[Table]:
        if dbName not in (None, "default", _GLOBAL_DATABASE):
            raise unsupported("databases")
        views = self._call("list_views")["views"]
        views.sort(key=lambda view: (not view["global"], view["name"].lower()))
        return [
            Table(view["name"], None, [_GLOBAL_DATABASE] if view["global"] else [])
            for view in views
            if (dbName == _GLOBAL_DATABASE or not view["global"])
            and _matches(view["name"], pattern or "*")
        ]

    def listColumns(self, tableName: str, dbName: str | None = None) -> list[Column]:
        schema = self._spark.table(f"{dbName}.{tableName}" if dbName else tableName).schema
        return [
            Column(each.name, None, each.dataType.simpleString(), each.nullable) for each in schema
        ]

    def tableExists(self, tableName: str, dbName: str | None = None) -> bool:
        try:
            self._spark.table(f"{dbName}.{tableName}" if dbName else tableName)
        except AnalysisException as error:
            if error.getCondition() != "TABLE_OR_VIEW_NOT_FOUND":
                raise
            return False
        return True

    def _drop_view(self, name: str, is_global: bool) -> bool:
        require_text(name, "viewName")
        return bool(self._call("drop_view", name=name, **{"global": is_global})["dropped"])

    def dropTempView(self, viewName: str) -> bool:
        return self._drop_view(viewName, is_global=False)

    def dropGlobalTempView(self, viewName: str) -> bool:
        return self._drop_view(viewName, is_global=True)

    def isCached(self, tableName: str) -> bool:
        return bool(
            self._call("storage_level", view=require_text(tableName, "tableName"))["cached"]
        )

    def cacheTable(self, tableName: str, storageLevel: StorageLevel | None = None) -> None:
        self._call("persist", view=require_text(tableName, "tableName"), level=storageLevel)

    def uncacheTable(self, tableName: str) -> None:
        self._call("unpersist", view=require_text(tableName, "tableName"))

    def clearCache(self) -> None:
        self._call("clear_cache")

    def refreshTable(self, tableName: str) -> None:
        self._call("refresh", view=require_text(tableName, "tableName"))

    def refreshByPath(self, path: str) -> None:
        self._call("refresh", path=path)
