/* A window is a square of lattice cells with a margin, and the outline traced through it.
 *
 * Everything done to the outline looks no further than the margin, so two windows agree on where it leaves
 * the one and enters the other, whatever the order in which they are traced. */
#ifndef TW_WINDOW_H
#define TW_WINDOW_H

#include "../model/state.h"

enum { TW_WINDOW = 64 }; /* the most cells across, margins included: a row is a word */

/* The cells that are full of one material, or with TW_NONE those that hold some other part of one outline. */
typedef struct tw_plane {
  uint32_t outline, material;
  uint64_t rows[TW_WINDOW];
} tw_plane;

enum {
  TW_EDGE_STEP = 1,        /* on a border, and no longer than the weld */
  TW_EDGE_NOTCH_START = 2, /* a wall that a one-way top has taken the place of at this end */
  TW_EDGE_NOTCH_END = 4,
  TW_EDGE_GONE = 8,
  TW_EDGE_CREASE_END = 16 /* it ends in a corner that touches another surface from behind */
};

/* The chunk that an edge's cell lies in, among the three by three that the window meets. */
enum { TW_OWN_CHUNK = 4 };

typedef struct tw_edge {
  tw_vec a, b; /* from the window's corner */
  uint32_t material;
  uint32_t previous, next; /* or TW_NONE */
  uint8_t chunk, stroke, flags;
} tw_edge;

typedef struct tw_piece {
  uint32_t id;
  uint32_t material;
  uint32_t first, count; /* of its points, which are relative to the chunk; a chain's include the ghosts */
  bool polygon;
} tw_piece;

typedef struct tw_listed_print {
  tw_figure *figure;
  tw_far at;
  uint32_t below; /* the print before it on the same cell */
} tw_listed_print;

/* Two edges and the solid between them, within a band that no corner interrupts. */
typedef struct tw_trapezoid {
  int32_t top, bottom;
  tw_vec left, right; /* x at the top and at the bottom */
} tw_trapezoid;

typedef struct tw_window {
  tw_far corner;             /* the first cell of the margin */
  int size, margin, span;    /* span = size + 2 margin */
  uint64_t borders;          /* a bit for the first row or column of the square, and for the first after it */
  uint8_t thirds[TW_WINDOW]; /* 0 for a row or column before the square, 1 in it, and 2 after it */
  TW_ARRAY(tw_plane) planes;
  TW_ARRAY(const tw_patch *) patches; /* by cell; set where a plane has TW_NONE as its material */
  TW_ARRAY(tw_edge) edges;
  size_t runs;                /* the first edges, which are whole runs of full cells */
  bool shaped, steps, ledges; /* whether any edge is from a cell that is not full, a step, or a one-way top */
  bool lines;                 /* or a face of an open line */
  size_t creases;             /* edges with TW_EDGE_CREASE_END */

  TW_ARRAY(tw_piece) pieces;
  TW_ARRAY(tw_vec) points;

  /* Working memory. */
  TW_ARRAY(tw_listed_print) prints;
  TW_ARRAY(uint32_t) indices;
  TW_ARRAY(tw_vec) targets;
  TW_ARRAY(tw_trapezoid) trapezoids;
} tw_window;

typedef enum tw_tracing {
  TW_FOR_ENGINE, /* everything, as the terrain's definition asks */
  TW_SOLID_ONLY  /* chains without one-way tops */
} tw_tracing;

/* Leaves the pieces of block (col, row), of `size` cells a side, in the window. */
tw_status tw_trace_block(tw_terrain *terrain, int64_t col, int64_t row, int size, tw_tracing tracing);
void tw_window_free(const tw_allocator *allocator, tw_window *window);

/* Only reads a square of lattice cells into the window's planes. */
tw_status tw_gather_square(tw_terrain *terrain, tw_far corner, int span);

/* The steps of tw_trace_block, in order. All but the first work on one outline. */
tw_status tw_gather_planes(tw_terrain *terrain);
tw_status tw_find_edges(tw_terrain *terrain, uint32_t outline, tw_tracing tracing);
tw_status tw_link_edges(tw_terrain *terrain, tw_tracing tracing);
tw_status tw_smooth_edges(tw_terrain *terrain);
tw_status tw_fill_pieces(tw_terrain *terrain, uint32_t outline);

/* Leaves the part's solid in `window.trapezoids`. */
tw_status tw_slice_part(tw_terrain *terrain, const tw_part *part);

static inline tw_vec tw_direction(const tw_edge *edge) {
  return tw_sub(edge->b, edge->a);
}

#endif
