"""An import hook: PySpark's modules that Larder moves or lacks, and urllib's route to the UI."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from pyspark.errors import unsupported

# Each of these offers the names of the module that it maps to.
_ALIASES = {
    "py4j": "pyspark.errors",
    "py4j.protocol": "pyspark.errors",
    "pyspark.sql.utils": "pyspark.errors",
    "pyspark.errors.exceptions": "pyspark.errors",
    "pyspark.errors.exceptions.base": "pyspark.errors",
    "pyspark.errors.exceptions.captured": "pyspark.errors",
    "pyspark.sql.functions.builtin": "pyspark.sql.functions",
}

_LACKING = {
    "pyspark": """cloudpickle core daemon java_gateway join logger ml mllib pandas pipelines
        profiler rddsampler resource resultiterable serializers shell shuffle statcounter streaming
        taskcontext testing util worker""",
    "pyspark.sql": """avro classic connect context conversion datasource merge metrics observation
        pandas plot profiler protobuf streaming table_arg tvf udtf variant_utils""",
    "pyspark.sql.functions": "partitioning",
    "py4j": "clientserver java_collections java_gateway",
}


class _AliasLoader:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        names = vars(import_module(_ALIASES[module.__name__]))
        vars(module).update({name: names[name] for name in names if not name.startswith("_")})


class _UrllibLoader:
    """Patches urllib.request once it has loaded, which spares other scripts its slow import."""

    def __init__(self, spec: ModuleSpec) -> None:
        self._spec = spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert self._spec.loader
        module.__spec__, module.__loader__ = self._spec, self._spec.loader
        self._spec.loader.exec_module(module)
        _route_to_ui(module)


def _route_to_ui(request_module: ModuleType) -> None:
    from pyspark._larder.rest import answering_ui

    vars(request_module)["urlopen"] = answering_ui(request_module.urlopen)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        parent, _, child = name.rpartition(".")
        if child in _LACKING.get(parent, "").split():
            raise unsupported(f"the module {name}")
        if name in _ALIASES:
            return ModuleSpec(name, _AliasLoader(), is_package=True)  # type: ignore[arg-type]
        if name == "urllib.request" and (spec := PathFinder.find_spec(name, path)):
            return ModuleSpec(name, _UrllibLoader(spec))  # type: ignore[arg-type]
        return None


def install() -> None:
    sys.meta_path.insert(0, _Finder())
    # In PySpark these two are packages, whose submodules scripts name.
    for name in ("pyspark.errors", "pyspark.sql.functions"):
        vars(import_module(name))["__path__"] = []
    if "urllib.request" in sys.modules:
        _route_to_ui(sys.modules["urllib.request"])
