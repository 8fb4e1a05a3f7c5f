#!/bin/sh
# Installs what is missing to build, run and test, and what the given goals need besides. With no goal, that is test,
# lint, bench, sanitize, fuzz and LuaRocks; the cross compilers come only when asked for.
# Usage: setup.sh TOOLS_FOLDER LUA_VERSION [GOAL...]
set -eu
tools=$1
packages="gcc g++ libc6-dev pkg-config libbox2d-dev libexpat1-dev zlib1g-dev libzstd-dev libjansson-dev"
packages="$packages love luajit lua-busted lua-dkjson lua-expat lua-filesystem"
for version in $(printf '%s\n' 5.1 5.3 5.4 "$2" | sort -u); do
  packages="$packages lua$version liblua$(echo "$version" | sed 's/5\.1/5.1-0/')-dev"
done
shift 2
[ $# -gt 0 ] || set -- test lint bench sanitize fuzz check-install

peers="libopencv-imgproc-dev libpolyclipping-dev" # lint compiles the benchmark too
linters=false
for goal; do
  case $goal in
  lint* | format) packages="$packages clang-format clang-tidy lua-check $peers" linters=true ;;
  bench) packages="$packages $peers" ;;
  test) packages="$packages xvfb xauth libgl1-mesa-dri" ;;
  fuzz) packages="$packages clang libclang-rt-dev" ;;
  check-install) packages="$packages luarocks git zip unzip" ;;
  check-portable) packages="$packages clang gcc-mingw-w64-x86-64-win32 gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user" ;;
  esac
done

if ! command -v apt-get >/dev/null; then
  echo "make setup knows only Debian and Ubuntu. Install this system's counterparts of: $packages" >&2
  exit 1
fi

missing=
for package in $packages; do
  dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing="$missing $package"
done

if [ -n "$missing" ]; then
  sudo=
  if [ "$(id -u)" != 0 ]; then
    sudo=$(command -v sudo) || {
      echo "There is no sudo. As root, run: apt-get update && apt-get install$missing" >&2
      exit 1
    }
  fi
  echo "Installing$missing"
  $sudo apt-get update -qq || echo "apt-get update failed; trying with the package lists that are here." >&2
  # shellcheck disable=SC2086
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

# Formatters change their minds between versions, so these two are pinned.
if $linters && ! { [ -x "$tools/bin/stylua" ] && [ -x "$tools/bin/lua-language-server" ]; }; then
  if command -v micromamba >/dev/null; then
    echo "Installing StyLua and lua-language-server in $tools"
    micromamba create -y -q -p "$tools" --override-channels -c conda-forge stylua=2.5.2 lua-language-server=3.17.1
  elif ! { command -v stylua && command -v lua-language-server; } >/dev/null; then
    echo "make lint also needs StyLua 2.5 and lua-language-server 3.17, which Debian does not package." >&2
    echo "Put them on PATH, or install micromamba and run make setup again." >&2
  fi
fi
