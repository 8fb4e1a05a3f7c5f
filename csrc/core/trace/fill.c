/* Covers an outline's cells with convex polygons: rectangles over full cells, trapezoids in the others. */
#include <stdlib.h>

#include "window.h"

static int32_t x_at(const tw_segment *segment, int32_t y) {
  tw_vec along = tw_sub(segment->b, segment->a);
  return segment->a.x + (int32_t)tw_round_div((int64_t)along.x * (y - segment->a.y), along.y);
}

static int compare_crossings(const void *left, const void *right) {
  const tw_vec *a = left, *b = right;
  return a->x + a->y != b->x + b->y ? tw_order(a->x + a->y, b->x + b->y) : tw_order(a->x, b->x);
}

/* The next height below `y` at which the part has a corner. */
static int32_t next_band(const tw_part *part, int32_t y) {
  int32_t next = TW_UNIT;
  for (uint32_t i = part->first[0]; i < part->first[TW_INNER + 1]; i++)
    if (part->segments[i].a.y > y && part->segments[i].stroke == TW_AREA)
      next = (int32_t)tw_min(next, part->segments[i].a.y);
  return next;
}

tw_status tw_slice_part(tw_terrain *terrain, const tw_part *part) {
  tw_window *window = terrain->window;
  window->trapezoids.count = 0;
  if (!TW_RESERVE(&terrain->allocator, window->targets, part->first[TW_INNER + 1] - part->first[0]))
    return TW_NO_MEMORY;
  tw_vec *crossings = window->targets.items;
  for (int32_t top = 0, bottom; top < TW_UNIT; top = bottom) {
    bottom = next_band(part, top);
    size_t count = 0;
    for (uint32_t i = part->first[0]; i < part->first[TW_INNER + 1]; i++) {
      const tw_segment *segment = &part->segments[i];
      if (segment->stroke == TW_AREA && (segment->a.y <= top) != (segment->b.y <= top))
        crossings[count++] = (tw_vec){x_at(segment, top), x_at(segment, bottom)};
    }
    qsort(crossings, count, sizeof *crossings, compare_crossings);
    for (size_t i = 0; i + 1 < count; i += 2) {
      tw_trapezoid trapezoid = {top, bottom, crossings[i], crossings[i + 1]};
      if (!TW_PUSH(&terrain->allocator, window->trapezoids, trapezoid)) return TW_NO_MEMORY;
    }
  }
  return TW_OK;
}

/* A side too short for the engine becomes a point, and a sliver is left out. */
static tw_status add_trapezoid(tw_terrain *terrain, uint32_t material, tw_vec at, tw_trapezoid shape) {
  tw_window *window = terrain->window;
  int32_t narrowest = (int32_t)tw_max(1, terrain->grain.x);
  bool has_top = shape.right.x - shape.left.x >= narrowest,
       has_bottom = shape.right.y - shape.left.y >= narrowest;
  if (shape.bottom - shape.top < terrain->grain.y || (!has_top && !has_bottom)) return TW_OK;
  if (!TW_RESERVE(&terrain->allocator, window->points, 4)) return TW_NO_MEMORY;
  tw_vec *points = window->points.items + window->points.count;
  uint32_t count = 0;
  points[count++] = (tw_vec){at.x + shape.left.x, at.y + shape.top};
  if (has_top) points[count++] = (tw_vec){at.x + shape.right.x, at.y + shape.top};
  points[count++] = (tw_vec){at.x + shape.right.y, at.y + shape.bottom};
  if (has_bottom) points[count++] = (tw_vec){at.x + shape.left.y, at.y + shape.bottom};
  tw_piece piece = {TW_NONE, material, (uint32_t)window->points.count, count, true};
  window->points.count += count;
  return TW_PUSH(&terrain->allocator, window->pieces, piece) ? TW_OK : TW_NO_MEMORY;
}

/* Takes a whole run, and grows it down while the row below has that same run: floors stay in one piece. */
static tw_status fill_full_cells(tw_terrain *terrain, uint32_t material, uint64_t *rows) {
  int size = terrain->window->size;
  for (int row = 0; row < size; row++) {
    while (rows[row]) {
      int from = tw_lowest_bit(rows[row]), to = from + tw_lowest_bit(~(rows[row] >> from)), end = row;
      uint64_t run = tw_bit_span(from, to), with_ends = run | run << 1 | run >> 1;
      for (; end < size && (rows[end] & with_ends) == run; end++) rows[end] &= ~run;
      tw_trapezoid box = {
          row * TW_UNIT, end * TW_UNIT, {from * TW_UNIT, from * TW_UNIT}, {to * TW_UNIT, to * TW_UNIT}};
      TW_TRY(add_trapezoid(terrain, material, (tw_vec){0, 0}, box));
    }
  }
  return TW_OK;
}

static tw_status fill_partial_cells(tw_terrain *terrain, uint32_t outline, const uint64_t *rows) {
  tw_window *window = terrain->window;
  for (int row = 0; row < window->size; row++) {
    for (uint64_t rest = rows[row]; rest; rest &= rest - 1) {
      int col = tw_lowest_bit(rest);
      const tw_patch *patch =
          window->patches.items[(row + window->margin) * window->span + col + window->margin];
      const tw_part *part = tw_part_of(patch, outline);
      TW_TRY(tw_slice_part(terrain, part));
      for (size_t i = 0; i < window->trapezoids.count; i++)
        TW_TRY(add_trapezoid(terrain, part->material, (tw_vec){col * TW_UNIT, row * TW_UNIT},
                             window->trapezoids.items[i]));
    }
  }
  return TW_OK;
}

tw_status tw_fill_pieces(tw_terrain *terrain, uint32_t outline) {
  tw_window *window = terrain->window;
  for (size_t i = 0; i < window->planes.count; i++) {
    const tw_plane *plane = &window->planes.items[i];
    if (plane->outline != outline) continue;
    uint64_t rows[TW_WINDOW] = {0};
    for (int row = 0; row < window->size; row++)
      rows[row] = plane->rows[row + window->margin] >> window->margin & tw_bit_span(0, window->size);
    TW_TRY(plane->material == TW_NONE ? fill_partial_cells(terrain, outline, rows)
                                      : fill_full_cells(terrain, plane->material, rows));
  }
  return TW_OK;
}
