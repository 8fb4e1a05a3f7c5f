/* Reading and writing a terrain's cells. A write goes to drafts of the pages that it touches, which replace
 * the real ones only when nothing can fail any more. */
#include <string.h>

#include "../grid/grid.h"
#include "state.h"

static tw_span row_span(int32_t col, int32_t row, int32_t count) {
  return tw_span_of((tw_rect){col, row, count, 1});
}

void tw_read_layer(const tw_terrain *terrain, uint32_t layer, int32_t col, int32_t row, int32_t count,
                   tw_cell *out) {
  memset(out, 0, (size_t)count * sizeof *out);
  tw_near search;
  tw_search(&search, &terrain->scopes, row_span(col, row, count));
  for (const tw_sheet *sheet; (sheet = tw_next_in_layer(&search, layer));) {
    tw_cell own[TW_PAGE];
    if (!tw_spans_overlap(sheet->bounds, search.span)) continue;
    tw_cells_read(&sheet->cells, col, row, count, own);
    for (int32_t j = 0; j < count; j++)
      if (own[j]) out[j] = own[j];
  }
}

tw_cell tw_terrain_get(const tw_terrain *terrain, uint32_t layer, int32_t col, int32_t row) {
  tw_cell cell;
  tw_read_layer(terrain, layer, col, row, 1, &cell);
  return cell;
}

tw_status tw_check_cells(const tw_terrain *terrain, const tw_sheet *sheet, tw_span cells) {
  return tw_span_holds(TW_ALL_CELLS, cells) ? tw_check_extent(terrain, tw_sheet_cover(sheet, cells))
                                            : TW_OUT_OF_RANGE;
}

/* Writes the cells that `skip` has no bit for into the sheet's draft. At most a page's width. */
static tw_status write_draft(tw_sheet *sheet, int32_t col, int32_t row, int32_t count, const tw_cell *cells,
                             uint64_t skip) {
  for (int32_t p = tw_page_of(col); p <= tw_page_of(col + count - 1); p++)
    if (!tw_cells_page(&sheet->draft, p, tw_page_of(row)))
      TW_TRY(tw_cells_share_page(&sheet->draft, &sheet->cells, p, tw_page_of(row)));
  tw_cell merged[TW_PAGE];
  tw_cells_read(&sheet->draft, col, row, count, merged);
  for (int32_t i = 0; i < count; i++)
    if (!(skip >> i & 1)) merged[i] = cells[i];
  return tw_cells_write(&sheet->draft, col, row, count, merged);
}

static tw_status reserve_pages(tw_sheet *sheet) {
  return tw_table_reserve(&sheet->cells.allocator, &sheet->cells.pages, sheet->draft.pages.count)
             ? TW_OK
             : TW_NO_MEMORY;
}

/* ---- Loading ---- */

static tw_status load_page(tw_terrain *terrain, tw_sheet *sheet, const tw_grid *grid, uint64_t key,
                           tw_far shift) {
  tw_span own = tw_span_meet(tw_page_span(key), tw_span_of(grid->bounds)), moved = tw_span_move(own, shift);
  if (tw_span_is_empty(own)) return TW_OK;
  TW_TRY(tw_mark_edited(terrain, sheet, moved));
  tw_allocator theirs = grid->cells.allocator;
  bool same_memory = theirs.resize == terrain->allocator.resize && theirs.user == terrain->allocator.user;
  if (same_memory && shift.x == 0 && shift.y == 0 && !tw_table_get(&sheet->cells.pages, key))
    return tw_cells_share_page(&sheet->draft, &grid->cells, tw_key_col(key), tw_key_row(key));
  int32_t count = (int32_t)(own.high.x - own.low.x);
  for (int64_t row = own.low.y; row < own.high.y; row++) {
    tw_cell cells[TW_PAGE];
    uint64_t empty = 0;
    tw_cells_read(&grid->cells, (int32_t)own.low.x, (int32_t)row, count, cells);
    for (int32_t i = 0; i < count; i++) empty |= (uint64_t)(cells[i] == 0) << i;
    TW_TRY(write_draft(sheet, (int32_t)moved.low.x, (int32_t)(row + shift.y), count, cells, empty));
  }
  return TW_OK;
}

