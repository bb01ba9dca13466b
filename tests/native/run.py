#!/usr/bin/env python3
"""Runs a PySpark script on a native build of the engine, as `larder run` does on wasm."""

import argparse
import faulthandler
import json
import os
import subprocess
import sys
from pathlib import Path

import host

SANITIZERS = ("asan", "tsan")


def restart_with_sanitizer(variant):
    """A sanitizer's runtime has to be in the process before Python starts."""
    name = f"lib{variant}.so"
    if variant not in SANITIZERS or name in os.environ.get("LD_PRELOAD", ""):
        return
    runtime = subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
    settings = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0"}
    os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | settings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("--variant", default="native", help="a folder of build/")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--trace", action="store_true", help="log commands and events on stderr")
    args = parser.parse_args()
    restart_with_sanitizer(args.variant)
    if args.variant not in SANITIZERS:
        faulthandler.enable()
    sys.stdout.reconfigure(line_buffering=True)

    engine = host.install(args.variant, args.threads, args.trace)
    from pyspark._larder import runner

    error = json.loads(runner.run("main", args.script.read_text(), str(args.script)))["error"]
    if error:
        print(error, end="", file=sys.stderr)
    runner.close("main")
    engine.close()
    sys.exit(bool(error))


if __name__ == "__main__":
    main()
