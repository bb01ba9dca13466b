"""Runs the examples in real PySpark's docstrings on Larder, reading them from its package.

Each example that shows output is "same", "refused" (Larder said that it lacks something) or
"wrong". It counts towards the supported API if docs/supported.md lists its subject.
"""

import argparse
import ast
import contextlib
import doctest
import io
import multiprocessing
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "native"))
import host  # noqa: E402
import supported  # noqa: E402

SOURCES = {
    "sql/dataframe.py": ("DataFrame", "DataFrameNaFunctions", "DataFrameStatFunctions"),
    "sql/column.py": ("Column",),
    "sql/group.py": ("GroupedData",),
    "sql/window.py": ("Window", "WindowSpec"),
    "sql/catalog.py": ("Catalog",),
    "sql/functions/builtin.py": ("functions",),
}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
LACKING_LIBRARIES = ("numpy", "pandas", "pyarrow")
SECONDS_PER_DOCSTRING = 30


def docstrings(package):
    """Yields (owner, member, text)."""
    for path, owners in SOURCES.items():
        module = ast.parse((package / path).read_text())
        classes = {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}
        for owner in owners:
            for node in classes.get(owner, module).body:
                text = isinstance(node, ast.FunctionDef) and ast.get_docstring(node)
                if text and ">>>" in text and not node.name.startswith("_"):
                    yield owner, node.name, text


def starting_names(owner):
    """PySpark runs each example among the globals of its own module."""
    from pyspark import StorageLevel, sql

    names = {"__name__": "__main__", "__file__": __file__, "sys": sys, "StorageLevel": StorageLevel}
    exec("import decimal\nfrom pyspark.sql import *\nfrom pyspark.sql.types import *", names)
    if owner == "functions":
        names.update({k: v for k, v in vars(sql.functions).items() if not k.startswith("_")})
    names["spark"] = sql.SparkSession.builder.master("local[4]").getOrCreate()
    return names


def names_in(source, context):
    """The names that the source reads (ast.Load) or binds (ast.Store)."""
    nodes = list(ast.walk(ast.parse(source)))
    found = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)}
    if context is ast.Store:
        found.update(n.asname or n.name for n in nodes if isinstance(n, ast.alias))
        found.update(n.name for n in nodes if isinstance(n, (ast.FunctionDef, ast.ClassDef)))
    return found - {"_"}


def attempt(example, names):
    """The example's verdict, and what it printed or raised."""
    from pyspark.errors import LarderLimitError, LarderUnsupportedError

    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            exec(compile(example.source, "<example>", "single"), names)
    except (LarderUnsupportedError, LarderLimitError) as error:
        return "refused", str(error)
    except Exception as error:
        if isinstance(error, ImportError) and error.name in LACKING_LIBRARIES:
            return "refused", str(error)
        # The text of a JVM error is no part of the promise, but its class is.
        expected = example.exc_msg or ""
        same = expected.startswith("...") or type(error).__name__ in expected.split(":")[0]
        return "same" if same else "wrong", f"{type(error).__name__}: {error}\n"
    matches = doctest.OutputChecker().check_output(example.want, printed.getvalue(), FLAGS)
    return "same" if matches else "wrong", printed.getvalue()


def judge(owner, text):
    """Yields (verdict, detail). An example that builds on a refused one is refused too."""
    names, missing, blocked = starting_names(owner), {}, None
    for example in doctest.DocTestParser().get_examples(text):
        if example.options.get(doctest.SKIP):
            continue
        used = names_in(example.source, ast.Load)
        cause = blocked or next((missing[name] for name in used & missing.keys()), None)
        verdict, got = ("refused", cause) if cause else attempt(example, names)
        made = names_in(example.source, ast.Store)
        for name in made:
            missing.pop(name, None)
        if verdict == "refused":
            missing.update(dict.fromkeys(made, got))
            # What a statement would have done to the session, later examples may rely on.
            acts = example.source.startswith("with ") or not (made or example.want)
            blocked = blocked or (got if acts else None)
        if verdict == "wrong":
            yield verdict, f">>> {example.source}Expected:\n{example.want}Got:\n{got}"
        elif example.want:
            yield verdict, got


def judge_in_child(owner, text, variant, sender):
    sys.modules.update(dict.fromkeys(LACKING_LIBRARIES))
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        os.chdir(folder)
        host.install(variant)
        sender.send(list(judge(owner, text)))


def judge_apart(owner, text, variant):
    """A process for each docstring, so that none can disturb another."""
    processes = multiprocessing.get_context("fork")
    receiver, sender = processes.Pipe(duplex=False)
    child = processes.Process(target=judge_in_child, args=(owner, text, variant, sender))
    child.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(SECONDS_PER_DOCSTRING) else [("wrong", "timed out")]
    except EOFError:
        return [("wrong", "crashed")]
    finally:
        child.join(1)
        child.kill()


def summary(label, tally):
    share = tally["same"] / max(tally.total(), 1)
    counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in ("same", "refused", "wrong"))
    return f"{label}: {counts} ({share:.1%} same)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="the folder of the real pyspark package")
    parser.add_argument("--only", default="", help="a regular expression for Owner.member")
    parser.add_argument("--variant", default="native")
    parser.add_argument("-v", "--verbose", action="store_true", help="list refusals too")
    args = parser.parse_args()

    # With no pool threads, this process is safe to fork.
    host.install(args.variant, threads=0)
    listed = supported.supported_members()
    everything, of_listed = Counter(), Counter()
    for owner, member, text in docstrings(args.package):
        if not re.search(args.only, f"{owner}.{member}"):
            continue
        is_listed = member in listed[owner]
        for verdict, detail in judge_apart(owner, text, args.variant):
            everything[verdict] += 1
            of_listed[verdict] += is_listed
            if verdict == "wrong" or (verdict == "refused" and is_listed and args.verbose):
                print(f"{verdict}: {owner}.{member} {detail}", flush=True)
    print(summary("All examples", everything))
    print(summary("Of the supported API", of_listed))
    sys.exit(everything["wrong"] > 0)


if __name__ == "__main__":
    main()
