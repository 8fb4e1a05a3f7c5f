/* Tile bodies: terrain that goes on one moving body, and the groups of cells that break off to become one.
 *
 * A moving terrain's "world" is its body's frame, in every query and change. It gives the engine the same
 * chains as any terrain, for other bodies to slide on. Chains never collide with chains, so it adds a hull of
 * convex polygons just inside them. */
#ifndef TW_MOVING_H
#define TW_MOVING_H

#include "../model/state.h"

/* ---- A terrain on a body ---- */

/* Makes a terrain move, before its first change is taken. Single precision needs shapes near their body's
 * origin, so this may shift the terrain: `origin` receives where the map's origin now lies. From then on
 * every chunk's origin is (0, 0). Too many cells are TW_TOO_LARGE, and cells too far out TW_OUT_OF_RANGE. */
tw_status tw_terrain_set_moving(tw_terrain *terrain, tw_moving_def def, tw_point *origin);

/* Notes where the body is. Only the boxes of TW_WAKE and the contact tracker depend on it. */
void tw_terrain_set_pose(tw_terrain *terrain, tw_pose pose);
/* The frame of a terrain that does not move is the world's own. */
tw_pose tw_terrain_pose(const tw_terrain *terrain);

enum { TW_RIM_POINTS = 16 };

typedef struct tw_weight {
  double mass, inertia; /* about the centre */
  tw_point centre;
  tw_box box;                  /* around every shape, whether it weighs or not */
  double skin;                 /* how far inside the rim it meets the ground */
  tw_point rim[TW_RIM_POINTS]; /* the vertices that lie furthest out, in as many directions */
} tw_weight;

/* Weighs the polygons of all cells and objects. `densities` has an entry for each material. */
tw_weight tw_terrain_weigh(const tw_terrain *terrain, const double *densities);

/* ---- Breaking ---- */

typedef struct tw_break_rule {
  size_t max_cells;     /* a larger group stays */
  bool keep_largest;    /* of the groups that a search finds */
  const tw_edit *seeds; /* cells whose groups are searched too, as if they had just been cut */
  size_t seed_count;
} tw_break_rule;

/* Makes a tile of one sheet hold its group in place. A piece does not inherit that. */
tw_status tw_terrain_add_anchor(tw_terrain *terrain, uint32_t sheet, uint32_t tile);
/* Finds the groups that the journal's entries from `first` on have cut loose. A group is cells with a solid
 * or one-way shape that join through their sides, in all the layers that share a grid. It takes along the
 * cells without such a shape that touch nothing else. The cost follows the entries and `max_cells`. */
tw_status tw_terrain_find_loose(tw_terrain *terrain, const tw_break_rule *rule, size_t first, size_t *count);
/* Finds the group of one cell, in its layer alone, anchored or not. TW_TOO_LARGE if the rule holds it. */
tw_status tw_terrain_find_group(tw_terrain *terrain, const tw_break_rule *rule, uint32_t layer, int32_t col,
                                int32_t row, size_t *count);
/* A seed by which a group of the last search can be found again. */
tw_status tw_terrain_group_seed(const tw_terrain *terrain, size_t index, tw_edit *seed);
/* One layer's cells in a group of the last search, or NULL if it has none there. */
tw_status tw_terrain_group_cells(const tw_terrain *terrain, size_t index, uint32_t layer, tw_grid **grid);

/* ---- For the rest of the terrain ---- */

/* Up to 64 cells of one row, from a column that is a multiple of 64. */
typedef struct tw_strip {
  int32_t col, row;
  uint64_t cells;
} tw_strip;

typedef struct tw_loose_group {
  uint32_t layer;
  bool alone;        /* without the layers that share its grid */
  size_t first, end; /* its strips */
  size_t count;      /* of the cells that join it together */
} tw_loose_group;

/* The chunk that the hull's points are relative to: the one at the body's origin. */
tw_far tw_hull_corner(const tw_terrain *terrain);
/* Leaves the hull's polygons in the terrain's window. */
tw_status tw_trace_hull(tw_terrain *terrain);

#endif
