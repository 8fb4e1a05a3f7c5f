/* Two convex shapes: whether they overlap, and when one that moves first touches the other.
 *
 * Both questions are put to the shapes' difference, the set of all b - a, which is convex too. The shapes
 * overlap where it holds the origin, and a move brings them together where a ray from the origin meets it.
 * Nothing iterates, so answers are exact but for rounding. */
#ifndef TW_CONVEX_H
#define TW_CONVEX_H

#include "../base/plane.h"

enum { TW_CONVEX_POINTS = 8 };

/* All within `radius` of a point, a segment or a convex polygon of positive area. */
typedef struct tw_convex {
  const tw_point *points;
  int count;
  double radius;
} tw_convex;

/* Where a mover touches a shape. */
typedef struct tw_impact {
  double fraction; /* of the move */
  tw_point normal; /* out of the shape */
  double depth;    /* by which they overlapped at the start, or 0 */
} tw_impact;

/* The distance between two shapes, or minus the depth of their overlap. `normal` receives the direction in
 * which `a` leaves `b` soonest. */
double tw_convex_gap(const tw_convex *a, const tw_convex *b, tw_point *normal);

/* Whether `mover` goes more than `slack` into `shape` along `move`, so that sliding along it is no impact.
 * With a negative slack grazing counts. If they overlap already, a move that goes deeper has fraction 0. */
bool tw_convex_cast(const tw_convex *mover, tw_point move, const tw_convex *shape, double slack,
                    tw_impact *impact);

/* The point of `shape` that `mover` touches after an impact. Of a stretch, the point nearest to `centre`,
 * which moves with it. */
tw_point tw_convex_contact(const tw_convex *mover, tw_point centre, tw_point move, const tw_convex *shape,
                           double slack, const tw_impact *impact);

tw_box tw_convex_box(const tw_convex *shape);

#endif
