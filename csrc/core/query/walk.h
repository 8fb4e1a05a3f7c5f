/* What the queries of a terrain share: its lattice, counted in cells. */
#ifndef TW_WALK_H
#define TW_WALK_H

#include "../model/state.h"
#include "query.h"

/* Position = origin + cells * size. The size's y is negative with y_up. */
typedef struct tw_ruler {
  tw_point origin, size;
} tw_ruler;

static inline tw_ruler tw_ruler_of(const tw_terrain *terrain) {
  const tw_terrain_def *def = &terrain->def;
  double down = def->y_up ? -1 : 1;
  return (tw_ruler){{def->x + def->lattice_x, def->y + down * def->lattice_y},
                    {def->cell_width, down * def->cell_height}};
}

static inline tw_point tw_from_cells(const tw_ruler *ruler, double col, double row) {
  return (tw_point){ruler->origin.x + col * ruler->size.x, ruler->origin.y + row * ruler->size.y};
}

static inline tw_box tw_box_of_cells(const tw_ruler *ruler, tw_span cells) {
  tw_point a = tw_from_cells(ruler, (double)cells.low.x, (double)cells.low.y);
  tw_point b = tw_from_cells(ruler, (double)cells.high.x, (double)cells.high.y);
  return (tw_box){a.x, tw_lesser(a.y, b.y), b.x, tw_greater(a.y, b.y)};
}

static inline tw_box tw_box_in_cells(const tw_ruler *ruler, tw_box box) {
  double y1 = (box.y1 - ruler->origin.y) / ruler->size.y, y2 = (box.y2 - ruler->origin.y) / ruler->size.y;
  return (tw_box){(box.x1 - ruler->origin.x) / ruler->size.x, tw_lesser(y1, y2),
                  (box.x2 - ruler->origin.x) / ruler->size.x, tw_greater(y1, y2)};
}

static inline bool tw_admits_material(const tw_query *query, const tw_terrain *terrain, uint32_t id) {
  const tw_material *material = &terrain->surfaces.items[id].material;
  return tw_filter_admits(&query->filter, material->category, material->mask, material->role == TW_SENSOR);
}

static inline bool tw_admits_cell(const tw_query *query, const tw_terrain *terrain, tw_far at) {
  if (!query->filter.streamed || !terrain->chunks.streaming) return true;
  tw_chunk chunk = {.col = (int32_t)tw_floor_div(at.x, TW_CHUNK),
                    .row = (int32_t)tw_floor_div(at.y, TW_CHUNK)};
  return tw_is_wanted(&terrain->chunks, &chunk);
}

/* Offers each cell and object with a shape that reaches into the area. */
tw_status tw_overlap_terrain(tw_query *query, const tw_terrain *terrain);

#endif
