/* What can be seen from a point.
 *
 * Each quarter of the view is a picture in perspective. Looking along x, a point (x, y) appears at y / x,
 * from -1 to 1, with a nearness of 1 / x. A straight face then has a nearness that is linear across the
 * picture, so what is seen is the upper envelope of some line segments. Merging envelopes in pairs finds that
 * in n log n, with no angles, and faces may cross each other. */
#include "navigator.h"

/* Straight sides in a quarter of the rim, and of a round shape. */
enum { RIM_SIDES = 16, ROUND_SIDES = 4 };

/* Part of a face in the picture. Its nearness at t is base + slope * t. */
typedef struct sliver {
  double from, to, base, slope;
} sliver;

typedef TW_ARRAY(sliver) slivers;

typedef struct viewer {
  tw_query query; /* first, so that it leads to the viewer */
  const tw_allocator *allocator;
  tw_point eye;
  TW_ARRAY(tw_face) faces; /* with solid on the side of positive area */
  slivers own, merged;
  TW_ARRAY(size_t) ends; /* of each envelope in `own` */
  tw_points polygon;
} viewer;

static tw_point quarter_turned(tw_point vector, int quarters) {
  while (quarters-- > 0) vector = (tw_point){-vector.y, vector.x};
  return vector;
}

/* One of 4 x `sides` directions around the circle, of length 1. */
static tw_point spoke(int index, int sides) {
  double across = 2.0 * (index % sides) / sides - 1, length = sqrt(1 + across * across);
  return quarter_turned((tw_point){1 / length, across / length}, index / sides % 4);
}

/* ---- The faces ---- */

static void add_face(viewer *v, tw_point a, tw_point b) {
  if (v->query.local != &v->query.probe)
    a = tw_move_out_of(v->query.pose, a), b = tw_move_out_of(v->query.pose, b);
  if (!TW_PUSH(v->allocator, v->faces, (tw_face){a, b})) v->query.status = TW_NO_MEMORY;
}

static tw_point furthest_along(const tw_convex *shape, tw_point direction) {
  tw_point best = shape->points[0];
  for (int i = 1; i < shape->count; i++)
    if (tw_inner(shape->points[i], direction) > tw_inner(best, direction)) best = shape->points[i];
  return tw_along(best, direction, shape->radius);
}

static void take_facet(tw_query *query, const tw_facet *facet) {
  const tw_convex *shape = &facet->shape;
  if (shape->radius == 0) add_face((viewer *)query, shape->points[0], shape->points[1]);
  for (int i = 0; shape->radius > 0 && i < 4 * ROUND_SIDES; i++)
    add_face((viewer *)query, furthest_along(shape, spoke(i, ROUND_SIDES)),
             furthest_along(shape, spoke(i + 1, ROUND_SIDES)));
}

/* An eye that lies on a face would see it edge on, and so through it. */
static void lift_eye(viewer *v, double height) {
  for (size_t i = 0; i < v->faces.count; i++) {
    tw_face face = v->faces.items[i];
    tw_point off = tw_off_segment(face.a, face.b, v->eye);
    if (tw_inner(off, off) < height * height / 4 && tw_distance(face.a, face.b) > 0)
      v->eye = tw_along(v->eye, tw_outward(tw_minus(face.b, face.a)), height);
  }
}

/* ---- One quarter ---- */

/* The ends are relative to the eye, and the face shows its front if they run from right to left. There must
 * be room. */
static void add_sliver(viewer *v, tw_point right, tw_point left) {
  double area = tw_outer(left, right);
  if (!(area > 0) || (left.x <= 0 && right.x <= 0)) return;
  double from = left.x > 0 ? tw_greater(-1, left.y / left.x) : -1,
         to = right.x > 0 ? tw_lesser(1, right.y / right.x) : 1;
  if (from >= to) return;
  v->own.items[v->own.count++] = (sliver){from, to, (right.y - left.y) / area, (left.x - right.x) / area};
  v->ends.items[v->ends.count++] = v->own.count;
}

