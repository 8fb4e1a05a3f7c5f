#!/bin/sh
# Unpacks a Debian source package, with Debian's patches, as FOLDER/PACKAGE. It needs no root, and leaves the system's
# package lists alone: it keeps its own, of the release that this system installs from, with its security and other
# updates. Run again after `apt-get update`, it replaces a package that has a newer version.
# Usage: sources.sh FOLDER PACKAGE
set -eu
script=$PWD/$0
mkdir -p "$1/apt/lists/partial"
cd "$1"
package=$2 missing=

# own_apt apt-get|apt-cache ARGUMENT...
own_apt() {
  program=$1 && shift
  "$program" -qq -o Dir::Etc::SourceList="$PWD/../apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$PWD/../apt/lists" -o Dir::Cache="$PWD/../apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

# Several builds may ask at once.
exec 9>apt/lock
flock 9
rm -rf unpacking && mkdir unpacking && cd unpacking

if [ ! -s ../apt/sources.list ] || [ -n "$(find "$script" /var/lib/apt/lists -maxdepth 0 -newer ../apt/sources.list)" ]; then
  # Left out: backports and proposed updates, which apt installs from only when told to.
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(ORIGIN) deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
    awk '/^(Debian|Ubuntu) / && $4 ~ /^[^-]*(-security|-updates)?$/ { print $2, $3, $4, $5 }' | sort -uk3 >../apt/sources.list
  [ -s ../apt/sources.list ] || { echo 'apt has no package lists yet: run `make setup dist`.' >&2 && exit 1; }
  own_apt apt-get update || { rm ../apt/sources.list && exit 1; }
fi

# Newest first. Some mirrors list a version whose source they do not hold: FOLDER/PACKAGE.version then says so.
versions=$(own_apt apt-cache madison "$package" | awk '$NF == "Sources" { print $3 }' | sort -urV)
for version in $versions; do
  [ "$package $version" != "$(cat "../$package.version" 2>/dev/null)" ] || exit 0
  if own_apt apt-get source --only-source "$package=$version" >>log 2>&1; then
    rm -rf "../$package" && mv ./*/ "../$package"
    echo "$package $version${missing:+, WITHOUT the fixes of $missing, whose source could not be downloaded}" >"../$package.version"
    exit 0
  fi
  missing=${missing:-$version}
done
cat log >&2 || echo "apt knows no source package $package." >&2
rm ../apt/sources.list
exit 1
