/* Stitches the pieces of every block back into whole chains. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "window.h"

/* Cells along a block: as many as a window can take. */
enum { BLOCK = TW_WINDOW - 4 };

typedef struct strand {
  tw_far corner;
  uint32_t first, count; /* in `points`, with the ghosts */
  uint32_t outline;
  uint32_t same_hash; /* the next strand whose start hashes alike */
  uint32_t next, loop;
  int32_t top, bottom; /* of its points, once its block is measured */
} strand;

typedef struct block {
  uint64_t key;
  uint32_t first, end; /* its strands */
  bool measured;
} block;

typedef struct loop {
  tw_far start; /* its topmost point, and of those the leftmost */
  size_t first, count, shift;
  uint32_t index, outline;
  bool hole;
} loop;

typedef struct ranked {
  uint64_t key;
  uint32_t index;
} ranked;

typedef struct stitcher {
  tw_terrain *terrain;
  const tw_allocator *allocator;
  TW_ARRAY(block) blocks;
  TW_ARRAY(strand) strands;
  TW_ARRAY(tw_vec) points;
  TW_ARRAY(uint32_t) heads, groups;
  TW_ARRAY(loop) loops;
  TW_ARRAY(tw_far) corners;
  TW_ARRAY(ranked) ranks;
} stitcher;

static tw_status list_blocks(void *context, tw_span cells) {
  stitcher *s = context;
  tw_span span = tw_span_blocks(cells, BLOCK);
  for (int64_t row = span.low.y; row < span.high.y; row++)
    for (int64_t col = span.low.x; col < span.high.x; col++)
      if (!TW_PUSH(s->allocator, s->blocks, (block){tw_key((int32_t)col, (int32_t)row), 0, 0, false}))
        return TW_NO_MEMORY;
  return TW_OK;
}

static int compare_blocks(const void *left, const void *right) {
  uint64_t a = ((const block *)left)->key, b = ((const block *)right)->key;
  return (a > b) - (a < b);
}

static tw_status trace_block(stitcher *s, block *b) {
  const tw_window *window = s->terrain->window;
  tw_far at = {tw_key_col(b->key), tw_key_row(b->key)};
  TW_TRY(tw_trace_block(s->terrain, at.x, at.y, BLOCK, TW_SOLID_ONLY));
  if (s->points.count + window->points.count >= TW_NONE) return TW_TOO_LARGE;
  if (!TW_RESERVE(s->allocator, s->strands, window->pieces.count) ||
      !TW_RESERVE(s->allocator, s->points, window->points.count))
    return TW_NO_MEMORY;
  b->first = b->end = (uint32_t)s->strands.count;
  if (window->pieces.count == 0) return TW_OK;
  memcpy(s->points.items + s->points.count, window->points.items, window->points.count * sizeof(tw_vec));
  for (size_t i = 0; i < window->pieces.count; i++) {
    const tw_piece *piece = &window->pieces.items[i];
    strand made = {{at.x * BLOCK * TW_UNIT, at.y * BLOCK * TW_UNIT},
                   (uint32_t)s->points.count + piece->first,
                   piece->count,
                   tw_outline_of(s->terrain, piece->material),
                   TW_NONE,
                   TW_NONE,
                   TW_NONE,
                   0,
                   0};
    s->strands.items[s->strands.count++] = made;
  }
  b->end = (uint32_t)s->strands.count;
  s->points.count += window->points.count;
  return TW_OK;
}

static tw_status trace_blocks(stitcher *s) {
  TW_TRY(tw_each_occupied(s->terrain, list_blocks, s));
  if (s->blocks.count > 0) qsort(s->blocks.items, s->blocks.count, sizeof(block), compare_blocks);
  size_t kept = 0;
  for (size_t i = 0; i < s->blocks.count; i++) {
    if (kept > 0 && s->blocks.items[kept - 1].key == s->blocks.items[i].key) continue;
    s->blocks.items[kept] = s->blocks.items[i];
    TW_TRY(trace_block(s, &s->blocks.items[kept++]));
  }
  s->blocks.count = kept;
  return TW_OK;
}

