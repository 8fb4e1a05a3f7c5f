/* Joins a window's edges end to start. */
#include <math.h>
#include <string.h>

#include "window.h"

/* Edges by one of their ends: a chain of indices for each cell, of those that have the end in it. */
typedef struct finder {
  tw_edge *edges;
  uint32_t count;
  uint32_t *heads, *links;
  uint32_t across; /* cells in a row of `heads` */
} finder;

static uint32_t *head_at(const finder *f, tw_vec point) {
  return &f->heads[(uint32_t)point.y / TW_UNIT * f->across + (uint32_t)point.x / TW_UNIT];
}

static inline void index_edges(finder *f, bool by_end) {
  memset(f->heads, 0xFF, sizeof *f->heads * f->across * f->across);
  for (uint32_t i = 0; i < f->count; i++) {
    uint32_t *head = head_at(f, by_end ? f->edges[i].b : f->edges[i].a);
    f->links[i] = *head;
    *head = i;
  }
}

static void join(finder *f, uint32_t from, uint32_t to) {
  f->edges[from].next = to;
  f->edges[to].previous = from;
}

/* Whether, coming along `in`, a turns further than b to the side that `sense` gives. Turning back comes last.
 */
static bool turns_further(tw_vec in, tw_vec a, tw_vec b, int sense) {
  int64_t to_a = sense * tw_cross(in, a), to_b = sense * tw_cross(in, b);
  int half_a = to_a == 0 && tw_dot(in, a) < 0 ? -2 : tw_order(to_a, 0);
  int half_b = to_b == 0 && tw_dot(in, b) < 0 ? -2 : tw_order(to_b, 0);
  return half_a != half_b ? half_a > half_b : sense * tw_cross(b, a) > 0;
}

/* #.  Solids that meet only at a corner are not neighbours, so keep to the one we came along.
 * .#  An open line has no inside to keep to; where one takes part, keep to the air instead. */
static uint32_t choose_at_junction(const finder *f, const tw_edge *in) {
  int sense = 1;
  for (uint32_t i = *head_at(f, in->b); i != TW_NONE; i = f->links[i])
    if (tw_same(f->edges[i].a, in->b) && f->edges[i].stroke == TW_LINE) sense = -1;
  uint32_t best = TW_NONE;
  for (uint32_t i = *head_at(f, in->b); i != TW_NONE; i = f->links[i]) {
    const tw_edge *out = &f->edges[i];
    if (!tw_same(out->a, in->b) || out->stroke == TW_LEDGE || out->previous != TW_NONE) continue;
    if (best == TW_NONE ||
        turns_further(tw_direction(in), tw_direction(out), tw_direction(&f->edges[best]), sense))
      best = i;
  }
  return best;
}

static void link_solid(finder *f, uint32_t in) {
  uint32_t out = *head_at(f, f->edges[in].b);
  if (out == TW_NONE) return;
  const tw_edge *only = &f->edges[out];
  if (f->links[out] != TW_NONE)
    out = choose_at_junction(f, &f->edges[in]);
  else if (!tw_same(only->a, f->edges[in].b) || only->stroke == TW_LEDGE || only->previous != TW_NONE)
    return;
  if (out != TW_NONE) join(f, in, out);
}

/* The face that leaves this point, if both faces of a line end there and meet nothing. */
static const tw_edge *tip_at(const finder *f, tw_vec point) {
  const tw_edge *tip = NULL;
  for (uint32_t i = *head_at(f, point); i != TW_NONE; i = f->links[i]) {
    const tw_edge *out = &f->edges[i];
    if (!tw_same(out->a, point) || out->stroke == TW_LEDGE) continue;
    if (tip || out->stroke != TW_LINE) return NULL;
    tip = out;
  }
  for (uint32_t i = tip ? *head_at(f, tip->b) : TW_NONE; i != TW_NONE; i = f->links[i]) {
    const tw_edge *back = &f->edges[i];
    if (back->stroke == TW_LINE && tw_same(back->a, tip->b) && tw_same(back->b, point)) return tip;
  }
  return NULL;
}

/* Where a line's vertex goes. A tip on a border slides along it to the nearest vertex within the weld, unless
 * that would squash its edge. Of two tips, the one further along moves. */
static tw_vec welded_tip(const finder *f, tw_vec own, tw_vec weld, bool onto_tips) {
  bool upright = own.x % TW_UNIT == 0, level = own.y % TW_UNIT == 0;
  const tw_edge *tip = upright != level ? tip_at(f, own) : NULL;
  if (!tip) return own;
  tw_vec best = own;
  int64_t least = 2 * (int64_t)(upright ? weld.y : weld.x) + 1;
  for (uint32_t i = 0; i < f->count; i++) {
    tw_vec point = f->edges[i].a, move = tw_sub(point, own), rest = tw_sub(point, tip->b);
    if ((upright ? move.x : move.y) != 0 || f->edges[i].stroke == TW_LEDGE) continue;
    int32_t along = move.x + move.y;
    int64_t gap = 2 * tw_abs(along) - (along < 0); /* doubled, to break ties */
    if (along == 0 || gap >= least || tw_dot(rest, rest) <= tw_dot(move, move)) continue;
    if (tip_at(f, point) && (!onto_tips || along > 0)) continue;
    least = gap;
    best = point;
  }
  return best;
}

