/* Reads what lies in and around one chunk: the terrain's shapes, its costs, and the obstacles on it. */
#include <stdlib.h>
#include <string.h>

#include "../query/walk.h"
#include "../trace/window.h"
#include "navigator.h"

typedef struct surveyor {
  tw_navigator *navigator;
  tw_survey *survey;
  const tw_ground *ground;
  tw_span cells; /* all that are read */
  tw_status status;
  /* While another terrain is read: */
  const tw_obstacle *other;
} surveyor;

int tw_survey_margin(const tw_ground *ground) {
  return 1 + (int)ceil(ground->radius / tw_lesser(1, ground->height));
}

tw_box tw_world_box(const tw_ground *ground, tw_span cells) {
  return tw_box_of_cells(&(tw_ruler){ground->origin, ground->size}, cells);
}

/* ---- Walls, and the areas that they enclose ---- */

static void add_wall(surveyor *s, tw_point a, tw_point b, double radius) {
  if (!TW_PUSH(&s->ground->atlas.allocator, s->survey->walls, (tw_wall){a, b, radius}))
    s->status = TW_NO_MEMORY;
}

static bool encloses(const tw_wall *walls, size_t count, tw_point point) {
  bool inside = false;
  for (size_t i = 0; i < count; i++) {
    tw_point a = tw_minus(walls[i].a, point), b = tw_minus(walls[i].b, point);
    if ((a.y <= 0) != (b.y <= 0) && (b.y > a.y ? tw_outer(a, b) : tw_outer(b, a)) > 0) inside = !inside;
  }
  return inside;
}

/* The nodes of the ringed chunk around some walls, counted from its first. */
static tw_span nodes_around(const surveyor *s, const tw_wall *walls, size_t count) {
  tw_box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
  for (size_t i = 0; i < count; i++)
    box = (tw_box){tw_lesser(box.x1, walls[i].a.x), tw_lesser(box.y1, walls[i].a.y),
                   tw_greater(box.x2, walls[i].a.x), tw_greater(box.y2, walls[i].a.y)};
  double height = s->ground->height, ends[] = {box.x1, box.y1 / height, box.x2, box.y2 / height};
  int64_t nodes[4];
  for (int i = 0; i < 4; i++) {
    double node = floor((ends[i] - (i % 2 ? s->survey->corner.y : s->survey->corner.x)) * TW_FINE) + (i >= 2);
    nodes[i] = (int64_t)tw_greater(0, tw_lesser(TW_RINGED_NODES, node));
  }
  return (tw_span){{nodes[0], nodes[1]}, {nodes[2], nodes[3]}};
}

/* Takes the walls from `first` on as the outline of an area with this cost. Only an endless one keeps them.
 */
static void enclose(surveyor *s, size_t first, double cost) {
  tw_survey *survey = s->survey;
  size_t count = survey->walls.count - first;
  if (count == 0) return;
  const tw_wall *walls = survey->walls.items + first;
  bool blocks = cost == INFINITY;
  if (blocks && !survey->has_areas) memset(survey->inside, 0, sizeof survey->inside);
  if (!blocks && !survey->has_costs) memset(survey->costs, 0, sizeof survey->costs);
  *(blocks ? &survey->has_areas : &survey->has_costs) = true;
  tw_span nodes = nodes_around(s, walls, count);
  for (int y = (int)nodes.low.y; y < nodes.high.y; y++) {
    for (int x = (int)nodes.low.x; x < nodes.high.x; x++) {
      tw_vec node = {survey->corner.x * TW_FINE + x, survey->corner.y * TW_FINE + y};
      bool is_centre = x % TW_FINE == TW_FINE / 2 && y % TW_FINE == TW_FINE / 2;
      if (!(blocks || is_centre) || !encloses(walls, count, tw_node_position(s->ground, node))) continue;
      float *own = &survey->costs[y / TW_FINE][x / TW_FINE];
      if (blocks)
        survey->inside[y][x] = true;
      else if (cost > *own)
        *own = (float)cost;
    }
  }
  if (!blocks) survey->walls.count = first;
}

