#include "polygon.h"

#include <string.h>

#include "plane.h"

#define STRAIGHT 1e-4

double tw_height_over(tw_point a, tw_point b, tw_point point) {
  tw_point along = tw_minus(b, a);
  return tw_outer(along, tw_minus(point, a)) / sqrt(tw_inner(along, along));
}

static void wind(tw_point *points, size_t count) {
  double area = 0;
  for (size_t i = 0; i < count; i++) area += tw_outer(points[i], points[(i + 1) % count]);
  for (size_t i = 0; area < 0 && i < count / 2; i++) {
    tw_point first = points[i];
    points[i] = points[count - 1 - i];
    points[count - 1 - i] = first;
  }
}

tw_polygon_fault tw_fit_polygon(tw_point *points, size_t *count, double least) {
  size_t n = *count;
  wind(points, n);
  for (size_t i = 0; i < n; i++) {
    double thickness = 0;
    for (size_t k = 0; k < n; k++) {
      double above = tw_height_over(points[i], points[(i + 1) % n], points[k]);
      double dx = points[k].x - points[i].x, dy = points[k].y - points[i].y;
      if (above < -STRAIGHT) return TW_POLYGON_CONCAVE;
      if (k != i && dx * dx + dy * dy < least * least) return TW_POLYGON_REPEATS;
      thickness = above > thickness ? above : thickness;
    }
    if (thickness < least) return TW_POLYGON_FLAT;
  }
  for (size_t i = 0; i < n && n > 3;) {
    if (tw_height_over(points[(i + n - 1) % n], points[(i + 1) % n], points[i]) > -STRAIGHT)
      memmove(points + i, points + i + 1, (--n - i) * sizeof *points);
    else
      i++;
  }
  *count = n;
  return n < 3 ? TW_POLYGON_FLAT : TW_POLYGON_OK;
}
