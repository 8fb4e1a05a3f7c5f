/* A native terrain's cells, and the changes that editing them makes for an engine. */
#include "../core/model/state.h"
#include "terrain_args.h"

enum { MOST_REGIONS = 1024 };

static tw_cell cell_at(lua_State *L) {
  int32_t col = twl_check_integer(L, 3, "col", INT32_MIN, INT32_MAX - 1);
  int32_t row = twl_check_integer(L, 4, "row", INT32_MIN, INT32_MAX - 1);
  return tw_terrain_get(twl_check_terrain(L, 1), twl_id(L, 2), col, row);
}

static int terrain_get(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)(cell_at(L) & TW_MAX_TILE));
  return 1;
}

static int terrain_flip(lua_State *L) {
  twl_push_flip(L, cell_at(L));
  return 1;
}

void twl_check_edit(lua_State *L, tw_status status) {
  if ((status == TW_OUT_OF_RANGE || status == TW_TOO_LARGE) && twl_check_terrain(L, 1)->body.moving)
    twl_fail(L, "edit: past the limit of a tile body: %d cells, within %d cells and 1000 m of its middle",
             TW_MAX_BODY_CELLS, TW_BODY_REACH);
  if (status == TW_OUT_OF_RANGE)
    twl_fail(L, "edit: the cells lie past the limit on distance from the world's origin");
  if (status == TW_TOO_LARGE) twl_fail(L, "edit: past the limit of %d cells at once", TW_MAX_EDIT);
  twl_check_status(L, status, "edit");
}

static int terrain_fill(lua_State *L) {
  tw_rect rect = twl_rect(L, 3);
  tw_cell cell = twl_check_tile(L, 7, "tile");
  cell |= twl_check_flip(L, 8, "flip");
  twl_check_edit(L, tw_terrain_fill(twl_check_terrain(L, 1), twl_id(L, 2), rect, cell));
  return 0;
}

static int terrain_stamp(lua_State *L) {
  int32_t cols = twl_check_integer(L, 4, "col", INT32_MIN, INT32_MAX);
  int32_t rows = twl_check_integer(L, 5, "row", INT32_MIN, INT32_MAX);
  tw_terrain *terrain = twl_check_terrain(L, 1);
  twl_check_edit(
      L, tw_terrain_stamp(terrain, twl_id(L, 2), twl_check_grid(L, 3), cols, rows, lua_toboolean(L, 6)));
  return 0;
}

static int terrain_bounds(lua_State *L) {
  return twl_push_rect(L, tw_terrain_bounds(twl_check_terrain(L, 1), twl_id(L, 2)));
}

static int terrain_grid(lua_State *L) {
  uint32_t layer = twl_id(L, 2);
  tw_rect rect = twl_rect(L, 3);
  tw_grid **grid = twl_push_grid(L);
  twl_check_status(L, tw_terrain_to_grid(twl_check_terrain(L, 1), layer, rect, grid), "grid");
  twl_weigh_grid(L, lua_gettop(L));
  return 1;
}

static int terrain_reset_journal(lua_State *L) {
  tw_terrain_reset_journal(twl_check_terrain(L, 1), lua_toboolean(L, 2));
  return 0;
}

static int terrain_journal(lua_State *L) {
  size_t count, index = twl_id(L, 2);
  const tw_edit *edits = tw_terrain_journal(twl_check_terrain(L, 1), &count);
  if (index == 0 || index > count) return 0;
  tw_edit edit = edits[index - 1];
  lua_pushinteger(L, (lua_Integer)edit.layer);
  lua_pushinteger(L, edit.col);
  lua_pushinteger(L, edit.row);
  lua_pushinteger(L, (lua_Integer)(edit.before & TW_MAX_TILE));
  lua_pushinteger(L, (lua_Integer)(edit.after & TW_MAX_TILE));
  twl_push_flip(L, edit.after);
  return 6;
}

