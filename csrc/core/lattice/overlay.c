/* Union by snap rounding. The unit square around each end point and each crossing is a hot pixel, and every
 * segment is routed through the centres of the hot pixels that it meets. The fragments that result have
 * integer ends and either coincide or meet only there, so counting windings says exactly which of them are
 * boundary. */
#include "overlay.h"

#include <stdlib.h>

static int compare_points(tw_vec a, tw_vec b) {
  return a.x != b.x ? tw_order(a.x, b.x) : tw_order(a.y, b.y);
}

static int compare_pixels(const void *left, const void *right) {
  const tw_pixel *a = left, *b = right;
  return a->along != b->along ? tw_order(a->along, b->along) : compare_points(a->at, b->at);
}

static int compare_places(const tw_segment *a, const tw_segment *b) {
  return tw_same(a->a, b->a) ? compare_points(a->b, b->b) : compare_points(a->a, b->a);
}

static int compare_fragments(const void *left, const void *right) {
  const tw_segment *a = &((const tw_fragment *)left)->segment, *b = &((const tw_fragment *)right)->segment;
  int order = compare_places(a, b);
  return order != 0 ? order : tw_order(a->rank, b->rank);
}

static bool find_crossing(const tw_segment *s, const tw_segment *t, tw_vec *at) {
  tw_vec along = tw_sub(s->b, s->a), other = tw_sub(t->b, t->a), between = tw_sub(t->a, s->a);
  int64_t whole = tw_cross(along, other), sign = whole < 0 ? -1 : 1;
  int64_t on_s = sign * tw_cross(between, other), on_t = sign * tw_cross(between, along);
  whole *= sign;
  if (on_s <= 0 || on_s >= whole || on_t <= 0 || on_t >= whole) return false;
  *at = (tw_vec){s->a.x + (int32_t)tw_round_div(along.x * on_s, whole),
                 s->a.y + (int32_t)tw_round_div(along.y * on_s, whole)};
  return true;
}

static tw_status heat(const tw_allocator *allocator, tw_overlay *overlay, tw_vec at) {
  if (overlay->pixels.count >= (size_t)4 * TW_MAX_CELL_EDGES) return TW_TOO_COMPLEX;
  return TW_PUSH(allocator, overlay->pixels, (tw_pixel){at, 0}) ? TW_OK : TW_NO_MEMORY;
}

static tw_status find_hot_pixels(const tw_allocator *allocator, tw_overlay *overlay, const tw_segments *in) {
  overlay->pixels.count = 0;
  for (size_t i = 0; i < in->count; i++) {
    TW_TRY(heat(allocator, overlay, in->items[i].a));
    TW_TRY(heat(allocator, overlay, in->items[i].b));
    for (size_t j = 0; j < i; j++) {
      tw_vec at;
      if (find_crossing(&in->items[i], &in->items[j], &at)) TW_TRY(heat(allocator, overlay, at));
    }
  }
  tw_pixel *pixels = overlay->pixels.items;
  qsort(pixels, overlay->pixels.count, sizeof *pixels, compare_pixels);
  size_t kept = 0;
  for (size_t i = 0; i < overlay->pixels.count; i++)
    if (kept == 0 || !tw_same(pixels[i].at, pixels[kept - 1].at)) pixels[kept++] = pixels[i];
  overlay->pixels.count = kept;
  return TW_OK;
}

/* Halves round up, so of its four corners a pixel holds only the top left. */
static bool meets_pixel(const tw_segment *segment, tw_vec centre) {
  tw_vec along = tw_sub(segment->b, segment->a), from = tw_sub(centre, segment->a),
         to = tw_sub(centre, segment->b);
  if ((int64_t)from.x * to.x > 0 || (int64_t)from.y * to.y > 0) return false;
  if (2 * tw_abs(tw_cross(along, from)) < tw_abs(along.x) + tw_abs(along.y)) return true;
  return tw_cross(along, (tw_vec){2 * from.x - 1, 2 * from.y - 1}) == 0;
}

static tw_status route(const tw_allocator *allocator, tw_overlay *overlay, const tw_segment *segment) {
  overlay->route.count = 0;
  if (!TW_RESERVE(allocator, overlay->route, overlay->pixels.count)) return TW_NO_MEMORY;
  tw_pixel *stops = overlay->route.items;
  size_t count = 0;
  for (size_t i = 0; i < overlay->pixels.count; i++) {
    tw_vec at = overlay->pixels.items[i].at;
    if (meets_pixel(segment, at)) stops[count++] = (tw_pixel){at, tw_dot(at, tw_sub(segment->b, segment->a))};
  }
  qsort(stops, count, sizeof *stops, compare_pixels);
  if (overlay->fragments.count + count > TW_MAX_CELL_EDGES + 1) return TW_TOO_COMPLEX;
  for (size_t i = 1; i < count; i++) {
    tw_fragment fragment = {*segment, compare_points(stops[i].at, stops[i - 1].at)};
    fragment.segment.a = stops[fragment.direction > 0 ? i - 1 : i].at;
    fragment.segment.b = stops[fragment.direction > 0 ? i : i - 1].at;
    if (!TW_PUSH(allocator, overlay->fragments, fragment)) return TW_NO_MEMORY;
  }
  return TW_OK;
}

