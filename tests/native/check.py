#!/usr/bin/env python3
"""Runs recorded cases, each in its own process and folder, and compares them with their .out.

A case is "wrong" if it printed something that Spark does not, and "stopped" if it failed having
printed only right lines.
"""

import argparse
import difflib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from host import ROOT, find_cases

# What differs between two runs of real Spark.
INCIDENTAL = {
    r"(?<=[\w)])#\d+": "#N",
    r"DataFilters: \[.*?(?=, Format:)": "DataFilters: _",  # cut to a length that ids affect
    r"plan_id=\d+": "plan_id=N",
    r"local-\d+": "local-N",
    r"file:/[^\s,\]]*": "file:PATH",
    r"(?m)[ \t]+$": "",
}


def comparable_lines(text):
    for pattern, stand_in in INCIDENTAL.items():
        text = re.sub(pattern, stand_in, text)
    return text.splitlines()


def runner_command(args):
    if args.variant == "wasm":
        larder = json.loads((ROOT / "package.json").read_text())["bin"]["larder"]
        return ["node", ROOT / larder, "run"]
    script = Path(__file__).with_name("run.py").resolve()
    return [sys.executable, script, f"--variant={args.variant}", f"--threads={args.threads}"]


def judge(case, args):
    """The verdict, and the text that explains it."""
    expected = comparable_lines(case.with_suffix(".out").read_text())
    with tempfile.TemporaryDirectory() as folder:
        command = [*runner_command(args), case]
        try:
            run = subprocess.run(command, cwd=folder, capture_output=True, timeout=args.timeout)
        except subprocess.TimeoutExpired:
            return "stopped", f"no answer in {args.timeout} s"
    actual = comparable_lines(run.stdout.decode(errors="replace"))
    failure = run.stderr.decode(errors="replace").strip() if run.returncode else ""
    if run.returncode and actual == expected[: len(actual)]:
        return "stopped", failure or f"exit status {run.returncode}"
    if actual == expected:
        return "same", ""
    if run.returncode:
        expected = expected[: len(actual)]
    diff = difflib.unified_diff(expected, actual, "spark", "larder", lineterm="", n=1)
    return "wrong", "\n".join([*diff, failure]).strip()


def headline(detail):
    """The line that best says why a case stopped."""
    telling = re.findall(r"(?m)^(?:not written|Fatal|SUMMARY|\S*(?:Error|Exception)\b).*", detail)
    return (telling or detail.splitlines())[0][:200]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, help="scripts or folders; default: all")
    parser.add_argument("--variant", default="native", help="a folder of build/, or wasm")
    parser.add_argument("--threads", type=int, default=2, help="of the native engine")
    parser.add_argument("--timeout", type=int, default=120, help="seconds for one case")
    parser.add_argument("-j", "--jobs", type=int, default=min(os.cpu_count(), 4))
    parser.add_argument("-v", "--verbose", action="store_true", help="show diffs and tracebacks")
    args = parser.parse_args()
    cases = find_cases(args.cases)

    tally = Counter()
    with ThreadPoolExecutor(args.jobs) as pool:
        results = pool.map(lambda case: judge(case, args), cases)
        for case, (verdict, detail) in zip(cases, results, strict=True):
            tally[verdict] += 1
            if verdict != "same":
                brief = headline(detail) if verdict == "stopped" else ""
                why = f"\n{detail}" if args.verbose else brief
                print(f"{verdict}: {case.parent.name}/{case.name} {why}", flush=True)
    print(f"{tally['same']}/{len(cases)} same as Spark,", end=" ")
    print(f"{tally['wrong']} wrong, {tally['stopped']} stopped")
    sys.exit(not cases or tally["same"] < len(cases))


if __name__ == "__main__":
    main()