static tw_far point_of(const stitcher *s, const strand *piece, uint32_t index) {
  tw_vec point = s->points.items[piece->first + index];
  return (tw_far){piece->corner.x + point.x, piece->corner.y + point.y};
}

/* From the strand's point `index` to the one after it. */
static tw_vec step_of(const stitcher *s, const strand *piece, uint32_t index) {
  return tw_sub(s->points.items[piece->first + index + 1], s->points.items[piece->first + index]);
}

static uint32_t *head_at(const stitcher *s, tw_far point) {
  return &s->heads.items[tw_mix(tw_mix(0, (uint64_t)point.x), (uint64_t)point.y) & (s->heads.count - 1)];
}

/* Takes, of the strands that start at this one's end, the one that sets off along its ghost. */
static uint32_t take_successor(stitcher *s, const strand *piece) {
  tw_far end = point_of(s, piece, piece->count - 2);
  tw_vec ghost = step_of(s, piece, piece->count - 2);
  uint32_t *best = NULL;
  double closest = -INFINITY;
  for (uint32_t *link = head_at(s, end); *link != TW_NONE; link = &s->strands.items[*link].same_hash) {
    const strand *other = &s->strands.items[*link];
    tw_far start = point_of(s, other, 1);
    if (start.x != end.x || start.y != end.y || other->outline != piece->outline) continue;
    tw_vec step = step_of(s, other, 1);
    double agreement = (double)tw_dot(step, ghost) / sqrt((double)tw_dot(step, step));
    if (agreement <= closest) continue;
    closest = agreement;
    best = link;
  }
  if (!best) return TW_NONE;
  uint32_t taken = *best;
  *best = s->strands.items[taken].same_hash;
  return taken;
}

static tw_status link_strands(stitcher *s) {
  size_t size = 1;
  while (size < 2 * s->strands.count) size *= 2;
  if (!TW_RESERVE(s->allocator, s->heads, size)) return TW_NO_MEMORY;
  while (s->heads.count < size) s->heads.items[s->heads.count++] = TW_NONE;
  for (uint32_t i = 0; i < s->strands.count; i++) {
    uint32_t *head = head_at(s, point_of(s, &s->strands.items[i], 1));
    s->strands.items[i].same_hash = *head;
    *head = i;
  }
  for (size_t i = 0; i < s->strands.count; i++)
    s->strands.items[i].next = take_successor(s, &s->strands.items[i]);
  return TW_OK;
}

/* Without a branch, which would go either way. */
static bool comes_before(tw_far a, tw_far b) {
  return a.y < b.y + (a.x < b.x);
}

/* Finds where the loop starts and which way it winds. An open line's loop has no area, and is no hole. */
static void measure(loop *made, const tw_far *corners) {
  double area = 0, size = 0;
  tw_point last = {0, 0};
  tw_far start = corners[0];
  size_t shift = 0;
  for (size_t i = 1; i < made->count; i++) {
    shift = comes_before(corners[i], start) ? i : shift;
    start = corners[shift];
    tw_point next = {(double)(corners[i].x - corners[0].x), (double)(corners[i].y - corners[0].y)};
    double term = last.x * next.y - last.y * next.x;
    area += term;
    size += fabs(term);
    last = next;
  }
  made->start = start;
  made->shift = shift;
  made->hole = area < -1e-12 * size;
}