static int terrain_stream(lua_State *L) {
  tw_box boxes[MOST_REGIONS];
  bool streaming = lua_istable(L, 2);
  size_t count = streaming ? twl_rawlen(L, 2) : 0;
  if (count > MOST_REGIONS) twl_fail(L, "stream: more than %d boxes", MOST_REGIONS);
  for (size_t i = 0; i < count; i++) {
    lua_settop(L, 2);
    lua_rawgeti(L, 2, (int)i + 1);
    if (!lua_istable(L, 3)) twl_refuse(L, 3, "stream", "a box");
    for (int j = 1; j <= 4; j++) lua_rawgeti(L, 3, j);
    boxes[i] = twl_box(L, 4);
  }
  twl_check_status(L, tw_terrain_stream(twl_check_terrain(L, 1), streaming ? boxes : NULL, count), "stream");
  return 0;
}

static int terrain_coverage(lua_State *L) {
  tw_box box = twl_box(L, 2);
  bool covered = false, near = false;
  twl_check_status(L, tw_find_coverage(twl_check_terrain(L, 1), box, &covered, &near), "stream");
  lua_pushboolean(L, covered);
  lua_pushboolean(L, near);
  return 2;
}

static void push_point(lua_State *L, tw_point point) {
  lua_pushnumber(L, point.x);
  lua_pushnumber(L, point.y);
}

/* Setting raw numbers runs no finalizers, so the points stay valid. */
static void refill(lua_State *L, int index, const tw_point *points, size_t count) {
  for (size_t i = twl_rawlen(L, index); i > 2 * count; i--) {
    lua_pushnil(L);
    lua_rawseti(L, index, (int)i);
  }
  for (size_t i = 0; i < count; i++) {
    push_point(L, points[i]);
    lua_rawseti(L, index, (int)(2 * i + 2));
    lua_rawseti(L, index, (int)(2 * i + 1));
  }
}

static void push_details(lua_State *L, const tw_change *change) {
  bool of_chunk = change->type == TW_ADD_CHUNK || change->type == TW_REMOVE_CHUNK;
  if (change->type == TW_WAKE) {
    push_point(L, (tw_point){change->box.x1, change->box.y1});
    push_point(L, (tw_point){change->box.x2, change->box.y2});
    return;
  }
  lua_pushinteger(L, (lua_Integer)(of_chunk ? change->chunk : change->piece));
  if (change->type == TW_ADD_CHUNK) push_point(L, change->origin);
  if (change->type != TW_ADD_CHAIN && change->type != TW_ADD_POLYGON) return;
  size_t ghosts = change->type == TW_ADD_CHAIN;
  refill(L, 3, change->points + ghosts, change->count - 2 * ghosts);
  lua_pushinteger(L, (lua_Integer)change->chunk);
  lua_pushinteger(L, (lua_Integer)change->material);
  if (ghosts) push_point(L, change->points[0]);
  if (ghosts) push_point(L, change->points[change->count - 1]);
}

/* The stack holds the terrain, the sink, the points, and from index 4 the sink's method for each change. */
static tw_status call_sink(void *L, const tw_change *change) {
  int top = lua_gettop(L);
  lua_pushvalue(L, 3 + (int)change->type);
  lua_pushvalue(L, 2);
  push_details(L, change);
  lua_call(L, lua_gettop(L) - top - 1, 0);
  return TW_OK;
}

static int terrain_drain(lua_State *L) {
  static const char *const METHODS[] = {"wake",      "add_chunk",    "add_piece",
                                        "add_piece", "remove_piece", "remove_chunk"};
  luaL_checktype(L, 3, LUA_TTABLE);
  lua_settop(L, 3);
  for (int type = TW_WAKE; type <= TW_REMOVE_CHUNK; type++) lua_getfield(L, 2, METHODS[type - TW_WAKE]);
  twl_drain(L, 1, call_sink, L);
  return 0;
}

static int terrain_pending(lua_State *L) {
  lua_pushboolean(L, tw_terrain_pending(twl_check_terrain(L, 1)));
  return 1;
}

void twl_open_terrain_edits(lua_State *L) {
  static const luaL_Reg METHODS[] = {{"get", terrain_get},
                                     {"flip", terrain_flip},
                                     {"fill", terrain_fill},
                                     {"stamp", terrain_stamp},
                                     {"bounds", terrain_bounds},
                                     {"grid", terrain_grid},
                                     {"reset_journal", terrain_reset_journal},
                                     {"journal", terrain_journal},
                                     {"stream", terrain_stream},
                                     {"coverage", terrain_coverage},
                                     {"drain", terrain_drain},
                                     {"pending", terrain_pending},
                                     {NULL, NULL}};
  twl_set_functions(L, METHODS);
}
