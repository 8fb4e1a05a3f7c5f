/* Questions to a native terrain. */
#include "results.h"
#include "terrain_args.h"

static int terrain_owner(lua_State *L) {
  uint32_t material = lua_isnoneornil(L, 6) ? TW_ANY_MATERIAL : twl_id(L, 6);
  tw_owner owner = tw_terrain_owner(twl_check_terrain(L, 1), twl_point(L, 2), twl_point(L, 4), material);
  if (owner.type == TW_NO_OWNER) return 0;
  twl_push_owner(L, owner);
  return TWL_OWNER_VALUES;
}

static int terrain_solids(lua_State *L) {
  enum { MOST_PLACES = 1 << 20 }; /* each becomes a table of some 500 bytes */
  tw_box box = twl_box(L, 2);
  twl_results *held = twl_push_results(L);
  twl_check_status(L, tw_terrain_solids_in(twl_check_terrain(L, 1), box, &held->owners), "cells");
  if (held->owners.count > MOST_PLACES) {
    tw_owners_free(&held->owners);
    twl_fail(L, "cells: more than %d solid cells in the box; use terrain:grid", MOST_PLACES);
  }
  lua_newtable(L);
  int list = lua_gettop(L);
  for (size_t i = 0; i < held->owners.count; i++) {
    twl_push_owner(L, held->owners.items[i]);
    for (int j = TWL_OWNER_VALUES; j >= 1; j--) lua_rawseti(L, list, (int)i * TWL_OWNER_VALUES + j);
  }
  tw_owners_free(&held->owners);
  return 1;
}

static int terrain_contains(lua_State *L) {
  bool inside = false;
  twl_check_status(L, tw_terrain_contains(twl_check_terrain(L, 1), twl_point(L, 2), &inside), "contains");
  lua_pushboolean(L, inside);
  return 1;
}

static int terrain_nearest_free(lua_State *L) {
  tw_point move = {0, 0};
  bool found = false;
  tw_terrain *terrain = twl_check_terrain(L, 1);
  twl_check_status(
      L, tw_terrain_nearest_free(terrain, twl_box(L, 2), twl_id(L, 6), twl_id(L, 7), &move, &found), "body");
  lua_pushnumber(L, move.x);
  lua_pushnumber(L, move.y);
  return found ? 2 : 0;
}

static void push_outline(lua_State *L, const tw_outlines *outlines, tw_outline outline) {
  lua_createtable(L, 0, 3);
  twl_push_points(L, outlines->points + outline.first, outline.count);
  lua_setfield(L, -2, "points");
  lua_pushboolean(L, outline.hole);
  lua_setfield(L, -2, "hole");
  lua_pushinteger(L, (lua_Integer)outline.group + 1);
  lua_setfield(L, -2, "group");
}

static int terrain_outlines(lua_State *L) {
  twl_results *held = twl_push_results(L);
  twl_check_status(L, tw_terrain_outlines(twl_check_terrain(L, 1), &held->outlines), "chains");
  lua_createtable(L, (int)held->outlines.count, 0);
  for (size_t i = 0; i < held->outlines.count; i++) {
    push_outline(L, &held->outlines, held->outlines.items[i]);
    lua_rawseti(L, -2, (int)i + 1);
  }
  tw_outlines_free(&held->outlines);
  return 1;
}

static int terrain_stats(lua_State *L) {
  tw_terrain_stats stats = tw_terrain_get_stats(twl_check_terrain(L, 1));
  const size_t values[] = {stats.chunks, stats.pieces, stats.segments, stats.polygons, stats.rebuilds};
  const char *const names[] = {"chunks", "pieces", "segments", "polygons", "rebuilds"};
  lua_newtable(L);
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    lua_pushinteger(L, (lua_Integer)values[i]);
    lua_setfield(L, -2, names[i]);
  }
  return 1;
}

void twl_open_terrain_queries(lua_State *L) {
  static const luaL_Reg METHODS[] = {{"owner", terrain_owner},
                                     {"solids", terrain_solids},
                                     {"contains", terrain_contains},
                                     {"nearest_free", terrain_nearest_free},
                                     {"outlines", terrain_outlines},
                                     {"stats", terrain_stats},
                                     {NULL, NULL}};
  twl_set_functions(L, METHODS);
}