tw_status tw_terrain_load(tw_terrain *terrain, uint32_t sheet_id, const tw_grid *grid, int32_t cols,
                          int32_t rows) {
  tw_sheet *sheet = tw_find_sheet(terrain, sheet_id);
  if (!sheet) return TW_BAD_ARGUMENT;
  tw_far shift = {cols, rows};
  tw_span cells = tw_span_move(tw_span_of(grid->bounds), shift);
  if (tw_span_is_empty(cells)) return TW_OK;
  TW_TRY(tw_check_cells(terrain, sheet, cells));
  TW_TRY(tw_check_room_for_grid(terrain, grid));
  const tw_table *pages = &grid->cells.pages;
  tw_status status =
      tw_table_reserve(&terrain->allocator, &sheet->draft.pages, pages->count) ? TW_OK : TW_NO_MEMORY;
  for (size_t i = 0; i < pages->capacity && status == TW_OK; i++)
    if (pages->slots[i].value) status = load_page(terrain, sheet, grid, pages->slots[i].key, shift);
  if (status == TW_OK) status = reserve_pages(sheet);
  if (status == TW_OK) tw_cells_commit(&sheet->cells, &sheet->draft);
  tw_cells_free(&sheet->draft);
  TW_TRY(status);
  sheet->loaded = tw_span_join(sheet->loaded, cells);
  sheet->bounds = tw_span_join(sheet->bounds, cells);
  tw_sheet_refile(terrain, sheet);
  tw_recount_cells(terrain);
  return TW_OK;
}

/* ---- Editing ---- */

typedef struct edit {
  uint32_t layer;
  tw_span cells;
  tw_cell cell;        /* what to write, without a grid or through a stencil */
  const tw_grid *grid; /* or NULL */
  tw_far shift;
  bool transparent, stencil;
  tw_sheet *target;
  int64_t gained;          /* cells that it has filled so far, less those emptied */
  tw_span filled, emptied; /* around the cells that it has changed so far */
} edit;

/* Gives whether any sheet but the target has cells where the edit is. */
static bool choose_target(const tw_terrain *terrain, edit *e) {
  int holders = 0;
  tw_near search;
  tw_search(&search, &terrain->scopes, e->cells);
  for (tw_sheet *sheet; (sheet = tw_next_in_layer(&search, e->layer));) {
    tw_span room = tw_span_of(sheet->def.room);
    if (tw_span_is_empty(room) ? !e->target : tw_span_holds(room, e->cells)) e->target = sheet;
    holders += tw_spans_overlap(sheet->bounds, e->cells);
  }
  return holders > (e->target && tw_spans_overlap(e->target->bounds, e->cells));
}

/* Notes what changes in at most a page's width of a row, and gives a bit for each cell that does. */
static tw_status note_changes(tw_terrain *terrain, edit *e, int32_t col, int32_t row, int32_t count,
                              tw_cell *after, uint64_t *changed) {
  tw_cell before[TW_PAGE];
  tw_read_layer(terrain, e->layer, col, row, count, before);
  for (int32_t i = 0; i < count; i++) {
    if (e->transparent && after[i] == 0) continue;
    if (e->stencil) after[i] = e->cell;
    if (after[i] == before[i]) continue;
    e->gained += (after[i] != 0) - (before[i] != 0);
    *changed |= (uint64_t)1 << i;
    if (after[i]) e->filled = tw_span_join(e->filled, tw_span_at(col + i, row));
    if (before[i]) e->emptied = tw_span_join(e->emptied, tw_span_at(col + i, row));
    tw_edit entry = {e->layer, col + i, row, before[i], after[i]};
    if (terrain->journaling && !TW_PUSH(&terrain->allocator, terrain->journal, entry)) return TW_NO_MEMORY;
  }
  return TW_OK;
}