/* Decides every move before it makes one, so that windows agree. `targets` has room for two an edge. */
static void weld_tips(finder *f, tw_vec *targets, tw_vec weld, bool onto_tips) {
  for (uint32_t i = 0; i < f->count; i++) {
    if (f->edges[i].stroke != TW_LINE) continue;
    targets[2 * i] = welded_tip(f, f->edges[i].a, weld, onto_tips);
    targets[2 * i + 1] = welded_tip(f, f->edges[i].b, weld, onto_tips);
  }
  for (uint32_t i = 0; i < f->count; i++) {
    if (f->edges[i].stroke != TW_LINE) continue;
    f->edges[i].a = targets[2 * i];
    f->edges[i].b = targets[2 * i + 1];
  }
  index_edges(f, false);
}

enum { MOST_WEDGES = 8 };

/* The air between two edges at a corner: `in` arrives along one side of it, and `out` leaves along the other.
 */
typedef struct wedge {
  uint32_t in, out;
} wedge;

/* Lists the air around a corner where solids meet. There is none to list where an open line takes part. */
static int list_wedges(const finder *f, tw_vec corner, wedge *wedges) {
  uint32_t outs[MOST_WEDGES];
  int count = 0;
  for (uint32_t i = *head_at(f, corner); i != TW_NONE; i = f->links[i]) {
    const tw_edge *out = &f->edges[i];
    if (!tw_same(out->a, corner) || out->stroke == TW_LEDGE) continue;
    if (out->stroke == TW_LINE || out->previous == TW_NONE || count == MOST_WEDGES) return 0;
    outs[count++] = i;
  }
  for (int i = 0; i < count; i++) {
    wedges[i] = (wedge){f->edges[outs[i]].previous, outs[i]};
    tw_vec in = tw_direction(&f->edges[wedges[i].in]);
    for (int j = 0; j < count; j++)
      if (turns_further(in, tw_direction(&f->edges[outs[j]]), tw_direction(&f->edges[wedges[i].out]), -1))
        wedges[i].out = outs[j];
    for (int j = 0; j < i; j++)
      if (wedges[j].out == wedges[i].out) return 0;
  }
  return count;
}

/* Grows with the wedge's angle: -1 where it has none, 0 at a right angle, 1 where the surface runs straight
 * on. */
static double width_of(const finder *f, wedge air) {
  tw_vec in = tw_direction(&f->edges[air.in]), out = tw_direction(&f->edges[air.out]);
  double cosine = (double)tw_dot(in, out) / sqrt((double)tw_dot(in, in) * (double)tw_dot(out, out));
  return tw_cross(in, out) > 0 ? 2 - cosine : cosine;
}

/* |\     A body cannot reach into a right angle, but it slides through any wider one. There the outline keeps
 * |_\    to the air, so that the slopes are one surface. The narrower corner behind it becomes a crease.
 *    |\
 *    |_\  */
static void run_through_corner(finder *f, tw_window *window, tw_vec corner) {
  const double ROUNDING = 1e-3;
  if (corner.x % TW_UNIT != 0 && corner.y % TW_UNIT != 0) return; /* inside a cell, a shape stays as drawn */
  wedge wedges[MOST_WEDGES];
  int count = list_wedges(f, corner, wedges);
  double widest = 0;
  for (int i = 0; count > 1 && i < count; i++) widest = fmax(widest, width_of(f, wedges[i]));
  for (int i = 0; widest > ROUNDING && i < count; i++) {
    tw_edge *in = &f->edges[wedges[i].in];
    join(f, wedges[i].in, wedges[i].out);
    if (in->flags & TW_EDGE_CREASE_END || width_of(f, wedges[i]) > widest - ROUNDING) continue;
    in->flags |= TW_EDGE_CREASE_END;
    window->creases++;
  }
}

static bool is_top(const tw_edge *edge) {
  return edge->b.x > edge->a.x;
}

/* Moves an end of a one-way top on an upright border to the nearest top across it, within the weld. Where two
 * one-way tops meet, only the end of the first moves. */
static void weld_ledge(finder *f, tw_edge *ledge, bool at_end, int32_t weld) {
  tw_vec *own = at_end ? &ledge->b : &ledge->a, best = *own;
  if (own->x % TW_UNIT != 0 || own->y % TW_UNIT == 0) return;
  int64_t least = (int64_t)weld + 1;
  for (uint32_t i = 0; i < f->count; i++) {
    const tw_edge *other = &f->edges[i];
    tw_vec point = at_end ? other->a : other->b;
    if (!is_top(other) || point.x != own->x || (!at_end && other->stroke == TW_LEDGE)) continue;
    int64_t gap = tw_abs(point.y - own->y);
    if (gap > least || (gap == least && (least > weld || point.y > best.y))) continue;
    least = gap;
    best = point;
  }
  *own = best;
}

