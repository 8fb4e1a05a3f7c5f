/* Between the world, map space and the lattice. */
#include <float.h>

#include "state.h"

static const double FURTHEST_UNIT = (double)TW_LATTICE_LIMIT * TW_UNIT;

tw_status tw_to_units(const tw_terrain *terrain, tw_point length, tw_far *units) {
  if (!isfinite(length.x) || !isfinite(length.y)) return TW_NOT_FINITE;
  double x = length.x / terrain->def.cell_width * TW_UNIT, y = length.y / terrain->def.cell_height * TW_UNIT;
  if (!(fabs(x) <= FURTHEST_UNIT && fabs(y) <= FURTHEST_UNIT)) return TW_OUT_OF_RANGE;
  *units = (tw_far){(int64_t)floor(x + 0.5), (int64_t)floor(y + 0.5)};
  return TW_OK;
}

tw_point tw_to_lattice(const tw_terrain *terrain, tw_point world) {
  const tw_terrain_def *def = &terrain->def;
  double y = def->y_up ? def->y - world.y : world.y - def->y;
  return (tw_point){(world.x - def->x - def->lattice_x) / def->cell_width * TW_UNIT,
                    (y - def->lattice_y) / def->cell_height * TW_UNIT};
}

static double within_lattice(double units) {
  return fmax(-FURTHEST_UNIT - TW_UNIT, fmin(FURTHEST_UNIT + TW_UNIT, units));
}

tw_status tw_box_to_lattice(const tw_terrain *terrain, tw_box world, tw_box *units) {
  if (!isfinite(world.x1) || !isfinite(world.y1) || !isfinite(world.x2) || !isfinite(world.y2))
    return TW_NOT_FINITE;
  tw_point a = tw_to_lattice(terrain, (tw_point){world.x1, world.y1});
  tw_point b = tw_to_lattice(terrain, (tw_point){world.x2, world.y2});
  *units = (tw_box){within_lattice(fmin(a.x, b.x)), within_lattice(fmin(a.y, b.y)),
                    within_lattice(fmax(a.x, b.x)), within_lattice(fmax(a.y, b.y))};
  return TW_OK;
}

tw_span tw_cells_under(tw_box units) {
  tw_far low = {(int64_t)floor(units.x1 / TW_UNIT), (int64_t)floor(units.y1 / TW_UNIT)};
  tw_far high = {(int64_t)ceil(units.x2 / TW_UNIT), (int64_t)ceil(units.y2 / TW_UNIT)};
  return (tw_span){low, {tw_max(high.x, low.x + 1), tw_max(high.y, low.y + 1)}};
}

double tw_distance_out(const tw_terrain *terrain, tw_span cells) {
  tw_span units = tw_span_scale(cells, TW_UNIT);
  tw_point a = tw_to_world(terrain, units.low), b = tw_to_world(terrain, units.high);
  return fmax(fmax(fabs(a.x), fabs(a.y)), fmax(fabs(b.x), fabs(b.y)));
}

tw_status tw_check_extent(const tw_terrain *terrain, tw_span cells) {
  if (tw_span_is_empty(cells)) return TW_OK;
  if (!tw_span_holds(tw_span_grow(tw_span_at(0, 0), TW_LATTICE_LIMIT), cells)) return TW_OUT_OF_RANGE;
  int64_t block = terrain->body.moving ? 1 : TW_CHUNK;
  double furthest = tw_distance_out(terrain, tw_span_scale(tw_span_blocks(cells, block), block));
  return furthest <= (terrain->def.extent > 0 ? terrain->def.extent : DBL_MAX) ? TW_OK : TW_OUT_OF_RANGE;
}
