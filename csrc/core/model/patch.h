/* A patch is what one lattice cell holds: for each outline, the boundary of its shapes within the cell. */
#ifndef TW_PATCH_H
#define TW_PATCH_H

#include "../base/table.h"
#include "../lattice/overlay.h"
#include "figure.h"

typedef struct tw_part {
  uint32_t outline;
  uint32_t material; /* of its topmost polygon */
  bool full;         /* the whole cell in that one material */
  uint8_t sealed;    /* a bit for each side that is solid from end to end */
  /* Side s is segments[first[s]] up to segments[first[s + 1]], in order of position; TW_INNER comes last. */
  const tw_segment *segments;
  uint32_t first[TW_INNER + 2];
} tw_part;

/* A figure with its origin relative to a cell. */
typedef struct tw_print {
  const tw_figure *figure;
  uint64_t serial;
  tw_far at;
} tw_print;

/* One block. */
typedef struct tw_patch {
  struct tw_patch *next; /* with the same hash in the cache */
  tw_print *prints;      /* what it was made from; their figures may be gone */
  size_t print_count;
  tw_part *parts;
  size_t count;
} tw_patch;

/* The cache, and working memory. */
typedef struct tw_patches {
  tw_table cache;
  size_t bytes;
  TW_ARRAY(tw_print) prints; /* the input of tw_resolve_prints */
  tw_segments in, ledge, faces, out;
  TW_ARRAY(tw_part) parts;
  tw_overlay overlay;
} tw_patches;

/* Empties the cache if it has grown large. Patches stay valid until the next call. */
void tw_patches_trim(const tw_allocator *allocator, tw_patches *patches);
void tw_patches_free(const tw_allocator *allocator, tw_patches *patches);

/* The patch of a figure that has the cell at its origin to itself. */
tw_status tw_resolve_alone(tw_terrain *terrain, tw_figure *figure, const tw_patch **patch);
/* The patch of `patches.prints`, lowest first. */
tw_status tw_resolve_prints(tw_terrain *terrain, const tw_patch **patch);
/* The patch of one lattice cell. It is valid until the next patch is asked for. */
tw_status tw_patch_at(tw_terrain *terrain, int64_t col, int64_t row, const tw_patch **patch);

/* The same, but it leaves the cache untrimmed, so that earlier patches stay valid. */
tw_status tw_resolve_cell(tw_terrain *terrain, int64_t col, int64_t row, const tw_patch **patch);

/* NULL if the patch has nothing of that outline. */
static inline const tw_part *tw_part_of(const tw_patch *patch, uint32_t outline) {
  for (size_t i = 0; i < patch->count; i++)
    if (patch->parts[i].outline == outline) return &patch->parts[i];
  return NULL;
}

/* Where a segment on a border starts and ends along it, lowest first. */
static inline tw_vec tw_stretch(const tw_segment *segment) {
  bool level = segment->a.y == segment->b.y;
  int32_t a = level ? segment->a.x : segment->a.y, b = level ? segment->b.x : segment->b.y;
  return a < b ? (tw_vec){a, b} : (tw_vec){b, a};
}

/* The part of a segment on a border that lies from `from` to `to` along it. */
static inline tw_segment tw_cut_stretch(tw_segment segment, int32_t from, int32_t to) {
  bool level = segment.a.y == segment.b.y;
  int32_t *start = level ? &segment.a.x : &segment.a.y, *end = level ? &segment.b.x : &segment.b.y;
  bool forward = *start < *end;
  *start = forward ? from : to;
  *end = forward ? to : from;
  return segment;
}

/* Solid hides whatever faces it. Rounding can press both faces of a line onto a border, where the one that
 * looks into its own cell must not double a face that the neighbour has there. */
static inline bool tw_hides(const tw_segment *other, const tw_segment *own, tw_side side) {
  if (other->stroke != TW_LINE || own->stroke != TW_LINE) return other->stroke == TW_AREA;
  return tw_looks_inwards(own->a, own->b, side) && !tw_looks_inwards(other->a, other->b, tw_opposite(side));
}

#endif
