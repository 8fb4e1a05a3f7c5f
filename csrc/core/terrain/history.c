#include "history.h"

#include <string.h>

typedef tw_status edit_visitor(void *context, tw_edit edit);

/* Visits the cells of one page that differ between two planes. */
static tw_status each_difference(const tw_cells *from, const tw_cells *to, uint64_t key, edit_visitor *visit,
                                 void *context) {
  tw_cell before[TW_PAGE_CELLS], after[TW_PAGE_CELLS];
  tw_unpack_page(from, key, before);
  tw_unpack_page(to, key, after);
  int32_t col = tw_key_col(key) * TW_PAGE, row = tw_key_row(key) * TW_PAGE;
  for (int first = 0; first < TW_PAGE_CELLS; first += TW_PAGE, row++) {
    if (memcmp(before + first, after + first, TW_PAGE * sizeof *after) == 0) continue;
    for (int i = 0; i < TW_PAGE; i++)
      if (before[first + i] != after[first + i])
        TW_TRY(visit(context, (tw_edit){0, col + i, row, before[first + i], after[first + i]}));
  }
  return TW_OK;
}

/* What the sheet's layer would show if the sheet held `own` there. */
static tw_cell shown_cell(const tw_terrain *terrain, const tw_sheet *sheet, tw_edit at, tw_cell own) {
  tw_cell shown = 0;
  tw_near search;
  tw_search(&search, &terrain->scopes, tw_span_at(at.col, at.row));
  for (const tw_sheet *other; (other = tw_next_in_layer(&search, sheet->def.layer));) {
    tw_cell cell = other == sheet ? own : tw_cells_get(&other->cells, at.col, at.row);
    if (cell) shown = cell;
  }
  return shown;
}

tw_status tw_keep_source(tw_sheet *sheet) {
  tw_cells_free(&sheet->source);
  return tw_cells_share(&sheet->source, &sheet->cells);
}

typedef struct holder {
  const tw_terrain *terrain;
  const tw_sheet *sheet;
} holder;

/* An empty run can pass over cells that the sheet could never have held. */
static tw_status check_run(void *context, tw_rect run, tw_cell cell) {
  const holder *h = context;
  if (cell == 0) return TW_OK;
  if (!tw_span_holds(h->sheet->scope, tw_span_of(run))) return TW_OUT_OF_RANGE;
  return tw_check_cells(h->terrain, h->sheet, tw_span_of(run));
}

tw_status tw_check_edits(const tw_terrain *terrain, const tw_sheet *sheet, tw_bytes delta) {
  return tw_delta_each(delta, check_run, &(holder){terrain, sheet});
}

/* ---- Replacing the edits ---- */

typedef struct replacement {
  tw_terrain *terrain;
  tw_sheet *sheet;
} replacement;

static tw_status prepare_cell(void *context, tw_edit edit) {
  tw_terrain *terrain = ((replacement *)context)->terrain;
  tw_sheet *sheet = ((replacement *)context)->sheet;
  tw_span cell = tw_span_at(edit.col, edit.row);
  TW_TRY(tw_mark_edited(terrain, sheet, cell));
  if (!terrain->journaling) return TW_OK;
  edit.layer = sheet->def.layer;
  edit.before = shown_cell(terrain, sheet, edit, edit.before);
  edit.after = shown_cell(terrain, sheet, edit, edit.after);
  return edit.before == edit.after || TW_PUSH(&terrain->allocator, terrain->journal, edit) ? TW_OK
                                                                                           : TW_NO_MEMORY;
}

/* Builds the new cells in the sheet's draft, and does all else that can fail. */
static tw_status prepare(tw_terrain *terrain, tw_sheet *sheet, tw_bytes delta, tw_keys *pages) {
  TW_TRY(tw_check_edits(terrain, sheet, delta));
  TW_TRY(tw_cells_share(&sheet->draft, &sheet->source));
  TW_TRY(tw_delta_apply(delta, &sheet->draft));
  TW_TRY(tw_differing_pages(&sheet->cells, &sheet->draft, pages));
  for (size_t i = 0; i < pages->count; i++)
    TW_TRY(each_difference(&sheet->cells, &sheet->draft, pages->items[i], prepare_cell,
                           &(replacement){terrain, sheet}));
  return TW_OK;
}

