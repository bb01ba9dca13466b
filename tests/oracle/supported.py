"""Prints docs/supported.md, from the package's classes and from what the engine accepts."""

import inspect
import sys
import textwrap
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "native"))
import host  # noqa: E402

INTRODUCTION = """\
# Supported API

Whatever PySpark has and this page does not list as supported raises `LarderUnsupportedError`. So
does an option, type or overload that Larder lacks. `./build.sh oracle supported` writes this page.
"""


def public_classes():
    import pyspark
    from pyspark import sql

    return [
        *(sql.SparkSession, sql.SparkSession.Builder, sql.conf.RuntimeConfig, sql.Catalog),
        *(sql.DataFrameReader, sql.DataFrameWriter, sql.DataFrame, sql.GroupedData),
        *(sql.DataFrameNaFunctions, sql.DataFrameStatFunctions, sql.Column, sql.Window),
        *(sql.WindowSpec, sql.UDFRegistration, pyspark.SparkContext, pyspark.RDD),
    ]


def is_lacking(member):
    from pyspark._larder.lacking import Lacking

    return isinstance(member.fget if isinstance(member, property) else member, Lacking)


def engine_lacks(spark, name):
    from pyspark.errors import PySparkException
    from pyspark.sql import functions

    try:
        spark.range(1).select(functions.call_function(name))
    except PySparkException as error:
        return f"support the function {name}." in str(error)
    return False


def function_support():
    from pyspark._larder.simple_functions import sql_names
    from pyspark.sql import SparkSession, functions

    table = sql_names()
    with SparkSession.builder.getOrCreate() as spark:
        return {
            name: not is_lacking(getattr(functions, name))
            and not engine_lacks(spark, table.get(name, [name.removesuffix("_distinct")])[0])
            for name in sorted(functions.__all__ + functions._UNLISTED)
            if name[0].islower()
        }


def support():
    """Whether each public member is supported, by its owner's name and then its own."""
    from pyspark.sql import types

    owners = {
        owner.__name__: {
            name: not is_lacking(inspect.getattr_static(owner, name))
            for name in dir(owner)
            if not name.startswith("_")
        }
        for owner in public_classes()
    }
    owners["types"] = {name: not is_lacking(getattr(types, name)) for name in sorted(types.__all__)}
    return owners | {"functions": function_support()}


def supported_members():
    return {owner: set(filter(members.get, members)) for owner, members in support().items()}


def paragraph(label, names):
    return textwrap.fill(f"{label} ({len(names)}): " + ", ".join(f"`{n}`" for n in names), 120)


def page():
    sections = [INTRODUCTION.rstrip()]
    for owner, members in support().items():
        sections += [f"## {owner}", paragraph("Supported", list(filter(members.get, members)))]
        if lacking := [name for name in members if not members[name]]:
            sections.append(paragraph("Not supported", lacking))
    return "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    host.install(threads=0)
    print(page(), end="")
