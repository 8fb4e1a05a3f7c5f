/* Closes the gaps and steps between shapes in one cell. Each gives way to those before it, so what is
 * already welded stays put, and a point on a border only slides along it. */
#include <math.h>
#include <string.h>

#include "overlay.h"

/* Distance, with the weld on each axis as the unit. */
static double gap(tw_vec a, tw_vec b, tw_vec weld) {
  return fmax(fabs((double)a.x - b.x) / weld.x, fabs((double)a.y - b.y) / weld.y);
}

static bool on_border(int32_t coordinate) {
  return coordinate == 0 || coordinate == TW_UNIT;
}

static bool may_move(tw_vec from, tw_vec to) {
  return (from.x == to.x || !on_border(from.x)) && (from.y == to.y || !on_border(from.y));
}

static bool is_inside(tw_vec point) {
  return !on_border(point.x) && !on_border(point.y);
}

static bool is_inner(const tw_segment *segment) {
  return tw_side_of(segment->a, segment->b) == TW_INNER;
}

/* Finds the foot of the perpendicular from the point, if it lies between the segment's ends. */
static bool project(tw_vec point, const tw_segment *segment, tw_vec *foot) {
  tw_vec along = tw_sub(segment->b, segment->a);
  int64_t part = tw_dot(tw_sub(point, segment->a), along), whole = tw_dot(along, along);
  if (part <= 0 || part >= whole) return false;
  *foot = (tw_vec){segment->a.x + (int32_t)tw_round_div(along.x * part, whole),
                   segment->a.y + (int32_t)tw_round_div(along.y * part, whole)};
  return true;
}

/* The nearest corner of the earlier shapes, or failing that the nearest point of their edges. */
static tw_vec settle(tw_vec point, const tw_segment *earlier, size_t count, tw_vec weld, bool areas_only) {
  for (int on_edges = 0; on_edges < 2; on_edges++) {
    tw_vec best = point;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
      tw_vec target = earlier[i].a;
      if (areas_only && !tw_bounds_area(earlier[i].stroke)) continue;
      /* The end of a one-way top is the start of nothing. */
      if (!areas_only && gap(point, earlier[i].b, weld) < gap(point, target, weld)) target = earlier[i].b;
      if (on_edges && !(is_inner(&earlier[i]) && project(point, &earlier[i], &target))) continue;
      double distance = gap(point, target, weld);
      if (distance >= least || !may_move(point, target)) continue;
      least = distance;
      best = target;
    }
    if (least <= 1) return best;
  }
  return point;
}

static int64_t twice_area(const tw_segment *ring, size_t count) {
  int64_t area = 0;
  for (size_t i = 0; i < count; i++) area += tw_cross(ring[i].a, ring[i].b);
  return area;
}

/* Settles a copy of the polygon, made after it, and keeps that unless it has been squashed. */
static tw_status settle_corners(const tw_allocator *allocator, tw_segments *segments, size_t first,
                                tw_vec weld) {
  size_t count = segments->count - first;
  if (!TW_RESERVE(allocator, *segments, count)) return TW_NO_MEMORY;
  tw_segment *ring = segments->items + first, *copy = ring + count;
  memcpy(copy, ring, count * sizeof *ring);
  for (size_t i = 0; i < count; i++)
    copy[i].a = copy[(i + count - 1) % count].b = settle(ring[i].a, segments->items, first, weld, true);
  if (twice_area(copy, count) * 4 > twice_area(ring, count)) memcpy(ring, copy, count * sizeof *ring);
  return TW_OK;
}

static tw_status bend(const tw_allocator *allocator, tw_segments *segments, size_t index, tw_vec corner) {
  tw_segment rest = segments->items[index];
  rest.a = corner;
  if (segments->count >= TW_MAX_CELL_EDGES) return TW_TOO_COMPLEX;
  if (!TW_PUSH(allocator, *segments, rest)) return TW_NO_MEMORY;
  segments->items[index].b = corner;
  return TW_OK;
}

/* Bends the polygon's nearest edge through a corner of an earlier one. */
static tw_status bend_through(const tw_allocator *allocator, tw_segments *segments, size_t first,
                              tw_vec corner, tw_vec weld) {
  size_t best = first;
  double least = INFINITY;
  for (size_t i = first; i < segments->count; i++) {
    tw_vec foot;
    if (tw_same(segments->items[i].a, corner)) return TW_OK;
    if (!is_inner(&segments->items[i]) || !project(corner, &segments->items[i], &foot)) continue;
    double distance = gap(corner, foot, weld);
    if (distance >= least) continue;
    least = distance;
    best = i;
  }
  /* An edge that runs into a border at a slant comes close to its corners without leaving any gap. */
  if (least > 1 || (on_border(corner.x) && on_border(corner.y))) return TW_OK;
  return bend(allocator, segments, best, corner);
}

tw_status tw_weld_polygon(const tw_allocator *allocator, tw_segments *segments, size_t first, tw_vec weld) {
  if (first == 0 || first == segments->count) return TW_OK;
  TW_TRY(settle_corners(allocator, segments, first, weld));
  for (size_t i = 0; i < first; i++)
    if (tw_bounds_area(segments->items[i].stroke))
      TW_TRY(bend_through(allocator, segments, first, segments->items[i].a, weld));
  return TW_OK;
}

/* Bends every face that passes near the corner, so that the two faces of a line stay together. */
static tw_status bend_line(const tw_allocator *allocator, tw_segments *segments, size_t first, tw_vec corner,
                           tw_vec weld) {
  if (!is_inside(corner)) return TW_OK;
  for (size_t i = first, count = segments->count; i < count; i++) {
    tw_vec foot;
    if (is_inner(&segments->items[i]) && project(corner, &segments->items[i], &foot) &&
        gap(corner, foot, weld) <= 1)
      TW_TRY(bend(allocator, segments, i, corner));
  }
  return TW_OK;
}

tw_status tw_weld_line(const tw_allocator *allocator, tw_segments *segments, size_t first, tw_vec weld) {
  for (size_t i = first; i < segments->count; i++) {
    tw_segment *face = &segments->items[i];
    if (is_inside(face->a)) face->a = settle(face->a, segments->items, first, weld, false);
    if (is_inside(face->b)) face->b = settle(face->b, segments->items, first, weld, false);
  }
  for (size_t i = 0; i < first; i++) {
    tw_segment other = segments->items[i];
    TW_TRY(bend_line(allocator, segments, first, other.a, weld));
    if (other.stroke == TW_LEDGE) TW_TRY(bend_line(allocator, segments, first, other.b, weld));
  }
  return TW_OK;
}
