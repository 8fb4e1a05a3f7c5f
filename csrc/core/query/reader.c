#include "reader.h"

/* Once the list is full, its last entry grows. */
static void add_mixed(tw_reader *reader, tw_span cells) {
  if (reader->mixed_count < TW_READER_SOURCES)
    reader->mixed[reader->mixed_count++] = cells;
  else
    reader->mixed[TW_READER_SOURCES - 1] = tw_span_join(reader->mixed[TW_READER_SOURCES - 1], cells);
}

static void add_sheet(tw_reader *reader, const tw_sheet *sheet) {
  bool tidy = sheet->aligned && tw_span_holds((tw_span){{0, 0}, {TW_UNIT, TW_UNIT}}, sheet->reach);
  if (tidy && reader->source_count < TW_READER_SOURCES)
    reader->sources[reader->source_count++] = (tw_source){
        .sheet = sheet, .shift = {sheet->origin.x / TW_UNIT, sheet->origin.y / TW_UNIT}, .page_key = 1};
  else
    add_mixed(reader, sheet->cover);
}

void tw_reader_focus(tw_reader *reader, tw_terrain *terrain, tw_span cells) {
  reader->terrain = terrain;
  reader->cover = (tw_span){{0, 0}, {0, 0}};
  reader->source_count = reader->mixed_count = 0;
  tw_patches_trim(&terrain->allocator, &terrain->patches);
  tw_near search;
  tw_search(&search, &terrain->covers, cells);
  for (const tw_sheet *sheet; (sheet = tw_next(&search));) {
    add_sheet(reader, sheet);
    reader->cover = tw_span_join(reader->cover, sheet->cover);
  }
  tw_search(&search, &terrain->objects, cells);
  for (const tw_object *object; (object = tw_next(&search));) {
    add_mixed(reader, object->cells);
    reader->cover = tw_span_join(reader->cover, object->cells);
  }
  reader->cover = tw_span_meet(reader->cover, cells);
}

tw_status tw_read_mixed(tw_reader *reader, tw_far at, tw_reading *reading) {
  reading->source = NULL;
  return tw_resolve_cell(reader->terrain, at.x, at.y, &reading->patch);
}

static bool has_page_in(const tw_cells *cells, tw_span pages) {
  if (tw_span_area(pages) > (double)cells->pages.count) {
    TW_EACH_SLOT (slot, cells->pages)
      if (tw_holds_cell(pages, (tw_far){tw_key_col(slot->key), tw_key_row(slot->key)})) return true;
    return false;
  }
  for (int64_t q = pages.low.y; q < pages.high.y; q++)
    for (int64_t p = pages.low.x; p < pages.high.x; p++)
      if (tw_cells_page(cells, (int32_t)p, (int32_t)q)) return true;
  return false;
}

bool tw_is_vacant(const tw_terrain *terrain, tw_span cells) {
  tw_near search;
  tw_search(&search, &terrain->covers, cells);
  for (const tw_sheet *sheet; (sheet = tw_next(&search));)
    if (has_page_in(&sheet->cells, tw_span_blocks(tw_sheet_range(sheet, cells), TW_PAGE))) return false;
  tw_search(&search, &terrain->objects, cells);
  return !tw_next(&search);
}
