/* A* over an atlas, by jump points (Harabor and Grastien, "Improving Jump Point Search", 2014).
 *
 * Of the many shortest ways across open ground, only the one that takes its diagonal steps first is tried.
 * That way turns only just past the corner of a wall, so a search jumps from corner to corner, and finds the
 * next one among 64 cells at a time. With four directions, steps up and down take the diagonal ones' part.
 *
 *   . . . . .
 *   s > > J .     Going right, J is the first cell from which the one below it can be reached.
 *   # # # . .
 */
#ifndef TW_JUMP_H
#define TW_JUMP_H

#include "../base/plane.h"
#include "atlas.h"

/* A node is a position in quarters of a cell. A grid has nodes only at its cells' centres. */
enum { TW_FINE = 4, TW_FINE_SHIFT = 2 };

static inline tw_vec tw_centre_of(int32_t col, int32_t row) {
  return (tw_vec){col * TW_FINE + TW_FINE / 2, row * TW_FINE + TW_FINE / 2};
}

static inline tw_vec tw_cell_of(tw_vec node) {
  return (tw_vec){node.x >> TW_FINE_SHIFT, node.y >> TW_FINE_SHIFT};
}

/* The length of a quarter of a step across, down, and both at once. */
typedef struct tw_strides {
  double across, down, slant;
} tw_strides;

/* For cells of this size, in cell widths. They are rounded so that sums are exact, and equal ways tie. */
tw_strides tw_strides_of(double width, double height, bool diagonal);

/* The length of the shortest way with nothing in it. */
static inline double tw_stride_between(const tw_strides *strides, tw_vec a, tw_vec b) {
  int32_t across = (int32_t)tw_abs(a.x - b.x), down = (int32_t)tw_abs(a.y - b.y);
  int32_t both = across < down ? across : down;
  return both * strides->slant + (across - both) * strides->across + (down - both) * strides->down;
}

/* The cells of a line that are set, and come just after one that is not. `before` is the last word's. */
static inline uint64_t tw_openings(uint64_t line, int sign, uint64_t before) {
  return line & ~(sign > 0 ? line << 1 | before >> 63 : line >> 1 | before << 63);
}

/* The direction of a step from one cell's centre to another's, which can start a jump. Zero for any other. */
static inline tw_vec tw_whole_step(tw_vec from, tw_vec to) {
  tw_vec way = tw_sub(to, from);
  return (way.x | way.y) % TW_FINE == 0 ? (tw_vec){way.x / TW_FINE, way.y / TW_FINE} : (tw_vec){0, 0};
}

typedef struct tw_visit {
  tw_vec node;
  double cost;
  uint32_t parent;
  int8_t dx, dy; /* how it was entered, or zero if it is to be left in every direction */
  bool closed;
} tw_visit;

typedef struct tw_candidate {
  double estimate;
  uint32_t visit;
} tw_candidate;

typedef TW_ARRAY(tw_point) tw_points;

/* The caller sets the fields before the gap, and zeroes the rest. */
typedef struct tw_astar {
  tw_atlas *atlas;
  tw_strides strides;
  bool diagonal;
  tw_vec goal;
  tw_span bounds;    /* it leaves no node outside these cells */
  double least_cost; /* of any cell */
  /* If not NULL, this leaves the nodes that are gates or not even, with tw_astar_offer. */
  void (*leave)(struct tw_astar *search, tw_vec node);

  TW_ARRAY(tw_visit) visits;
  uint32_t *slots; /* a hash table of the visits, counted from 1 */
  size_t slot_count;
  TW_ARRAY(tw_candidate) heap;
  TW_ARRAY(uint32_t) ties; /* those with the current estimate, which need no sorting */
  double estimate;
  uint32_t current; /* the visit that is being left */
  bool found;
} tw_astar;

void tw_astar_start(tw_astar *search, tw_vec node);
/* Offers a node at this cost beyond the current one, entered in a direction. */
void tw_astar_offer(tw_astar *search, tw_vec node, double cost, int dx, int dy);
/* Leaves at most this many nodes, and says whether there is more to do. Failures go to the atlas's status. */
bool tw_astar_run(tw_astar *search, size_t nodes);
/* Appends the nodes where the way that was found turns, from its goal back to its start. */
tw_status tw_astar_trace(const tw_astar *search, tw_points *points);
void tw_astar_free(tw_astar *search);

/* Hands the points over as a route, in reverse. */
void tw_finish_route(const tw_allocator *allocator, tw_points *points, tw_route *route);

#endif
