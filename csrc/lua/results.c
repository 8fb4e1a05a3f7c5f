#include "results.h"

#define RESULTS "tileweld.Results"

static int results_gc(lua_State *L) {
  twl_results *held = twl_test_userdata(L, 1, RESULTS);
  if (!held) return 0;
  tw_groups_free(&held->groups);
  tw_rects_free(&held->rects);
  tw_chains_free(&held->chains);
  tw_owners_free(&held->owners);
  tw_outlines_free(&held->outlines);
  tw_route_free(&held->route);
  return 0;
}

twl_results *twl_push_results(lua_State *L) {
  return twl_push_userdata(L, RESULTS, sizeof(twl_results));
}

static void push_points(lua_State *L, const tw_point *points, size_t count, bool whole) {
  lua_createtable(L, (int)(2 * count), 0);
  for (size_t i = 0; i < 2 * count; i++) {
    double number = i % 2 == 0 ? points[i / 2].x : points[i / 2].y;
    if (whole)
      lua_pushinteger(L, (lua_Integer)number);
    else
      lua_pushnumber(L, number);
    lua_rawseti(L, -2, (int)i + 1);
  }
}

void twl_push_points(lua_State *L, const tw_point *points, size_t count) {
  push_points(L, points, count, false);
}

int twl_push_route(lua_State *L, tw_route *route, bool of_cells) {
  if (route->outcome != TW_FOUND) {
    lua_pushnil(L);
    lua_pushstring(L, route->outcome == TW_BLOCKED ? "blocked" : "unreachable");
    return 2;
  }
  lua_createtable(L, 0, 2);
  push_points(L, route->points, route->count, of_cells);
  lua_setfield(L, -2, "points");
  lua_pushnumber(L, route->length);
  lua_setfield(L, -2, "length");
  tw_route_free(route);
  return 1;
}

void twl_open_results(lua_State *L) {
  twl_define_sealed(L, RESULTS, results_gc);
  lua_pop(L, 1);
}
