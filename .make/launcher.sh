#!/bin/sh
# Writes the `tileweld` command. Without the folders it finds its modules as any script does, which suits LuaRocks.
# Usage: launcher.sh FILE INTERPRETER [LUA_FOLDER NATIVE_FOLDER EXTENSION]
set -eu
mkdir -p "$(dirname "$1")"
{
  case $2 in
  /*) printf '#!%s\n' "$2" ;;
  *) printf '#!/usr/bin/env %s\n' "$2" ;;
  esac
  if [ $# -gt 2 ]; then
    printf 'package.path = [==[%s/?.lua;%s/?/init.lua;]==] .. package.path\n' "$3" "$3"
    printf 'package.cpath = [==[%s/?.%s;]==] .. package.cpath\n' "$4" "$5"
  fi
  echo 'os.exit(require("tileweld.cli")(arg))'
} >"$1.$$"
chmod 755 "$1.$$"
mv -f "$1.$$" "$1"