/* Whether the one-way top can take the place of the wall that leaves the solid top's corner: the wall must
 * drop away under it, or run back level under the solid top. `sense` is 1 where the solid comes first, and -1
 * where it follows. */
static bool drops_under(const tw_edge *wall, const tw_edge *ledge, int sense) {
  tw_vec along = tw_direction(wall);
  bool is_underside = along.y == 0 && along.x < 0;
  return is_underside || (sense * along.y > 0 && sense * tw_cross(tw_direction(ledge), along) > 0);
}

/* The highest one-way top that goes on from this one, and is not yet taken. */
static void link_ledges(finder *f, uint32_t in) {
  uint32_t best = TW_NONE;
  for (uint32_t i = *head_at(f, f->edges[in].b); i != TW_NONE; i = f->links[i]) {
    const tw_edge *out = &f->edges[i];
    if (!tw_same(out->a, f->edges[in].b) || out->stroke != TW_LEDGE || out->previous != TW_NONE) continue;
    if (best == TW_NONE || tw_cross(tw_direction(out), tw_direction(&f->edges[best])) > 0) best = i;
  }
  if (best != TW_NONE) join(f, in, best);
}

/* ##--  The tops run into each other, and the wall between them comes loose to be notched. */
static void link_to_solid(finder *f, uint32_t ledge, bool at_end) {
  tw_vec point = at_end ? f->edges[ledge].b : f->edges[ledge].a;
  for (uint32_t i = *head_at(f, point); i != TW_NONE; i = f->links[i]) {
    const tw_edge *top = &f->edges[i];
    uint32_t other = at_end ? top->previous : top->next;
    if (!tw_same(at_end ? top->a : top->b, point) || top->stroke == TW_LEDGE || !is_top(top) ||
        other == TW_NONE)
      continue;
    tw_edge *wall = &f->edges[other];
    if (wall->stroke == TW_LEDGE || !drops_under(wall, &f->edges[ledge], at_end ? -1 : 1)) continue;
    *(at_end ? &wall->next : &wall->previous) = TW_NONE;
    wall->flags |= at_end ? TW_EDGE_NOTCH_END : TW_EDGE_NOTCH_START;
    join(f, at_end ? ledge : i, at_end ? i : ledge);
    return;
  }
}

static void link_one_way(finder *f, int32_t weld) {
  for (int at_end = 0; at_end < 2; at_end++)
    for (uint32_t i = 0; i < f->count; i++)
      if (f->edges[i].stroke == TW_LEDGE) weld_ledge(f, &f->edges[i], at_end, weld);
  index_edges(f, false);
  for (uint32_t i = 0; i < f->count; i++)
    if (f->edges[i].stroke == TW_LEDGE) link_ledges(f, i);
  for (uint32_t i = 0; i < f->count; i++)
    if (f->edges[i].stroke == TW_LEDGE && f->edges[i].next == TW_NONE) link_to_solid(f, i, true);
  index_edges(f, true);
  for (uint32_t i = 0; i < f->count; i++)
    if (f->edges[i].stroke == TW_LEDGE && f->edges[i].previous == TW_NONE) link_to_solid(f, i, false);
}

tw_status tw_link_edges(tw_terrain *terrain, tw_tracing tracing) {
  tw_window *window = terrain->window;
  finder f = {.edges = window->edges.items, .count = (uint32_t)window->edges.count};
  f.across = (uint32_t)window->span + 1;
  size_t heads = (size_t)f.across * f.across;
  window->indices.count = 0;
  if (!TW_RESERVE(&terrain->allocator, window->indices, heads + f.count)) return TW_NO_MEMORY;
  f.heads = window->indices.items;
  f.links = f.heads + heads;
  index_edges(&f, false);
  if (window->lines) {
    if (!TW_RESERVE(&terrain->allocator, window->targets, 2 * (size_t)f.count)) return TW_NO_MEMORY;
    weld_tips(&f, window->targets.items, terrain->weld, false); /* first onto what stays put */
    weld_tips(&f, window->targets.items, terrain->weld, true);
  }
  for (uint32_t i = 0; i < f.count; i++)
    if (f.edges[i].stroke != TW_LEDGE) link_solid(&f, i);
  window->creases = 0;
  for (uint32_t i = 0; window->shaped && tracing == TW_FOR_ENGINE && i < f.count; i++)
    if (f.links[i] != TW_NONE) run_through_corner(&f, window, f.edges[i].a);
  if (window->ledges) link_one_way(&f, terrain->weld.y);
  return TW_OK;
}
