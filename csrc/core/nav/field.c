/* A field: the cost from every node to one goal, on a copy of the ground that later edits leave alone.
 *
 * Over plain ground the flood runs along the lines that a jump would take, and queues only where one would
 * stop (Sturtevant and Rabin, "Canonical Orderings on Grids", 2016). The queue is a ring of buckets, each as
 * wide as the cheapest step between cells, so nothing is sorted. A node that improves is queued again. */
#include <string.h>

#include "navigator.h"

enum { BUCKETS = 64 };

struct tw_field {
  tw_ground ground;  /* first, so that its atlas leads to the field */
  tw_ground *source; /* while it is being made */
  tw_foothold goal;
  double within;
};

typedef struct arrival {
  tw_step step; /* with the whole cost */
  tw_vec way;   /* by which it came over plain ground, or zero */
} arrival;

typedef struct flood {
  tw_ground *ground;
  double scale; /* from a cost to a bucket */
  size_t waiting;
  TW_ARRAY(arrival) buckets[BUCKETS];
} flood;

static tw_status copy_area(tw_atlas *atlas, tw_sector *sector) {
  tw_atlas *source = &((tw_field *)atlas)->source->atlas;
  const tw_area *original = (tw_area *)tw_find_sector(source, sector->col, sector->row);
  TW_TRY(source->status);
  double *costs = tw_alloc(&atlas->allocator, original->node_count, sizeof *costs);
  if (!costs) return TW_NO_MEMORY;
  for (uint32_t i = 0; i < original->node_count; i++) costs[i] = INFINITY;
  tw_area *area = (tw_area *)sector;
  *area = *original;
  memset(area->sector.near, 0, sizeof area->sector.near);
  area->sector.gates = NULL;
  area->labels = NULL;
  area->costs = costs;
  for (int i = 0; i < TW_AREA_CHUNKS; i++)
    if (area->chunks[i].detail) area->chunks[i].detail->refs++;
  return TW_OK;
}

/* Whether it is in an even cell with only even and solid ones around it. */
static bool is_plain(tw_step at) {
  tw_vec cell = tw_cell_of(at.node);
  return tw_has_cell(at.area->sector.even[0], cell.x, cell.y) &&
         !tw_has_cell(at.area->gates[0], cell.x, cell.y);
}

static double *cost_of(const tw_area *area, tw_vec node) {
  return &area->costs[tw_node_number(area, node)];
}

static TW_ALWAYS_INLINE void reach(flood *f, double *known, tw_step step, int dx, int dy) {
  if (step.cost >= *known) return;
  *known = step.cost;
  if (TW_PUSH(&f->ground->atlas.allocator, f->buckets[(uint64_t)(int64_t)(step.cost * f->scale) % BUCKETS],
              (arrival){step, {dx, dy}}))
    f->waiting++;
  else
    f->ground->atlas.status = TW_NO_MEMORY;
}

/* ---- Over plain ground. A run starts inside the rim of its area, and stops there. ---- */

static const uint64_t RIM = 1 | (uint64_t)1 << TW_IN_SECTOR;

static TW_ALWAYS_INLINE tw_vec in_area(tw_vec node) {
  return (tw_vec){tw_cell_of(node).x & TW_IN_SECTOR, tw_cell_of(node).y & TW_IN_SECTOR};
}

static TW_ALWAYS_INLINE void run_straight(flood *f, tw_step from, int axis, int sign) {
  tw_vec cell = in_area(from.node);
  int line = axis ? cell.x : cell.y, start = axis ? cell.y : cell.x, pitch = axis ? sign * TW_SECTOR : sign;
  const uint64_t *even = from.area->sector.even[axis] + line;
  uint64_t stops = RIM | ~*even | from.area->gates[axis][line] | tw_openings(even[-1], sign, 0) |
                   tw_openings(even[1], sign, 0);
  int steps = 1 + (sign > 0 ? tw_lowest_bit(stops >> (start + 1))
                            : TW_IN_SECTOR - tw_highest_bit(stops << (TW_SECTOR - start)));
  double *known = from.area->costs + cell.y * TW_SECTOR + cell.x + pitch;
  double stride = TW_FINE * (axis ? f->ground->strides.down : f->ground->strides.across);
  from.cost += stride;
  for (int i = 1; i < steps; i++, known += pitch) {
    if (from.cost >= *known) return;
    *known = from.cost;
    from.cost += stride;
  }
  *(axis ? &from.node.y : &from.node.x) += sign * steps * TW_FINE;
  if (*even >> (start + sign * steps) & 1) reach(f, known, from, axis ? 0 : sign, axis ? sign : 0);
}

