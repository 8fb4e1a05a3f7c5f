/* The rules for two shapes that meet, which every engine asks. Lengths are metres. */
#ifndef TW_PAIRS_H
#define TW_PAIRS_H

#include "one_way.h"

typedef struct tw_party {
  bool terrain, dynamic, chain, one_way;
} tw_party;

/* Whether a shape of a tile body leaves its meetings with the other to the rest of that body. Its chains are
 * for what slides on it, and its hull for the ground. Under a one-way tile the hull must let the game's
 * bodies through. Where chains are `two_sided`, those of two dynamic tile bodies would lock together after a
 * hard landing, so they meet hull to hull. */
static inline bool tw_stands_aside(tw_party own, tw_party other, bool two_sided) {
  if (!own.chain) return own.one_way && other.dynamic && !other.terrain;
  return !other.dynamic || (two_sided && own.dynamic && other.terrain && !own.one_way);
}

/* A conveyor's speed as Box2D takes it: anticlockwise with y down, and within its limit. */
double tw_belt_speed(double surface_speed, bool y_up);

/* A shape that is not a chain. */
typedef struct tw_convex_party {
  tw_one_way *memory; /* its body's */
  tw_pose pose;
  const tw_disc *outline;
  size_t count; /* 0 unless it is one-way */
  bool dynamic, y_up;
} tw_convex_party;

/* Whether their contact holds. `normal` points towards `b`, and `depth` is how far they overlap. */
bool tw_convex_pair_holds(const tw_convex_party *a, const tw_convex_party *b, tw_point normal, double depth);

#endif