static tw_status walk_loops(stitcher *s) {
  if (!TW_RESERVE(s->allocator, s->corners, s->points.count)) return TW_NO_MEMORY;
  for (uint32_t i = 0; i < s->strands.count; i++) {
    loop made = {
        .first = s->corners.count, .index = (uint32_t)s->loops.count, .outline = s->strands.items[i].outline};
    for (uint32_t at = i; at != TW_NONE && s->strands.items[at].loop == TW_NONE;
         at = s->strands.items[at].next) {
      strand *piece = &s->strands.items[at];
      piece->loop = made.index;
      bool straight_on =
          piece->next != TW_NONE &&
          tw_is_straight(step_of(s, piece, piece->count - 3), step_of(s, &s->strands.items[piece->next], 1));
      for (uint32_t j = 2; j < piece->count - 1 - straight_on; j++)
        s->corners.items[s->corners.count++] = point_of(s, piece, j);
    }
    made.count = s->corners.count - made.first;
    if (made.count == 0) continue;
    measure(&made, s->corners.items + made.first);
    if (!TW_PUSH(s->allocator, s->loops, made)) return TW_NO_MEMORY;
  }
  return TW_OK;
}

/* A stable radix sort, a byte a pass. It leaves the result in `from`. */
static void sort_by_keys(ranked **from, ranked **to, size_t count) {
  uint64_t any = 0;
  for (size_t i = 0; i < count; i++) any |= (*from)[i].key;
  for (int shift = 0; shift < 64 && any >> shift; shift += 8) {
    uint32_t starts[256] = {0};
    ranked *source = *from, *target = *to;
    for (size_t i = 0; i < count; i++) starts[source[i].key >> shift & 0xFF]++;
    for (uint32_t i = 0, total = 0; i < 256; i++) {
      total += starts[i];
      starts[i] = total - starts[i];
    }
    for (size_t i = 0; i < count; i++) target[starts[source[i].key >> shift & 0xFF]++] = source[i];
    *from = target;
    *to = source;
  }
}

/* Orders the loops by where they start, and there outlines before holes. There must be room for twice as many
 * ranks as loops. */
static const ranked *sort_loops(const stitcher *s) {
  const loop *loops = s->loops.items;
  size_t count = s->loops.count;
  ranked *from = s->ranks.items, *to = from + count;
  tw_far least = loops[0].start;
  for (size_t i = 1; i < count; i++)
    least = (tw_far){tw_min(least.x, loops[i].start.x), tw_min(least.y, loops[i].start.y)};
  for (uint32_t i = 0; i < count; i++)
    from[i] = (ranked){2 * (uint64_t)(loops[i].start.x - least.x) + loops[i].hole, i};
  sort_by_keys(&from, &to, count);
  for (size_t i = 0; i < count; i++) from[i].key = (uint64_t)(loops[from[i].index].start.y - least.y);
  sort_by_keys(&from, &to, count);
  return from;
}

/* Only the blocks beside holes need this. */
static void measure_block(const stitcher *s, block *b) {
  for (uint32_t i = b->first; i < b->end; i++) {
    strand *piece = &s->strands.items[i];
    const tw_vec *points = s->points.items + piece->first;
    piece->top = piece->bottom = points[0].y;
    for (uint32_t j = 1; j < piece->count; j++) {
      piece->top = (int32_t)tw_min(piece->top, points[j].y);
      piece->bottom = (int32_t)tw_max(piece->bottom, points[j].y);
    }
  }
  b->measured = true;
}

/* The loop of the block that a ray meets first, going left from just above the hole's first point. */
static uint32_t first_hit(const stitcher *s, const block *b, const loop *hole) {
  uint32_t hit = TW_NONE;
  double nearest = -INFINITY;
  for (uint32_t i = b->first; i < b->end; i++) {
    const strand *piece = &s->strands.items[i];
    int64_t y = hole->start.y - piece->corner.y;
    if (y <= piece->top || y > piece->bottom || piece->outline != hole->outline) continue;
    const tw_vec *points = s->points.items + piece->first;
    for (uint32_t j = 1; j + 2 < piece->count; j++) {
      tw_vec from = points[j], to = points[j + 1];
      if (from.y < y || to.y >= y) continue; /* a ray leaves solid only where the outline rises */
      double x = from.x + ((double)y - 0.5 - from.y) * (to.x - from.x) / (to.y - from.y);
      if (x <= nearest || x > (double)(hole->start.x - piece->corner.x)) continue;
      nearest = x;
      hit = piece->loop;
    }
  }
  return hit;
}

