/* Which cell or object is at a place. These look at the shapes themselves, not at their union. */
#include <math.h>

#include "state.h"

/* The corner after the last is the first. */
static tw_point corner_of(const tw_path *path, size_t index, tw_far at, tw_point from) {
  tw_far point = path->points[index < path->count ? index : 0];
  return (tw_point){(double)(point.x + at.x) - from.x, (double)(point.y + at.y) - from.y};
}

static size_t edge_count(const tw_path *path) {
  return path->open ? path->count - 1 : path->count;
}

static bool encloses(const tw_path *path, tw_far at, tw_point point) {
  bool inside = false;
  for (size_t i = 0; !path->open && i < path->count; i++) {
    tw_point a = corner_of(path, i, at, point), b = corner_of(path, i + 1, at, point);
    if ((a.y <= 0) != (b.y <= 0) && a.x - a.y * (b.x - a.x) / (b.y - a.y) <= 0) inside = !inside;
  }
  return inside;
}

/* In the game's units. Inside is nearer than on the rim, which two cells can share. */
static double distance_to(const tw_path *path, tw_far at, tw_point point, tw_point scale) {
  if (encloses(path, at, point)) return -1;
  double least = INFINITY;
  for (size_t i = 0; i < edge_count(path); i++) {
    tw_point a = corner_of(path, i, at, point), b = corner_of(path, i + 1, at, point);
    tw_point start = {a.x * scale.x, a.y * scale.y}, along = {(b.x - a.x) * scale.x, (b.y - a.y) * scale.y};
    double length = along.x * along.x + along.y * along.y;
    double part = length > 0 ? fmax(0, fmin(1, -(start.x * along.x + start.y * along.y) / length)) : 0;
    tw_point nearest = tw_along(start, along, part);
    least = fmin(least, tw_inner(nearest, nearest));
  }
  return sqrt(least);
}

typedef struct nearest_search {
  const tw_terrain *terrain;
  tw_point point;
  uint32_t material;
  double distance;
  tw_owner owner;
} nearest_search;

static tw_status keep_nearest(void *context, const tw_stamp *stamp) {
  nearest_search *search = context;
  for (size_t i = 0; i < stamp->figure->count; i++) {
    const tw_path *path = &stamp->figure->paths[i];
    if (search->material != TW_ANY_MATERIAL && search->material != path->material) continue;
    double distance = distance_to(path, stamp->at, search->point, search->terrain->scale);
    if (distance > search->distance) continue;
    search->distance = distance;
    search->owner = stamp->owner;
    search->owner.material = path->material;
  }
  return TW_OK;
}

tw_owner tw_terrain_owner(const tw_terrain *terrain, tw_point point, tw_point normal, uint32_t material) {
  const tw_terrain_def *def = &terrain->def;
  /* Engines put a contact a little way off the surface. */
  double depth = tw_greater(3 * def->min_segment, tw_lesser(def->cell_width, def->cell_height) / 1024);
  tw_point inside = {point.x - normal.x * depth, point.y - normal.y * depth};
  nearest_search search = {.terrain = terrain, .material = material, .distance = INFINITY};
  tw_box units;
  if (tw_box_to_lattice(terrain, (tw_box){inside.x, inside.y, inside.x, inside.y}, &units) != TW_OK)
    return search.owner;
  search.point = (tw_point){units.x1, units.y1};
  tw_span cell = tw_cells_under(units);
  (void)tw_each_stamp(terrain, cell, keep_nearest, &search);
  if (search.distance >= 0) (void)tw_each_stamp(terrain, tw_span_grow(cell, 1), keep_nearest, &search);
  return search.owner;
}

/* Narrows [from, to] to where start + t * along lies strictly within `reach` of 0. */
static void narrow(double start, double along, double reach, double *from, double *to) {
  if (along == 0) {
    if (fabs(start) >= reach) *to = -1;
    return;
  }
  double a = (-reach - start) / along, b = (reach - start) / along;
  *from = fmax(*from, fmin(a, b));
  *to = fmin(*to, fmax(a, b));
}

/* The box is shrunk by a unit, so that rounding cannot make it overlap. */
bool tw_path_enters(const tw_path *path, tw_far at, tw_box box) {
  tw_point centre = {(box.x1 + box.x2) / 2, (box.y1 + box.y2) / 2};
  for (size_t i = 0; i < edge_count(path); i++) {
    tw_point a = corner_of(path, i, at, centre), b = corner_of(path, i + 1, at, centre);
    double from = 0, to = 1;
    narrow(a.x, b.x - a.x, fmax(0, box.x2 - centre.x - 1), &from, &to);
    narrow(a.y, b.y - a.y, fmax(0, box.y2 - centre.y - 1), &from, &to);
    if (from <= to) return true;
  }
  return false;
}

static bool meets_box(const tw_path *path, tw_far at, tw_box box) {
  return tw_path_enters(path, at, box) ||
         encloses(path, at, (tw_point){(box.x1 + box.x2) / 2, (box.y1 + box.y2) / 2});
}

typedef struct box_search {
  const tw_terrain *terrain;
  tw_box box;
  TW_ARRAY(tw_owner) found;
} box_search;

static tw_status keep_solid(void *context, const tw_stamp *stamp) {
  box_search *search = context;
  for (size_t i = 0; i < stamp->figure->count; i++) {
    const tw_path *path = &stamp->figure->paths[i];
    if (tw_role_of(search->terrain, path->material) != TW_SOLID || !meets_box(path, stamp->at, search->box))
      continue;
    tw_owner owner = stamp->owner;
    owner.material = path->material;
    return TW_PUSH(&search->terrain->allocator, search->found, owner) ? TW_OK : TW_NO_MEMORY;
  }
  return TW_OK;
}

tw_status tw_terrain_solids_in(const tw_terrain *terrain, tw_box box, tw_owners *owners) {
  box_search search = {.terrain = terrain};
  TW_TRY(tw_box_to_lattice(terrain, box, &search.box));
  tw_span cells = tw_cells_under(search.box);
  tw_near sheets;
  tw_search(&sheets, &terrain->covers, cells);
  for (const tw_sheet *sheet; (sheet = tw_next(&sheets));)
    if (tw_span_is_vast(tw_sheet_range(sheet, cells))) return TW_TOO_LARGE;
  tw_status status = tw_each_stamp(terrain, cells, keep_solid, &search);
  if (status == TW_OK) *owners = (tw_owners){search.found.items, search.found.count, terrain->allocator};
  if (status != TW_OK) tw_free(&terrain->allocator, search.found.items);
  return status;
}

void tw_owners_free(tw_owners *owners) {
  tw_free(&owners->allocator, owners->items);
  *owners = (tw_owners){0};
}
