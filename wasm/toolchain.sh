#!/usr/bin/env bash
# Installs what the C build needs into a folder that all checkouts share.
#   toolchain.sh folder       print that folder
#   toolchain.sh library NAME fetch a C library's source
#   toolchain.sh emscripten   install Emscripten behind the launcher bin/emcc
set -euo pipefail

tools=${LARDER_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/larder}
emscripten_version=4.0.9
binaryen_version=123.0.0

fail() {
  echo "toolchain: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

upstream_address() {
  case $1 in
    libcsv) echo https://downloads.sourceforge.net/libcsv/libcsv-3.0.3.tar.gz ;;
    cjson) echo https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz ;;
    lz4) echo https://github.com/lz4/lz4/archive/refs/tags/v1.9.4.tar.gz ;;
    pcre2) echo https://github.com/PCRE2Project/pcre2/releases/download/pcre2-10.42/pcre2-10.42.tar.gz ;;
    fast-float) echo https://github.com/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz ;;
    dragonbox) echo https://github.com/jk-jeon/dragonbox/archive/refs/tags/1.1.3.tar.gz ;;
    *) fail "no library is called $1" ;;
  esac
}

# Runs apt-get on a private copy of the system's sources, so it needs no root and changes nothing.
private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$tools/apt/sources.list" \
    -o Dir::Etc::SourceParts="$tools/apt/parts" -o Dir::State::Lists="$tools/apt/lists" \
    -o Dir::Cache="$tools/apt/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

# Debian's source packages come first because they carry security patches.
unpack_debian_source() {
  has apt-get && has dpkg-source || return 1
  mkdir -p "$tools"/apt/{parts,lists/partial,cache}
  local file
  for file in /etc/apt/sources.list.d/*.sources; do
    [[ -f $file ]] && sed 's/^Types:.*/Types: deb deb-src/' "$file" >"$tools/apt/parts/${file##*/}"
  done
  sed -n '/^deb /{p;s//deb-src /p;}' /etc/apt/sources.list >"$tools/apt/sources.list" 2>/dev/null || true
  private_apt update || return 1
  case $1 in
    fast-float | dragonbox) # Nothing but headers, so the binary package is the source.
      private_apt download "lib$1-dev" && dpkg-deb -x ./*.deb . ;;
    *) private_apt source "$1" >/dev/null ;;
  esac
}

install_library() {
  local name=$1 address scratch=$tools/unpacking
  [[ -d $tools/src/$name ]] && return
  address=$(upstream_address "$name")
  echo "toolchain: fetching $name" >&2
  rm -rf "$scratch"
  mkdir -p "$scratch" "$tools/src"
  cd "$scratch"
  unpack_debian_source "$name" || curl -fsSL "$address" | tar -xz ||
    fail "cannot fetch $name with apt-get or from $address. Unpack it as $tools/src/$name."
  cd ./*/
  if [[ $name == pcre2 ]]; then
    cp src/config.h.generic src/config.h
    cp src/pcre2.h.generic src/pcre2.h
    cp src/pcre2_chartables.c.dist src/pcre2_chartables.c
  fi
  mv "$PWD" "$tools/src/$name"
  rm -rf "$scratch"
}

# Writes bin/emcc, which runs the given shell lines and then emcc.
write_launcher() {
  mkdir -p "$tools/bin"
  printf '%s\n' '#!/usr/bin/env bash' "$@" >"$tools/bin/emcc.new"
  chmod +x "$tools/bin/emcc.new"
  mv "$tools/bin/emcc.new" "$tools/bin/emcc"
}

install_emscripten_from_conda() {
  local prefix=$tools/emscripten-$emscripten_version
  [[ -x $prefix/bin/emcc ]] ||
    micromamba create -y -q -p "$prefix" -c conda-forge "emscripten=$emscripten_version"
  # The Binaryen that conda pairs with this release is too old for its optimised links.
  npm install --silent --prefix "$tools/binaryen" "binaryen@$binaryen_version"
  write_launcher "export CONDA_PREFIX='$prefix' PATH='$prefix/bin':\$PATH" \
    "export EM_BINARYEN_ROOT='$tools/binaryen/node_modules/binaryen'" 'exec emcc "$@"'
}

install_emscripten_from_emsdk() {
  [[ -d $tools/emsdk ]] || git clone -q --depth 1 https://github.com/emscripten-core/emsdk "$tools/emsdk" ||
    fail "cannot install Emscripten. Put emcc 4 or later, or micromamba, on PATH."
  "$tools/emsdk/emsdk" install "$emscripten_version"
  "$tools/emsdk/emsdk" activate "$emscripten_version"
  write_launcher "exec '$tools/emsdk/upstream/emscripten/emcc' \"\$@\""
}

install_emscripten() {
  [[ -x $tools/bin/emcc ]] && return
  echo "toolchain: setting up Emscripten" >&2
  if has emcc && (($(emcc -dumpversion | cut -d. -f1) >= 4)); then
    write_launcher "exec '$(command -v emcc)' \"\$@\""
  elif has micromamba; then
    install_emscripten_from_conda
  else
    install_emscripten_from_emsdk
  fi
}

if [[ ${1:-} == folder ]]; then
  echo "$tools"
  exit
fi

mkdir -p "$tools"
if has flock; then
  exec 9>"$tools/lock"
  flock 9
fi

case ${1:-} in
  library) install_library "$2" ;;
  emscripten) install_emscripten ;;
  *) fail "usage: toolchain.sh folder | library NAME | emscripten" ;;
esac
