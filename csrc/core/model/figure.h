/* A figure is the shapes of one tile in one flip, or of one object, in lattice units. */
#ifndef TW_FIGURE_H
#define TW_FIGURE_H

#include "../lattice/lattice.h"

typedef struct tw_path {
  tw_far *points; /* a closed path has positive area */
  size_t count;
  uint32_t material;
  bool open;
} tw_path;

typedef struct tw_figure {
  uint64_t serial; /* never reused, so that caches can outlive the figure */
  tw_path *paths;
  size_t count;
  tw_span box;
  struct tw_patch *alone; /* its patch when it has a lattice cell to itself, once known */
} tw_figure;

/* How shapes in map space become a figure. */
typedef struct tw_placement {
  tw_point origin; /* subtracted first */
  tw_cell flips;
  bool hexagonal;
  tw_far pitch; /* vertices weld to multiples of this; 0 for not at all */
} tw_placement;

/* `welded` is raised to the furthest that a vertex moved, in the game's units. */
tw_status tw_figure_new(tw_terrain *terrain, const tw_tile_def *def, tw_placement placement, double *welded,
                        tw_figure **figure);
void tw_figure_free(const tw_allocator *allocator, tw_figure *figure);
/* Whether the figure is one solid or sensor polygon that fills the cell at its origin. */
bool tw_figure_is_square(const tw_terrain *terrain, const tw_figure *figure);

/* Whether an edge of the path, placed at `at`, goes into the box. Touching is not enough. */
bool tw_path_enters(const tw_path *path, tw_far at, tw_box box);

/* Moves each coordinate within `weld` of a multiple of `pitch` onto it, unless that would squash a polygon.
 * Gives the furthest move on each axis. */
tw_far tw_weld_to_borders(tw_far *points, size_t count, bool open, tw_far pitch, tw_vec weld);

#endif
