#include "jump.h"

/* A longer jump is broken off, to go on only if the search comes back to it. So none runs for ever, and few
 * cells are read in the directions that lead away from the goal. */
enum { LONGEST_STRAIGHT = 192, LONGEST_SLANT = 24 };

tw_strides tw_strides_of(double width, double height, bool diagonal) {
  const double PARTS = 0x1p30;
  double down = height / width, slant = sqrt(1 + down * down);
  tw_strides strides = {1.0 / TW_FINE, ceil(down * PARTS) / PARTS / TW_FINE,
                        ceil(slant * PARTS) / PARTS / TW_FINE};
  if (!diagonal) strides.slant = strides.across + strides.down;
  return strides;
}

/* ---- The nodes that have been seen, and the queue ---- */

static TW_ALWAYS_INLINE uint32_t *slot_of(const tw_astar *search, tw_vec node) {
  uint64_t key = (uint64_t)(uint32_t)node.y << 32 | (uint32_t)node.x;
  for (size_t at = (size_t)(key * 0x9E3779B97F4A7C15u >> 36);; at++) {
    uint32_t *slot = &search->slots[at & (search->slot_count - 1)];
    if (!*slot || tw_same(search->visits.items[*slot - 1].node, node)) return slot;
  }
}

/* Makes room for what one node can lead to, so that offers need no checks. */
static bool make_room(tw_astar *search) {
  enum { MOST_OFFERS = 4 * (2 * LONGEST_SLANT + 2) };
  const tw_allocator *allocator = &search->atlas->allocator;
  if (!TW_RESERVE(allocator, search->visits, MOST_OFFERS) ||
      !TW_RESERVE(allocator, search->heap, MOST_OFFERS) || !TW_RESERVE(allocator, search->ties, MOST_OFFERS))
    return false;
  if (3 * (search->visits.count + MOST_OFFERS) <= search->slot_count) return true;
  size_t count = search->slot_count > 0 ? 4 * search->slot_count : 2048;
  uint32_t *slots = tw_alloc_zeroed(allocator, count, sizeof *slots);
  if (!slots) return false;
  tw_free(allocator, search->slots);
  search->slots = slots;
  search->slot_count = count;
  for (size_t i = 0; i < search->visits.count; i++)
    *slot_of(search, search->visits.items[i].node) = (uint32_t)i + 1;
  return true;
}

