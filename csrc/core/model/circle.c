/* Fills a circle of cells, on a sheet of any orientation. */
#include <math.h>

#include "state.h"

static tw_point origin_of(const tw_sheet_def *def, int32_t col, int32_t row) {
  bool by_rows = def->stagger == TW_STAGGER_ROWS;
  bool shifted = def->stagger != TW_STAGGER_NONE && ((by_rows ? row : col) % 2 != 0) == (def->parity != 0);
  double shift = shifted ? def->shift : 0;
  return (tw_point){def->origin.x + col * def->col_step.x + row * def->row_step.x + (by_rows ? shift : 0),
                    def->origin.y + col * def->col_step.y + row * def->row_step.y + (by_rows ? 0 : shift)};
}

/* The columns and rows that can hold such an origin. */
static tw_status find_range(const tw_sheet_def *def, tw_point centre, double radius, tw_rect *range) {
  tw_point across = def->col_step, down = def->row_step;
  double area = across.x * down.y - across.y * down.x, x = centre.x - def->origin.x,
         y = centre.y - def->origin.y;
  double col = (x * down.y - y * down.x) / area, row = (y * across.x - x * across.y) / area;
  double reach = (radius + fabs(def->shift)) / fabs(area);
  double cols = reach * hypot(down.x, down.y), rows = reach * hypot(across.x, across.y);
  if (!((2 * cols + 1) * (2 * rows + 1) <= TW_MAX_EDIT)) return TW_TOO_LARGE;
  if (!(fabs(col) + cols < TW_MAX_COORD && fabs(row) + rows < TW_MAX_COORD)) return TW_OUT_OF_RANGE;
  int32_t left = (int32_t)floor(col - cols), top = (int32_t)floor(row - rows);
  *range = (tw_rect){left, top, (int32_t)ceil(col + cols) + 1 - left, (int32_t)ceil(row + rows) + 1 - top};
  return TW_OK;
}

/* Also narrows the stencil's bounds to the cells that it marks, which decide the room that the edit goes to.
 */
static tw_status draw(tw_grid *stencil, const tw_sheet_def *def, tw_point centre, double radius) {
  /* A cell right on the rim counts, whatever rounding does to it. */
  double reach = radius + 1e-9 * (hypot(def->col_step.x, def->col_step.y) + radius);
  tw_span range = tw_span_of(stencil->bounds), marked = {{0, 0}, {0, 0}};
  for (int32_t row = (int32_t)range.low.y; row < range.high.y; row++) {
    for (int32_t first = (int32_t)range.low.x; first < range.high.x; first += TW_PAGE) {
      tw_cell cells[TW_PAGE];
      int32_t count = (int32_t)tw_min(TW_PAGE, range.high.x - first);
      for (int32_t i = 0; i < count; i++) {
        tw_point at = origin_of(def, first + i, row);
        cells[i] =
            (at.x - centre.x) * (at.x - centre.x) + (at.y - centre.y) * (at.y - centre.y) <= reach * reach;
        if (cells[i]) marked = tw_span_join(marked, tw_span_at(first + i, row));
      }
      TW_TRY(tw_cells_write(&stencil->cells, first, row, count, cells));
    }
  }
  stencil->bounds = tw_rect_of(marked);
  return TW_OK;
}

tw_status tw_terrain_fill_circle(tw_terrain *terrain, uint32_t sheet_id, tw_point centre, double radius,
                                 tw_cell cell) {
  const tw_sheet *sheet = tw_find_sheet(terrain, sheet_id);
  if (!sheet || !(radius >= 0)) return TW_BAD_ARGUMENT;
  tw_rect range;
  tw_grid *stencil;
  TW_TRY(find_range(&sheet->def, centre, radius, &range));
  TW_TRY(tw_grid_new(&terrain->allocator, range, &stencil));
  tw_status status = draw(stencil, &sheet->def, centre, radius);
  if (status == TW_OK) status = tw_terrain_paint(terrain, sheet->def.layer, stencil, cell);
  tw_grid_free(stencil);
  return status;
}