static void run_across(flood *f, tw_step from, int dx) {
  if (dx > 0) run_straight(f, from, 0, 1);
  if (dx < 0) run_straight(f, from, 0, -1);
}

static void run_down(flood *f, tw_step from, int dy) {
  if (dy > 0) run_straight(f, from, 1, 1);
  if (dy < 0) run_straight(f, from, 1, -1);
}

static bool can_run_from(tw_step at) {
  tw_vec cell = in_area(at.node);
  return !((RIM >> cell.x | RIM >> cell.y) & 1) && is_plain(at);
}

static void run_diagonally(flood *f, tw_step at, int dx, int dy) {
  const uint64_t *even = at.area->sector.even[0];
  for (tw_vec cell = in_area(at.node);;) {
    if (!((even[cell.y] & even[cell.y + dy]) >> (cell.x + dx) & even[cell.y + dy] >> cell.x & 1)) return;
    cell = (tw_vec){cell.x + dx, cell.y + dy};
    at = (tw_step){at.area,
                   {at.node.x + dx * TW_FINE, at.node.y + dy * TW_FINE},
                   at.cost + TW_FINE * f->ground->strides.slant};
    double *known = &at.area->costs[cell.y * TW_SECTOR + cell.x];
    if (at.cost >= *known || !can_run_from(at)) {
      reach(f, known, at, dx, dy);
      return;
    }
    *known = at.cost;
    run_across(f, at, dx);
    run_down(f, at, dy);
  }
}

static void run_on(flood *f, tw_step from, tw_vec way) {
  tw_vec cell = in_area(from.node);
  run_across(f, from, way.x);
  run_down(f, from, way.y);
  if (way.x && way.y) run_diagonally(f, from, way.x, way.y);
  for (int side = -1; !(way.x && way.y) && side <= 1; side += 2) {
    tw_vec aside = {way.x ? 0 : side, way.x ? side : 0};
    if (tw_has_cell(from.area->open, cell.x + aside.x - way.x, cell.y + aside.y - way.y)) continue;
    run_across(f, from, aside.x);
    run_down(f, from, aside.y);
    run_diagonally(f, from, way.x + aside.x, way.y + aside.y);
  }
}

/* ---- The flood ---- */

static void spread(flood *f, arrival from) {
  tw_step at = from.step, steps[TW_MOST_STEPS];
  if (at.cost != *cost_of(at.area, at.node)) return;
  if ((from.way.x || from.way.y) && can_run_from(at)) {
    run_on(f, at, from.way);
    return;
  }
  for (int i = tw_steps_from(f->ground, at.area, at.node, true, steps); i-- > 0;) {
    tw_vec way = tw_whole_step(at.node, steps[i].node);
    steps[i].cost += at.cost;
    reach(f, cost_of(steps[i].area, steps[i].node), steps[i], way.x, way.y);
  }
}

/* The nodes close to the goal go straight to it. The queue has room for all of those. */
static void start_flood(flood *f, const tw_foothold *goal) {
  enum { CLOSE = 6 }; /* in nodes */
  tw_step queue[(2 * CLOSE + 1) * (2 * CLOSE + 1)] = {{goal->area, goal->node, 0}};
  queue[0].cost = tw_travel(f->ground, tw_node_position(f->ground, goal->node), goal->place);
  if (queue[0].cost == INFINITY) queue[0].cost = 0; /* by rounding alone */
  reach(f, cost_of(queue[0].area, goal->node), queue[0], 0, 0);
  for (int at = 0, count = 1; at < count && f->ground->atlas.status == TW_OK; at++) {
    tw_step steps[TW_MOST_STEPS];
    for (int i = tw_steps_from(f->ground, queue[at].area, queue[at].node, true, steps); i-- > 0;) {
      tw_step step = steps[i];
      tw_vec way = tw_sub(step.node, goal->node);
      if (tw_max(tw_abs(way.x), tw_abs(way.y)) > CLOSE || *cost_of(step.area, step.node) < INFINITY) continue;
      step.cost = tw_travel(f->ground, tw_node_position(f->ground, step.node), goal->place);
      reach(f, cost_of(step.area, step.node), step, 0, 0);
      if (step.cost < INFINITY) queue[count++] = step;
    }
  }
}