static void sift_up(tw_candidate *heap, size_t at, tw_candidate candidate) {
  for (; at > 0 && heap[(at - 1) / 2].estimate > candidate.estimate; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = candidate;
}

/* The hole goes all the way down first, which takes no branch that is hard to predict. */
static uint32_t take_best(tw_astar *search) {
  if (search->ties.count > 0) return search->ties.items[--search->ties.count];
  tw_candidate *heap = search->heap.items, best = heap[0];
  size_t count = --search->heap.count, at = 0;
  for (size_t child = 1; child < count; child = 2 * at + 1) {
    child += heap[child + 1].estimate < heap[child].estimate;
    heap[at] = heap[child];
    at = child;
  }
  if (at < count) sift_up(heap, at, heap[count]);
  search->estimate = best.estimate;
  return best.visit;
}

void tw_astar_offer(tw_astar *search, tw_vec node, double cost, int dx, int dy) {
  tw_visit *visits = search->visits.items;
  uint32_t *slot = slot_of(search, node);
  cost += visits[search->current].cost;
  if (*slot && (visits[*slot - 1].cost <= cost || visits[*slot - 1].closed)) return;
  if (!*slot) *slot = (uint32_t)++search->visits.count;
  visits[*slot - 1] = (tw_visit){node, cost, search->current, (int8_t)dx, (int8_t)dy, false};
  double estimate = cost + search->least_cost * tw_stride_between(&search->strides, node, search->goal);
  if (estimate <= search->estimate)
    search->ties.items[search->ties.count++] = *slot - 1;
  else
    sift_up(search->heap.items, search->heap.count++, (tw_candidate){estimate, *slot - 1});
}

void tw_astar_start(tw_astar *search, tw_vec node) {
  if (!make_room(search)) {
    search->atlas->status = TW_NO_MEMORY;
    return;
  }
  search->visits.items[0].cost = 0;
  tw_astar_offer(search, node, 0, 0, 0);
}

/* ---- Jumping ---- */

typedef struct cursor {
  tw_sector *sector;
  int32_t at[2]; /* a cell of it */
} cursor;

static TW_ALWAYS_INLINE uint64_t line_at(tw_atlas *atlas, tw_sector *sector, int axis, int line) {
  if (line < 0 || line >= TW_SECTOR) sector = tw_beside(atlas, sector, !axis, line > 0);
  return sector->even[axis][line & TW_IN_SECTOR];
}

/* How many cells it is to the next jump point along an axis, or 0 if a wall comes first. */
static TW_ALWAYS_INLINE int32_t scan(const tw_astar *search, cursor from, int axis, int sign) {
  tw_vec goal = tw_cell_of(search->goal);
  int line = from.at[!axis] & TW_IN_SECTOR, start = from.at[axis] & TW_IN_SECTOR;
  int32_t to_goal =
      (axis ? goal.x : goal.y) == from.at[!axis] ? sign * ((axis ? goal.y : goal.x) - from.at[axis]) : 0;
  uint64_t ahead = sign > 0 ? ~(uint64_t)1 << start : ((uint64_t)1 << start) - 1, left = 0, right = 0;
  tw_sector *sector = from.sector;
  for (int32_t passed = sign > 0 ? -start : start - TW_IN_SECTOR;; passed += TW_SECTOR, ahead = UINT64_MAX) {
    uint64_t own = sector->even[axis][line];
    uint64_t one = line_at(search->atlas, sector, axis, line - 1),
             other = line_at(search->atlas, sector, axis, line + 1);
    uint64_t stops = ~own | tw_openings(one, sign, left) | tw_openings(other, sign, right);
    left = one, right = other;
    if (sector->gates) stops |= (*sector->gates)[axis][line];
    stops &= ahead;
    if (stops || passed >= LONGEST_STRAIGHT) {
      int bit = sign > 0 ? tw_lowest_bit(stops | (uint64_t)1 << 63) : tw_highest_bit(stops | 1);
      int32_t steps = passed + (sign > 0 ? bit : TW_IN_SECTOR - bit);
      if (to_goal > 0 && to_goal < steps) return to_goal;
      return own >> bit & 1 ? steps : 0;
    }
    sector = tw_beside(search->atlas, sector, axis, sign > 0);
  }
}

static TW_ALWAYS_INLINE void jump_straight(tw_astar *search, cursor from, double cost, int axis, int sign) {
  int32_t steps = sign > 0 ? scan(search, from, axis, 1) : scan(search, from, axis, -1);
  if (steps == 0) return;
  from.at[axis] += sign * steps;
  cost += steps * TW_FINE * (axis ? search->strides.down : search->strides.across);
  tw_astar_offer(search, tw_centre_of(from.at[0], from.at[1]), cost, axis ? 0 : sign, axis ? sign : 0);
}

static TW_ALWAYS_INLINE cursor moved(tw_atlas *atlas, cursor from, int axis, int sign) {
  int32_t to = from.at[axis] + sign;
  if ((to ^ from.at[axis]) & TW_SECTOR) from.sector = tw_beside(atlas, from.sector, axis, sign > 0);
  from.at[axis] = to;
  return from;
}

static TW_ALWAYS_INLINE bool is_even(cursor cell) {
  return tw_has_cell(cell.sector->even[0], cell.at[0], cell.at[1]);
}

static TW_ALWAYS_INLINE bool is_gate(cursor cell) {
  return cell.sector->gates && tw_has_cell((*cell.sector->gates)[0], cell.at[0], cell.at[1]);
}

/* Offers what the straight jumps from each step find, as if reached from the start. */
static void jump_diagonally(tw_astar *search, cursor at, int dx, int dy) {
  tw_atlas *atlas = search->atlas;
  for (int steps = 1;; steps++) {
    cursor beside = moved(atlas, at, 0, dx);
    if (!is_even(beside) || !is_even(moved(atlas, at, 1, dy))) return;
    at = moved(atlas, beside, 1, dy);
    if (!is_even(at)) return;
    tw_vec node = tw_centre_of(at.at[0], at.at[1]);
    double cost = steps * TW_FINE * search->strides.slant;
    if (steps == LONGEST_SLANT || tw_same(node, search->goal) || is_gate(at)) {
      tw_astar_offer(search, node, cost, dx, dy);
      return;
    }
    jump_straight(search, at, cost, 0, dx);
    jump_straight(search, at, cost, 1, dy);
  }
}

/* The same for four directions. */
static void jump_upright(tw_astar *search, cursor at, int dy) {
  for (int steps = 1; is_even(at = moved(search->atlas, at, 1, dy)); steps++) {
    tw_vec node = tw_centre_of(at.at[0], at.at[1]);
    double cost = steps * TW_FINE * search->strides.down;
    if (steps == LONGEST_SLANT || tw_same(node, search->goal)) {
      tw_astar_offer(search, node, cost, 0, dy);
      return;
    }
    for (int dx = -1; dx <= 1; dx += 2) jump_straight(search, at, cost, 0, dx);
  }
}

static void jump_across(tw_astar *search, cursor from, int dx) {
  jump_straight(search, from, 0, 0, dx);
}

static void jump_down(tw_astar *search, cursor from, int dy) {
  if (search->diagonal)
    jump_straight(search, from, 0, 1, dy);
  else
    jump_upright(search, from, dy);
}

/* After a straight jump: on, and round each corner that it has just passed. */
static TW_ALWAYS_INLINE void leave_straight(tw_astar *search, cursor at, int axis, int sign) {
  (axis ? jump_down : jump_across)(search, at, sign);
  for (int side = -1; side <= 1; side += 2) {
    cursor beside = moved(search->atlas, at, !axis, side);
    bool is_free_to_turn = axis == 1 && !search->diagonal;
    if (!is_even(beside) || (!is_free_to_turn && is_even(moved(search->atlas, beside, axis, -sign))))
      continue;
    (axis ? jump_across : jump_down)(search, at, side);
    if (search->diagonal) jump_diagonally(search, at, axis ? side : sign, axis ? sign : side);
  }
}

static void leave(tw_astar *search, tw_visit visit) {
  tw_vec cell = tw_cell_of(visit.node);
  if (!tw_span_holds(search->bounds, tw_span_at(cell.x, cell.y))) return;
  cursor at = {tw_sector_of(search->atlas, cell.x, cell.y), {cell.x, cell.y}};
  if (search->leave && (!is_even(at) || is_gate(at))) {
    search->leave(search, visit.node);
  } else if (visit.dx && visit.dy) {
    jump_across(search, at, visit.dx);
    jump_down(search, at, visit.dy);
    jump_diagonally(search, at, visit.dx, visit.dy);
  } else if (visit.dx) {
    leave_straight(search, at, 0, visit.dx);
  } else if (visit.dy) {
    leave_straight(search, at, 1, visit.dy);
  } else {
    for (int sign = -1; sign <= 1; sign += 2) {
      jump_across(search, at, sign);
      jump_down(search, at, sign);
      for (int dy = -1; search->diagonal && dy <= 1; dy += 2) jump_diagonally(search, at, sign, dy);
    }
  }
}

bool tw_astar_run(tw_astar *search, size_t nodes) {
  for (; nodes > 0; nodes--) {
    if (search->atlas->status != TW_OK || search->heap.count + search->ties.count == 0) return false;
    search->current = take_best(search);
    tw_visit visit = search->visits.items[search->current];
    if (visit.closed) continue;
    search->visits.items[search->current].closed = true;
    search->found = tw_same(visit.node, search->goal);
    if (search->found) return false;
    if (make_room(search))
      leave(search, visit);
    else
      search->atlas->status = TW_NO_MEMORY;
  }
  return true;
}

/* ---- The way that was found ---- */

/* Appends a node, in place of the last one if that lies on the way to it. There must be room. */
static void append_turn(tw_points *points, tw_vec node) {
  tw_point point = {node.x, node.y}, *end = points->items + points->count;
  if (points->count >= 2 && tw_outer(tw_minus(point, end[-1]), tw_minus(end[-1], end[-2])) == 0)
    points->count--;
  points->items[points->count++] = point;
}

tw_status tw_astar_trace(const tw_astar *search, tw_points *points) {
  const tw_visit *visits = search->visits.items;
  for (const tw_visit *visit = &visits[search->current];; visit = &visits[visit->parent]) {
    if (!TW_RESERVE(&search->atlas->allocator, *points, 2)) return TW_NO_MEMORY;
    append_turn(points, visit->node);
    if (visit == visits) return TW_OK;
    /* A straight jump may have started from a diagonal one. */
    if (!visit->dx == !visit->dy) continue;
    tw_vec from = visits[visit->parent].node, way = tw_sub(visit->node, from);
    int32_t aside = (int32_t)tw_abs(visit->dx ? way.y : way.x), along = search->diagonal ? aside : 0;
    if (aside == 0) continue;
    append_turn(points, visit->dx ? (tw_vec){from.x + visit->dx * along, visit->node.y}
                                  : (tw_vec){visit->node.x, from.y + visit->dy * along});
  }
}

void tw_astar_free(tw_astar *search) {
  TW_FREE(&search->atlas->allocator, search->visits.items, search->slots, search->heap.items,
          search->ties.items);
}

void tw_finish_route(const tw_allocator *allocator, tw_points *points, tw_route *route) {
  *route = (tw_route){TW_FOUND, points->items, points->count, 0, *allocator};
  for (size_t i = 0, j = points->count - 1; i < j; i++, j--) {
    tw_point point = route->points[i];
    route->points[i] = route->points[j];
    route->points[j] = point;
  }
  for (size_t i = 1; i < route->count; i++)
    route->length += tw_distance(route->points[i - 1], route->points[i]);
  *points = (tw_points){0};
}

void tw_route_free(tw_route *route) {
  tw_free(&route->allocator, route->points);
  *route = (tw_route){0};
}
