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
  return 0;
}

twl_results *twl_push_results(lua_State *L) {
  return twl_push_userdata(L, RESULTS, sizeof(twl_results));
}

void twl_push_points(lua_State *L, const tw_point *points, size_t count) {
  lua_createtable(L, (int)(2 * count), 0);
  for (size_t i = 0; i < 2 * count; i++) {
    lua_pushnumber(L, i % 2 == 0 ? points[i / 2].x : points[i / 2].y);
    lua_rawseti(L, -2, (int)i + 1);
  }
}

void twl_open_results(lua_State *L) {
  twl_define_sealed(L, RESULTS, results_gc);
  lua_pop(L, 1);
}