/* From lattice units of the terrain that is being read. */
static tw_point position_of(const surveyor *s, tw_far units) {
  if (!s->other) return (tw_point){(double)units.x / TW_UNIT, (double)units.y / TW_UNIT * s->ground->height};
  return tw_to_ground(s->ground, tw_move_out_of(s->other->pose, tw_to_world(s->other->terrain, units)));
}

static void add_path(surveyor *s, const tw_path *path, tw_far at, double cost) {
  size_t first = s->survey->walls.count;
  if (path->open && cost < INFINITY) return;
  for (size_t i = 0; i + path->open < path->count; i++) {
    tw_far a = path->points[i], b = path->points[(i + 1) % path->count];
    add_wall(s, position_of(s, (tw_far){a.x + at.x, a.y + at.y}),
             position_of(s, (tw_far){b.x + at.x, b.y + at.y}), 0);
  }
  if (!path->open) enclose(s, first, cost);
}

/* ---- A terrain's shapes ---- */

static void add_part(surveyor *s, const tw_part *part, tw_far cell) {
  tw_far at = {cell.x * TW_UNIT, cell.y * TW_UNIT};
  for (int lines = 0; lines < 2; lines++) {
    size_t first = s->survey->walls.count;
    for (uint32_t i = part->first[0]; i < part->first[TW_INNER + 1]; i++) {
      tw_vec a = part->segments[i].a, b = part->segments[i].b;
      if ((part->segments[i].stroke != TW_AREA) != lines) continue;
      add_wall(s, position_of(s, (tw_far){a.x + at.x, a.y + at.y}),
               position_of(s, (tw_far){b.x + at.x, b.y + at.y}), 0);
    }
    if (!lines) enclose(s, first, INFINITY);
  }
}

/* The full cells of another terrain need not lie on the lattice, so each run of them is an area. */
static void add_runs(surveyor *s, uint64_t cells, tw_far first) {
  while (cells) {
    int from = tw_lowest_bit(cells), to = from + tw_lowest_bit(~(cells >> from));
    int64_t left = (int64_t)from * TW_UNIT, right = (int64_t)to * TW_UNIT;
    tw_far corners[] = {{left, 0}, {right, 0}, {right, TW_UNIT}, {left, TW_UNIT}};
    add_path(s, &(tw_path){.points = corners, .count = 4}, (tw_far){first.x * TW_UNIT, first.y * TW_UNIT},
             INFINITY);
    cells &= ~tw_bit_span(from, to);
  }
}

static tw_status read_square(surveyor *s, tw_terrain *terrain, tw_far corner, int span) {
  const tw_window *window = terrain->window;
  TW_TRY(tw_gather_square(terrain, corner, span));
  for (size_t i = 0; i < window->planes.count; i++) {
    const tw_plane *plane = &window->planes.items[i];
    const tw_material *material = tw_terrain_material(terrain, plane->outline);
    if (!tw_filter_admits(&s->navigator->filter, material->category, material->mask,
                          material->role == TW_SENSOR))
      continue;
    for (int row = 0; row < span; row++) {
      if (plane->material != TW_NONE && !s->other) s->survey->solid[row] |= plane->rows[row];
      if (plane->material != TW_NONE && s->other)
        add_runs(s, plane->rows[row], (tw_far){corner.x, corner.y + row});
      for (uint64_t rest = plane->material == TW_NONE ? plane->rows[row] : 0; rest; rest &= rest - 1) {
        int col = tw_lowest_bit(rest);
        add_part(s, tw_part_of(window->patches.items[row * span + col], plane->outline),
                 (tw_far){corner.x + col, corner.y + row});
      }
    }
  }
  return s->status;
}

/* ---- Obstacles ---- */