static void run_flood(tw_field *field, double least_cost) {
  tw_ground *ground = &field->ground;
  tw_atlas *atlas = &ground->atlas;
  flood f = {.ground = ground, .scale = 1 / (least_cost * tw_lesser(1, ground->height))};
  start_flood(&f, &field->goal);
  /* A straight line is up to a twelfth shorter than its steps, so a place within reach may have a node
   * beyond. */
  double limit = field->within + 2 * tw_greater(1, ground->height);
  for (int64_t turn = 0; f.waiting > 0 && (double)turn <= limit * f.scale && atlas->status == TW_OK; turn++) {
    size_t at = (size_t)(turn % BUCKETS), later = 0;
    for (size_t i = 0; i < f.buckets[at].count; i++) {
      arrival next = f.buckets[at].items[i];
      if ((int64_t)(next.step.cost * f.scale) > turn)
        f.buckets[at].items[later++] = next;
      else
        spread(&f, next);
    }
    f.waiting -= f.buckets[at].count - later;
    f.buckets[at].count = later;
  }
  for (int i = 0; i < BUCKETS; i++) tw_free(&atlas->allocator, f.buckets[i].items);
}

/* False if there is no room at the goal. */
static bool fill_field(tw_field *field, tw_navigator *navigator, tw_point goal) {
  tw_atlas *atlas = &field->ground.atlas;
  atlas->status = tw_atlas_open(atlas);
  if (atlas->status != TW_OK || !tw_find_foothold(&field->ground, goal, &field->goal)) return false;
  if (field->within == INFINITY) {
    tw_span cells = tw_search_bounds(navigator, field->goal.node, field->goal.node);
    atlas->bounds = tw_span_meet(atlas->bounds, tw_span_blocks(cells, TW_SECTOR));
  }
  run_flood(field, navigator->least_cost);
  atlas->fill = NULL;
  return true;
}

tw_status tw_navigator_field(tw_navigator *navigator, tw_point goal, double within, tw_field **field) {
  tw_ground *source = &navigator->ground;
  TW_TRY(tw_check_place(goal));
  if (!(within >= 0)) return TW_BAD_ARGUMENT;
  tw_navigator_look(navigator);
  tw_field *made = tw_alloc(&source->atlas.allocator, 1, sizeof *made);
  if (!made) return TW_NO_MEMORY;
  *made = (tw_field){.ground = *source, .source = source, .within = within / source->size.x};
  made->ground.atlas = (tw_atlas){.allocator = source->atlas.allocator,
                                  .sector_size = sizeof(tw_area),
                                  .most = TW_MAX_NAV_CELLS / TW_SECTOR / TW_SECTOR,
                                  .bounds = source->atlas.bounds,
                                  .epoch = 1,
                                  .fill = copy_area};
  bool fits = fill_field(made, navigator, goal);
  tw_status status = made->ground.atlas.status;
  if (status == TW_OK) *field = fits ? made : NULL;
  if (status != TW_OK || !fits) tw_field_free(made);
  return status;
}

void tw_field_free(tw_field *field) {
  if (!field) return;
  tw_allocator allocator = field->ground.atlas.allocator;
  tw_ground_close(&field->ground);
  tw_free(&allocator, field);
}

size_t tw_field_weight(const tw_field *field) {
  return tw_ground_weight(&field->ground);
}

/* ---- Reading it ---- */

/* The next node on the way, or the same if it goes straight to the goal. Of several that are as good, it is
 * the one nearest to the goal. */
static tw_step downhill(tw_field *field, tw_step from) {
  tw_step steps[TW_MOST_STEPS], best = from;
  double least = INFINITY;
  for (int i = tw_steps_from(&field->ground, from.area, from.node, true, steps); i-- > 0;) {
    double cost = *cost_of(steps[i].area, steps[i].node);
    if (cost >= from.cost || cost + steps[i].cost > from.cost) continue;
    tw_point way = tw_minus(tw_node_position(&field->ground, steps[i].node), field->goal.place);
    double score = steps[i].cost + sqrt(tw_inner(way, way));
    if (score < least) least = score, best = (tw_step){steps[i].area, steps[i].node, cost};
  }
  return best;
}

