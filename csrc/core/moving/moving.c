/* A moving terrain's frame and its weight. */
#include "moving.h"

static tw_status start_moving(tw_terrain *terrain, tw_moving_def def) {
  const double MOST_CELLS_IN_A_VEC = 4096;
  tw_terrain_def *own = &terrain->def;
  double least = fmin(own->cell_width, own->cell_height), most = fmax(own->cell_width, own->cell_height);
  own->extent = fmin(def.reach, fmin(TW_BODY_REACH * most, MOST_CELLS_IN_A_VEC * least));
  tw_span cells = tw_occupied_cells(terrain);
  if (!tw_span_is_empty(cells) && (def.centred || tw_distance_out(terrain, cells) > own->extent / 2)) {
    tw_far middle = {(cells.low.x + cells.high.x) * (TW_UNIT / 2),
                     (cells.low.y + cells.high.y) * (TW_UNIT / 2)};
    tw_point shift = tw_to_world(terrain, middle);
    own->x -= shift.x;
    own->y -= shift.y;
  }
  def.skin = fmin(def.skin, least / 16);
  terrain->body.moving = true;
  terrain->body.def = def;
  terrain->body.pose = (tw_pose){0, 0, 1, 0};
  tw_recount_cells(terrain);
  TW_TRY(tw_check_room_for_cells(terrain, 0));
  TW_TRY(tw_check_extent(terrain, cells));
  return tw_mark_changed(terrain, cells);
}

tw_status tw_terrain_set_moving(tw_terrain *terrain, tw_moving_def def, tw_point *origin) {
  if (!(def.skin > 0 && def.reach > 0) || terrain->chunks.stats.rebuilds > 0) return TW_BAD_ARGUMENT;
  tw_terrain_def before = terrain->def;
  tw_status status = start_moving(terrain, def);
  terrain->body.moving = status == TW_OK;
  if (status != TW_OK) terrain->def = before;
  *origin = (tw_point){terrain->def.x, terrain->def.y};
  return status;
}

void tw_terrain_set_pose(tw_terrain *terrain, tw_pose pose) {
  terrain->body.pose = pose;
}

tw_pose tw_terrain_pose(const tw_terrain *terrain) {
  return terrain->body.moving ? terrain->body.pose : (tw_pose){0, 0, 1, 0};
}

tw_far tw_hull_corner(const tw_terrain *terrain) {
  tw_box units = {0, 0, 0, 0};
  (void)tw_box_to_lattice(terrain, units, &units);
  return tw_span_blocks(tw_cells_under(units), TW_CHUNK).low;
}

/* ---- Weight ---- */

typedef struct scales {
  const tw_terrain *terrain;
  const double *densities;
  double mass, moment; /* the second moment is about the frame's origin */
  tw_point first_moment;
  tw_point directions[TW_RIM_POINTS];
  double furthest[TW_RIM_POINTS];
  tw_weight weight;
} scales;

static void push_rim(scales *s, int direction, double out, tw_point point) {
  if (out <= s->furthest[direction]) return;
  s->furthest[direction] = out;
  s->weight.rim[direction] = point;
}

/* The second half of the directions are the opposites of the first. */
static void stretch_rim(scales *s, tw_point point) {
  for (int i = 0; i < TW_RIM_POINTS / 2; i++) {
    double out = tw_inner(point, s->directions[i]);
    push_rim(s, i, out, point);
    push_rim(s, i + TW_RIM_POINTS / 2, -out, point);
  }
}

static tw_point vertex_of(const scales *s, const tw_path *path, size_t index, tw_far at) {
  return tw_to_world(s->terrain, (tw_far){at.x + path->points[index].x, at.y + path->points[index].y});
}

static void weigh_path(scales *s, const tw_path *path, tw_far at) {
  /* Turning y over reverses the winding. */
  double density = path->open ? 0 : s->densities[path->material] * (s->terrain->def.y_up ? -1 : 1);
  bool collides = tw_role_of(s->terrain, path->material) != TW_SENSOR;
  tw_box *box = &s->weight.box;
  tw_point a = vertex_of(s, path, path->count - 1, at), b;
  for (size_t i = 0; i < path->count; i++, a = b) {
    b = vertex_of(s, path, i, at);
    *box = (tw_box){b.x < box->x1 ? b.x : box->x1, b.y < box->y1 ? b.y : box->y1,
                    b.x > box->x2 ? b.x : box->x2, b.y > box->y2 ? b.y : box->y2};
    if (collides) stretch_rim(s, b);
    double part = density * (a.x * b.y - b.x * a.y) / 2;
    s->mass += part;
    s->first_moment.x += part * (a.x + b.x) / 3;
    s->first_moment.y += part * (a.y + b.y) / 3;
    s->moment += part * (a.x * a.x + a.x * b.x + b.x * b.x + a.y * a.y + a.y * b.y + b.y * b.y) / 6;
  }
}

static tw_status weigh_stamp(void *context, const tw_stamp *stamp) {
  for (size_t i = 0; i < stamp->figure->count; i++) weigh_path(context, &stamp->figure->paths[i], stamp->at);
  return TW_OK;
}

tw_weight tw_terrain_weigh(const tw_terrain *terrain, const double *densities) {
  /* No trigonometry, whose last digits differ between systems. */
  static const tw_point QUARTER[] = {{1, 0}, {12, 5}, {1, 1}, {5, 12}};
  scales s = {.terrain = terrain, .densities = densities};
  s.weight.skin = terrain->def.filled ? 0 : terrain->body.def.skin;
  s.weight.box = (tw_box){INFINITY, INFINITY, -INFINITY, -INFINITY};
  for (int i = 0; i < TW_RIM_POINTS; i++) {
    s.directions[i] = i < 4 ? QUARTER[i] : (tw_point){-s.directions[i - 4].y, s.directions[i - 4].x};
    s.furthest[i] = -INFINITY;
  }
  (void)tw_each_stamp(terrain, tw_occupied_cells(terrain), weigh_stamp, &s);
  if (s.weight.box.x1 > s.weight.box.x2) s.weight.box = (tw_box){0, 0, 0, 0};
  if (!(s.mass > 0)) return s.weight;
  tw_point centre = {s.first_moment.x / s.mass, s.first_moment.y / s.mass};
  s.weight.mass = s.mass;
  s.weight.centre = centre;
  s.weight.inertia = s.moment - s.mass * (centre.x * centre.x + centre.y * centre.y);
  return s.weight;
}