static tw_status edit_row(tw_terrain *terrain, edit *e, int32_t col, int32_t row, int32_t count) {
  static const tw_cell EMPTY[TW_PAGE];
  tw_cell after[TW_PAGE];
  if (e->grid)
    tw_cells_read(&e->grid->cells, (int32_t)(col - e->shift.x), (int32_t)(row - e->shift.y), count, after);
  for (int32_t i = 0; !e->grid && i < count; i++) after[i] = e->cell;
  uint64_t changed = 0;
  TW_TRY(note_changes(terrain, e, col, row, count, after, &changed));
  tw_span cells = row_span(col, row, count);
  tw_near search;
  tw_search(&search, &terrain->scopes, cells);
  for (tw_sheet *sheet; changed && (sheet = tw_next_in_layer(&search, e->layer));) {
    if (sheet != e->target && !tw_spans_overlap(sheet->bounds, cells)) continue;
    TW_TRY(tw_mark_edited(terrain, sheet, cells));
    TW_TRY(write_draft(sheet, col, row, count, sheet == e->target ? after : EMPTY, ~changed));
  }
  return TW_OK;
}

static tw_status edit_rows(tw_terrain *terrain, edit *e) {
  for (int32_t row = (int32_t)e->cells.low.y; row < e->cells.high.y; row++)
    for (int32_t col = (int32_t)e->cells.low.x; col < e->cells.high.x; col += TW_PAGE)
      TW_TRY(edit_row(terrain, e, col, row, (int32_t)tw_min(TW_PAGE, e->cells.high.x - col)));
  return tw_check_room_for_cells(terrain, e->gained);
}

/* Commits every draft, or with a status other than TW_OK drops them. */
static tw_status settle_drafts(tw_terrain *terrain, const edit *e, tw_status status) {
  tw_near search;
  tw_search(&search, &terrain->scopes, e->cells);
  for (tw_sheet *sheet; status == TW_OK && (sheet = tw_next_in_layer(&search, e->layer));)
    status = reserve_pages(sheet);
  tw_search(&search, &terrain->scopes, e->cells);
  for (tw_sheet *sheet; (sheet = tw_next_in_layer(&search, e->layer));) {
    if (status == TW_OK) tw_cells_commit(&sheet->cells, &sheet->draft);
    tw_cells_free(&sheet->draft);
  }
  return status;
}

/* One write cannot fail halfway, so it needs no copy of its page. */
static tw_status edit_in_place(tw_terrain *terrain, edit *e) {
  int32_t col = (int32_t)e->cells.low.x, row = (int32_t)e->cells.low.y;
  uint64_t changed = 0;
  TW_TRY(note_changes(terrain, e, col, row, 1, &e->cell, &changed));
  TW_TRY(tw_check_room_for_cells(terrain, e->gained));
  if (changed) TW_TRY(tw_mark_edited(terrain, e->target, e->cells));
  return tw_cells_set(&e->target->cells, col, row, e->cell);
}

/* Frees the pages that the edit has emptied, and fits the bounds to it. */
static void tidy_sheets(tw_terrain *terrain, const edit *e) {
  tw_near search;
  tw_search(&search, &terrain->scopes, e->cells);
  for (tw_sheet *sheet; (sheet = tw_next_in_layer(&search, e->layer));) {
    tw_span emptied = tw_span_meet(e->emptied, sheet->bounds), pages = tw_span_blocks(emptied, TW_PAGE);
    for (int64_t q = pages.low.y; q < pages.high.y; q++)
      for (int64_t p = pages.low.x; p < pages.high.x; p++)
        tw_cells_trim(&sheet->cells, (int32_t)p, (int32_t)q);
    tw_fit_bounds(sheet, sheet == e->target ? tw_span_join(emptied, e->filled) : emptied);
  }
}

