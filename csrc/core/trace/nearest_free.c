/* The nearest place where a box overlaps no solid.
 *
 * For one sideways move, the nearest free place above and below is exact: slide past each thing in the way.
 * Sideways, among squares only the moves that put a side of the box on a cell border can be best; among other
 * shapes, steps of 1/16 of a cell are tried as well. */
#include <math.h>

#include "window.h"

enum { STEPS_IN_A_CELL = 16 };

/* Overlaps thinner than this many units are rounding. */
static const double SLACK = 1.0 / 16;

typedef struct search {
  tw_terrain *terrain;
  tw_box box;
  uint32_t category, mask;
  double distance; /* of the best move so far, in the game's units */
  tw_point move;   /* in lattice units */
  bool found;
} search;

/* A box that slides along y. Sliding up is sliding down in a mirror. */
typedef struct slide {
  double left, right, top, height;
  int sense;
} slide;

/* Narrows the fractions of a band's height to those where a side, from x.x to x.y, is beyond `limit`. */
static void keep_beyond(tw_vec x, double limit, int sense, double *from, double *to) {
  double top = sense * (x.x - limit), bottom = sense * (x.y - limit);
  if (top <= 0 && bottom <= 0) *to = -1;
  if (top <= 0 && bottom > 0) *from = fmax(*from, top / (top - bottom));
  if (top > 0 && bottom <= 0) *to = fmin(*to, top / (top - bottom));
}

static bool slide_past(slide *s, tw_point corner, tw_trapezoid shape) {
  double from = 0, to = 1, height = shape.bottom - shape.top;
  keep_beyond(shape.right, s->left + SLACK - corner.x, 1, &from, &to);
  keep_beyond(shape.left, s->right - SLACK - corner.x, -1, &from, &to);
  double a = s->sense * (corner.y + shape.top + from * height),
         b = s->sense * (corner.y + shape.top + to * height);
  if (from >= to || fmax(a, b) <= s->top + SLACK || fmin(a, b) >= s->top + s->height - SLACK) return false;
  s->top = fmax(a, b);
  return true;
}

static bool blocks(const search *q, uint32_t outline) {
  const tw_material *material = tw_terrain_material(q->terrain, outline);
  return material->role != TW_SENSOR && (material->category & q->mask) && (material->mask & q->category);
}

static tw_status slide_past_cell(search *q, slide *s, int64_t col, int64_t row, bool *moved) {
  const tw_patch *patch;
  TW_TRY(tw_patch_at(q->terrain, col, row, &patch));
  tw_point corner = {(double)(col * TW_UNIT), (double)(row * TW_UNIT)};
  for (size_t i = 0; i < patch->count; i++) {
    if (!blocks(q, patch->parts[i].outline)) continue;
    TW_TRY(tw_slice_part(q->terrain, &patch->parts[i]));
    for (size_t j = 0; j < q->terrain->window->trapezoids.count; j++)
      if (slide_past(s, corner, q->terrain->window->trapezoids.items[j])) *moved = true;
  }
  return TW_OK;
}

static tw_status slide_past_row(search *q, slide *s, int64_t row) {
  tw_span cols = tw_cells_under((tw_box){s->left, 0, s->right, 0});
  double bottom = (double)((row + 1) * TW_UNIT);
  for (bool moved = true; moved;) {
    moved = false;
    for (int64_t col = cols.low.x; col < cols.high.x && s->top < bottom; col++)
      TW_TRY(slide_past_cell(q, s, col, s->sense > 0 ? row : -1 - row, &moved));
  }
  return TW_OK;
}

static double length_of(const search *q, double dx, double dy) {
  double x = dx * q->terrain->scale.x, y = dy * q->terrain->scale.y;
  return sqrt(x * x + y * y);
}

static tw_status try_slide(search *q, double dx, int sense) {
  double start = sense > 0 ? q->box.y1 : -q->box.y2;
  slide s = {q->box.x1 + dx, q->box.x2 + dx, start, q->box.y2 - q->box.y1, sense};
  for (int64_t row = (int64_t)floor(start / TW_UNIT);; row++) {
    double distance = length_of(q, dx, s.top - start);
    if (distance >= q->distance) return TW_OK;
    if ((double)(row * TW_UNIT) >= s.top + s.height) {
      q->distance = distance;
      q->move = (tw_point){dx, sense * (s.top - start)};
      q->found = true;
      return TW_OK;
    }
    TW_TRY(slide_past_row(q, &s, row));
  }
}

/* Up comes first, and so wins a tie. */
static tw_status try_move(search *q, double dx) {
  TW_TRY(try_slide(q, dx, -1));
  return try_slide(q, dx, 1);
}

static tw_status try_moves(search *q) {
  int steps = q->terrain->shaped ? STEPS_IN_A_CELL : 1;
  double step = (double)TW_UNIT / steps;
  double to_right = ceil(q->box.x1 / step) * step - q->box.x1,
         to_left = floor(q->box.x2 / step) * step - q->box.x2;
  TW_TRY(try_move(q, 0));
  for (int i = 0; length_of(q, i * step, 0) < q->distance; i++) {
    TW_TRY(try_move(q, to_left - i * step));
    TW_TRY(try_move(q, to_right + i * step));
  }
  return TW_OK;
}

tw_status tw_terrain_nearest_free(tw_terrain *terrain, tw_box box, uint32_t category, uint32_t mask,
                                  tw_point *move, bool *found) {
  search q = {.terrain = terrain, .category = category, .mask = mask};
  TW_TRY(tw_box_to_lattice(terrain, box, &q.box));
  if (fmax(q.box.x2 - q.box.x1, q.box.y2 - q.box.y1) > (double)TW_MAX_FREE_DISTANCE * TW_UNIT)
    return TW_TOO_LARGE;
  q.box.x2 = fmax(q.box.x2, q.box.x1 + 4 * SLACK);
  q.box.y2 = fmax(q.box.y2, q.box.y1 + 4 * SLACK);
  q.distance = TW_MAX_FREE_DISTANCE * fmin(terrain->def.cell_width, terrain->def.cell_height);
  TW_TRY(try_moves(&q));
  *found = q.found;
  *move =
      (tw_point){q.move.x * terrain->scale.x, (terrain->def.y_up ? -q.move.y : q.move.y) * terrain->scale.y};
  return TW_OK;
}
