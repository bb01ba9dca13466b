#!/usr/bin/env bash
# Compares Larder with real PySpark, which it installs on first use.
#   run.sh                  all of the following, and the lessons' figures
#   run.sh record [CASE...] record the cases again
#   run.sh docstrings [-v]  run the examples in PySpark's docstrings on Larder
#   run.sh queries [FIRST END]  compare answers to 25 random queries for each seed
#   run.sh supported        write docs/supported.md, which needs no PySpark
# LARDER_SPARK names a conda environment that already has PySpark and a JDK.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
oracle=$root/tests/oracle
spark=${LARDER_SPARK:-$("$root/wasm/toolchain.sh" folder)/spark}

need_spark() {
  if [[ ! -x $spark/bin/pyspark ]]; then
    command -v micromamba >/dev/null || {
      echo "oracle: micromamba is missing. Install it, or set LARDER_SPARK." >&2
      exit 1
    }
    micromamba create -y -q -p "$spark" -c conda-forge pyspark=4.1.2 python=3.13 openjdk=21
  fi
  export JAVA_HOME=$spark/lib/jvm PYSPARK_PYTHON=$spark/bin/python
}

record() {
  need_spark
  "$PYSPARK_PYTHON" "$oracle/record.py" "$@"
}

docstrings() {
  need_spark
  python3 "$oracle/docstrings.py" "$spark"/lib/python3.13/site-packages/pyspark "$@"
}

queries() {
  need_spark
  TZ=UTC SPARK_LOCAL_IP=127.0.0.1 "$PYSPARK_PYTHON" "$oracle/answers.py" "${1:-0}" "${2:-84}" |
    python3 "$oracle/compare_queries.py"
}

supported() { python3 "$oracle/supported.py" >"$root/docs/supported.md"; }

make -s -C "$root/wasm" -j2 native
case ${1:-all} in
  record | docstrings | queries | supported) "$@" ;;
  all)
    "$0" record
    (cd "$root" && node tests/js/record-lessons.js)
    supported
    "$0" docstrings
    "$0" queries
    ;;
  *)
    sed -n '2,8s/^# //p' "$0" >&2
    exit 2
    ;;
esac
