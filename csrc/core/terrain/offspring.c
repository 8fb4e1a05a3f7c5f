/* Makes the terrain of a piece. It shares its parent's tile figures, so a large tileset costs it little. */
#include "offspring.h"

#include "../model/state.h"

static tw_status copy_sheet(tw_terrain *made, const tw_sheet *sheet) {
  uint32_t id;
  made->next_sheet = sheet->id;
  TW_TRY(tw_terrain_add_sheet(made, &sheet->def, &id));
  tw_sheet *copy = tw_find_sheet(made, id);
  if (!tw_table_reserve(&made->allocator, &copy->kinds, sheet->kinds.count)) return TW_NO_MEMORY;
  TW_EACH_SLOT (slot, sheet->kinds) {
    ((tw_kind *)slot->value)->sharers++;
    tw_table_put(&copy->kinds, slot->key, slot->value);
  }
  copy->reach = sheet->reach;
  tw_sheet_refile(made, copy);
  return TW_OK;
}

static tw_status copy_definitions(tw_terrain *made, const tw_terrain *terrain, tw_span cells) {
  for (size_t i = 0; i < terrain->surfaces.count; i++)
    if (!TW_PUSH(&made->allocator, made->surfaces, terrain->surfaces.items[i])) return TW_NO_MEMORY;
  for (size_t i = 0; i < terrain->sheets.count; i++) {
    tw_span room = tw_span_of(terrain->sheets.items[i]->def.room);
    if (tw_span_is_empty(room) || tw_spans_overlap(room, cells))
      TW_TRY(copy_sheet(made, terrain->sheets.items[i]));
  }
  made->shaped = terrain->shaped;
  made->serials = terrain->serials;
  made->next_sheet = terrain->next_sheet;
  made->next_object = terrain->next_object;
  return TW_OK;
}

tw_status tw_terrain_new_like(const tw_terrain *terrain, tw_rect cells, tw_terrain **made) {
  tw_terrain_def def = terrain->def;
  def.x = def.y = def.extent = 0;
  tw_terrain *piece;
  TW_TRY(tw_terrain_new(&terrain->allocator, &def, &piece));
  tw_status status = copy_definitions(piece, terrain, tw_span_of(cells));
  if (status == TW_OK) *made = piece;
  if (status != TW_OK) tw_terrain_free(piece);
  return status;
}

tw_status tw_terrain_scatter(tw_terrain *terrain, uint32_t layer, const tw_grid *grid) {
  TW_EACH_SLOT (slot, grid->cells.pages) {
    tw_span part = tw_span_meet(tw_page_span(slot->key), tw_span_of(grid->bounds));
    for (int32_t row = (int32_t)part.low.y; row < part.high.y; row++) {
      for (int32_t col = (int32_t)part.low.x; col < part.high.x; col++) {
        tw_cell cell = tw_page_get(slot->value, tw_page_index(col, row));
        if (cell) TW_TRY(tw_terrain_fill(terrain, layer, (tw_rect){col, row, 1, 1}, cell));
      }
    }
  }
  return TW_OK;
}
