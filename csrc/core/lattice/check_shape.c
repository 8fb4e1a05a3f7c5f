/* Whether a shape's points describe a simple polygon or a line. */
#include <math.h>

#include "lattice.h"

/* Points are rounded to this many steps across the shape, which makes the tests exact. */
enum { STEPS = 1 << 26 };

/* 0 for a point that only rounding keeps off the line. */
static int side_of(tw_vec point, tw_vec a, tw_vec b) {
  tw_vec along = tw_sub(b, a);
  int64_t side = tw_cross(along, tw_sub(point, a));
  return tw_abs(side) <= 2 * (tw_abs(along.x) + tw_abs(along.y)) ? 0 : tw_order(side, 0);
}

static bool lies_on(tw_vec point, tw_vec a, tw_vec b) {
  return side_of(point, a, b) == 0 && tw_dot(tw_sub(a, point), tw_sub(b, point)) <= 0;
}

static bool edges_cross(tw_vec a, tw_vec b, tw_vec c, tw_vec d) {
  return side_of(c, a, b) * side_of(d, a, b) < 0 && side_of(a, c, d) * side_of(b, c, d) < 0;
}

/* Whether `ray` points into the wedge that turns from `from` to `to`. */
static bool in_wedge(tw_vec ray, tw_vec from, tw_vec to) {
  bool after = tw_cross(from, ray) > 0, before = tw_cross(ray, to) > 0;
  return tw_cross(from, to) >= 0 ? after && before : after || before;
}

static bool runs_along(tw_vec a, tw_vec b) {
  return tw_cross(a, b) == 0 && tw_dot(a, b) > 0;
}

/* Whether the corner at points[i] passes through the outline where it touches edge j. Touching alone is
 * allowed: it is how people draw a hole or a pinch with one polygon. */
static bool crosses_at_corner(const tw_vec *points, size_t count, size_t i, size_t j) {
  tw_vec corner = points[i], start = points[j], end = points[(j + 1) % count];
  if (i == j || tw_same(corner, end) || !lies_on(corner, start, end)) return false;
  tw_vec from = tw_sub(tw_same(corner, start) ? points[(j + count - 1) % count] : start, corner);
  tw_vec to = tw_sub(end, corner);
  tw_vec in = tw_sub(points[(i + count - 1) % count], corner), out = tw_sub(points[(i + 1) % count], corner);
  if (runs_along(in, from) || runs_along(in, to) || runs_along(out, from) || runs_along(out, to))
    return false;
  return !runs_along(from, to) && in_wedge(in, from, to) != in_wedge(out, from, to);
}

static tw_status check_polygon(const tw_vec *points, size_t count) {
  double area = 0, length = 0;
  for (size_t i = 0; i < count; i++) {
    tw_vec a = points[i], b = points[(i + 1) % count];
    area += (double)tw_cross(a, b);
    length += fabs((double)b.x - a.x) + fabs((double)b.y - a.y);
    for (size_t j = 0; j < count; j++) {
      if (j > i && edges_cross(a, b, points[j], points[(j + 1) % count])) return TW_SELF_CROSSING;
      if (crosses_at_corner(points, count, i, j)) return TW_SELF_CROSSING;
    }
  }
  /* Rounding alone can give collinear points a strip of area about a step wide. */
  return fabs(area) > 4 * length ? TW_OK : TW_DEGENERATE;
}

tw_status tw_check_shape(const tw_shape *shape) {
  if (shape->count > TW_MAX_VERTICES) return TW_TOO_LARGE;
  double reach = 0;
  for (size_t i = 0; i < shape->count; i++) {
    tw_point point = shape->points[i], first = shape->points[0];
    if (!isfinite(point.x) || !isfinite(point.y)) return TW_NOT_FINITE;
    reach = fmax(reach, fmax(fabs(point.x - first.x), fabs(point.y - first.y)));
  }
  if (!isfinite(reach)) return TW_OUT_OF_RANGE;
  if (reach == 0) return TW_DEGENERATE;
  if (shape->open) return TW_OK;

  int exponent; /* a power of two scales without rounding, so points that touch still do */
  (void)frexp(reach, &exponent);
  tw_vec points[TW_MAX_VERTICES];
  size_t count = 0;
  for (size_t i = 0; i < shape->count; i++) {
    tw_vec point = {(int32_t)lround(ldexp(shape->points[i].x - shape->points[0].x, -exponent) * STEPS),
                    (int32_t)lround(ldexp(shape->points[i].y - shape->points[0].y, -exponent) * STEPS)};
    if (count == 0 || !tw_same(point, points[count - 1])) points[count++] = point;
  }
  if (count > 1 && tw_same(points[0], points[count - 1])) count--;
  return count < 3 ? TW_DEGENERATE : check_polygon(points, count);
}