/* Doubled, so that a midpoint is whole, and mirrored about the diagonal when the ray is to go up. */
static tw_vec doubled(tw_vec point, bool mirror) {
  return mirror ? (tw_vec){2 * point.y, 2 * point.x} : (tw_vec){2 * point.x, 2 * point.y};
}

/* The winding just left of a fragment's midpoint, or just above it if the fragment is level. */
static int winding_before(const tw_overlay *overlay, const tw_segment *place) {
  bool mirror = place->a.y == place->b.y;
  tw_vec a = doubled(place->a, mirror), b = doubled(place->b, mirror),
         middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
  int winding = 0;
  for (size_t i = 0; i < overlay->fragments.count; i++) {
    const tw_fragment *other = &overlay->fragments.items[i];
    tw_vec from = doubled(other->segment.a, mirror), to = doubled(other->segment.b, mirror);
    if (!tw_bounds_area(other->segment.stroke) || (from.y <= middle.y) == (to.y <= middle.y)) continue;
    int rising = to.y < from.y ? 1 : -1;
    if (rising * tw_cross(tw_sub(to, from), tw_sub(middle, from)) > 0) winding += rising * other->direction;
  }
  return mirror ? -winding : winding;
}

static tw_status emit(const tw_allocator *allocator, const tw_fragment *fragment, tw_stroke stroke,
                      tw_segments *out) {
  tw_segment segment = fragment->segment;
  segment.stroke = stroke;
  if (fragment->direction < 0) {
    segment.a = fragment->segment.b;
    segment.b = fragment->segment.a;
  }
  return TW_PUSH(allocator, *out, segment) ? TW_OK : TW_NO_MEMORY;
}

/* Of coinciding fragments, the highest in rank with this direction and kind of stroke. */
static const tw_fragment *topmost(const tw_fragment *group, size_t count, int direction, tw_stroke stroke) {
  while (count-- > 0) {
    tw_stroke own = group[count].segment.stroke;
    if (group[count].direction == direction && (own == TW_CUT ? TW_AREA : own) == stroke)
      return &group[count];
  }
  return NULL;
}

static tw_status classify(const tw_allocator *allocator, const tw_overlay *overlay, const tw_fragment *group,
                          size_t count, tw_segments *out) {
  int step = 0, cuts = 0;
  for (size_t i = 0; i < count; i++) {
    if (tw_bounds_area(group[i].segment.stroke)) step += group[i].direction;
    if (group[i].segment.stroke == TW_CUT) cuts += group[i].direction;
  }
  int outer = winding_before(overlay, &group->segment) - (group->segment.b.y > group->segment.a.y ? step : 0);
  bool solid_inside = outer + step > 0, solid_outside = outer > 0;
  if (solid_inside != solid_outside) {
    int direction = solid_inside ? 1 : -1;
    return emit(allocator, topmost(group, count, direction, TW_AREA), cuts * direction > 0 ? TW_CUT : TW_AREA,
                out);
  }
  for (int direction = -1; direction <= 1 && !solid_inside; direction += 2) {
    const tw_fragment *face = topmost(group, count, direction, TW_LINE);
    if (!face) face = topmost(group, count, direction, TW_LEDGE);
    if (face) TW_TRY(emit(allocator, face, face->segment.stroke, out));
  }
  return TW_OK;
}

tw_status tw_unite(const tw_allocator *allocator, tw_overlay *overlay, const tw_segments *in,
                   tw_segments *out) {
  if (in->count == 0) return TW_OK;
  TW_TRY(find_hot_pixels(allocator, overlay, in));
  overlay->fragments.count = 0;
  for (size_t i = 0; i < in->count; i++) TW_TRY(route(allocator, overlay, &in->items[i]));
  tw_fragment *fragments = overlay->fragments.items;
  size_t count = overlay->fragments.count;
  if (count > 0) qsort(fragments, count, sizeof *fragments, compare_fragments);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && compare_places(&fragments[first].segment, &fragments[end].segment) == 0) end++;
    TW_TRY(classify(allocator, overlay, fragments + first, end - first, out));
  }
  return TW_OK;
}

void tw_overlay_free(const tw_allocator *allocator, tw_overlay *overlay) {
  TW_FREE(allocator, overlay->rings[0].items, overlay->rings[1].items, overlay->pixels.items,
          overlay->route.items, overlay->fragments.items);
}
