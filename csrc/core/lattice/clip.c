/* Clipping to a cell: first to its column, then to its row. Both borders of a strip cut the same edge, so
 * cells side by side round the same point, and cells in a column clip the same strip. */
#include "overlay.h"

static int64_t across(tw_far point, bool by_row) {
  return by_row ? point.y : point.x;
}

/* Moves an end that is outside the strip along the edge to its border. The product is at most a figure's
 * width times its height, which TW_MAX_EDIT keeps under 2^62. */
static tw_far into_strip(tw_far end, tw_far a, tw_far b, bool by_row) {
  int64_t border = tw_max(0, tw_min(TW_UNIT, across(end, by_row)));
  if (border == across(end, by_row)) return end;
  if (by_row) return (tw_far){a.x + tw_round_div((b.x - a.x) * (border - a.y), b.y - a.y), border};
  return (tw_far){border, a.y + tw_round_div((b.y - a.y) * (border - a.x), b.x - a.x)};
}

/* False if nothing of the edge is in the strip. */
static bool clip_edge(tw_far *a, tw_far *b, bool by_row) {
  tw_far from = *a, to = *b;
  int64_t start = across(from, by_row), end = across(to, by_row);
  if (tw_max(start, end) < 0 || tw_min(start, end) > TW_UNIT) return false;
  *a = into_strip(from, from, to, by_row);
  *b = into_strip(to, from, to, by_row);
  return true;
}

static tw_status append(const tw_allocator *allocator, tw_far a, tw_far b, tw_segment like,
                        tw_segments *out) {
  like.a = (tw_vec){(int32_t)a.x, (int32_t)a.y};
  like.b = (tw_vec){(int32_t)b.x, (int32_t)b.y};
  if (tw_same(like.a, like.b)) return TW_OK;
  if (out->count >= TW_MAX_CELL_EDGES) return TW_TOO_COMPLEX;
  return TW_PUSH(allocator, *out, like) ? TW_OK : TW_NO_MEMORY;
}

static bool clip_ring(const tw_allocator *allocator, const tw_ring *in, bool by_row, tw_ring *out) {
  out->count = 0;
  if (!TW_RESERVE(allocator, *out, in->count * 2)) return false;
  for (size_t i = 0; i < in->count; i++) {
    tw_far a = in->items[i].at, end = in->items[i + 1 < in->count ? i + 1 : 0].at, b = end;
    if (!clip_edge(&a, &b, by_row)) continue;
    out->items[out->count++] = (tw_ring_point){a, in->items[i].cut};
    if (across(b, by_row) != across(end, by_row)) out->items[out->count++] = (tw_ring_point){b, true};
  }
  return true;
}

tw_status tw_clip_polygon(const tw_allocator *allocator, tw_overlay *overlay, const tw_far *points,
                          size_t count, tw_segment like, tw_segments *out) {
  tw_ring *ring = &overlay->rings[0];
  ring->count = 0;
  if (!TW_RESERVE(allocator, *ring, count)) return TW_NO_MEMORY;
  for (size_t i = 0; i < count; i++) ring->items[ring->count++] = (tw_ring_point){points[i], false};
  if (!clip_ring(allocator, ring, false, &overlay->rings[1]) ||
      !clip_ring(allocator, &overlay->rings[1], true, ring))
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
  if (!clip_edge(&a, &b, false) || !clip_edge(&a, &b, true)) return TW_OK;
  /* A face on a border belongs to the cell behind it. */
  tw_vec from = {(int32_t)a.x, (int32_t)a.y}, to = {(int32_t)b.x, (int32_t)b.y};
  if (tw_looks_inwards(from, to, tw_side_of(from, to))) return TW_OK;
  return append(allocator, a, b, like, out);
}
