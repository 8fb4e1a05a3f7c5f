/* The integer lattice that all terrain geometry is computed on. */
#ifndef TW_LATTICE_H
#define TW_LATTICE_H

#include "../base/alloc.h"
#include "../base/bits.h"

/* Units along a lattice cell: 2^8 * 3^2 * 5^2 * 7, so that hundredths of a cell and the pixels of the usual
 * tile sizes are whole numbers. It is under 2^19, which keeps a product of three coordinates in a cell in 64
 * bits. */
enum { TW_UNIT = 403200 };

/* Cells along a chunk. Smaller makes edits cheaper, and larger makes fewer bodies. */
enum { TW_CHUNK = 16 };

/* The furthest lattice cell from the origin. */
enum { TW_LATTICE_LIMIT = 1 << 26 };

/* How far rounding can put a point off the line that it belongs on. */
enum { TW_ROUNDING = 3 };

#define TW_NONE UINT32_MAX

/* A position in a cell or a window. */
typedef struct tw_vec {
  int32_t x, y;
} tw_vec;

/* A position anywhere. */
typedef struct tw_far {
  int64_t x, y;
} tw_far;

/* From `low` up to but not including `high`, in units or in cells. */
typedef struct tw_span {
  tw_far low, high;
} tw_span;

/* In the order that a full cell's outline visits them. */
typedef enum tw_side { TW_TOP, TW_RIGHT, TW_BOTTOM, TW_LEFT, TW_INNER } tw_side;

static inline tw_side tw_opposite(tw_side side) {
  return (tw_side)(side ^ 2);
}

/* The step to the neighbour on that side. */
static inline tw_vec tw_beyond(tw_side side) {
  return (tw_vec){(side == TW_RIGHT) - (side == TW_LEFT), (side == TW_BOTTOM) - (side == TW_TOP)};
}

static inline bool tw_same(tw_vec a, tw_vec b) {
  return a.x == b.x && a.y == b.y;
}

static inline tw_vec tw_sub(tw_vec a, tw_vec b) {
  return (tw_vec){a.x - b.x, a.y - b.y};
}

/* Positive when b turns from a towards the solid side. */
static inline int64_t tw_cross(tw_vec a, tw_vec b) {
  return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

static inline int64_t tw_dot(tw_vec a, tw_vec b) {
  return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

static inline int tw_order(int64_t a, int64_t b) {
  return (a > b) - (a < b);
}

/* a / b to the nearest integer, halves upwards. */
static inline int64_t tw_round_div(int64_t a, int64_t b) {
  return b > 0 ? tw_floor_div(2 * a + b, 2 * b) : tw_floor_div(-2 * a - b, -2 * b);
}

static inline bool tw_span_is_empty(tw_span span) {
  return span.low.x >= span.high.x || span.low.y >= span.high.y;
}

static inline tw_span tw_span_meet(tw_span a, tw_span b) {
  return (tw_span){{tw_max(a.low.x, b.low.x), tw_max(a.low.y, b.low.y)},
                   {tw_min(a.high.x, b.high.x), tw_min(a.high.y, b.high.y)}};
}

static inline bool tw_spans_overlap(tw_span a, tw_span b) {
  return !tw_span_is_empty(tw_span_meet(a, b));
}

static inline tw_span tw_span_join(tw_span a, tw_span b) {
  if (tw_span_is_empty(a)) return b;
  if (tw_span_is_empty(b)) return a;
  return (tw_span){{tw_min(a.low.x, b.low.x), tw_min(a.low.y, b.low.y)},
                   {tw_max(a.high.x, b.high.x), tw_max(a.high.y, b.high.y)}};
}

static inline tw_span tw_span_move(tw_span span, tw_far by) {
  return (tw_span){{span.low.x + by.x, span.low.y + by.y}, {span.high.x + by.x, span.high.y + by.y}};
}

static inline tw_span tw_span_grow(tw_span span, int64_t by) {
  return (tw_span){{span.low.x - by, span.low.y - by}, {span.high.x + by, span.high.y + by}};
}

static inline tw_span tw_span_scale(tw_span span, int64_t by) {
  return (tw_span){{span.low.x * by, span.low.y * by}, {span.high.x * by, span.high.y * by}};
}

/* The blocks of this size that the span meets. */
static inline tw_span tw_span_blocks(tw_span span, int64_t size) {
  if (tw_span_is_empty(span)) return (tw_span){{0, 0}, {0, 0}};
  return (tw_span){{tw_floor_div(span.low.x, size), tw_floor_div(span.low.y, size)},
                   {tw_floor_div(span.high.x - 1, size) + 1, tw_floor_div(span.high.y - 1, size) + 1}};
}

static inline tw_span tw_span_at(int64_t x, int64_t y) {
  return (tw_span){{x, y}, {x + 1, y + 1}};
}

static inline tw_span tw_span_of(tw_rect rect) {
  return (tw_span){{rect.col, rect.row}, {(int64_t)rect.col + rect.width, (int64_t)rect.row + rect.height}};
}

/* For a span of cells. */
static inline tw_rect tw_rect_of(tw_span span) {
  return (tw_rect){(int32_t)span.low.x, (int32_t)span.low.y, (int32_t)(span.high.x - span.low.x),
                   (int32_t)(span.high.y - span.low.y)};
}

static inline bool tw_span_holds(tw_span outer, tw_span inner) {
  return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.high.x >= inner.high.x &&
         outer.high.y >= inner.high.y;
}

static inline double tw_span_area(tw_span span) {
  return tw_span_is_empty(span) ? 0 : (double)(span.high.x - span.low.x) * (double)(span.high.y - span.low.y);
}

/* Whether a span of cells is too many for one edit or query. */
static inline bool tw_span_is_vast(tw_span span) {
  return tw_span_area(span) > TW_MAX_EDIT;
}

/* Whether edge b carries straight on from edge a, but for rounding. The length of the longer one plays no
 * part when it is level or upright, so a window that cuts it short decides the same. */
static inline bool tw_is_straight(tw_vec a, tw_vec b) {
  enum { STEEPEST = 1000 };
  int64_t cross = tw_abs(tw_cross(a, b)), dot = tw_dot(a, b);
  if (dot <= 0 || cross > dot / STEEPEST) return false;
  int64_t longest = tw_max(tw_max(tw_abs(a.x), tw_abs(a.y)), tw_max(tw_abs(b.x), tw_abs(b.y)));
  return cross <= TW_ROUNDING * longest;
}

#endif