/* Off plain ground, the best of the nodes that lie close and straight ahead. A disc that heads for one keeps
 * it among those, so it never turns back. */
static tw_step best_close_node(tw_ground *ground, const tw_foothold *here) {
  enum { CLOSE = 2, ACROSS = 2 * CLOSE + 1 };
  tw_step best = {here->area, here->node, *cost_of(here->area, here->node)};
  tw_vec middle = {(int32_t)floor(here->place.x * TW_FINE + 0.5),
                   (int32_t)floor(here->place.y / ground->height * TW_FINE + 0.5)};
  if (best.cost == INFINITY || is_plain(best)) return best;
  double least = best.cost + tw_travel(ground, here->place, tw_node_position(ground, best.node));
  for (int i = 0; i < ACROSS * ACROSS; i++) {
    tw_vec node = {middle.x - CLOSE + i % ACROSS, middle.y - CLOSE + i / ACROSS}, cell = tw_cell_of(node);
    tw_area *area = tw_area_of(ground, cell);
    if (tw_has_cell(area->open, cell.x, cell.y))
      node = tw_centre_of(cell.x, cell.y);
    else if (!tw_rough_at(area, cell))
      continue;
    double cost = *cost_of(area, node);
    if (cost >= least) continue;
    double total = cost + tw_travel(ground, here->place, tw_node_position(ground, node));
    if (total < least + (cost < best.cost ? TW_GIVE : -TW_GIVE))
      least = total, best = (tw_step){area, node, cost};
  }
  return best;
}

/* Some places on the way from a node, with the cost that is left at each. */
enum { AHEAD = 8 };
typedef struct preview {
  tw_point places[AHEAD + 1];
  double rest[AHEAD + 1];
  int last;
} preview;

/* It ends where the ground stops being plain: past that, a straight line may find a gap that the nodes miss,
 * and a disc that took it would be called back. */
static void look_ahead(tw_field *field, tw_step step, preview *way) {
  *way = (preview){{tw_node_position(&field->ground, step.node)}, {step.cost}, 0};
  for (bool goes_on = true; goes_on && way->last < AHEAD;) {
    tw_vec node = step.node;
    goes_on = is_plain(step);
    step = downhill(field, step);
    bool arrives = tw_same(step.node, node);
    way->places[++way->last] = arrives ? field->goal.place : tw_node_position(&field->ground, step.node);
    way->rest[way->last] = arrives ? 0 : step.cost;
    goes_on = goes_on && !arrives;
  }
}

/* The goal if it is close, or the furthest place that lies straight ahead at no greater cost. Close to the
 * first step it is that step's end in any case: a gap may be clear only from the step itself, which no moving
 * disc is ever exactly on. */
static tw_point choose_target(tw_field *field, tw_point place, const preview *way, double *cost) {
  tw_ground *ground = &field->ground;
  double direct =
      tw_distance(place, field->goal.place) < 1 ? tw_travel(ground, place, field->goal.place) : INFINITY;
  *cost = tw_lesser(direct, tw_travel(ground, place, way->places[0]) + way->rest[0]);
  if (direct == *cost) return field->goal.place;
  for (int i = way->last; i > 0; i /= 2) {
    double total = tw_travel(ground, place, way->places[i]) + way->rest[i];
    if (total > *cost + TW_GIVE) continue;
    *cost = total;
    return way->places[i];
  }
  tw_point off = tw_off_segment(way->places[0], way->places[1], place);
  return way->places[sqrt(tw_inner(off, off)) < tw_lesser(1, ground->height) / TW_FINE / 2];
}

bool tw_field_read(tw_field *field, tw_point point, double *cost, tw_point *direction) {
  tw_ground *ground = &field->ground;
  tw_foothold here;
  if (!tw_find_foothold(ground, point, &here)) return false;
  tw_step first = best_close_node(ground, &here);
  if (first.cost == INFINITY) return false;
  preview ahead;
  look_ahead(field, first, &ahead);
  double total;
  tw_point way = tw_minus(choose_target(field, here.place, &ahead, &total), tw_to_ground(ground, point));
  if (total > field->within + TW_GIVE || total == INFINITY) return false;
  double length = sqrt(tw_inner(way, way));
  *cost = total * ground->size.x;
  if (ground->size.y < 0) way.y = -way.y;
  *direction = length > 0 ? (tw_point){way.x / length, way.y / length} : (tw_point){0, 0};
  return true;
}
