/* How many cells a terrain has, and where they lie. */
#include "../base/pack.h"
#include "state.h"

static size_t count_cells(const tw_cells *cells) {
  size_t count = 0;
  for (size_t i = 0; i < cells->pages.capacity; i++) {
    const tw_page *page = cells->pages.slots[i].value;
    for (int j = 0; page && page->wide && j < TW_PAGE_CELLS; j++) count += page->wide[j] != 0;
    for (int j = 0; page && page->bytes && j < TW_PAGE_CELLS; j++) count += page->bytes[j] != 0;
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

tw_span tw_occupied_cells(const tw_terrain *terrain) {
  tw_span all = {{0, 0}, {0, 0}};
  for (size_t i = 0; i < terrain->sheets.count; i++) {
    const tw_sheet *sheet = terrain->sheets.items[i];
    for (size_t j = 0; j < sheet->cells.pages.capacity; j++) {
      tw_slot slot = sheet->cells.pages.slots[j];
      if (!slot.value) continue;
      tw_span cells = tw_span_move(filled_part(slot.value), tw_page_span(slot.key).low);
      all = tw_span_join(all, tw_sheet_cover(sheet, cells));
    }
  }
  for (size_t i = 0; i < terrain->objects.entries.count; i++)
    all = tw_span_join(all, ((const tw_object *)terrain->objects.entries.items[i]->item)->cells);
  return all;
}
