#!/bin/sh
# Writes a script that starts Lua with AddressSanitizer loaded. libstdc++ comes early so that C++ throws are intercepted.
# A third library clears LD_PRELOAD, which would otherwise reach every program that a spec starts.
# Usage: sanitized-lua.sh FILE INTERPRETER
set -eu
folder=$(dirname "$1")
mkdir -p "$folder"
gcc -shared -fPIC -x c - -o "$folder/clear-preload.so" <<'SOURCE'
#include <stdlib.h>
__attribute__((constructor)) static void clear_preload(void) { unsetenv("LD_PRELOAD"); }
SOURCE
# LD_PRELOAD cannot hold a path with a space, so that library is found through LD_LIBRARY_PATH.
cat >"$1" <<SCRIPT
#!/bin/sh
export LD_LIBRARY_PATH="$(cd "$folder" && pwd)\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}"
export LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so) clear-preload.so"
exec "$(command -v "$2")" "\$@"
SCRIPT
chmod +x "$1"
