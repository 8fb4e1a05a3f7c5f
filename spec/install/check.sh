#!/usr/bin/env bash
# Installs a copy of the project in one way, deletes the copy, and then runs a program of the manual and the command.
# Usage: check.sh make|rock|git|bare LUA_VERSION
set -euxo pipefail
way=$1 version=$2 host=$PWD/spec/install/host.c
unset LUA_PATH LUA_CPATH LUA LUA_VERSION BUILD RESULTS MAKEFLAGS MFLAGS BOX2D_DIR

temp=$(mktemp -d)
trap 'rm -rf "$temp"' EXIT
mkdir "$temp/tileweld" "$temp/game"
tar -c --exclude=./build --exclude=./.git . | tar -x -C "$temp/tileweld"

# A program of the manual that needs Box2D and the game layer, and the output that it promises.
block() { awk -v fence="$1" 'inside && /^```/ { exit } inside; $0 == fence { inside = 1 }' docs/proving.md; }
block '```lua' >"$temp/game/first.lua"
block '```text output' >"$temp/game/expected.txt"
test -s "$temp/game/first.lua"
test -s "$temp/game/expected.txt"

# Optimising would take most of the time and show nothing more.
rocks() { luarocks --lua-version "$version" --tree "$tree" "$@"; }

write_maps() {
  printf '###\n#.#\n###\n' >ring.txt
  cat >level.tmx <<'MAP'
<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
  <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
  <layer name="Collision" width="2" height="1"><data encoding="csv">1,1</data></layer>
</map>
MAP
}

use_geometry() {
  cd "$temp/game"
  write_maps
  env -u LUA_PATH -u LUA_CPATH "$tree/bin/tileweld" ring.txt --svg ring.svg --lua ring.lua >report.txt
  grep -E '^Segments +8' report.txt
  grep '</svg>' ring.svg
  "lua$version" -e 'assert(#require("ring").chains == 2 and #require("tileweld").Grid.from_text("#.#"):groups() == 2)'
  grep -- '---@meta' "$tree/share/lua/$version/tileweld/meta/core.lua"
}

use_everything() {
  use_geometry
  "lua$version" first.lua | diff expected.txt -
  env -u LUA_PATH -u LUA_CPATH "$tree/bin/tileweld" level.tmx | grep -E '^Segments +4'
}

use_tree() {
  tree=$temp/$1
  export LUA_PATH="./?.lua;$tree/share/lua/$version/?.lua;$tree/share/lua/$version/?/init.lua"
  export LUA_CPATH="$tree/lib/lua/$version/?.so"
}

cd "$temp/tileweld"
case $way in
make)
  make install LUA_VERSION="$version" CFLAGS=-O0 PREFIX="../my prefix"
  mkdir "$temp/rest" && mv Makefile .make "$temp/rest" && find . -mindepth 1 -delete
  use_tree "my prefix"
  use_everything
  printf '#include <tileweld.h>\nint main(void) { return !tw_strerror(TW_OK); }\n' >plain.c
  cc plain.c -I"$tree/include" -L"$tree/lib" -ltileweld -lm -o plain && ./plain
  # shellcheck disable=SC2046
  cc "$host" -L"$tree/lib" -ltileweld-lua"$version" -ltileweld -lbox2d -lstdc++ -lm -o host \
    $(pkg-config --cflags --libs "lua$version" expat jansson zlib libzstd libpcre2-8)
  echo 'assert(#assert(require("tileweld").load("level.tmx")):chains() == 1)' >>first.lua
  LUA_CPATH= ./host first.lua | diff expected.txt -
  make -C "$temp/rest" uninstall LUA_VERSION="$version" PREFIX="$tree"
  test -z "$(find "$tree" -type f)"
  ;;
rock)
  tree=$temp/made
  if rocks make CFLAGS="-O0 -fPIC" BOX2D_DIR="$temp/no box2d" 2>"$temp/error.txt"; then exit 1; fi
  grep -F "no include/box2d in BOX2D_DIR=$temp/no box2d" "$temp/error.txt"
  rocks make CFLAGS="-O0 -fPIC"
  rocks pack tileweld
  mv ./*.rock "$temp" && cd "$temp" && rm -rf tileweld
  (use_tree made && use_everything)
  rm -rf "$tree"
  tree=$temp/unpacked
  rocks install ./*.rock
  use_tree unpacked
  use_everything
  ;;
git)
  git init -q && git add -A && git -c user.name=check -c user.email=check commit -qm "A copy to install from"
  cd "$temp"
  sed "s|git+file://\.|git+file://$temp/tileweld|" tileweld/tileweld-scm-1.rockspec >tileweld-scm-1.rockspec
  tree=$temp/cloned
  rocks build tileweld-scm-1.rockspec CFLAGS="-O0 -fPIC"
  rm -rf tileweld
  use_tree cloned
  use_everything
  ;;
bare)
  # Headers that refuse to compile stand in for libraries that are not installed.
  mkdir -p "$temp/absent/box2d"
  for header in box2d/box2d.h box2d/b2_world.h expat.h zlib.h zstd.h jansson.h pcre2.h; do echo '#error absent' >"$temp/absent/$header"; done
  make install LUA_VERSION="$version" CFLAGS=-O0 PREFIX="$temp/bare" PKG_CONFIG=false BOX2D_PREFIXES= CPPFLAGS="-I$temp/absent" \
    LUA_CFLAGS="$(pkg-config --cflags "lua$version")" | tee "$temp/made.txt"
  grep 'Left out: .*libbox2d-dev' "$temp/made.txt"
  grep 'Left out: .*libexpat1-dev' "$temp/made.txt"
  cd "$temp" && rm -rf tileweld
  use_tree bare
  use_geometry
  if "lua$version" first.lua 2>error.txt; then exit 1; fi
  grep -i 'install.*box2d' error.txt
  if "$tree/bin/tileweld" level.tmx 2>error.txt; then exit 1; fi
  grep -i expat error.txt
  ;;
*) exit 2 ;;
esac
