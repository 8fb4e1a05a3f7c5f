/* Makes linked edges fit for an engine. Each pass decides everything before it changes anything, so the
 * result does not depend on the order of the edges, and windows that overlap agree. */
#include <math.h>

#include "window.h"

typedef struct path_set {
  tw_edge *edges;
  size_t count;
  uint32_t *chosen; /* room for the indices of the edges that a pass will change */
} path_set;

static bool is_live(const tw_edge *edge) {
  return !(edge->flags & TW_EDGE_GONE);
}

static void move_start(path_set paths, tw_edge *edge, tw_vec to) {
  edge->a = to;
  if (edge->previous != TW_NONE) paths.edges[edge->previous].b = to;
}

static void move_end(path_set paths, tw_edge *edge, tw_vec to) {
  edge->b = to;
  if (edge->next != TW_NONE) paths.edges[edge->next].a = to;
}

/* Its neighbours become each other's, and inherit its loose ends. */
static void remove_edge(path_set paths, tw_edge *edge) {
  if (edge->previous != TW_NONE) {
    paths.edges[edge->previous].next = edge->next;
    paths.edges[edge->previous].flags |= edge->flags & (TW_EDGE_NOTCH_END | TW_EDGE_CREASE_END);
  }
  if (edge->next != TW_NONE) {
    paths.edges[edge->next].previous = edge->previous;
    paths.edges[edge->next].flags |= edge->flags & TW_EDGE_NOTCH_START;
  }
  edge->flags |= TW_EDGE_GONE;
}

static void remove_points(path_set paths) {
  for (size_t i = 0; i < paths.count; i++)
    if (is_live(&paths.edges[i]) && tw_same(paths.edges[i].a, paths.edges[i].b))
      remove_edge(paths, &paths.edges[i]);
}

static bool is_corner(tw_vec point) {
  return point.x % TW_UNIT == 0 && point.y % TW_UNIT == 0;
}

/* Where the two sides of a step meet. A cell's corner stays put, and so does a flat that meets a slope. */
static tw_vec meeting_point(const tw_edge *before, const tw_edge *step, const tw_edge *after) {
  if (is_corner(step->a) || is_corner(step->b)) return is_corner(step->a) ? step->a : step->b;
  bool flat_before = tw_dot(tw_direction(before), tw_direction(step)) == 0;
  bool flat_after = tw_dot(tw_direction(after), tw_direction(step)) == 0;
  if (flat_before != flat_after) return flat_before ? step->a : step->b;
  return (tw_vec){(step->a.x + step->b.x) / 2, (step->a.y + step->b.y) / 2};
}

static void close_steps(path_set paths, tw_vec *targets) {
  size_t count = 0;
  for (uint32_t i = 0; i < paths.count; i++) {
    const tw_edge *edge = &paths.edges[i];
    if (!(edge->flags & TW_EDGE_STEP) || edge->previous == TW_NONE || edge->next == TW_NONE) continue;
    const tw_edge *before = &paths.edges[edge->previous], *after = &paths.edges[edge->next];
    if ((before->flags | after->flags) & TW_EDGE_STEP) continue;
    targets[count] = meeting_point(before, edge, after);
    paths.chosen[count++] = i;
  }
  for (size_t i = 0; i < count; i++) {
    move_start(paths, &paths.edges[paths.chosen[i]], targets[i]);
    move_end(paths, &paths.edges[paths.chosen[i]], targets[i]);
  }
  remove_points(paths);
}

static bool is_within(tw_vec length, tw_vec grain, int times) {
  /* One test that nearly always fails, not two that vary. */
  return tw_max(tw_abs(length.x) - (int64_t)times * grain.x, tw_abs(length.y) - (int64_t)times * grain.y) < 0;
}

static inline bool carries_on(const tw_edge *before, const tw_edge *edge) {
  /* Nearly every joint is a plain corner, and one test that always fails is cheaper than several that vary.
   */
  int64_t turn = tw_abs(tw_cross(tw_direction(before), tw_direction(edge)));
  return turn <= (int64_t)TW_ROUNDING * TW_WINDOW * TW_UNIT && before->material == edge->material &&
         before->chunk == edge->chunk && tw_is_straight(tw_direction(before), tw_direction(edge));
}

/* Gives whether any edge was short before; merging makes none shorter. The first `runs` edges are known to be
 * long, and not to carry on from each other. */
static bool merge_straights(path_set paths, size_t runs, tw_vec grain) {
  size_t count = 0;
  bool any_short = false;
  for (uint32_t i = (uint32_t)runs; i < paths.count; i++) {
    const tw_edge *edge = &paths.edges[i];
    any_short |= is_within(tw_direction(edge), grain, 2);
    if (!is_live(edge)) continue;
    if (edge->previous != TW_NONE && carries_on(&paths.edges[edge->previous], edge))
      paths.chosen[count++] = i;
    if (edge->next < runs && carries_on(edge, &paths.edges[edge->next])) paths.chosen[count++] = edge->next;
  }
  for (size_t i = 0; i < count; i++) {
    tw_edge *edge = &paths.edges[paths.chosen[i]];
    paths.edges[edge->previous].b = edge->b;
    remove_edge(paths, edge);
  }
  return any_short;
}

static tw_vec to_grain(tw_vec point, tw_vec grain) {
  return (tw_vec){(int32_t)tw_round_div(point.x, grain.x) * grain.x,
                  (int32_t)tw_round_div(point.y, grain.y) * grain.y};
}

