#include "sheet.h"

#include <math.h>

#include "state.h"

enum { FLIP_SHIFT = 28 };

static const tw_span CELL = {{0, 0}, {TW_UNIT, TW_UNIT}};

tw_sheet *tw_find_sheet(const tw_terrain *terrain, uint32_t id) {
  size_t at = tw_index_find(&terrain->covers, id);
  return at < terrain->sheets.count && terrain->sheets.items[at]->id == id ? terrain->sheets.items[at] : NULL;
}

static void free_kind(const tw_allocator *allocator, tw_kind *kind) {
  if (kind && kind->sharers-- > 0) return;
  for (int i = 0; kind && i < TW_FLIPS; i++) tw_figure_free(allocator, kind->figures[i]);
  tw_free(allocator, kind);
}

void tw_sheet_free(const tw_allocator *allocator, void *item) {
  tw_sheet *sheet = item;
  for (size_t i = 0; i < sheet->kinds.capacity; i++) free_kind(allocator, sheet->kinds.slots[i].value);
  tw_table_free(allocator, &sheet->kinds);
  tw_table_free(allocator, &sheet->anchors);
  tw_cells_free(&sheet->cells);
  tw_cells_free(&sheet->source);
  tw_free(allocator, sheet);
}

static double determinant(const tw_sheet *sheet) {
  return (double)sheet->col_step.x * (double)sheet->row_step.y -
         (double)sheet->col_step.y * (double)sheet->row_step.x;
}

static bool is_near(tw_far step) {
  return tw_max(tw_abs(step.x), tw_abs(step.y)) <= (int64_t)TW_MAX_OVERHANG * TW_UNIT;
}

static tw_status place_sheet(const tw_terrain *terrain, const tw_sheet_def *def, tw_sheet *sheet) {
  tw_point origin = {def->origin.x - terrain->def.lattice_x, def->origin.y - terrain->def.lattice_y};
  tw_point shift = {def->stagger == TW_STAGGER_ROWS ? def->shift : 0,
                    def->stagger == TW_STAGGER_COLS ? def->shift : 0};
  TW_TRY(tw_to_units(terrain, origin, &sheet->origin));
  TW_TRY(tw_to_units(terrain, def->col_step, &sheet->col_step));
  TW_TRY(tw_to_units(terrain, def->row_step, &sheet->row_step));
  TW_TRY(tw_to_units(terrain, shift, &sheet->shift));
  if (!is_near(sheet->col_step) || !is_near(sheet->row_step) || !is_near(sheet->shift)) return TW_TOO_LARGE;
  if (def->col_step.x == 0 && def->col_step.y == 0 && def->row_step.x == 0 && def->row_step.y == 0)
    sheet->col_step.x = sheet->row_step.y = TW_UNIT;
  if (determinant(sheet) == 0) return TW_BAD_ARGUMENT;
  if (fabs(determinant(sheet)) * TW_MAX_OVERHANG * TW_MAX_OVERHANG < (double)TW_UNIT * TW_UNIT)
    return TW_TOO_COMPLEX;
  sheet->aligned = sheet->col_step.x == TW_UNIT && sheet->col_step.y == 0 && sheet->row_step.x == 0 &&
                   sheet->row_step.y == TW_UNIT && def->stagger == TW_STAGGER_NONE &&
                   sheet->origin.x % TW_UNIT == 0 && sheet->origin.y % TW_UNIT == 0;
  return TW_OK;
}

void tw_sheet_refile(tw_terrain *terrain, tw_sheet *sheet) {
  tw_span room = tw_span_of(sheet->def.room);
  sheet->cover = tw_sheet_cover(sheet, sheet->bounds);
  if (tw_span_is_empty(room)) return;
  sheet->scope = tw_span_join(room, sheet->loaded);
  tw_index_move(&terrain->scopes, &sheet->by_scope, sheet->scope);
  tw_index_move(&terrain->covers, &sheet->by_cover,
                tw_sheet_cover(sheet, tw_span_meet(sheet->scope, TW_ALL_CELLS)));
}