static tw_status apply(tw_terrain *terrain, edit *e) {
  if (tw_span_is_empty(e->cells)) return TW_OK;
  if (!tw_span_holds(TW_ALL_CELLS, e->cells)) return TW_OUT_OF_RANGE;
  bool shared = choose_target(terrain, e);
  if (!e->target) return TW_BAD_ARGUMENT;
  /* A blast is tried on every piece, however far from it. */
  bool only_empties = e->cell == 0 && (!e->grid || e->stencil);
  if (!(only_empties && terrain->body.moving)) TW_TRY(tw_check_cells(terrain, e->target, e->cells));
  if (tw_span_is_vast(e->cells)) return TW_TOO_LARGE;
  size_t entries = terrain->journal.count;
  bool single = !e->grid && e->cells.high.x - e->cells.low.x == 1 && e->cells.high.y - e->cells.low.y == 1;
  tw_status status =
      single && !shared ? edit_in_place(terrain, e) : settle_drafts(terrain, e, edit_rows(terrain, e));
  if (status != TW_OK) {
    terrain->journal.count = entries;
    return status;
  }
  tidy_sheets(terrain, e);
  terrain->body.cells += (size_t)e->gained;
  return TW_OK;
}

tw_status tw_terrain_fill(tw_terrain *terrain, uint32_t layer, tw_rect rect, tw_cell cell) {
  if (rect.width < 0 || rect.height < 0) return TW_BAD_ARGUMENT;
  edit e = {.layer = layer, .cells = tw_span_of(rect), .cell = cell & TW_MAX_TILE ? cell : 0};
  return apply(terrain, &e);
}

tw_status tw_terrain_stamp(tw_terrain *terrain, uint32_t layer, const tw_grid *grid, int32_t cols,
                           int32_t rows, bool transparent) {
  edit e = {.layer = layer, .grid = grid, .shift = {cols, rows}, .transparent = transparent};
  e.cells = tw_span_move(tw_span_of(grid->bounds), e.shift);
  return apply(terrain, &e);
}

tw_status tw_terrain_paint(tw_terrain *terrain, uint32_t layer, const tw_grid *stencil, tw_cell cell) {
  edit e = {.layer = layer, .cells = tw_span_of(stencil->bounds), .grid = stencil, .transparent = true};
  e.stencil = true;
  e.cell = cell & TW_MAX_TILE ? cell : 0;
  return apply(terrain, &e);
}

void tw_terrain_reset_journal(tw_terrain *terrain, bool keep) {
  tw_free(&terrain->allocator, terrain->journal.items);
  memset(&terrain->journal, 0, sizeof terrain->journal);
  terrain->journaling = keep;
}

const tw_edit *tw_terrain_journal(const tw_terrain *terrain, size_t *count) {
  *count = terrain->journal.count;
  return terrain->journal.items;
}

/* ---- Taking cells out ---- */

tw_rect tw_terrain_bounds(const tw_terrain *terrain, uint32_t layer) {
  tw_span all = {{0, 0}, {0, 0}};
  for (size_t i = 0; i < terrain->sheets.count; i++)
    if (terrain->sheets.items[i]->def.layer == layer)
      all = tw_span_join(all, terrain->sheets.items[i]->bounds);
  return tw_rect_of(all);
}

static tw_status copy_out(const tw_terrain *terrain, const tw_sheet *sheet, tw_grid *grid) {
  TW_EACH_SLOT (slot, sheet->cells.pages) {
    tw_span part = tw_span_meet(tw_page_span(slot->key), tw_span_of(grid->bounds));
    int32_t col = (int32_t)part.low.x, count = (int32_t)(part.high.x - part.low.x);
    for (int32_t row = (int32_t)part.low.y; count > 0 && row < part.high.y; row++) {
      tw_cell cells[TW_PAGE];
      tw_read_layer(terrain, sheet->def.layer, col, row, count, cells);
      TW_TRY(tw_cells_write(&grid->cells, col, row, count, cells));
    }
  }
  return TW_OK;
}

tw_status tw_terrain_to_grid(const tw_terrain *terrain, uint32_t layer, tw_rect rect, tw_grid **grid) {
  tw_grid *made;
  TW_TRY(tw_grid_new(&terrain->allocator, rect, &made));
  tw_status status = TW_OK;
  tw_near search;
  tw_search(&search, &terrain->scopes, tw_span_of(rect));
  for (const tw_sheet *sheet; status == TW_OK && (sheet = tw_next_in_layer(&search, layer));)
    status = copy_out(terrain, sheet, made);
  return tw_grid_finish(status, made, grid);
}