/* Both ends of an edge under two grains long move to the nearest multiple of the grain. It then has no
 * length, or at least a grain. Any other edge is left with at least a grain too, as an end moves by half of
 * one at most. */
static void round_short_edges(path_set paths, tw_vec grain) {
  size_t count = 0;
  for (uint32_t i = 0; i < paths.count; i++)
    if (is_live(&paths.edges[i]) && is_within(tw_direction(&paths.edges[i]), grain, 2))
      paths.chosen[count++] = i;
  for (size_t i = 0; i < count; i++) {
    tw_edge *edge = &paths.edges[paths.chosen[i]];
    move_start(paths, edge, to_grain(edge->a, grain));
    move_end(paths, edge, to_grain(edge->b, grain));
  }
  remove_points(paths);
}

/* Moves the top of a wall along it until it is a notch lower, or on a shallow one two notches aside. Gives
 * false if too little of the wall would be left. */
static bool lower(tw_vec *top, tw_vec foot, tw_vec notch, tw_vec grain) {
  tw_vec along = tw_sub(foot, *top);
  bool shallow = tw_abs(along.x) * notch.y > (int64_t)2 * notch.x * along.y;
  int64_t part = shallow ? 2 * notch.x : notch.y, whole = shallow ? tw_abs(along.x) : along.y;
  if (whole <= part || whole == 0) return false;
  tw_vec lowered = {top->x + (int32_t)tw_round_div(along.x * part, whole),
                    top->y + (int32_t)tw_round_div(along.y * part, whole)};
  if (is_within(tw_sub(foot, lowered), grain, 1)) return false;
  *top = lowered;
  return true;
}

/* A wall that reaches the top would catch a body that crosses from the one-way top to the solid one. A wall
 * too short to be notched goes altogether; as a ghost it still serves the edge below it. */
static void cut_notches(path_set paths, tw_vec notch, tw_vec grain) {
  for (size_t i = 0; i < paths.count; i++) {
    tw_edge *edge = &paths.edges[i];
    if (!is_live(edge)) continue;
    if (edge->flags & TW_EDGE_NOTCH_START && !lower(&edge->a, edge->b, notch, grain)) edge->chunk = UINT8_MAX;
    if (edge->flags & TW_EDGE_NOTCH_END && !lower(&edge->b, edge->a, notch, grain)) edge->chunk = UINT8_MAX;
  }
}

/* The way from a crease to where its filling meets an edge: three notches, or a third of a shorter edge. */
static tw_vec leg_along(tw_vec edge, tw_vec notch) {
  double x = edge.x / fmin(3.0 * notch.x, TW_UNIT / 4.0), y = edge.y / fmin(3.0 * notch.y, TW_UNIT / 4.0);
  double legs = fmax(sqrt(x * x + y * y), 3);
  return (tw_vec){(int32_t)lround(edge.x / legs), (int32_t)lround(edge.y / legs)};
}

/* A crease reaches right up to the surface in front of it, and would catch the bodies that slide there. So a
 * short edge cuts across it. There must be room for those edges. */
static void fill_creases(tw_window *window, tw_vec notch, tw_vec grain) {
  tw_edge *edges = window->edges.items;
  size_t first = window->edges.count;
  for (uint32_t i = 0; i < first; i++) {
    const tw_edge *in = &edges[i];
    if (!is_live(in) || !(in->flags & TW_EDGE_CREASE_END) || in->next == TW_NONE) continue;
    tw_vec back = leg_along(tw_direction(in), notch), on = leg_along(tw_direction(&edges[in->next]), notch);
    tw_edge across = {tw_sub(in->b, back),
                      {in->b.x + on.x, in->b.y + on.y},
                      in->material,
                      i,
                      in->next,
                      in->chunk,
                      TW_AREA,
                      0};
    if (tw_cross(back, on) < 0 && !is_within(back, grain, 2) && !is_within(on, grain, 2) &&
        !is_within(tw_direction(&across), grain, 2))
      edges[window->edges.count++] = across;
  }
  for (uint32_t i = (uint32_t)first; i < window->edges.count; i++) {
    tw_edge *before = &edges[edges[i].previous], *after = &edges[edges[i].next];
    before->b = edges[i].a;
    after->a = edges[i].b;
    before->next = after->previous = i;
  }
}

tw_status tw_smooth_edges(tw_terrain *terrain) {
  tw_window *window = terrain->window;
  if (!TW_RESERVE(&terrain->allocator, window->edges, window->creases) ||
      !TW_RESERVE(&terrain->allocator, window->targets, window->edges.count) ||
      !TW_RESERVE(&terrain->allocator, window->indices, window->edges.count))
    return TW_NO_MEMORY;
  path_set paths = {window->edges.items, window->edges.count, window->indices.items};
  if (window->steps) close_steps(paths, window->targets.items);
  tw_vec grain = terrain->grain;
  if (merge_straights(paths, window->steps ? 0 : window->runs, grain)) round_short_edges(paths, grain);
  if (window->creases > 0 && terrain->notch.x > 0 && terrain->notch.y > 0)
    fill_creases(window, terrain->notch, grain);
  if (window->ledges && terrain->notch.y > 0) cut_notches(paths, terrain->notch, grain);
  return TW_OK;
}