static void file_sheet(tw_terrain *terrain, tw_sheet *sheet) {
  static const tw_span EVERYWHERE = {{INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX}};
  sheet->scope = EVERYWHERE;
  sheet->by_cover = (tw_entry){.id = sheet->id, .item = sheet, .box = &sheet->cover};
  sheet->by_scope = (tw_entry){.id = sheet->id, .item = sheet, .box = &sheet->scope};
  tw_index_add(&terrain->covers, &sheet->by_cover, EVERYWHERE);
  tw_index_add(&terrain->scopes, &sheet->by_scope, EVERYWHERE);
  terrain->sheets.items[terrain->sheets.count++] = sheet;
  tw_sheet_refile(terrain, sheet);
}

tw_status tw_terrain_add_sheet(tw_terrain *terrain, const tw_sheet_def *def, uint32_t *id) {
  tw_sheet sheet = {.id = terrain->next_sheet, .def = *def};
  sheet.cells.allocator = sheet.draft.allocator = sheet.source.allocator = terrain->allocator;
  TW_TRY(place_sheet(terrain, def, &sheet));
  if (!TW_RESERVE(&terrain->allocator, terrain->sheets, 1) ||
      !tw_index_reserve(&terrain->allocator, &terrain->covers) ||
      !tw_index_reserve(&terrain->allocator, &terrain->scopes))
    return TW_NO_MEMORY;
  tw_sheet *stored = tw_alloc(&terrain->allocator, 1, sizeof *stored);
  if (!stored) return TW_NO_MEMORY;
  *stored = sheet;
  file_sheet(terrain, stored);
  if (!sheet.aligned) terrain->shaped = true;
  *id = terrain->next_sheet++;
  return TW_OK;
}

static tw_status make_figures(tw_terrain *terrain, const tw_sheet *sheet, const tw_tile_def *def,
                              tw_kind *kind, tw_span *reach, double *welded) {
  tw_placement placement = {.hexagonal = sheet->def.hexagonal};
  if (sheet->col_step.y == 0 && sheet->row_step.x == 0 && sheet->def.stagger == TW_STAGGER_NONE)
    placement.pitch = (tw_far){sheet->col_step.x, sheet->row_step.y};
  if (def->frame.x1 < def->frame.x2 && def->frame.y1 < def->frame.y2)
    kind->flips = TW_FLIP_H | TW_FLIP_V | TW_FLIP_D | (sheet->def.hexagonal ? TW_FLIP_R : 0);
  for (tw_cell i = 0; i < TW_FLIPS; i++) {
    placement.flips = i << FLIP_SHIFT;
    if (placement.flips & ~kind->flips) continue;
    TW_TRY(tw_figure_new(terrain, def, placement, welded, &kind->figures[i]));
    *reach = tw_span_join(*reach, kind->figures[i]->box);
  }
  return tw_span_holds(tw_span_grow(CELL, (int64_t)TW_MAX_OVERHANG * TW_UNIT), *reach) ? TW_OK
                                                                                       : TW_OUT_OF_RANGE;
}

tw_status tw_terrain_define(tw_terrain *terrain, uint32_t sheet_id, uint32_t tile, const tw_tile_def *def,
                            double *welded) {
  const tw_sheet *sheet = tw_find_sheet(terrain, sheet_id);
  if (sheet && !tw_span_is_empty(sheet->bounds)) return TW_BAD_ARGUMENT;
  return tw_define_unused(terrain, sheet_id, tile, def, welded);
}

tw_status tw_define_unused(tw_terrain *terrain, uint32_t sheet_id, uint32_t tile, const tw_tile_def *def,
                           double *welded) {
  tw_sheet *sheet = tw_find_sheet(terrain, sheet_id);
  if (!sheet || tw_table_get(&sheet->kinds, tile)) return TW_BAD_ARGUMENT;
  if (tile > TW_MAX_TILE) return TW_BAD_TILE;
  TW_TRY(tw_check_shapes(terrain, def->shapes, def->count));
  if (!tw_table_reserve(&terrain->allocator, &sheet->kinds, 1)) return TW_NO_MEMORY;
  tw_kind *kind = tw_alloc_zeroed(&terrain->allocator, 1, sizeof *kind);
  if (!kind) return TW_NO_MEMORY;
  tw_span reach = sheet->reach;
  double moved = 0;
  tw_status status = make_figures(terrain, sheet, def, kind, &reach, &moved);
  if (status != TW_OK) {
    free_kind(&terrain->allocator, kind);
    return status;
  }
  tw_table_put(&sheet->kinds, tile, kind);
  sheet->reach = reach;
  tw_sheet_refile(terrain, sheet);
  if (welded) *welded = moved;
  return TW_OK;
}

