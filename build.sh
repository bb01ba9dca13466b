#!/usr/bin/env bash
# Builds, serves and tests Larder. Every command first sets up whatever it lacks.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
  cat <<'TEXT'
Usage: ./build.sh [COMMAND]

  build            Build the site into dist/ (the default)
  serve [--port N] Build the site and serve it on 127.0.0.1
  runtime          Build only what `larder run` and the npm package need
  test [SUITE...]  Run the tests. Suites: js python cases engine fuzz browser package
  lint             Run the formatters, linters and type checkers
  format           Apply the formatters
  bench [ARG...]   Time Larder beside DuckDB-Wasm
  oracle [ARG...]  Install real PySpark and record the cases again
TEXT
}

tools=$(wasm/toolchain.sh folder)
python_linters=$tools/python-linters/bin
jobs=${LARDER_JOBS:-$(getconf _NPROCESSORS_ONLN)}

fail() {
  echo "build.sh: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }
engine_make() { make -s -C wasm -j"$jobs" "$@"; }
larder() { node js/cli/larder.js "$@"; }

install_packages() {
  local as_root=()
  has apt-get || return 1
  ((EUID == 0)) || as_root=(sudo -n)
  echo "build.sh: installing $*" >&2
  "${as_root[@]}" apt-get -qq update &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install \
      --no-install-recommends "$@" >/dev/null
}

# need PROGRAM [DEBIAN_PACKAGE]
need() {
  has "$1" || install_packages "${2:-$1}" || fail "$1 is missing. Install it and try again."
}

need_packages() {
  if ! has npm || (($(node -p 'parseInt(process.versions.node)') < 26)); then
    fail "Node.js 26 or later is missing. Install it, with npm, and try again."
  fi
  # As npm's prepare script, this runs just after npm has installed the packages itself.
  [[ ${npm_lifecycle_event:-} == prepare && -d node_modules/pyodide ]] && return
  [[ -L node_modules ]] || cmp -s package-lock.json node_modules/.installed-lock.json && return
  npm ci --ignore-scripts --include=dev --loglevel=error >&2
  cp package-lock.json node_modules/.installed-lock.json
}

need_gcc() {
  need make
  if ! has gcc || (($(gcc -dumpversion | cut -d. -f1) < 16)); then
    fail "GCC 16 or later is missing. Install it, with g++, and try again."
  fi
}

need_fuzzer() {
  need make
  need clang-22
  compgen -G "$(clang-22 -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null ||
    install_packages libclang-rt-22-dev || fail "libFuzzer for clang-22 is missing."
}

need_browsers() {
  [[ -n ${LARDER_CHROMIUM:-} ]] || has chromium-browser || has google-chrome || need chromium
  [[ -n ${LARDER_FIREFOX:-} ]] || has firefox || need firefox-esr
}

need_python_linters() {
  local prefix=${python_linters%/bin}
  if [[ ! -x $python_linters/mypy ]]; then
    if has micromamba; then
      micromamba create -y -q -p "$prefix" -c conda-forge "ruff=$1" "mypy=$2"
    else
      python3 -m venv "$prefix" && "$prefix/bin/pip" install -q "ruff==$1" "mypy==$2"
    fi || fail "cannot install ruff and mypy with micromamba or pip."
  fi
}

build_runtime() {
  need_packages
  need make
  need python3
  engine_make threads single python
}

build_site() {
  build_runtime
  larder build site --out dist
}

test_engine() {
  need_gcc
  engine_make test VARIANT=asan
  engine_make test VARIANT=tsan T="$(grep -l -E 'pthread|tasks/|client_open' tests/engine/*_test.c |
    sed 's|.*/||; s|_test\.c||' | xargs)"
}

test_fuzz() {
  need_fuzzer
  engine_make fuzz
}

test_cases() {
  build_runtime
  need_gcc
  engine_make native asan
  tests/native/check.py
  tests/native/check.py --variant wasm tests/cases/{lessons,cache,everyday}
  tests/native/check.py --variant asan --threads 3 tests/cases/{cache,operators}
}

test_python() {
  need_gcc
  need python3
  engine_make native
  python3 -m unittest discover -s tests/python
}

test_js() {
  build_runtime
  node --test --test-concurrency="$jobs" tests/js/*.test.js
}

test_browser() {
  need_browsers
  build_site
  node --test --test-concurrency=1 tests/browser/*.test.js
}

test_package() {
  build_runtime
  node --test tests/package/*.test.js
}

run_tests() {
  (($# > 0)) || set -- js python cases engine fuzz browser package
  # Not essential, but the package's test builds the engine again in another folder.
  has ccache || install_packages ccache || true
  for suite; do
    declare -F "test_$suite" >/dev/null || fail "there is no suite called $suite."
    echo "== $suite (at ${SECONDS}s)"
    "test_$suite"
  done
}

c_files() { find wasm datasets tests/engine tests/fuzz -name '*.[ch]' -o -name '*.cc'; }

need_linters() {
  need_packages
  need clang-format-22
  need_python_linters 0.16.9 2.3.0
}

lint() {
  need_linters
  need make
  need clang-tidy-22
  need shellcheck
  c_files | xargs clang-format-22 --dry-run --Werror
  engine_make -k tidy
  npx biome ci --error-on-warnings
  npx tsc
  "$python_linters/ruff" check
  "$python_linters/ruff" format --check
  "$python_linters/mypy"
  find . -name '*.sh' -not -path '*/node_modules/*' -print0 | xargs -0 shellcheck .ci/run
}

format() {
  need_linters
  c_files | xargs clang-format-22 -i
  npx biome check --write
  "$python_linters/ruff" format
}

command=${1:-build}
shift || true
case $command in
  build) build_site ;;
  runtime) build_runtime ;;
  serve)
    build_site
    exec node js/cli/larder.js serve dist "$@"
    ;;
  test) run_tests "$@" ;;
  lint) lint ;;
  format) format ;;
  bench)
    need_browsers
    build_site
    [[ -d tests/bench/node_modules ]] || npm ci --prefix tests/bench --ignore-scripts
    node tests/bench/run.js "$@"
    ;;
  oracle)
    build_runtime
    tests/oracle/run.sh "$@"
    ;;
  help | --help | -h) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
