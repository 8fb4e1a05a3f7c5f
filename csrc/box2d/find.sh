#!/bin/sh
# Looks for Box2D and prints one of its properties. Prints nothing if there is none.
# Usage: find.sh version|cflags|libs|checksum PKG_CONFIG [PREFIX]
property=$1 pkg_config=$2 prefix=$3

# Sets `version` from the headers in a folder that holds box2d/. Neither release defines its version in a header,
# so this goes by what each one added or removed.
identify() {
  headers=$1/box2d
  if [ -f "$headers/b2_world.h" ]; then
    if [ -f "$headers/b2_api.h" ]; then version=2.4; else version=2.4.0; fi
  elif [ -f "$headers/id.h" ]; then
    if grep -qs 'motionLocks\|b2MotionLocks' "$headers/types.h"; then
      version='3.2 or later'
    elif grep -qs b2Joint_GetLinearSeparation "$headers/box2d.h"; then
      version=3.1
    elif grep -qs b2MakeOffsetProxy "$headers/collision.h"; then
      version=3.1.0
    else
      version=3.0
    fi
  elif [ -f "$1/Box2D/Box2D.h" ]; then
    version='2.3 or earlier'
  else
    return 1
  fi
}

# A debug build of Box2D 3 is named box2dd.
from_prefix() {
  identify "$1/include" || return 1
  cflags="-isystem '$1/include'"
  for name in box2d box2dd; do
    for library in "$1"/lib*/lib$name.a "$1"/lib*/lib$name.so "$1"/lib*/lib$name.dylib "$1"/lib/*/lib$name.a \
      "$1"/lib/*/lib$name.so; do
      [ -f "$library" ] || continue
      libs="'$library'"
      case $library in *.a) ;; *) libs="$libs '-Wl,-rpath,${library%/*}'" ;; esac
      [ "$1" != /usr ] || { cflags= libs=-l$name; }
      return 0
    done
  done
  version="$version (headers without a library)"
}

from_pkg_config() {
  $pkg_config --exists box2d 2>/dev/null || return 1
  identify "$($pkg_config --variable=includedir box2d)" || return 1
  cflags=$($pkg_config --cflags box2d) libs=$($pkg_config --libs box2d) library=
}

if [ -n "$prefix" ]; then
  case $prefix in '~/'*) prefix=$HOME/${prefix#??} ;; /*) ;; *) prefix=$PWD/$prefix ;; esac
  from_prefix "$prefix" || exit 0
else
  found=
  from_pkg_config && found=yes
  for prefix in $BOX2D_PREFIXES; do
    [ -n "$found" ] || { from_prefix "$prefix" && found=yes; }
  done
  [ -n "$found" ] || exit 0
fi

case $property in
version) echo "$version" ;;
cflags) echo "$cflags" ;;
libs) echo "$libs" ;;
checksum) [ ! -f "$library" ] || cksum <"$library" ;;
esac
