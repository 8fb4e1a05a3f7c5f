#!/bin/sh
# Writes a script that starts Lua with AddressSanitizer loaded. It asks the dynamic loader directly, because
# LD_PRELOAD would reach every program that a spec starts. libstdc++ comes early so that C++ throws are intercepted.
# Usage: sanitized-lua.sh FILE INTERPRETER
set -eu
lua=$(command -v "$2")
loader=$(ldd "$lua" | grep -o '/[^ ]*/ld-linux[^ ]*' | head -n 1)
mkdir -p "$(dirname "$1")"
cat >"$1" <<SCRIPT
#!/bin/sh
exec $loader --preload "$(gcc -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)" "$lua" "\$@"
SCRIPT
chmod +x "$1"
