-- Lua looks for a Lua file first, so this one is found before any other build of the native module.
return (require("tileweld.native.installed")("core") or require("tileweld.native.loader").core)("tileweld.core")
