/* Points as Box2D can take them. */
#include "engine.h"

#include "../core/base/polygon.h"

#include <math.h>

#define MIN_SEGMENT 0.00505 /* Box2D 2.4 asserts at 5 mm */
#define MIN_SIZE 0.001
/* The share of its distance from the origin that an edge needs in single precision. */
#define PRECISION 5e-7

static bool apart(tw_point a, tw_point b, double distance) {
  return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y) > distance * distance;
}

static bool finish_chain(twb_geometry *chain) {
  twb_vec *points = chain->points;
  int kept = 2;
  for (int i = 2; i < chain->count; i++) {
    tw_point last = {points[kept - 1].x, points[kept - 1].y}, next = {points[i].x, points[i].y};
    if (i == chain->count - 1 || apart(last, next, MIN_SEGMENT)) points[kept++] = points[i];
  }
  return (chain->count = kept) >= 4;
}

static bool finish_polygon(twb_geometry *polygon, const double *numbers, double meter) {
  tw_point points[TW_POLYGON_POINTS], centre = {0, 0};
  size_t count = 0;
  double least = MIN_SIZE, area = 0;
  if (polygon->count > TW_POLYGON_POINTS) return false;
  for (int i = 0; i < polygon->count; i++) {
    tw_point next = points[count] = (tw_point){numbers[2 * i] / meter, numbers[2 * i + 1] / meter};
    least = fmax(least, PRECISION * fmax(fabs(next.x), fabs(next.y)));
    if (count == 0 || (apart(points[count - 1], next, least) && apart(points[0], next, least))) count++;
  }
  if (tw_fit_polygon(points, &count, least) != TW_POLYGON_OK) return false;
  for (size_t i = 2; i < count; i++) {
    tw_point a = points[0], b = points[i - 1], c = points[i];
    double part = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    area += part;
    centre = (tw_point){centre.x + part * (a.x + b.x + c.x) / 3, centre.y + part * (a.y + b.y + c.y) / 3};
  }
  centre = (tw_point){centre.x / area, centre.y / area};
  *polygon = (twb_geometry){TWB_POLYGON, polygon->points, (int)count, 0, {(float)centre.x, (float)centre.y},
                            INFINITY};
  for (size_t i = 0; i < count; i++) {
    polygon->points[i] = (twb_vec){(float)points[i].x, (float)points[i].y};
    polygon->thickness =
        fminf(polygon->thickness, (float)tw_height_over(points[i], points[(i + 1) % count], centre));
  }
  return true;
}

static bool finish_round(const twb_geometry *round) {
  const twb_vec *ends = round->points;
  if (round->radius < MIN_SIZE || round->count != (round->kind == TWB_CAPSULE ? 2 : 1)) return false;
  return round->count == 1 ||
         apart((tw_point){ends[0].x, ends[0].y}, (tw_point){ends[1].x, ends[1].y}, MIN_SEGMENT);
}

tw_status twb_make_geometry(twb_engine *engine, const double *numbers, size_t count, double meter,
                            twb_geometry *geometry, tw_box *bounds) {
  if (count > INT32_MAX / 16) return TW_TOO_LARGE;
  if (!TW_RESERVE(&engine->allocator, engine->points, count)) return TW_NO_MEMORY;
  size_t ghosts = geometry->kind == TWB_CHAIN;
  tw_box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
  for (size_t i = 0; i < count; i++) {
    double x = numbers[2 * i] / meter, y = numbers[2 * i + 1] / meter;
    if (!(fabs(x) < 4 * TWB_EXTENT && fabs(y) < 4 * TWB_EXTENT)) return TW_OUT_OF_RANGE;
    engine->points.items[i] = (twb_vec){(float)x, (float)y};
    if (i < ghosts || i + ghosts >= count) continue;
    box = (tw_box){x < box.x1 ? x : box.x1, y < box.y1 ? y : box.y1, x > box.x2 ? x : box.x2,
                   y > box.y2 ? y : box.y2};
  }
  *bounds = box;
  geometry->points = engine->points.items;
  geometry->count = (int)count;
  geometry->thickness = geometry->radius;
  bool usable = geometry->kind == TWB_CHAIN     ? finish_chain(geometry)
                : geometry->kind == TWB_POLYGON ? finish_polygon(geometry, numbers, meter)
                                                : finish_round(geometry);
  return usable ? TW_OK : TW_DEGENERATE;
}
