return {
  map = [[chains format grid layers levels objects objects_in orientation path pictures properties solid tile_height
    tile_width tiles warnings]],
}