/* That ray starts in the solid around the hole, and leaves it by a loop that starts higher up, so has its
 * group. */
static uint32_t group_around(const stitcher *s, const loop *hole) {
  const int64_t SIZE = (int64_t)BLOCK * TW_UNIT;
  block wanted = {
      tw_key((int32_t)tw_floor_div(hole->start.x - 1, SIZE), (int32_t)tw_floor_div(hole->start.y - 1, SIZE)),
      0, 0, false};
  block *b = bsearch(&wanted, s->blocks.items, s->blocks.count, sizeof wanted, compare_blocks);
  for (; b; b = b > s->blocks.items && b[-1].key + 1 == b->key ? b - 1 : NULL) {
    if (!b->measured) measure_block(s, b);
    uint32_t hit = first_hit(s, b, hole);
    if (hit != TW_NONE) return hit < s->loops.count ? s->groups.items[hit] : TW_NONE;
  }
  return TW_NONE;
}

static void write_points(const stitcher *s, const loop *from, tw_point *restrict points) {
  const tw_far *corners = s->corners.items + from->first;
  size_t step = s->terrain->def.y_up ? from->count - 1 : 1;
  for (size_t i = 0, at = from->shift; i < from->count; i++) {
    points[i] = tw_to_world(s->terrain, corners[at]);
    at += step;
    if (at >= from->count) at -= from->count;
  }
}

static tw_status write_outlines(stitcher *s, tw_outlines *out) {
  out->items = tw_alloc(s->allocator, s->loops.count, sizeof *out->items);
  out->points = tw_alloc(s->allocator, s->corners.count, sizeof *out->points);
  if (!out->items || !out->points || !TW_RESERVE(s->allocator, s->groups, s->loops.count) ||
      !TW_RESERVE(s->allocator, s->ranks, 2 * s->loops.count))
    return TW_NO_MEMORY;
  if (s->loops.count == 0) return TW_OK;
  const ranked *order = sort_loops(s);
  while (s->groups.count < s->loops.count) s->groups.items[s->groups.count++] = TW_NONE;
  uint32_t groups = 0;
  for (size_t first = 0; out->count < s->loops.count; first += out->items[out->count++].count) {
    const loop *from = &s->loops.items[order[out->count].index];
    uint32_t group = from->hole ? group_around(s, from) : TW_NONE;
    s->groups.items[from->index] = group = group == TW_NONE ? groups++ : group;
    out->items[out->count] = (tw_outline){first, from->count, group, from->hole};
    write_points(s, from, out->points + first);
  }
  return TW_OK;
}

static tw_status stitch(stitcher *s, tw_outlines *out) {
  TW_TRY(trace_blocks(s));
  TW_TRY(link_strands(s));
  TW_TRY(walk_loops(s));
  return write_outlines(s, out);
}

tw_status tw_terrain_outlines(tw_terrain *terrain, tw_outlines *outlines) {
  stitcher s = {.terrain = terrain, .allocator = &terrain->allocator};
  tw_outlines made = {.allocator = terrain->allocator};
  tw_status status = stitch(&s, &made);
  TW_FREE(s.allocator, s.blocks.items, s.strands.items, s.points.items, s.heads.items, s.groups.items,
          s.loops.items, s.corners.items, s.ranks.items);
  if (status == TW_OK) *outlines = made;
  if (status != TW_OK) tw_outlines_free(&made);
  return status;
}

void tw_outlines_free(tw_outlines *outlines) {
  TW_FREE(&outlines->allocator, outlines->items, outlines->points);
  *outlines = (tw_outlines){0};
}
