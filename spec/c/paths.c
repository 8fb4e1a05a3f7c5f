/* Paths, fields and sight through the public header, with each allocation failing in turn. */
#include <math.h>
#include <tileweld.h>

#include "../../csrc/core/base/alloc.h"
#include "harness.h"

static const char LEVEL[] = "########\n#..#...#\n#.~~./.#\n#..#...#\n########";
static const tw_point START = {1.5, 1.5}, GOAL = {6.5, 3.5};

typedef struct scene {
  tw_grid *grid;
  tw_terrain *terrain;
  tw_navigator *navigator;
} scene;

typedef struct answers {
  double steps, path, field, corners, reachable;
} answers;

static tw_status build(const tw_allocator *allocator, scene *s) {
  static const tw_point SQUARE[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  tw_terrain_def def = tw_default_terrain_def(1, 1, 1);
  tw_material rock = tw_default_material();
  tw_shape square = {SQUARE, 4, false, 0}, slope = {SQUARE + 1, 3, false, 0};
  uint32_t id = 0;
  TW_TRY(tw_grid_from_text(allocator, &(tw_text_def){.text = LEVEL, .length = sizeof LEVEL - 1}, &s->grid,
                           NULL));
  TW_TRY(tw_terrain_new(allocator, &def, &s->terrain));
  TW_TRY(tw_terrain_add_material(s->terrain, &rock, &id));
  TW_TRY(tw_terrain_add_sheet(s->terrain, &(tw_sheet_def){0}, &id));
  TW_TRY(tw_terrain_define(s->terrain, id, '#', &(tw_tile_def){.shapes = &square, .count = 1}, NULL));
  TW_TRY(tw_terrain_define(s->terrain, id, '/', &(tw_tile_def){.shapes = &slope, .count = 1}, NULL));
  TW_TRY(tw_terrain_load(s->terrain, id, s->grid, 0, 0));
  TW_TRY(tw_navigator_new(s->terrain, 0.3, NULL, &s->navigator));
  return tw_navigator_set_costs(s->navigator,
                                &(tw_cost){.type = TW_CELL_OWNER, .id = id, .tile = '~', .factor = 3}, 1);
}

static void drop(scene *s) {
  tw_terrain_free(s->terrain);
  tw_navigator_free(s->navigator);
  tw_grid_free(s->grid);
}

static double take_length(tw_route *route) {
  double length = route->outcome == TW_FOUND ? route->length : -1;
  tw_route_free(route);
  return length;
}

static tw_status ask(const scene *s, answers *out) {
  const uint32_t ground[] = {0, '~'};
  tw_route route = {0};
  tw_field *field = NULL;
  bool reachable = false;
  TW_TRY(tw_grid_path(s->grid, &(tw_selection){ground, 2, false}, true, (tw_corner){1, 1}, (tw_corner){6, 3},
                      &route));
  out->steps = take_length(&route);
  TW_TRY(tw_navigator_path(s->navigator, START, GOAL, &route));
  out->path = take_length(&route);
  TW_TRY(tw_navigator_reachable(s->navigator, START, GOAL, &reachable));
  out->reachable = reachable;
  TW_TRY(tw_navigator_field(s->navigator, GOAL, 20, &field));
  if (!tw_field_read(field, START, &out->field, &(tw_point){0, 0})) out->field = -1;
  tw_field_free(field);
  TW_TRY(tw_terrain_visible(s->terrain, START, 9, NULL, &route));
  out->corners = (double)route.count;
  tw_route_free(&route);
  return TW_OK;
}

static bool same(answers a, answers b) {
  return a.steps == b.steps && a.path == b.path && a.field == b.field && a.corners == b.corners &&
         a.reachable == b.reachable;
}

/* After a failure, the same navigator must give the right answers. */
static void every_allocation_may_fail(void) {
  heap unlimited = {0};
  scene s = {0};
  answers right = {0}, got = {0};
  EXPECT(build(&(tw_allocator){heap_resize, &unlimited}, &s) == TW_OK);
  long building = unlimited.allocations, clean = 0;
  EXPECT(ask(&s, &right) == TW_OK);
  drop(&s);
  EXPECT(fabs(right.steps - (5 + sqrt(2))) < 1e-9 && right.path > 5.4 && right.path < right.steps);
  EXPECT(right.field > right.path + 2 && right.reachable && right.corners >= 6 && unlimited.live == 0);
  for (long nth = 1; nth <= unlimited.allocations; nth++) {
    heap failing = {.first_failure = nth, .last_failure = nth};
    s = (scene){0};
    bool handled =
        build(&(tw_allocator){heap_resize, &failing}, &s) == (nth <= building ? TW_NO_MEMORY : TW_OK);
    if (nth > building)
      handled = handled && ask(&s, &got) == TW_NO_MEMORY && ask(&s, &got) == TW_OK && same(got, right);
    drop(&s);
    clean += handled && failing.live == 0;
  }
  EXPECT(unlimited.allocations > building + 30 && clean == unlimited.allocations);
}

static void bad_arguments_are_refused(void) {
  scene s = {0};
  tw_navigator *other = NULL;
  tw_field *field = NULL;
  tw_route route = {0};
  if (EXPECT(build(NULL, &s) == TW_OK)) {
    EXPECT(tw_navigator_new(s.terrain, -1, NULL, &other) == TW_BAD_ARGUMENT);
    EXPECT(tw_navigator_new(s.terrain, TW_MAX_NAV_RADIUS + 1, NULL, &other) == TW_TOO_LARGE && !other);
    EXPECT(tw_navigator_set_costs(s.navigator, &(tw_cost){.type = TW_CELL_OWNER, .tile = 1}, 1) ==
           TW_BAD_ARGUMENT);
    EXPECT(tw_navigator_path(s.navigator, START, (tw_point){NAN, 0}, &route) == TW_NOT_FINITE);
    EXPECT(tw_navigator_field(s.navigator, GOAL, NAN, &field) == TW_BAD_ARGUMENT && !field);
    EXPECT(tw_terrain_visible(s.terrain, START, TW_MAX_SIGHT + 1, NULL, &route) == TW_TOO_LARGE);
    EXPECT(tw_grid_path(s.grid, NULL, true, (tw_corner){INT32_MIN, INT32_MAX}, (tw_corner){1, 1}, &route) ==
           TW_OK);
    EXPECT(route.outcome == TW_BLOCKED && route.count == 0);
  }
  drop(&s);
}

int main(void) {
  every_allocation_may_fail();
  bad_arguments_are_refused();
  return report_counts();
}
