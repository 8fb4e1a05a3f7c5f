-- Lua looks for a Lua file first, so this one is found before any other build of the native module.
return (require("tileweld.native.installed")("formats") or require("tileweld.native.loader").formats)(
  "tileweld.formats"
)