static double nearness(const sliver *s, double at) {
  return s->base + s->slope * at;
}

static void keep(slivers *out, size_t first, const sliver *s, double from, double to) {
  sliver *last = out->count > first ? &out->items[out->count - 1] : NULL;
  if (from >= to) return;
  if (last && last->to == from && last->base == s->base && last->slope == s->slope)
    last->to = to;
  else
    out->items[out->count++] = (sliver){from, to, s->base, s->slope};
}

static void keep_nearer(slivers *out, size_t first, const sliver *a, const sliver *b, double from,
                        double to) {
  double before = nearness(a, from) - nearness(b, from), after = nearness(a, to) - nearness(b, to);
  if (before * after >= 0) {
    keep(out, first, before + after >= 0 ? a : b, from, to);
    return;
  }
  double crossing = tw_lesser(to, from + (to - from) * before / (before - after));
  keep(out, first, before > 0 ? a : b, from, crossing);
  keep(out, first, before > 0 ? b : a, crossing, to);
}

/* Appends the envelope of two that lie one after the other: from `a` to `b`, and from there to `end`. */
static void merge(slivers *out, const sliver *a, const sliver *b, const sliver *end) {
  const sliver *middle = b;
  size_t first = out->count;
  for (double at = -1; a < middle || b < end;) {
    double own = a < middle ? tw_greater(at, a->from) : INFINITY,
           other = b < end ? tw_greater(at, b->from) : INFINITY;
    at = own == other  ? tw_lesser(a->to, b->to)
         : own < other ? tw_lesser(a->to, other)
                       : tw_lesser(b->to, own);
    if (own == other)
      keep_nearer(out, first, a, b, own, at);
    else
      keep(out, first, own < other ? a : b, tw_lesser(own, other), at);
    a += a < middle && a->to <= at;
    b += b < end && b->to <= at;
  }
}

static tw_status find_envelope(viewer *v) {
  for (size_t *ends = v->ends.items; v->ends.count > 1; v->ends.count = (v->ends.count + 1) / 2) {
    v->merged.count = 0;
    if (!TW_RESERVE(v->allocator, v->merged, 4 * v->own.count)) return TW_NO_MEMORY;
    for (size_t i = 0, start = 0; i < v->ends.count; i += 2) {
      size_t end = ends[i + 1 < v->ends.count ? i + 1 : i];
      merge(&v->merged, v->own.items + start, v->own.items + ends[i], v->own.items + end);
      ends[i / 2] = v->merged.count;
      start = end;
    }
    slivers done = v->merged;
    v->merged = v->own;
    v->own = done;
  }
  return TW_OK;
}

/* Leaves out a corner that only rounding makes. There must be room. */
static void add_corner(tw_points *polygon, tw_point corner, double finest) {
  tw_point *end = polygon->items + polygon->count;
  if (polygon->count >= 1 && tw_distance(end[-1], corner) <= finest) return;
  if (polygon->count >= 2 &&
      tw_distance(tw_off_segment(end[-2], corner, end[-1]), (tw_point){0, 0}) <= finest)
    polygon->count--;
  polygon->items[polygon->count++] = corner;
}

