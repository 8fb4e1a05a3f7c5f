/* meta/nav.lua describes these calls. Games make many a frame, so coordinates are checked here. */
#include "nav.h"

#include "../core/nav/navigator.h"
#include "heap.h"
#include "results.h"
#include "space.h"
#include "terrain.h"

#define NAVIGATOR "tileweld.NativeNavigator"
#define FIELD "tileweld.Field"

typedef struct navigator_box {
  tw_navigator *navigator; /* NULL once collected */
  size_t weight;
  TW_ARRAY(uint64_t) avoided;
} navigator_box;

typedef struct field_box {
  tw_field *field; /* NULL once collected */
  size_t weight;
} field_box;

/* The arguments that a navigator's methods start with. */
enum { SELF = 1, TERRAIN, SPACE, OWN };

static double check_coordinate(lua_State *L, int index, const char *name) {
  double value = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
  if (!(fabs(value) <= TWL_FAR))
    twl_refuse(L, index, name, isfinite(value) ? "a number from -1e+15 to 1e+15" : "a finite number");
  return value;
}

static tw_point check_place(lua_State *L, int index, const char *x_name, const char *y_name) {
  double x = check_coordinate(L, index, x_name);
  return (tw_point){x, check_coordinate(L, index + 1, y_name)};
}

static tw_space *to_space(lua_State *L, int index) {
  return lua_isnil(L, index) ? NULL : &twl_check_space(L, index)->space;
}

static tw_filter to_filter(lua_State *L, int index) {
  return (tw_filter){.mask = twl_id(L, index),
                     .category = lua_isnil(L, index + 1) ? TW_ANY_CATEGORY : twl_id(L, index + 1)};
}

/* ---- Fields ---- */

static int field_gc(lua_State *L) {
  field_box *box = twl_test_userdata(L, 1, FIELD);
  if (!box) return 0;
  tw_field_free(box->field);
  box->field = NULL;
  twl_set_weight(L, &box->weight, 0);
  return 0;
}

static bool read_field(lua_State *L, double *cost, tw_point *direction) {
  const field_box *box = twl_test_userdata(L, 1, FIELD);
  if (!box || !box->field) twl_refuse(L, 1, "field", "a field (call methods with a colon)");
  bool reaches = tw_field_read(box->field, check_place(L, 2, "x", "y"), cost, direction);
  if (!reaches) lua_pushnil(L);
  return reaches;
}

static int field_distance(lua_State *L) {
  double cost;
  if (read_field(L, &cost, &(tw_point){0, 0})) lua_pushnumber(L, cost);
  return 1;
}

/* Adding 0 turns -0 into 0. */
static int field_direction(lua_State *L) {
  tw_point direction;
  if (!read_field(L, &(double){0}, &direction)) return 1;
  lua_pushnumber(L, direction.x + 0.0);
  lua_pushnumber(L, direction.y + 0.0);
  return 2;
}

/* ---- Navigators ---- */

static int navigator_new(lua_State *L) {
  navigator_box *box = twl_push_userdata(L, NAVIGATOR, sizeof *box);
  tw_terrain *terrain = twl_check_terrain(L, 1);
  tw_filter filter = to_filter(L, 3);
  tw_status status = tw_navigator_new(terrain, twl_number(L, 2), &filter, &box->navigator);
  if (status == TW_TOO_LARGE)
    twl_fail(L, "radius: %f is past the limit of %d cells, which is %f on this terrain", lua_tonumber(L, 2),
             TW_MAX_NAV_RADIUS,
             (lua_Number)(TW_MAX_NAV_RADIUS * tw_lesser(terrain->def.cell_width, terrain->def.cell_height)));
  twl_check_status(L, status, "navigator");
  return 1;
}

static int navigator_gc(lua_State *L) {
  navigator_box *box = twl_test_userdata(L, 1, NAVIGATOR);
  if (!box || !box->navigator) return 0;
  tw_free(&box->navigator->ground.atlas.allocator, box->avoided.items);
  tw_navigator_free(box->navigator);
  box->navigator = NULL;
  twl_set_weight(L, &box->weight, 0);
  return 0;
}

/* As with a terrain, check again after anything that can run Lua code. */
static navigator_box *check_navigator(lua_State *L) {
  navigator_box *box = twl_test_userdata(L, SELF, NAVIGATOR);
  if (!box || !box->navigator || box->navigator->terrain != twl_check_terrain(L, TERRAIN))
    twl_refuse(L, SELF, "navigator", "one of this terrain");
  box->navigator->obstacles = (tw_obstacles){to_space(L, SPACE), box->avoided.items, box->avoided.count};
  return box;
}

/* May run finalizers. */
static void finish(lua_State *L, navigator_box *box, tw_status status, const char *name) {
  twl_set_weight(L, &box->weight, tw_ground_weight(&box->navigator->ground));
  if (status == TW_TOO_LARGE)
    twl_fail(L, "%s: the search is past the limit of %d cells", name, TW_MAX_NAV_CELLS);
  twl_check_status(L, status, name);
}

static int navigator_avoid(lua_State *L) {
  size_t count;
  const double *ids = twl_push_records(L, OWN, "avoid", 1, TWL_FAR, &count);
  navigator_box *box = check_navigator(L);
  box->avoided.count = 0;
  if (!TW_RESERVE(&box->navigator->ground.atlas.allocator, box->avoided, count))
    twl_check_status(L, TW_NO_MEMORY, "avoid");
  for (size_t i = 0; i < count; i++) box->avoided.items[box->avoided.count++] = (uint64_t)fabs(ids[i]);
  tw_navigator_forget(box->navigator);
  return 0;
}