static void commit(tw_sheet *sheet, const tw_keys *pages) {
  tw_cells old = sheet->cells;
  sheet->cells = sheet->draft;
  sheet->draft = old;
  for (size_t i = 0; i < pages->count; i++) {
    tw_cells_trim(&sheet->cells, tw_key_col(pages->items[i]), tw_key_row(pages->items[i]));
    tw_fit_bounds(sheet, tw_page_span(pages->items[i]));
  }
}

tw_status tw_replace_edits(tw_terrain *terrain, tw_sheet *sheet, tw_bytes delta) {
  tw_keys pages = {0};
  size_t entries = terrain->journal.count;
  tw_status status = prepare(terrain, sheet, delta, &pages);
  if (status == TW_OK) commit(sheet, &pages);
  if (status == TW_OK) tw_recount_cells(terrain);
  if (status != TW_OK) terrain->journal.count = entries;
  tw_cells_free(&sheet->draft);
  tw_free(&terrain->allocator, pages.items);
  return status;
}

/* ---- Carrying them over ---- */

typedef struct comparison {
  const tw_sheet *sheet;
  tw_cells source;
} comparison;

/* Makes the source differ wherever it only repeats the run. */
static tw_status set_apart(void *context, tw_rect run, tw_cell cell) {
  comparison *c = context;
  tw_cell source[TW_PAGE], now[TW_PAGE];
  tw_cells_read(&c->source, run.col, run.row, run.width, source);
  tw_cells_read(&c->sheet->cells, run.col, run.row, run.width, now);
  for (int i = 0; i < run.width; i++)
    if (source[i] == cell && now[i] == cell) TW_TRY(tw_cells_set(&c->source, run.col + i, run.row, !cell));
  return TW_OK;
}

tw_status tw_write_edits(const tw_sheet *sheet, tw_bytes carried, uint8_t *out, size_t capacity,
                         size_t *length) {
  comparison c = {.sheet = sheet};
  tw_status status = tw_cells_share(&c.source, &sheet->source);
  if (status == TW_OK) status = tw_delta_each(carried, set_apart, &c);
  if (status == TW_OK) status = tw_delta_write(&c.source, &sheet->cells, out, capacity, length);
  tw_cells_free(&c.source);
  return status;
}

typedef struct filler {
  tw_terrain *terrain;
  uint32_t layer;
} filler;

/* Cells past the limits are empty already. */
static tw_status fill_run(void *context, tw_rect run, tw_cell cell) {
  const filler *f = context;
  tw_status status = tw_terrain_fill(f->terrain, f->layer, run, cell);
  return cell == 0 && status != TW_NO_MEMORY ? TW_OK : status;
}

tw_status tw_fill_edits(tw_terrain *terrain, uint32_t layer, tw_bytes delta) {
  return tw_delta_each(delta, fill_run, &(filler){terrain, layer});
}

static tw_status journal_page(tw_terrain *terrain, uint32_t from, uint32_t to, uint64_t key) {
  int32_t col = tw_key_col(key) * TW_PAGE, top = tw_key_row(key) * TW_PAGE;
  for (int32_t row = top; row < top + TW_PAGE; row++) {
    tw_cell before[TW_PAGE], after[TW_PAGE];
    tw_read_layer(terrain, from, col, row, TW_PAGE, before);
    tw_read_layer(terrain, to, col, row, TW_PAGE, after);
    for (int i = 0; i < TW_PAGE; i++)
      if (before[i] != after[i] &&
          !TW_PUSH(&terrain->allocator, terrain->journal, (tw_edit){to, col + i, row, before[i], after[i]}))
        return TW_NO_MEMORY;
  }
  return TW_OK;
}

tw_status tw_journal_layers(tw_terrain *terrain, uint32_t from, uint32_t to) {
  tw_keys pages = {0};
  tw_status status = TW_OK;
  for (size_t i = 0; terrain->journaling && status == TW_OK && i < terrain->sheets.count; i++) {
    const tw_sheet *sheet = terrain->sheets.items[i];
    if (sheet->def.layer != from && sheet->def.layer != to) continue;
    for (size_t j = 0; status == TW_OK && j < sheet->cells.pages.capacity; j++) {
      tw_slot slot = sheet->cells.pages.slots[j];
      if (slot.value && !TW_PUSH(&terrain->allocator, pages, slot.key)) status = TW_NO_MEMORY;
    }
  }
  tw_sort_keys(&pages);
  for (size_t i = 0; status == TW_OK && i < pages.count; i++)
    status = journal_page(terrain, from, to, pages.items[i]);
  tw_free(&terrain->allocator, pages.items);
  return status;
}
