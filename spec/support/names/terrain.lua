return {
  terrain = [[body detach dig rooms streamed fill_circle pieces platforms raycast
    navigator visible chains reload remove_object restore save
    add_room bounds cell_at cells contains destroy drop_through fill flip from_map get grid
    is_destroyed locate on position push_out remove_room report set stamp stream tile_size update]],
  report = "chunks pieces polygons rebuilds segments warnings",
  change = "col flip layer previous row tile",
}