static int navigator_costs(lua_State *L) {
  enum { ID, TILE, FACTOR, COUNT, POINTS, MOST_POINTS = 8, STRIDE = POINTS + 2 * MOST_POINTS };
  size_t count;
  const double *record = twl_push_records(L, OWN, "costs", STRIDE, TWL_FAR, &count);
  tw_cost *costs = lua_newuserdata(L, count * sizeof *costs);
  for (size_t i = 0; i < count; i++, record += STRIDE) {
    if (!(record[ID] >= 0 && record[ID] <= INT32_MAX && record[TILE] >= 0 && record[TILE] <= TW_MAX_TILE &&
          record[COUNT] >= 0 && record[COUNT] <= MOST_POINTS))
      twl_check_status(L, TW_BAD_ARGUMENT, "costs");
    costs[i] = (tw_cost){record[TILE] > 0 ? TW_CELL_OWNER : TW_OBJECT_OWNER, (uint32_t)record[ID],
                         (uint32_t)record[TILE], record[FACTOR] > 0 ? record[FACTOR] : INFINITY,
                         .count = (size_t)record[COUNT]};
    memcpy(costs[i].cell, record + POINTS, sizeof costs[i].cell);
  }
  twl_check_status(L, tw_navigator_set_costs(check_navigator(L)->navigator, costs, count), "costs");
  return 0;
}

static int navigator_path(lua_State *L) {
  tw_point from = check_place(L, OWN, "x1", "y1"), to = check_place(L, OWN + 2, "x2", "y2");
  tw_route *route = &twl_push_results(L)->route;
  navigator_box *box = check_navigator(L);
  finish(L, box, tw_navigator_path(box->navigator, from, to, route), "path");
  return twl_push_route(L, route, false);
}

static int navigator_reachable(lua_State *L) {
  tw_point from = check_place(L, OWN, "x1", "y1"), to = check_place(L, OWN + 2, "x2", "y2");
  navigator_box *box = check_navigator(L);
  bool reachable = false;
  finish(L, box, tw_navigator_reachable(box->navigator, from, to, &reachable), "reachable");
  lua_pushboolean(L, reachable);
  return 1;
}

static int navigator_field(lua_State *L) {
  tw_point goal = check_place(L, OWN, "x", "y");
  double within = twl_number(L, OWN + 2);
  field_box *made = twl_push_userdata(L, FIELD, sizeof *made);
  navigator_box *box = check_navigator(L);
  finish(L, box, tw_navigator_field(box->navigator, goal, within, &made->field), "field");
  if (!made->field) return twl_push_route(L, &(tw_route){.outcome = TW_BLOCKED}, false);
  twl_set_weight(L, &made->weight, tw_field_weight(made->field));
  return 1;
}

static int navigator_revision(lua_State *L) {
  tw_navigator *navigator = check_navigator(L)->navigator;
  tw_navigator_look(navigator);
  lua_pushinteger(L, (lua_Integer)navigator->changes);
  return 1;
}

/* ---- Sight ---- */

static int core_visible(lua_State *L) {
  enum { NATIVE = 1, ITS_SPACE, EYE, RADIUS = EYE + 2, FILTER, POSE = FILTER + 2 };
  tw_point eye = check_place(L, EYE, "x", "y");
  tw_pose pose = {0, 0, 1, 0};
  if (!lua_isnoneornil(L, POSE))
    pose = (tw_pose){twl_number(L, POSE), twl_number(L, POSE + 1), twl_number(L, POSE + 2),
                     twl_number(L, POSE + 3)};
  tw_filter filter = to_filter(L, FILTER);
  double radius = twl_number(L, RADIUS);
  tw_route *polygon = &twl_push_results(L)->route;
  tw_status status = tw_find_visible(twl_check_terrain(L, NATIVE), pose, to_space(L, ITS_SPACE), eye, radius,
                                     filter, polygon);
  if (status == TW_TOO_LARGE)
    twl_fail(L, "radius: %f is past the limit of %d cells", (lua_Number)radius, TW_MAX_SIGHT);
  twl_check_status(L, status, "visible");
  twl_push_points(L, polygon->points, polygon->count);
  tw_route_free(polygon);
  return 1;
}

void twl_open_nav(lua_State *L) {
  static const luaL_Reg METHODS[] = {{"avoid", navigator_avoid},
                                     {"costs", navigator_costs},
                                     {"path", navigator_path},
                                     {"reachable", navigator_reachable},
                                     {"field", navigator_field},
                                     {"revision", navigator_revision},
                                     {NULL, NULL}};
  static const luaL_Reg FIELD_METHODS[] = {
      {"distance", field_distance}, {"direction", field_direction}, {NULL, NULL}};
  static const luaL_Reg FUNCTIONS[] = {{"navigator", navigator_new}, {"visible", core_visible}, {NULL, NULL}};
  twl_define_sealed(L, NAVIGATOR, navigator_gc);
  twl_set_functions(L, METHODS);
  twl_define_sealed(L, FIELD, field_gc);
  twl_set_functions(L, FIELD_METHODS);
  luaL_getmetatable(L, FIELD);
  lua_pushliteral(L, FIELD); /* so that getmetatable tells a field from other userdata */
  lua_setfield(L, -2, "__metatable");
  lua_pop(L, 3);
  twl_set_functions(L, FUNCTIONS);
}
