#!/bin/sh
# Installs what is missing to build, run and test, and what the given goals need besides. With no goal, that is test,
# lint, bench, sanitize, fuzz and LuaRocks; the cross compilers come only when asked for.
# Usage: setup.sh CACHE_FOLDER TOOLS_FOLDER LUA_VERSION [GOAL...]
set -eu
cache=$1 tools=$2 luas="5.1 5.4 $3"
packages="gcc g++ libc6-dev pkg-config libbox2d-dev libexpat1-dev zlib1g-dev libzstd-dev libjansson-dev libpcre2-dev"
packages="$packages love luajit lua-busted lua-dkjson lua-expat lua-filesystem"
shift 3
[ $# -gt 0 ] || set -- test tiled lint bench sanitize fuzz check-install

peers="libopencv-imgproc-dev libpolyclipping-dev libtcod-dev" # lint compiles the benchmark too
mingw=gcc-mingw-w64-x86-64-win32 arm64="gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user" window="xvfb xauth libgl1-mesa-dri"
web="emscripten zip $(command -v npm >/dev/null || echo npm)"
linters=false zig=false sources=false
for goal; do
  case $goal in
  lint* | format) packages="$packages clang-format clang-tidy lua-check $peers" linters=true ;;
  bench) packages="$packages $peers" ;;
  test) packages="$packages $window" ;;
  tiled) packages="$packages tiled" ;; # Not a goal, and too large for `make setup test`: name it in FOR.
  test-luas) luas="$luas 5.3 5.5" sources=true ;;
  fuzz) packages="$packages clang libclang-rt-dev" ;;
  check-install) packages="$packages luarocks git zip unzip" ;;
  check-portable) packages="$packages clang $mingw $arm64" ;;
  dist) packages="$packages zip $mingw" zig=true sources=true ;;
  check-dist) packages="$packages zip $mingw wine wine64 $window" zig=true sources=true ;;
  web) packages="$packages $web" sources=true ;;
  check-web* | bench-web) packages="$packages $web unzip chromium $window" sources=true ;;
  check-arm64) packages="$packages zip $arm64" zig=true sources=true ;;
  esac
done
! $sources || packages="$packages dpkg-dev"
for version in $luas; do
  [ "$version" = 5.5 ] || packages="$packages lua$version liblua$(echo "$version" | sed 's/5\.1/5.1-0/')-dev"
done

if ! command -v apt-get >/dev/null; then
  echo "make setup knows only Debian and Ubuntu. Install this system's counterparts of: $packages" >&2
  exit 1
fi

missing=
for package in $packages; do
  dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing="$missing $package"
done

# Debian's source packages are found through the lists of its binary ones.
if [ -n "$missing" ] || { $sources && [ -z "$(apt-get indextargets)" ]; }; then
  sudo=
  if [ "$(id -u)" != 0 ]; then
    sudo=$(command -v sudo) || {
      echo "There is no sudo. As root, run: apt-get update && apt-get install$missing" >&2
      exit 1
    }
  fi
  echo "Installing${missing:- the package lists}"
  $sudo apt-get update -qq || echo "apt-get update failed; trying with the package lists that are here." >&2
  # shellcheck disable=SC2086
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

# from_conda FOLDER PACKAGE...
from_conda() {
  folder=$1 && shift
  command -v micromamba >/dev/null || return 1
  echo "Installing $* in $folder"
  micromamba create -y -q -p "$folder" --override-channels -c conda-forge "$@" || exit 1
}

# lacking WHAT
lacking() {
  echo "This also needs $1, which Debian does not package." >&2
  echo "Put that on PATH, or install micromamba and run make setup again." >&2
}

# Formatters change their minds between versions, so these two are pinned.
if $linters && ! { [ -x "$tools/bin/stylua" ] && [ -x "$tools/bin/lua-language-server" ]; }; then
  from_conda "$tools" stylua=2.5.2 lua-language-server=3.17.1 ||
    { command -v stylua && command -v lua-language-server; } >/dev/null || lacking "StyLua 2.5 and lua-language-server 3.17"
fi
if $zig && [ ! -x "$cache/zig/bin/zig" ]; then
  from_conda "$cache/zig" zig=0.13.0 || command -v zig >/dev/null || lacking "zig 0.13"
fi
if echo "$luas" | grep -qF 5.5 && [ ! -x "$cache/lua5.5/bin/lua" ] && ! command -v lua5.5 >/dev/null; then
  from_conda "$cache/lua5.5" lua=5.5.0 || lacking "lua5.5"
fi
