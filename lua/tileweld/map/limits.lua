-- What one call of `load` accepts, over all the files that it reads.
return {
  map_bytes = 134217728, -- 2^27
  map_cells = 67108864, -- 2^26, in all layers
  map_items = 2097152, -- 2^21 tile definitions, objects, points and properties
  map_layers = 16384,
  map_depth = 128, -- of nesting
  map_tables = 4194304, -- 2^22 XML elements, or JSON or Lua tables, in one file
  map_values = 33554432, -- 2^25 JSON or Lua values in one file
  map_pixels = 1000000000, -- any length or position
  love_inflate_bytes = 1048576, -- compressed bytes handed to love.data, which cannot be told when to stop
}
