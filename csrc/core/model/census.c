/* How many cells a terrain has, and where they lie. */
#include "../base/pack.h"
#include "state.h"

static size_t count_cells(const tw_cells *cells) {
  size_t count = 0;
  TW_EACH_SLOT (slot, cells->pages) {
    const tw_page *page = slot->value;
    for (int j = 0; page->wide && j < TW_PAGE_CELLS; j++) count += page->wide[j] != 0;
    for (int j = 0; page->bytes && j < TW_PAGE_CELLS; j++) count += page->bytes[j] != 0;
  }
  return count;
}

void tw_recount_cells(tw_terrain *terrain) {
  terrain->body.cells = 0;
  for (size_t i = 0; terrain->body.moving && i < terrain->sheets.count; i++)
    terrain->body.cells += count_cells(&terrain->sheets.items[i]->cells);
}

tw_status tw_check_room_for_cells(const tw_terrain *terrain, int64_t more) {
  return terrain->body.moving && (int64_t)terrain->body.cells + more > TW_MAX_BODY_CELLS ? TW_TOO_LARGE
                                                                                         : TW_OK;
}

tw_status tw_check_room_for_grid(const tw_terrain *terrain, const tw_grid *grid) {
  return terrain->body.moving ? tw_check_room_for_cells(terrain, (int64_t)count_cells(&grid->cells)) : TW_OK;
}

/* Around the cells of a page that are not empty, in the page's own columns and rows. */
static tw_span filled_part(const tw_page *page) {
  size_t packers;
  uint64_t rows[TW_PAGE] = {0}, cols = 0;
  if (page->bytes) tw_packers(&packers)->pack(page->bytes, TW_PAGE, 0, rows, 1);
  for (int i = 0; page->wide && i < TW_PAGE_CELLS; i++)
    rows[i / TW_PAGE] |= (uint64_t)(page->wide[i] != 0) << i % TW_PAGE;
  tw_span part = {{0, 0}, {0, 0}};
  for (int row = 0; row < TW_PAGE; row++) {
    if (rows[row]) part = tw_span_join(part, tw_span_at(tw_lowest_bit(rows[row]), row));
    cols |= rows[row];
  }
  while (part.high.x < TW_PAGE && cols >> part.high.x) part.high.x++;
  return part;
}

/* Widens a span to take in the cells of a page, which may be absent. */
static tw_span with_page(tw_span span, uint64_t key, const tw_page *page) {
  if (!page || tw_span_holds(span, tw_page_span(key))) return span;
  return tw_span_join(span, tw_span_move(filled_part(page), tw_page_span(key).low));
}

/* All the pages are read only when an edit has emptied the outermost cells of its own. */
void tw_fit_bounds(tw_sheet *sheet, tw_span changed) {
  if (tw_span_is_empty(changed) || tw_span_holds(sheet->loaded, changed) ||
      tw_span_holds(tw_span_grow(sheet->bounds, -1), changed))
    return;
  tw_span near = sheet->loaded, pages = tw_span_blocks(changed, TW_PAGE),
          before = tw_span_meet(changed, sheet->bounds);
  for (int32_t q = (int32_t)pages.low.y; q < pages.high.y; q++)
    for (int32_t p = (int32_t)pages.low.x; p < pages.high.x; p++)
      near = with_page(near, tw_key(p, q), tw_cells_page(&sheet->cells, p, q));
  if (tw_span_is_empty(before) || tw_span_holds(near, before))
    near = tw_span_join(near, sheet->bounds);
  else
    TW_EACH_SLOT (slot, sheet->cells.pages) near = with_page(near, slot->key, slot->value);
  sheet->bounds = near;
  sheet->cover = tw_sheet_cover(sheet, near);
}

tw_span tw_occupied_cells(const tw_terrain *terrain) {
  tw_span all = {{0, 0}, {0, 0}};
  for (size_t i = 0; i < terrain->sheets.count; i++) {
    const tw_sheet *sheet = terrain->sheets.items[i];
    TW_EACH_SLOT (slot, sheet->cells.pages)
      all = tw_span_join(all, tw_sheet_cover(sheet, with_page((tw_span){0}, slot->key, slot->value)));
  }
  for (size_t i = 0; i < terrain->objects.entries.count; i++)
    all = tw_span_join(all, ((const tw_object *)terrain->objects.entries.items[i]->item)->cells);
  return all;
}
