/* Clipping to a cell, one border at a time. Left and right come first, so cells in a column clip the same
 * strip and round the same points. */
#include "overlay.h"

static const tw_side CLIP_ORDER[] = {TW_LEFT, TW_RIGHT, TW_TOP, TW_BOTTOM};

/* How far inside that border the point is. */
static int64_t depth(tw_far point, tw_side side) {
  switch (side) {
  case TW_LEFT: return point.x;
  case TW_RIGHT: return TW_UNIT - point.x;
  case TW_TOP: return point.y;
  default: return TW_UNIT - point.y;
  }
}

/* The product below is at most a figure's width times its height, which TW_MAX_EDIT keeps under 2^62. */
static tw_far crossing(tw_far a, tw_far b, tw_side side) {
  int64_t border = side == TW_LEFT || side == TW_TOP ? 0 : TW_UNIT;
  if (side == TW_LEFT || side == TW_RIGHT)
    return (tw_far){border, a.y + tw_round_div((b.y - a.y) * (border - a.x), b.x - a.x)};
  return (tw_far){a.x + tw_round_div((b.x - a.x) * (border - a.y), b.y - a.y), border};
}

static tw_status append(const tw_allocator *allocator, tw_far a, tw_far b, tw_segment like,
                        tw_segments *out) {
  like.a = (tw_vec){(int32_t)a.x, (int32_t)a.y};
  like.b = (tw_vec){(int32_t)b.x, (int32_t)b.y};
  if (tw_same(like.a, like.b)) return TW_OK;
  if (out->count >= TW_MAX_CELL_EDGES) return TW_TOO_COMPLEX;
  return TW_PUSH(allocator, *out, like) ? TW_OK : TW_NO_MEMORY;
}

static bool clip_ring(const tw_allocator *allocator, const tw_ring *in, tw_side side, tw_ring *out) {
  out->count = 0;
  if (!TW_RESERVE(allocator, *out, in->count * 2)) return false;
  for (size_t i = 0; i < in->count; i++) {
    tw_ring_point from = in->items[i];
    tw_far to = in->items[i + 1 < in->count ? i + 1 : 0].at;
    bool starts_inside = depth(from.at, side) >= 0, ends_inside = depth(to, side) >= 0;
    if (starts_inside) out->items[out->count++] = from;
    if (starts_inside != ends_inside)
      out->items[out->count++] = (tw_ring_point){crossing(from.at, to, side), starts_inside || from.cut};
  }
  return true;
}

tw_status tw_clip_polygon(const tw_allocator *allocator, tw_overlay *overlay, const tw_far *points,
                          size_t count, tw_segment like, tw_segments *out) {
  tw_ring *ring = &overlay->rings[0];
  ring->count = 0;
  if (!TW_RESERVE(allocator, *ring, count)) return TW_NO_MEMORY;
  for (size_t i = 0; i < count; i++) ring->items[ring->count++] = (tw_ring_point){points[i], false};
  for (int i = 0; i < 4; i++)
    if (!clip_ring(allocator, &overlay->rings[i % 2], CLIP_ORDER[i], &overlay->rings[1 - i % 2]))
      return TW_NO_MEMORY;

  /* A polygon that only touches the cell leaves edges that run to and fro along its border. */
  size_t first = out->count;
  int64_t area = 0;
  for (size_t i = 0; i < ring->count; i++) {
    tw_far a = ring->items[i].at, b = ring->items[i + 1 < ring->count ? i + 1 : 0].at;
    area += a.x * b.y - a.y * b.x;
    like.stroke = ring->items[i].cut ? TW_CUT : TW_AREA;
    TW_TRY(append(allocator, a, b, like, out));
  }
  if (area <= 0) out->count = first;
  return TW_OK;
}

tw_status tw_clip_segment(const tw_allocator *allocator, tw_far a, tw_far b, tw_segment like,
                          tw_segments *out) {
  for (int i = 0; i < 4; i++) {
    tw_side side = CLIP_ORDER[i];
    int64_t from = depth(a, side), to = depth(b, side);
    if (from < 0 && to < 0) return TW_OK;
    if (from < 0) a = crossing(a, b, side);
    if (to < 0) b = crossing(a, b, side);
  }
  /* A face on a border belongs to the cell behind it. */
  tw_side side = tw_side_of((tw_vec){(int32_t)a.x, (int32_t)a.y}, (tw_vec){(int32_t)b.x, (int32_t)b.y});
  tw_vec along = {(int32_t)(b.x - a.x), (int32_t)(b.y - a.y)};
  if (side != TW_INNER && tw_cross(along, tw_beyond(side)) > 0) return TW_OK;
  return append(allocator, a, b, like, out);
}