tw_status tw_check_defined(const tw_terrain *terrain) {
  for (size_t i = 0; terrain->serials == 0 && i < terrain->sheets.count; i++)
    if (terrain->sheets.items[i]->cells.pages.count > 0) return TW_UNDEFINED;
  return TW_OK;
}

tw_figure *tw_sheet_figure(const tw_sheet *sheet, tw_cell cell) {
  if (!(cell & TW_MAX_TILE)) return NULL;
  const tw_kind *kind = tw_table_get(&sheet->kinds, cell & TW_MAX_TILE);
  if (!kind) kind = tw_table_get(&sheet->kinds, 0);
  tw_figure *figure = kind ? kind->figures[(cell & kind->flips) >> FLIP_SHIFT] : NULL;
  return figure && figure->count > 0 ? figure : NULL;
}

static tw_far unshifted_origin(const tw_sheet *sheet, int64_t col, int64_t row) {
  return (tw_far){sheet->origin.x + col * sheet->col_step.x + row * sheet->row_step.x,
                  sheet->origin.y + col * sheet->col_step.y + row * sheet->row_step.y};
}

tw_far tw_cell_origin(const tw_sheet *sheet, int64_t col, int64_t row) {
  tw_far at = unshifted_origin(sheet, col, row);
  int64_t index = sheet->def.stagger == TW_STAGGER_ROWS ? row : col;
  if ((index % 2 != 0) != (sheet->def.parity != 0)) return at;
  return (tw_far){at.x + sheet->shift.x, at.y + sheet->shift.y};
}

/* The reach of a cell that may or may not be shifted. */
static tw_span staggered_reach(const tw_sheet *sheet) {
  return tw_span_join(sheet->reach, tw_span_move(sheet->reach, sheet->shift));
}

static tw_span cover_with(const tw_sheet *sheet, tw_span cells, tw_span reach) {
  if (tw_span_is_empty(cells)) return (tw_span){{0, 0}, {0, 0}};
  int64_t cols = cells.high.x - cells.low.x - 1, rows = cells.high.y - cells.low.y - 1;
  tw_far across = {cols * sheet->col_step.x, cols * sheet->col_step.y};
  tw_far down = {rows * sheet->row_step.x, rows * sheet->row_step.y};
  tw_span units = tw_span_move(reach, unshifted_origin(sheet, cells.low.x, cells.low.y));
  units = tw_span_join(units, tw_span_move(units, across));
  units = tw_span_join(units, tw_span_move(units, down));
  return tw_span_blocks(units, TW_UNIT);
}

tw_span tw_sheet_cover(const tw_sheet *sheet, tw_span cells) {
  return cover_with(sheet, cells, staggered_reach(sheet));
}

/* A staggered cell is up to twice as large as its steps. */
tw_span tw_sheet_place(const tw_sheet *sheet, tw_span cells) {
  tw_span own = {{0, 0},
                 {tw_abs(sheet->col_step.x) + tw_abs(sheet->row_step.x),
                  tw_abs(sheet->col_step.y) + tw_abs(sheet->row_step.y)}};
  return cover_with(sheet, cells, tw_span_scale(own, sheet->def.stagger == TW_STAGGER_NONE ? 1 : 2));
}