static tw_status look_along(viewer *v, int quarter, double radius) {
  int back = (4 - quarter) % 4;
  v->own.count = v->ends.count = 0;
  if (!TW_RESERVE(v->allocator, v->own, v->faces.count + RIM_SIDES) ||
      !TW_RESERVE(v->allocator, v->ends, v->faces.count + RIM_SIDES))
    return TW_NO_MEMORY;
  for (int i = 0; i < RIM_SIDES; i++)
    add_sliver(v, tw_along((tw_point){0, 0}, spoke(i + 1, RIM_SIDES), radius),
               tw_along((tw_point){0, 0}, spoke(i, RIM_SIDES), radius));
  for (size_t i = 0; i < v->faces.count; i++)
    add_sliver(v, quarter_turned(tw_minus(v->faces.items[i].a, v->eye), back),
               quarter_turned(tw_minus(v->faces.items[i].b, v->eye), back));
  TW_TRY(find_envelope(v));
  if (!TW_RESERVE(v->allocator, v->polygon, 2 * v->own.count)) return TW_NO_MEMORY;
  for (size_t i = 0; i < 2 * v->own.count; i++) {
    const sliver *s = &v->own.items[i / 2];
    double at = i % 2 ? s->to : s->from, depth = 1 / nearness(s, at);
    /* Rounding can leave a crack between two faces that meet. */
    if (s->to - s->from > TW_GIVE / 64 && depth > 0 && depth <= 2 * radius)
      add_corner(&v->polygon, quarter_turned((tw_point){depth, at * depth}, quarter), radius * TW_GIVE / 64);
  }
  return TW_OK;
}

/* Takes out the first point if it is no corner, and the last, which may be the same. */
static void close_polygon(tw_points *polygon, double finest) {
  tw_point *points = polygon->items;
  if (polygon->count <= 3) return;
  if (tw_distance(points[0], points[polygon->count - 1]) <= finest) polygon->count--;
  tw_point off = tw_off_segment(points[polygon->count - 1], points[1], points[0]);
  if (sqrt(tw_inner(off, off)) <= finest) points[0] = points[--polygon->count];
}

static tw_status look(viewer *v, tw_terrain *terrain, tw_pose pose, tw_space *space, double radius) {
  if (space) {
    tw_space_ignore_moving(space);
    TW_TRY(tw_space_ask(space, &v->query));
  }
  if ((!space || terrain->body.moving) && tw_query_begin(&v->query)) {
    tw_query_enter(&v->query, pose);
    tw_query_terrain(&v->query, terrain);
  }
  TW_TRY(v->query.status);
  lift_eye(v, tw_lesser(terrain->def.cell_width, terrain->def.cell_height) * 0x1p-20);
  for (int quarter = 0; quarter < 4; quarter++) TW_TRY(look_along(v, quarter, radius));
  close_polygon(&v->polygon, radius * TW_GIVE / 64);
  for (size_t i = 0; i < v->polygon.count; i++)
    v->polygon.items[i] = tw_along(v->eye, v->polygon.items[i], 1);
  return TW_OK;
}

tw_status tw_find_visible(tw_terrain *terrain, tw_pose pose, tw_space *space, tw_point eye, double radius,
                          tw_filter filter, tw_route *polygon) {
  double cell = tw_lesser(terrain->def.cell_width, terrain->def.cell_height);
  TW_TRY(tw_check_place(eye));
  if (!(radius >= 0)) return TW_BAD_ARGUMENT;
  if (radius > TW_MAX_SIGHT * cell) return TW_TOO_LARGE;
  radius = tw_greater(radius, cell * 0x1p-20);
  viewer v = {.query = {.quest = TW_FACES,
                        .filter = filter,
                        .probe = {.points = {eye}, .count = 1, .radius = radius},
                        .visit = take_facet},
              .allocator = &terrain->allocator,
              .eye = eye};
  tw_status status = look(&v, terrain, pose, space, radius);
  if (status == TW_OK)
    *polygon = (tw_route){TW_FOUND, v.polygon.items, v.polygon.count, 0, terrain->allocator};
  TW_FREE(v.allocator, v.faces.items, v.own.items, v.merged.items, v.ends.items,
          status == TW_OK ? NULL : v.polygon.items);
  return status;
}

tw_status tw_terrain_visible(tw_terrain *terrain, tw_point eye, double radius, const tw_filter *filter,
                             tw_route *polygon) {
  return tw_find_visible(terrain, (tw_pose){0, 0, 1, 0}, NULL, eye, radius,
                         filter ? *filter : tw_default_filter(), polygon);
}