static tw_status read_other_terrain(surveyor *s, const tw_obstacle *other) {
  enum { SPAN = 16 };
  tw_box units, box = tw_box_into(other->pose, tw_world_box(s->ground, s->cells));
  TW_TRY(tw_box_to_lattice(other->terrain, box, &units));
  tw_span cells = tw_span_meet(tw_cells_under(units), other->terrain->touched);
  if (tw_span_is_vast(cells)) return TW_TOO_LARGE;
  tw_span squares = tw_span_blocks(cells, SPAN);
  for (int64_t row = squares.low.y; row < squares.high.y; row++)
    for (int64_t col = squares.low.x; col < squares.high.x; col++)
      TW_TRY(read_square(s, other->terrain, (tw_far){col * SPAN, row * SPAN}, SPAN));
  return TW_OK;
}

static void add_obstacle(void *context, const tw_obstacle *obstacle) {
  surveyor *s = context;
  if (obstacle->terrain) {
    s->other = obstacle;
    if (obstacle->terrain != s->navigator->terrain && s->status == TW_OK)
      s->status = read_other_terrain(s, obstacle);
    s->other = NULL;
    return;
  }
  const tw_convex *part = &obstacle->part;
  size_t first = s->survey->walls.count;
  bool closed = !obstacle->chain && part->count > 2;
  for (int i = 0; i == 0 || i + !closed < part->count; i++)
    add_wall(s, tw_to_ground(s->ground, tw_move_out_of(obstacle->pose, part->points[i])),
             tw_to_ground(s->ground, tw_move_out_of(obstacle->pose, part->points[(i + 1) % part->count])),
             part->radius / s->ground->size.x);
  if (closed) enclose(s, first, INFINITY);
}

static int compare_walls(const void *left, const void *right) {
  const tw_wall *a = left, *b = right;
  const double keys[][2] = {
      {a->a.x, b->a.x}, {a->a.y, b->a.y}, {a->b.x, b->b.x}, {a->b.y, b->b.y}, {a->radius, b->radius}};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
  return 0;
}

/* ---- Costs ---- */

int tw_compare_costs(const void *left, const void *right) {
  const tw_cost *a = left, *b = right;
  if (a->type != b->type) return tw_order(a->type, b->type);
  return a->id != b->id ? tw_order(a->id, b->id) : tw_order(a->tile, b->tile);
}

