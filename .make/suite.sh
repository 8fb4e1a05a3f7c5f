#!/bin/sh
# Runs test suites and adds up their counts, which are kept as files so that suites can run side by side.
#
#   suite.sh run FOLDER NAME COMMAND...     a command that ends with busted's counts or "N passed, N failed"
#   suite.sh check FOLDER NAME COMMAND...   a command that counts as one test
#   suite.sh total FOLDER                   prints the sum, and fails if anything failed or nothing ran
set -u
mode=$1 folder=$2

if [ "$mode" = total ]; then
  find "$folder" -name '*.count' -exec cat {} + | awk '
    { passed += $1; failed += $2; skipped += $3 }
    END {
      printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
      exit failed > 0 || passed == 0
    }'
  exit
fi

name=$3
shift 3
mkdir -p "$folder"
file=$folder/$(printf %s "$name" | tr -cs 'A-Za-z0-9.' -)
start=$(date +%s)
"$@" >"$file.log" 2>&1 </dev/null
status=$?

# A crash, a sanitizer's report at exit and a suite that ran nothing each count as a failure.
awk -v mode="$mode" -v status=$status '
  /^[0-9]+ success(es)? \/ [0-9]+ failures? \/ [0-9]+ errors? \/ [0-9]+ pending/ { p = $1; f = $4 + $7; s = $10 }
  /^[0-9]+ passed, [0-9]+ failed/ { p = $1; f = $3; s = $5 }
  END {
    if (mode == "check") { p = status == 0; f = s = 0 }
    if (f == 0 && (status != 0 || p == 0)) f = 1
    print p + 0, f + 0, s + 0
  }' "$file.log" >"$file.count"

read -r passed failed skipped <"$file.count"
verdict=ok
[ "$failed" = 0 ] || { verdict=FAILED && cat "$file.log"; }
printf '%-6s %-48s %5d ok %3d failed %3d pending %4d s\n' $verdict "$name" "$passed" "$failed" "$skipped" $(($(date +%s) - start))
