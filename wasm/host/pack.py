"""Make python.zip: the standard library and Larder's packages. pack.js runs this inside Pyodide.

Whatever a start imports is stored compiled, which more than halves a first start.
"""

import importlib.util
import marshal
import re
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import _larder_host

SOURCES = Path("/sources")
ARCHIVE = f"/lib/python{sys.version_info.major}{sys.version_info.minor}.zip"
UNCHECKED_HEADER = importlib.util.MAGIC_NUMBER + b"\x01" + bytes(11)

# Left out to shorten the download: what needs processes, sockets or a terminal; rare code pages.
LEFT_OUT = re.compile(
    r"""(multiprocessing/(?!__init__|context|process|reduction|util)
    | _pyrepl/(?!__init__|pager) | wsgiref/ | xmlrpc/ | http/server
    | (ftplib|imaplib|mailbox|poplib|smtplib|zipapp|modulefinder|pickletools|trace)\.py
    | encodings/(mac_(?!roman)|cp(?!125|437|850|866|874|9)|hp_|koi8_t|kz|palmos|ptcp)
    | importlib/_bootstrap)""",
    re.VERBOSE,
)


def compiled(name: str, source: bytes, optimize: int) -> tuple[str, bytes]:
    code = compile(source, f"{ARCHIVE}/{name}", "exec", dont_inherit=True, optimize=optimize)
    return name + "c", UNCHECKED_HEADER + marshal.dumps(code)


def standard_library() -> list[tuple[str, bytes]]:
    _larder_host.preload()
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    with ZipFile(ARCHIVE) as archive:
        names = [name for name in archive.namelist() if not LEFT_OUT.match(name)]
        files = [(name, archive.read(name)) for name in names]
    return [
        # Pyodide's own modules read their docstrings.
        compiled(name, data, 0 if "pyodide" in name else 2)
        if f"{ARCHIVE}/{name}" in imported
        else (name, data)
        for name, data in files
    ]


def own_packages() -> list[tuple[str, bytes]]:
    paths = {"_larder_host.py": SOURCES / "host/_larder_host.py"}
    paths |= {str(path.relative_to(SOURCES)): path for path in SOURCES.glob("pyspark/**/*.py")}
    return [compiled(name, path.read_bytes(), 0) for name, path in sorted(paths.items())]


with ZipFile("/python.zip", "w") as packed:
    for name, data in standard_library() + own_packages():
        packed.writestr(ZipInfo(name), data, ZIP_DEFLATED, compresslevel=9)