tw_span tw_sheet_range(const tw_sheet *sheet, tw_span cells) {
  tw_span range = {{0, 0}, {0, 0}}, reach = staggered_reach(sheet);
  cells = tw_span_meet(cells, sheet->cover);
  if (tw_span_is_empty(cells)) return range;
  if (sheet->aligned) {
    tw_span blocks = tw_span_blocks(tw_span_move(reach, sheet->origin), TW_UNIT);
    range = (tw_span){{cells.low.x - blocks.high.x + 1, cells.low.y - blocks.high.y + 1},
                      {cells.high.x - blocks.low.x, cells.high.y - blocks.low.y}};
    return tw_span_meet(range, sheet->bounds);
  }
  tw_span units = tw_span_scale(cells, TW_UNIT);
  double scale = 1 / determinant(sheet);
  for (int corner = 0; corner < 4; corner++) {
    double x =
        (double)((corner & 1 ? units.high.x - reach.low.x : units.low.x - reach.high.x) - sheet->origin.x);
    double y =
        (double)((corner & 2 ? units.high.y - reach.low.y : units.low.y - reach.high.y) - sheet->origin.y);
    int64_t col = llround((x * (double)sheet->row_step.y - y * (double)sheet->row_step.x) * scale);
    int64_t row = llround((y * (double)sheet->col_step.x - x * (double)sheet->col_step.y) * scale);
    range = tw_span_join(range, tw_span_at(col, row));
  }
  return tw_span_meet(range, sheet->bounds);
}

static tw_status each_sheet_stamp(const tw_sheet *sheet, tw_span cells, tw_stamp_visitor visit,
                                  void *context) {
  tw_span range = tw_sheet_range(sheet, cells), units = tw_span_scale(cells, TW_UNIT);
  tw_stamp stamp = {.owner = {.type = TW_CELL_OWNER, .id = sheet->id, .layer = sheet->def.layer}};
  for (int32_t row = (int32_t)range.low.y; row < range.high.y; row++) {
    for (int32_t first = (int32_t)range.low.x; first < range.high.x; first += TW_PAGE) {
      tw_cell read[TW_PAGE];
      int32_t count = (int32_t)tw_min(TW_PAGE, range.high.x - first);
      tw_cells_read(&sheet->cells, first, row, count, read);
      for (int32_t i = 0; i < count; i++) {
        if (read[i] != stamp.owner.cell) stamp.figure = tw_sheet_figure(sheet, stamp.owner.cell = read[i]);
        if (!stamp.figure) continue;
        stamp.owner.col = first + i;
        stamp.owner.row = row;
        stamp.at = tw_cell_origin(sheet, first + i, row);
        if (tw_spans_overlap(tw_span_move(stamp.figure->box, stamp.at), units))
          TW_TRY(visit(context, &stamp));
      }
    }
  }
  return TW_OK;
}

tw_status tw_each_stamp(const tw_terrain *terrain, tw_span cells, tw_stamp_visitor visit, void *context) {
  tw_near search;
  tw_search(&search, &terrain->covers, cells);
  for (const tw_sheet *sheet; (sheet = tw_next(&search));)
    TW_TRY(each_sheet_stamp(sheet, cells, visit, context));
  tw_search(&search, &terrain->objects, cells);
  for (const tw_object *object; (object = tw_next(&search));) {
    tw_stamp stamp = {.figure = object->figure, .owner = {.type = TW_OBJECT_OWNER, .id = object->entry.id}};
    TW_TRY(visit(context, &stamp));
  }
  return TW_OK;
}

tw_status tw_each_page(const tw_sheet *sheet, tw_span_visitor visit, void *context) {
  TW_EACH_SLOT (slot, sheet->cells.pages)
    TW_TRY(visit(context, tw_sheet_cover(sheet, tw_span_meet(tw_page_span(slot->key), sheet->bounds))));
  return TW_OK;
}

tw_status tw_each_occupied(const tw_terrain *terrain, tw_span_visitor visit, void *context) {
  for (size_t i = 0; i < terrain->sheets.count; i++)
    TW_TRY(tw_each_page(terrain->sheets.items[i], visit, context));
  for (size_t i = 0; i < terrain->objects.entries.count; i++)
    TW_TRY(visit(context, *terrain->objects.entries.items[i]->box));
  return TW_OK;
}