/* The first cost that comes no earlier than this one, if it is of the same sheet or object. */
static const tw_cost *cost_from(const tw_navigator *navigator, tw_owner_type type, uint32_t id,
                                uint32_t tile) {
  const tw_cost *costs = navigator->costs.items, key = {.type = type, .id = id, .tile = tile};
  size_t low = 0;
  for (size_t high = navigator->costs.count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (tw_compare_costs(&costs[middle], &key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low < navigator->costs.count && costs[low].type == type && costs[low].id == id ? &costs[low] : NULL;
}

static tw_status outline_of_cell(const tw_terrain *terrain, const tw_sheet *sheet, const tw_cost *cost,
                                 tw_path *path) {
  tw_far across = sheet->col_step, down = sheet->row_step;
  const tw_far spanned[] = {{0, 0}, across, {across.x + down.x, across.y + down.y}, down};
  path->count = cost->count > 0 ? cost->count : 4;
  memcpy(path->points, spanned, sizeof spanned);
  for (size_t i = 0; i < cost->count; i++) TW_TRY(tw_to_units(terrain, cost->cell[i], &path->points[i]));
  return TW_OK;
}

/* The sheet's cells whose outlines reach those that are read, whatever shapes their tiles have. */
static tw_span range_of(const surveyor *s, const tw_sheet *sheet, const tw_path *outline) {
  tw_sheet outlined = *sheet;
  outlined.reach = (tw_span){{0, 0}, {1, 1}};
  for (size_t i = 0; i < outline->count; i++)
    outlined.reach = tw_span_join(outlined.reach, tw_span_at(outline->points[i].x, outline->points[i].y));
  outlined.cover = tw_sheet_cover(&outlined, sheet->bounds);
  return tw_sheet_range(&outlined, s->cells);
}

/* `cost` is the sheet's first. */
static tw_status add_sheet_costs(surveyor *s, const tw_sheet *sheet, const tw_cost *cost) {
  tw_far points[sizeof cost->cell / sizeof *cost->cell];
  tw_path path = {.points = points};
  TW_TRY(outline_of_cell(s->navigator->terrain, sheet, cost, &path));
  tw_span range = range_of(s, sheet, &path);
  tw_far shift = {sheet->origin.x / TW_UNIT - s->cells.low.x, sheet->origin.y / TW_UNIT - s->cells.low.y};
  uint32_t last = TW_NONE;
  for (int32_t row = (int32_t)range.low.y; row < range.high.y; row++) {
    for (int32_t col = (int32_t)range.low.x; col < range.high.x; col++) {
      uint32_t tile = tw_cells_get(&sheet->cells, col, row) & TW_MAX_TILE;
      if (tile != last) cost = cost_from(s->navigator, TW_CELL_OWNER, sheet->id, last = tile);
      if (!cost || cost->tile != tile) continue;
      if (!sheet->aligned || cost->factor < INFINITY)
        add_path(s, &path, tw_cell_origin(sheet, col, row), cost->factor);
      else if (tw_span_holds(s->cells,
                             tw_span_at(s->cells.low.x + col + shift.x, s->cells.low.y + row + shift.y)))
        s->survey->solid[row + shift.y] |= (uint64_t)1 << (col + shift.x);
    }
  }
  return s->status;
}

static tw_status add_costs(surveyor *s) {
  const tw_terrain *terrain = s->navigator->terrain;
  for (size_t i = 0; i < terrain->sheets.count; i++) {
    const tw_sheet *sheet = terrain->sheets.items[i];
    if (!tw_spans_overlap(tw_sheet_place(sheet, sheet->bounds), s->cells)) continue;
    const tw_cost *cost = cost_from(s->navigator, TW_CELL_OWNER, sheet->id, 0);
    if (cost) TW_TRY(add_sheet_costs(s, sheet, cost));
  }
  tw_near search;
  tw_search(&search, &terrain->objects, s->cells);
  for (const tw_object *object; (object = tw_next(&search));) {
    const tw_cost *cost = cost_from(s->navigator, TW_OBJECT_OWNER, object->entry.id, 0);
    for (size_t i = 0; cost && i < object->figure->count; i++)
      add_path(s, &object->figure->paths[i], (tw_far){0, 0}, cost->factor);
  }
  return s->status;
}

tw_status tw_survey_chunk(tw_navigator *navigator, tw_vec first, bool has_obstacles) {
  tw_survey *survey = &navigator->survey;
  int margin = tw_survey_margin(&navigator->ground), span = TW_CHUNK + 2 * margin;
  tw_span cells = tw_span_of((tw_rect){first.x - margin, first.y - margin, span, span});
  surveyor s = {navigator, survey, &navigator->ground, cells, TW_OK, NULL};
  survey->corner = (tw_vec){first.x - 1, first.y - 1};
  survey->beyond = margin - 1;
  survey->has_areas = survey->has_costs = false;
  survey->walls.count = 0;
  memset(survey->solid, 0, sizeof survey->solid);
  TW_TRY(read_square(&s, navigator->terrain, cells.low, span));
  if (navigator->costs.count > 0) TW_TRY(add_costs(&s));
  if (!has_obstacles) return TW_OK;
  /* The order of bodies in a space depends on its past, and answers must not. */
  size_t own = survey->walls.count;
  tw_each_obstacle(&navigator->obstacles, tw_world_box(s.ground, cells), &navigator->filter, add_obstacle,
                   &s);
  if (survey->walls.count > own)
    qsort(survey->walls.items + own, survey->walls.count - own, sizeof(tw_wall), compare_walls);
  return s.status;
}
