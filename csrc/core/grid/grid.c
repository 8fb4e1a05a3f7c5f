#include "grid.h"

#include <string.h>

static bool span_in_range(int32_t first, int32_t length) {
  return tw_abs(first) <= TW_MAX_COORD && (int64_t)first + length - 1 <= TW_MAX_COORD;
}

static int64_t pages_across(int32_t first, int32_t length) {
  return tw_floor_div((int64_t)first + tw_max(length, 1) - 1, TW_PAGE) - tw_page_of(first) + 1;
}

static tw_status check_bounds(tw_rect bounds) {
  if (bounds.width < 0 || bounds.height < 0) return TW_BAD_ARGUMENT;
  int64_t pages = pages_across(bounds.col, bounds.width) * pages_across(bounds.row, bounds.height);
  if (pages > TW_MAX_CELLS / TW_PAGE_CELLS) return TW_TOO_LARGE;
  bool in_range = span_in_range(bounds.col, bounds.width) && span_in_range(bounds.row, bounds.height);
  return in_range ? TW_OK : TW_OUT_OF_RANGE;
}

static bool inside(tw_rect bounds, int64_t col, int64_t row) {
  return col >= bounds.col && col - bounds.col < bounds.width && row >= bounds.row &&
         row - bounds.row < bounds.height;
}

tw_status tw_grid_new(const tw_allocator *allocator, tw_rect bounds, tw_grid **grid) {
  TW_TRY(check_bounds(bounds));
  tw_allocator chosen = tw_allocator_or_default(allocator);
  tw_grid *made = tw_alloc(&chosen, 1, sizeof *made);
  if (!made) return TW_NO_MEMORY;
  *made = (tw_grid){.bounds = bounds, .cells = {.allocator = chosen}};
  *grid = made;
  return TW_OK;
}

void tw_grid_free(tw_grid *grid) {
  if (!grid) return;
  tw_allocator allocator = grid->cells.allocator;
  tw_cells_free(&grid->cells);
  tw_free(&allocator, grid);
}

tw_status tw_grid_finish(tw_status status, tw_grid *made, tw_grid **grid) {
  if (status == TW_OK) {
    *grid = made;
  } else {
    tw_grid_free(made);
  }
  return status;
}

tw_rect tw_grid_pages(const tw_grid *grid) {
  tw_rect bounds = grid->bounds;
  if (bounds.width == 0 || bounds.height == 0) return (tw_rect){0};
  return (tw_rect){tw_page_of(bounds.col), tw_page_of(bounds.row),
                   (int32_t)pages_across(bounds.col, bounds.width),
                   (int32_t)pages_across(bounds.row, bounds.height)};
}

tw_rect tw_grid_in_page(const tw_grid *grid, int32_t p, int32_t q) {
  tw_rect bounds = grid->bounds;
  int32_t col = bounds.col - p * TW_PAGE, row = bounds.row - q * TW_PAGE;
  int32_t left = (int32_t)tw_max(col, 0), top = (int32_t)tw_max(row, 0);
  return (tw_rect){left, top, (int32_t)tw_min(col + bounds.width, TW_PAGE) - left,
                   (int32_t)tw_min(row + bounds.height, TW_PAGE) - top};
}

static tw_status copy_page(tw_grid *grid, int32_t p, int32_t q, const uint8_t *bytes) {
  uint8_t *page = tw_cells_new_page(&grid->cells, p, q);
  if (!page) return TW_NO_MEMORY;
  tw_rect part = tw_grid_in_page(grid, p, q);
  size_t stride = (size_t)grid->bounds.width;
  const uint8_t *from = bytes + (size_t)(q * TW_PAGE + part.row - grid->bounds.row) * stride +
                        (p * TW_PAGE + part.col - grid->bounds.col);
  if (part.width == TW_PAGE && part.height == TW_PAGE) {
    /* A constant length compiles to a few vector moves. */
    for (size_t row = 0; row < TW_PAGE; row++) memcpy(page + row * TW_PAGE, from + row * stride, TW_PAGE);
  } else {
    memset(page, 0, TW_PAGE_CELLS);
    for (int row = 0; row < part.height; row++)
      memcpy(page + tw_page_index(part.col, part.row + row), from + row * stride, (size_t)part.width);
  }
  tw_cells_trim(&grid->cells, p, q);
  return TW_OK;
}

