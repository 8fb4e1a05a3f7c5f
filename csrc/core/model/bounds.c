#include "bounds.h"

/* Columns or rows, from `low` up to but not including `high`. */
typedef struct lines {
  int64_t low, high;
} lines;

/* The counts of a page's width of lines. A tally is a table of these, by the page's column or row. */
typedef struct block {
  uint64_t total;
  uint32_t counts[TW_PAGE];
} block;

static lines lines_of(tw_span span, int axis) {
  return axis == 0 ? (lines){span.low.x, span.high.x} : (lines){span.low.y, span.high.y};
}

static bool is_among(int64_t line, lines some) {
  return line >= some.low && line < some.high;
}

static lines with_line(lines some, int64_t line) {
  if (some.low >= some.high) return (lines){line, line + 1};
  return (lines){tw_min(some.low, line), tw_max(some.high, line + 1)};
}

static uint64_t key_of(int64_t line) {
  return tw_key(tw_page_of((int32_t)line), 0);
}

static int64_t next_block(int64_t line) {
  return (tw_floor_div(line, TW_PAGE) + 1) * TW_PAGE;
}

static void set_bounds(tw_sheet *sheet, tw_span bounds) {
  sheet->bounds = bounds;
  sheet->cover = tw_sheet_cover(sheet, bounds);
}

void tw_bounds_load(tw_sheet *sheet, tw_span cells) {
  sheet->loaded = tw_span_join(sheet->loaded, cells);
  set_bounds(sheet, tw_span_join(sheet->bounds, cells));
}

tw_status tw_bounds_reserve(tw_sheet *sheet, tw_span filled) {
  if (tw_span_is_empty(filled) || tw_span_holds(sheet->loaded, filled)) return TW_OK;
  const tw_allocator *allocator = &sheet->cells.allocator;
  for (int axis = 0; axis < 2; axis++) {
    tw_table *tally = &sheet->tallies[axis];
    lines needed = lines_of(filled, axis);
    for (int64_t line = needed.low; line < needed.high; line = next_block(line)) {
      if (tw_table_get(tally, key_of(line))) continue;
      block *added =
          tw_table_reserve(allocator, tally, 1) ? tw_alloc_zeroed(allocator, 1, sizeof *added) : NULL;
      if (!added) return TW_NO_MEMORY;
      tw_table_put(tally, key_of(line), added);
    }
  }
  return TW_OK;
}

void tw_bounds_count(tw_sheet *sheet, int32_t col, int32_t row, int change) {
  for (int axis = 0; change != 0 && axis < 2; axis++) {
    int32_t line = axis == 0 ? col : row;
    if (is_among(line, lines_of(sheet->loaded, axis))) continue;
    block *counted = tw_table_get(&sheet->tallies[axis], key_of(line));
    counted->counts[(uint32_t)line % TW_PAGE] += (uint32_t)change;
    counted->total += (uint64_t)change;
  }
}

void tw_bounds_count_draft(tw_sheet *sheet, tw_span cells) {
  for (size_t i = 0; i < sheet->draft.pages.capacity; i++) {
    tw_slot slot = sheet->draft.pages.slots[i];
    tw_span part = tw_span_meet(tw_page_span(slot.key), cells);
    if (!slot.value || tw_span_holds(sheet->loaded, part)) continue;
    const tw_page *old = tw_table_get(&sheet->cells.pages, slot.key);
    for (int32_t row = (int32_t)part.low.y; row < part.high.y; row++) {
      for (int32_t col = (int32_t)part.low.x; col < part.high.x; col++) {
        int index = tw_page_index(col, row);
        tw_bounds_count(sheet, col, row,
                        (tw_page_get(slot.value, index) != 0) - (old && tw_page_get(old, index)));
      }
    }
  }
}

static bool has_cells(const tw_table *tally, int64_t line) {
  const block *counted = tw_table_get(tally, key_of(line));
  return counted && counted->counts[(uint32_t)line % TW_PAGE] > 0;
}

static lines with_block(lines some, const block *counted, int64_t first) {
  if (is_among(first, some) && is_among(first + TW_PAGE - 1, some)) return some;
  for (int i = 0; i < TW_PAGE; i++)
    if (counted->counts[i] > 0) some = with_line(some, first + i);
  return some;
}

/* The whole tally is read only when the edit has emptied an outermost line. */
static lines fit_lines(tw_sheet *sheet, int axis, lines changed) {
  tw_table *tally = &sheet->tallies[axis];
  lines loaded = lines_of(sheet->loaded, axis), fitted = lines_of(sheet->bounds, axis);
  bool shrinks =
      fitted.low < fitted.high && (!(is_among(fitted.low, loaded) || has_cells(tally, fitted.low)) ||
                                   !(is_among(fitted.high - 1, loaded) || has_cells(tally, fitted.high - 1)));
  for (int64_t line = changed.low; line < changed.high; line = next_block(line)) {
    const block *counted = tw_table_get(tally, key_of(line));
    if (counted && counted->total > 0) fitted = with_block(fitted, counted, next_block(line) - TW_PAGE);
    if (counted && counted->total == 0)
      tw_free(&sheet->cells.allocator, tw_table_remove(tally, key_of(line)));
  }
  if (!shrinks) return fitted;
  for (size_t i = 0; i < tally->capacity; i++) {
    tw_slot slot = tally->slots[i];
    if (slot.value) loaded = with_block(loaded, slot.value, (int64_t)tw_key_col(slot.key) * TW_PAGE);
  }
  return loaded;
}

void tw_bounds_fit(tw_sheet *sheet, tw_span cells) {
  if (tw_span_is_empty(cells) || tw_span_holds(sheet->loaded, cells)) return;
  lines cols = fit_lines(sheet, 0, lines_of(cells, 0)), rows = fit_lines(sheet, 1, lines_of(cells, 1));
  set_bounds(sheet, (tw_span){{cols.low, rows.low}, {cols.high, rows.high}});
}
