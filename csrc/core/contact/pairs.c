#include "pairs.h"

#include <math.h>

#define TOP_BELT_SPEED 400.0
#define SAME_LINE 0.01

double tw_belt_speed(double surface_speed, bool y_up) {
  return fmin(fmax(y_up ? surface_speed : -surface_speed, -TOP_BELT_SPEED), TOP_BELT_SPEED);
}

/* The side of a convex outline that lies furthest along `normal`, in the world. */
static tw_face face_towards(const tw_disc *outline, size_t count, tw_pose at, tw_point normal) {
  double height = -INFINITY, first = INFINITY, last = -INFINITY;
  for (int pass = 0; pass < 2; pass++) {
    for (size_t i = 0; i < count; i++) {
      tw_point centre = tw_move_out_of(at, (tw_point){outline[i].x, outline[i].y});
      double top = centre.x * normal.x + centre.y * normal.y + outline[i].radius;
      double along = centre.y * normal.x - centre.x * normal.y;
      height = fmax(height, top);
      if (pass == 0 || top < height - SAME_LINE) continue;
      first = fmin(first, along - SAME_LINE);
      last = fmax(last, along + SAME_LINE);
    }
  }
  tw_pose side = {0, 0, normal.x, normal.y};
  return (tw_face){tw_move_out_of(side, (tw_point){height, first}),
                   tw_move_out_of(side, (tw_point){height, last})};
}

static bool holds_up(const tw_convex_party *platform, const tw_convex_party *visitor, tw_point normal,
                     double depth) {
  if (platform->count == 0 || !visitor->dynamic) return true;
  if (normal.x == 0 && normal.y == 0) normal.y = platform->y_up ? 1 : -1;
  tw_face face = face_towards(platform->outline, platform->count, platform->pose, normal);
  bool holds =
      tw_one_way_accepts_on(visitor->memory, platform->memory, platform->pose, face, normal, platform->y_up);
  if (holds) tw_one_way_sink(visitor->memory, face, normal, depth, platform->y_up);
  return holds;
}

/* Of two dynamic platforms, either may be the one on top. */
bool tw_convex_pair_holds(const tw_convex_party *a, const tw_convex_party *b, tw_point normal, double depth) {
  bool first = holds_up(a, b, normal, depth),
       second = holds_up(b, a, (tw_point){-normal.x, -normal.y}, depth);
  return a->count && b->count && a->dynamic && b->dynamic ? first || second : first && second;
}
