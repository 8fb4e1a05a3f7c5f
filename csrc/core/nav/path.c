/* A navigator's path: the best way from node to node, pulled straight. */
#include "navigator.h"

static void leave_by_steps(tw_astar *search, tw_vec node) {
  tw_ground *ground = (tw_ground *)search->atlas;
  tw_step steps[TW_MOST_STEPS];
  for (int i = tw_steps_from(ground, tw_area_of(ground, tw_cell_of(node)), node, true, steps); i-- > 0;) {
    tw_vec way = tw_whole_step(node, steps[i].node);
    tw_astar_offer(search, steps[i].node, steps[i].cost, way.x, way.y);
  }
}

/* A search that grows long asks whether there is a way at all. So does one that fails, which makes the next
 * failure quick. */
static void search_between(tw_navigator *navigator, tw_astar *search, const tw_foothold *start,
                           const tw_foothold *goal) {
  enum { MANY = 1 << 13 };
  if (tw_connection(navigator, start, goal, false) == TW_UNREACHABLE) return;
  search->goal = goal->node;
  search->bounds = tw_search_bounds(navigator, start->node, goal->node);
  tw_astar_start(search, start->node);
  (void)tw_astar_run(search, MANY);
  if (!search->found && tw_connection(navigator, start, goal, true) == TW_FOUND)
    (void)tw_astar_run(search, SIZE_MAX);
}

/* ---- Pulling it straight ---- */

/* Of a stretch that is known to be clear. */
static double cost_between(tw_navigator *navigator, tw_point a, tw_point b) {
  return navigator->costs.count > 0 ? tw_travel(&navigator->ground, a, b) : tw_distance(a, b);
}

static bool is_shortcut(tw_navigator *navigator, const tw_point *points, size_t from, size_t to) {
  double direct = tw_travel(&navigator->ground, points[from], points[to]), around = TW_GIVE;
  if (direct == INFINITY || navigator->costs.count == 0) return direct < INFINITY;
  for (size_t i = from; i < to && around < direct; i++)
    around += cost_between(navigator, points[i], points[i + 1]);
  return around >= direct;
}

/* From each point that stays, goes to the furthest that it can. It looks ahead in growing strides. */
static void drop_points(tw_navigator *navigator, tw_points *way) {
  tw_point *points = way->items;
  size_t kept = 1;
  for (size_t from = 0, to = 1; to < way->count; from = to++) {
    for (size_t stride = 1; stride > 0;) {
      bool goes = to + stride < way->count && is_shortcut(navigator, points, from, to + stride);
      if (goes) to += stride;
      stride = goes ? 2 * stride : stride / 4;
    }
    points[kept++] = points[to];
  }
  way->count = kept;
}

/* Slides a turn along one of its two stretches, as far as the other stays clear. */
static tw_point slide(tw_navigator *navigator, tw_point pivot, tw_point turn, tw_point along) {
  const double FINEST = 0.5; /* in cells */
  tw_point best = turn, stretch = tw_minus(along, turn);
  double length = tw_distance(turn, along), low = 0, high = 1, part = FINEST / length;
  while ((high - low) * length > 2 * FINEST) {
    const tw_point tried[] = {pivot, best, tw_along(turn, stretch, part)};
    if (is_shortcut(navigator, tried, 0, 2)) {
      best = tried[2];
      low = part;
    } else {
      high = part;
    }
    part = (low + high) / 2;
  }
  return best;
}

static void straighten(tw_navigator *navigator, tw_points *way) {
  tw_point *points = way->items;
  if (is_shortcut(navigator, points, 0, way->count - 1)) {
    points[1] = points[way->count - 1];
    way->count = 2;
  }
  drop_points(navigator, way);
  for (size_t i = 1; i + 1 < way->count; i++) {
    points[i] = slide(navigator, points[i - 1], points[i], points[i + 1]);
    points[i] = slide(navigator, points[i + 1], points[i], points[i - 1]);
  }
  drop_points(navigator, way);
}

/* `way` runs backwards until it is handed over. */
static tw_status make_route(tw_navigator *navigator, const tw_astar *search, const tw_foothold ends[2],
                            const tw_point asked[2], tw_points *way) {
  tw_ground *ground = &navigator->ground;
  TW_TRY(tw_astar_trace(search, way));
  if (!TW_RESERVE(&ground->atlas.allocator, *way, 2)) return TW_NO_MEMORY;
  for (size_t i = way->count; i > 0; i--)
    way->items[i] =
        tw_node_position(ground, (tw_vec){(int32_t)way->items[i - 1].x, (int32_t)way->items[i - 1].y});
  way->items[0] = ends[1].place;
  way->items[way->count + 1] = ends[0].place;
  way->count += 2;
  straighten(navigator, way);
  if (way->count == 2 && tw_distance(way->items[0], way->items[1]) == 0) way->count = 1;
  for (size_t i = 0; i < way->count; i++) way->items[i] = tw_from_ground(ground, way->items[i]);
  if (!ends[1].moved) way->items[0] = asked[1];
  if (!ends[0].moved) way->items[way->count - 1] = asked[0];
  return ground->atlas.status;
}

tw_status tw_navigator_path(tw_navigator *navigator, tw_point from, tw_point to, tw_route *route) {
  tw_ground *ground = &navigator->ground;
  TW_TRY(tw_check_place(from));
  TW_TRY(tw_check_place(to));
  tw_navigator_look(navigator);
  tw_foothold ends[2];
  bool fits = tw_find_foothold(ground, from, &ends[0]) && tw_find_foothold(ground, to, &ends[1]);
  tw_astar search = {.atlas = &ground->atlas,
                     .strides = ground->strides,
                     .diagonal = true,
                     .least_cost = navigator->least_cost,
                     .leave = leave_by_steps};
  if (fits) search_between(navigator, &search, &ends[0], &ends[1]);
  tw_points way = {0};
  tw_status status = ground->atlas.status;
  if (status == TW_OK && search.found)
    status = make_route(navigator, &search, ends, (tw_point[]){from, to}, &way);
  if (status == TW_OK && search.found) tw_finish_route(&ground->atlas.allocator, &way, route);
  if (status == TW_OK && !search.found) *route = (tw_route){.outcome = fits ? TW_UNREACHABLE : TW_BLOCKED};
  tw_free(&ground->atlas.allocator, way.items);
  tw_astar_free(&search);
  return status;
}
