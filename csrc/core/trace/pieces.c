/* Traces a window, and cuts its own part of each outline into chains with their ghosts. */
#include "window.h"

#include <math.h>

static int32_t at_most_a_cell(int32_t length) {
  return (int32_t)tw_max(-TW_UNIT, tw_min(TW_UNIT, length));
}

/* The top of a notched wall is a corner, or a ball could slip into the rock over it. It is a little blunter
 * than a right angle, by which the one-way rule knows it. `notch` is equally long on both axes. */
static tw_vec notch_ghost_step(tw_vec wall, int sense, tw_vec notch) {
  double x = (double)wall.x / notch.x, y = (double)wall.y / notch.y;
  double across_x = (sense * x * TW_NOTCH_LEAN - y) * notch.x,
         across_y = (sense * y * TW_NOTCH_LEAN + x) * notch.y;
  double scale = TW_UNIT / fmax(fabs(across_x), fabs(across_y));
  return (tw_vec){(int32_t)lround(across_x * scale), (int32_t)lround(across_y * scale)};
}

/* The step from a chain's end to its ghost; `sense` is -1 at the start. Engines use only its direction. Along
 * an axis it is cut to a cell, so that a piece does not change with an edit further along its neighbour. */
static inline tw_vec ghost_step(const tw_window *window, const tw_edge *edge, int sense, tw_vec notch) {
  uint32_t beyond = sense < 0 ? edge->previous : edge->next;
  if (beyond == TW_NONE && edge->stroke == TW_LEDGE) return (tw_vec){0, TW_UNIT}; /* the corner of a box */
  if (beyond == TW_NONE && edge->flags & (sense < 0 ? TW_EDGE_NOTCH_START : TW_EDGE_NOTCH_END) &&
      notch.x > 0 && notch.y > 0)
    return notch_ghost_step(tw_direction(edge), sense, notch);
  tw_vec step = tw_direction(beyond == TW_NONE ? edge : &window->edges.items[beyond]);
  if (step.x == 0 || step.y == 0) step = (tw_vec){at_most_a_cell(step.x), at_most_a_cell(step.y)};
  return (tw_vec){sense * step.x, sense * step.y};
}

static bool is_pending(const tw_edge *edge) {
  return edge->chunk == TW_OWN_CHUNK && !(edge->flags & TW_EDGE_GONE);
}

static bool continues(const tw_window *window, const tw_edge *edge, uint32_t other) {
  return other != TW_NONE && is_pending(&window->edges.items[other]) &&
         window->edges.items[other].material == edge->material;
}

/* There must be room for the piece and its points. */
static void cut_chain(tw_window *window, tw_edge *edge, tw_vec notch) {
  tw_vec corner = {window->margin * TW_UNIT, window->margin * TW_UNIT};
  tw_vec *points = window->points.items + window->points.count;
  uint32_t count = 2;
  tw_vec step = ghost_step(window, edge, -1, notch);
  points[1] = tw_sub(edge->a, corner);
  points[0] = (tw_vec){points[1].x + step.x, points[1].y + step.y};
  for (;; edge = &window->edges.items[edge->next]) {
    edge->flags |= TW_EDGE_GONE;
    points[count++] = tw_sub(edge->b, corner);
    if (!continues(window, edge, edge->next)) break;
  }
  step = ghost_step(window, edge, 1, notch);
  points[count] = (tw_vec){points[count - 1].x + step.x, points[count - 1].y + step.y};
  window->pieces.items[window->pieces.count++] =
      (tw_piece){TW_NONE, edge->material, (uint32_t)window->points.count, count + 1, false};
  window->points.count += count + 1;
}

static tw_status cut_chains(tw_terrain *terrain, bool ledges_only) {
  tw_window *window = terrain->window;
  if (!TW_RESERVE(&terrain->allocator, window->pieces, window->edges.count) ||
      !TW_RESERVE(&terrain->allocator, window->points, 4 * window->edges.count))
    return TW_NO_MEMORY;
  for (size_t i = 0; i < window->edges.count; i++) {
    tw_edge *found = &window->edges.items[i], *first = found;
    if (!is_pending(found) || (ledges_only && found->stroke != TW_LEDGE)) continue;
    while (continues(window, first, first->previous)) {
      first = &window->edges.items[first->previous];
      if (first == found) break;
    }
    cut_chain(window, first, terrain->notch);
  }
  return TW_OK;
}

static tw_status trace_outline(tw_terrain *terrain, uint32_t outline, tw_tracing tracing) {
  tw_window *window = terrain->window;
  if (tw_role_of(terrain, outline) == TW_SENSOR)
    return tracing == TW_FOR_ENGINE ? tw_fill_pieces(terrain, outline) : TW_OK;
  bool filled = terrain->def.filled && tracing == TW_FOR_ENGINE;
  if (filled) TW_TRY(tw_fill_pieces(terrain, outline));
  if (filled && !terrain->shaped) return TW_OK;
  TW_TRY(tw_find_edges(terrain, outline, tracing));
  if (window->edges.count == 0) return TW_OK;
  TW_TRY(tw_link_edges(terrain, tracing));
  if (window->shaped) TW_TRY(tw_smooth_edges(terrain));
  return cut_chains(terrain, filled);
}

static bool is_first_of_outline(const tw_window *window, size_t index) {
  for (size_t i = 0; i < index; i++)
    if (window->planes.items[i].outline == window->planes.items[index].outline) return false;
  return true;
}

static void resize(tw_window *window, int size, int margin) {
  window->size = size;
  window->margin = margin;
  window->span = size + 2 * margin;
  window->borders = (uint64_t)1 << margin | (uint64_t)1 << (margin + size);
  for (int i = 0; i < TW_WINDOW; i++) window->thirds[i] = (uint8_t)((i >= margin) + (i >= margin + size));
}

tw_status tw_trace_block(tw_terrain *terrain, int64_t col, int64_t row, int size, tw_tracing tracing) {
  tw_window *window = terrain->window;
  if (window->size != size || window->margin != tw_margin(terrain)) resize(window, size, tw_margin(terrain));
  window->corner = (tw_far){col * size - window->margin, row * size - window->margin};
  window->pieces.count = window->points.count = 0;
  TW_TRY(tw_gather_planes(terrain));
  for (size_t i = 0; i < window->planes.count; i++)
    if (is_first_of_outline(window, i))
      TW_TRY(trace_outline(terrain, window->planes.items[i].outline, tracing));
  return TW_OK;
}

void tw_window_free(const tw_allocator *allocator, tw_window *window) {
  void *arrays[] = {window->planes.items,  window->patches.items, window->edges.items,
                    window->pieces.items,  window->points.items,  window->prints.items,
                    window->indices.items, window->targets.items, window->trapezoids.items};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) tw_free(allocator, arrays[i]);
}
