/* Exact geometry inside one lattice cell: clipping paths to it, welding them, and uniting them. */
#ifndef TW_OVERLAY_H
#define TW_OVERLAY_H

#include "lattice.h"

typedef enum tw_stroke {
  TW_AREA, /* bounds a polygon */
  TW_CUT,  /* bounds a polygon only because it was clipped there */
  TW_LINE, /* one face of an open line */
  TW_LEDGE /* a one-way face */
} tw_stroke;

/* Directed, with solid on the side of positive area. */
typedef struct tw_segment {
  tw_vec a, b;
  uint32_t material;
  uint32_t rank; /* the path that it came from; where paths coincide, the highest gives the material */
  tw_stroke stroke;
} tw_segment;

typedef TW_ARRAY(tw_segment) tw_segments;

static inline bool tw_bounds_area(tw_stroke stroke) {
  return stroke == TW_AREA || stroke == TW_CUT;
}

static inline tw_side tw_side_of(tw_vec a, tw_vec b) {
  if (a.y == b.y && (a.y == 0 || a.y == TW_UNIT)) return a.y == 0 ? TW_TOP : TW_BOTTOM;
  if (a.x == b.x && (a.x == 0 || a.x == TW_UNIT)) return a.x == 0 ? TW_LEFT : TW_RIGHT;
  return TW_INNER;
}

/* Whether a face on that side of a cell has its back to the neighbour. */
static inline bool tw_looks_inwards(tw_vec a, tw_vec b, tw_side side) {
  return tw_cross(tw_sub(b, a), tw_beyond(side)) > 0;
}

typedef struct tw_ring_point {
  tw_far at;
  bool cut; /* the edge that starts here */
} tw_ring_point;

typedef TW_ARRAY(tw_ring_point) tw_ring;

typedef struct tw_pixel {
  tw_vec at;
  int64_t along;
} tw_pixel;

typedef struct tw_fragment {
  tw_segment segment; /* with a before b, left to right and then downwards */
  int direction;      /* -1 if that reversed it */
} tw_fragment;

/* Working memory, kept between calls. */
typedef struct tw_overlay {
  tw_ring rings[2];
  TW_ARRAY(tw_pixel) pixels, route;
  TW_ARRAY(tw_fragment) fragments;
} tw_overlay;

/* Append the parts of a polygon, or of the segment from a to b, that lie in the cell. Points are relative to
 * the cell, and the segments copy `like`. Neighbouring cells get the same points on their common border. */
tw_status tw_clip_polygon(const tw_allocator *allocator, tw_overlay *overlay, const tw_far *points,
                          size_t count, tw_segment like, tw_segments *out);
tw_status tw_clip_segment(const tw_allocator *allocator, tw_far a, tw_far b, tw_segment like,
                          tw_segments *out);

/* Moves the polygon in segments[first...] onto the earlier polygons wherever it comes within `weld` of them.
 */
tw_status tw_weld_polygon(const tw_allocator *allocator, tw_segments *segments, size_t first, tw_vec weld);
/* The same for a line, onto any earlier shape. Its points on a border stay, as it may go on beyond them. */
tw_status tw_weld_line(const tw_allocator *allocator, tw_segments *segments, size_t first, tw_vec weld);

/* Appends the boundary of the union of the polygons in `in`, and the parts of its lines that are in the open.
 */
tw_status tw_unite(const tw_allocator *allocator, tw_overlay *overlay, const tw_segments *in,
                   tw_segments *out);

void tw_overlay_free(const tw_allocator *allocator, tw_overlay *overlay);

#endif
