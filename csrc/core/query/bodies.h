/* What a space holds, for the files that make it up. */
#ifndef TW_BODIES_H
#define TW_BODIES_H

#include "space.h"

typedef struct tw_space_body {
  tw_node leaf; /* in the space's tree while `listed` */
  tw_tree tree;
  struct shape *shapes;
  tw_pose pose;
  bool enabled, listed, still;
  uint64_t version;           /* new in the space after each change */
  tw_terrain *const *terrain; /* or NULL */
  uint64_t logged;            /* the terrain's revision, as far as the space's changes go */
  tw_box terrain_box;         /* as it was then */
  uint64_t hidden_from;       /* the number of a query, from 1 */
} body;

/* A convex shape, or a few segments of a chain. */
typedef struct piece {
  tw_node leaf;
  const struct shape *shape;
  tw_convex part;
} piece;

/* One allocation, with its pieces and then its points behind it. */
typedef struct shape {
  uint64_t id;
  body *body;
  struct shape *previous, *next;
  tw_space_shape def;
  size_t piece_count;
  piece pieces[];
} shape;

/* Adds a body, or just one of its shapes, to the space's changes if it is still. Do so before a change takes
 * it from a place, and after one has brought it there. */
void tw_log_body(tw_space *space, body *b);
void tw_log_shape(tw_space *space, const shape *s);

#endif