static tw_status copy_bytes(tw_grid *grid, const uint8_t *bytes) {
  tw_rect pages = tw_grid_pages(grid);
  if (pages.width > 0 && !bytes) return TW_BAD_ARGUMENT;
  for (int32_t q = pages.row; q < pages.row + pages.height; q++)
    for (int32_t p = pages.col; p < pages.col + pages.width; p++) TW_TRY(copy_page(grid, p, q, bytes));
  return TW_OK;
}

tw_status tw_grid_from_bytes(const tw_allocator *allocator, tw_rect bounds, const uint8_t *bytes,
                             tw_grid **grid) {
  tw_grid *made;
  TW_TRY(tw_grid_new(allocator, bounds, &made));
  return tw_grid_finish(copy_bytes(made, bytes), made, grid);
}

/* Flips on an empty cell are dropped, so that 0 is the only empty cell. */
static tw_cell tidy(tw_cell cell) {
  return cell & TW_MAX_TILE ? cell : 0;
}

tw_status tw_grid_write(tw_grid *grid, int32_t col, int32_t row, int32_t count, const tw_cell *cells) {
  if (count == 0) return TW_OK;
  if (!inside(grid->bounds, col, row) || !inside(grid->bounds, (int64_t)col + count - 1, row))
    return TW_OUT_OF_RANGE;
  tw_cell part[TW_PAGE];
  for (int32_t done = 0; done < count; done += TW_PAGE) {
    int32_t length = (int32_t)tw_min(count - done, TW_PAGE);
    for (int32_t i = 0; i < length; i++) part[i] = tidy(cells[done + i]);
    TW_TRY(tw_cells_write(&grid->cells, col + done, row, length, part));
  }
  return TW_OK;
}

static tw_status copy_rows(tw_grid *grid, const tw_cell *cells) {
  tw_rect bounds = grid->bounds;
  for (int32_t row = 0; row < bounds.height && bounds.width > 0; row++) {
    if (!cells) return TW_BAD_ARGUMENT;
    const tw_cell *line = cells + (size_t)row * (size_t)bounds.width;
    TW_TRY(tw_grid_write(grid, bounds.col, bounds.row + row, bounds.width, line));
  }
  return TW_OK;
}

tw_status tw_grid_from_rows(const tw_allocator *allocator, tw_rect bounds, const tw_cell *cells,
                            tw_grid **grid) {
  tw_grid *made;
  TW_TRY(tw_grid_new(allocator, bounds, &made));
  return tw_grid_finish(copy_rows(made, cells), made, grid);
}

tw_rect tw_grid_bounds(const tw_grid *grid) {
  return grid->bounds;
}

tw_cell tw_grid_get(const tw_grid *grid, int32_t col, int32_t row) {
  return tw_cells_get(&grid->cells, col, row);
}

tw_status tw_grid_set(tw_grid *grid, int32_t col, int32_t row, tw_cell cell) {
  if (!inside(grid->bounds, col, row)) return TW_OUT_OF_RANGE;
  return tw_cells_set(&grid->cells, col, row, tidy(cell));
}

static tw_status paste_page(tw_grid *target, const tw_page *page, int64_t left, int64_t top) {
  for (int index = 0; index < TW_PAGE_CELLS; index++) {
    tw_cell cell = tw_page_get(page, index);
    int64_t col = left + index % TW_PAGE, row = top + index / TW_PAGE;
    if (cell != 0 && inside(target->bounds, col, row))
      TW_TRY(tw_cells_set(&target->cells, (int32_t)col, (int32_t)row, cell));
  }
  return TW_OK;
}

tw_status tw_grid_paste(tw_grid *target, const tw_grid *source, int32_t cols, int32_t rows) {
  if (target == source) return TW_BAD_ARGUMENT;
  TW_EACH_SLOT (slot, source->cells.pages)
    TW_TRY(paste_page(target, slot->value, (int64_t)tw_key_col(slot->key) * TW_PAGE + cols,
                      (int64_t)tw_key_row(slot->key) * TW_PAGE + rows));
  return TW_OK;
}
