/* The Grid's methods that return geometry. */
#include "grid.h"
#include "results.h"

#define GROUP "tileweld.Group"

/* Where the methods find things on the stack: the options follow their table, starting with these two. */
enum { GRID = 1, OPTIONS, ONLY, BY_TILE, STRATEGY, DIAGONAL };

/* ---- The selection ---- */

/* A table with keys besides 1 to n is most likely a set, whose tiles would be ignored without a word. */
static size_t check_list_length(lua_State *L, int index) {
  size_t length = twl_rawlen(L, index), keys = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) keys++;
  if (keys != length) twl_fail(L, "only: expected a tile or a list of tiles, got a table with other keys");
  return length;
}

/* Pushes the memory that the selection points to. */
static tw_selection push_only(lua_State *L, bool by_tile) {
  tw_selection selection = {.by_tile = by_tile};
  if (lua_isnil(L, ONLY)) return selection;
  bool is_list = lua_istable(L, ONLY);
  selection.only_count = is_list ? check_list_length(L, ONLY) : 1;
  uint32_t *tiles = lua_newuserdata(L, (selection.only_count + 1) * sizeof *tiles);
  int value = lua_gettop(L) + 1;
  if (!is_list) tiles[0] = twl_check_tile(L, ONLY, "only");
  for (int i = 0; is_list && (size_t)i < selection.only_count; i++) {
    lua_rawgeti(L, ONLY, i + 1);
    if (!twl_to_tile(L, value, &tiles[i])) twl_check_tile(L, value, lua_pushfstring(L, "only[%d]", i + 1));
    lua_pop(L, 1);
  }
  selection.only = tiles;
  return selection;
}

static tw_selection push_selection(lua_State *L) {
  return push_only(L, twl_check_flag(L, BY_TILE, "by_tile"));
}

/* ---- Records ---- */

typedef enum field { COL, ROW, WIDTH, HEIGHT, COUNT, RUNS, POINTS, GROUP_INDEX, HOLE, TILE, FIELDS } field;

/* Keys wait on the stack, since copying one from there costs less than looking its string up. */
typedef struct writer {
  lua_State *L;
  int keys;
  bool by_tile;
} writer;

/* Pushes the keys, and then a list for `count` records. */
static writer start_list(lua_State *L, size_t count, bool by_tile) {
  static const char *const names[FIELDS] = {"col",   "row",    "width", "height", "count",
                                            "_runs", "points", "group", "hole",   "tile"};
  luaL_checkstack(L, FIELDS + LUA_MINSTACK, "the keys of a result");
  writer out = {L, lua_gettop(L) + 1, by_tile};
  for (int i = 0; i < FIELDS; i++) lua_pushstring(L, names[i]);
  lua_createtable(L, (int)count, 0);
  return out;
}

static void push_key(writer out, field key) {
  lua_pushvalue(out.L, out.keys + (int)key);
}

static void set_integer(writer out, field key, lua_Integer value) {
  push_key(out, key);
  lua_pushinteger(out.L, value);
  lua_rawset(out.L, -3);
}

static void append_integer(lua_State *L, int *length, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_rawseti(L, -2, ++*length);
}

static void set_tile(writer out, int32_t col, int32_t row) {
  if (out.by_tile) set_integer(out, TILE, tw_grid_get(twl_check_grid(out.L, GRID), col, row) & TW_MAX_TILE);
}

static void push_rect(writer out, tw_rect rect, int other_fields) {
  lua_createtable(out.L, 0, 4 + other_fields + out.by_tile);
  set_integer(out, COL, rect.col);
  set_integer(out, ROW, rect.row);
  set_integer(out, WIDTH, rect.width);
  set_integer(out, HEIGHT, rect.height);
}

/* ---- Groups ---- */

/* A group keeps its runs as a flat list of col, row and width, so its size follows its outline. */
static void push_runs(lua_State *L, const tw_run *runs, uint32_t first) {
  int count = 0, length = 0;
  for (uint32_t i = first; i != TW_NO_RUN; i = runs[i].next) count++;
  lua_createtable(L, 3 * count, 0);
  for (uint32_t i = first; i != TW_NO_RUN; i = runs[i].next) {
    append_integer(L, &length, runs[i].col);
    append_integer(L, &length, runs[i].row);
    append_integer(L, &length, runs[i].width);
  }
}

static void push_group(writer out, const tw_run *runs, tw_group group) {
  push_rect(out, group.bounds, 2);
  set_integer(out, COUNT, group.count);
  set_tile(out, runs[group.first_run].col, runs[group.first_run].row);
  push_key(out, RUNS);
  push_runs(out.L, runs, group.first_run);
  lua_rawset(out.L, -3);
  luaL_getmetatable(out.L, GROUP);
  lua_setmetatable(out.L, -2);
}

/* The upvalues are the runs, the index of this run's col, and how many of its cells have been given. */
static int next_cell(lua_State *L) {
  int at = (int)lua_tointeger(L, lua_upvalueindex(2));
  lua_Integer given = lua_tointeger(L, lua_upvalueindex(3));
  int64_t run[3];
  for (int i = 0; i < 3; i++) {
    lua_rawgeti(L, lua_upvalueindex(1), at + i);
    if (!twl_to_integer(L, -1, -TW_MAX_CELLS, TW_MAX_CELLS, &run[i])) return 0;
  }
  bool last = given + 1 >= run[2];
  lua_pushinteger(L, last ? at + 3 : at);
  lua_replace(L, lua_upvalueindex(2));
  lua_pushinteger(L, last ? 0 : given + 1);
  lua_replace(L, lua_upvalueindex(3));
  lua_pushinteger(L, (lua_Integer)(run[0] + given));
  lua_pushinteger(L, (lua_Integer)run[1]);
  return 2;
}

static int group_cells(lua_State *L) {
  lua_settop(L, 1);
  if (lua_istable(L, 1)) lua_getfield(L, 1, "_runs");
  if (!lua_istable(L, 2)) twl_refuse(L, 1, "group", "a group (call methods with a colon)");
  lua_pushinteger(L, 1);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_cell, 3);
  return 1;
}

static tw_grouping check_grouping(lua_State *L) {
  static const char *const strategies[] = {"connected", "simple", NULL};
  bool simple = twl_check_choice(L, STRATEGY, "strategy", strategies) == 1;
  bool diagonal = twl_check_flag(L, DIAGONAL, "diagonal");
  if (simple && diagonal) twl_fail(L, "diagonal: the \"simple\" strategy never connects corners");
  return simple ? TW_SIMPLE : diagonal ? TW_DIAGONAL : TW_CONNECTED;
}

static int grid_groups(lua_State *L) {
  static const char *const keys[] = {"only", "by_tile", "strategy", "diagonal", NULL};
  twl_check_grid(L, GRID);
  twl_unpack_options(L, OPTIONS, "grid:groups", keys);
  tw_grouping grouping = check_grouping(L);
  tw_selection selection = push_selection(L);
  tw_groups *groups = &twl_push_results(L)->groups;
  twl_check_status(L, tw_find_groups(twl_check_grid(L, GRID), &selection, grouping, groups), "grid:groups");
  writer out = start_list(L, groups->count, selection.by_tile);
  for (size_t i = 0; i < groups->count; i++) {
    push_group(out, groups->runs, groups->items[i]);
    lua_rawseti(L, -2, (int)i + 1);
  }
  tw_groups_free(groups);
  return 1;
}

static int grid_find(lua_State *L) {
  twl_check_grid(L, GRID);
  uint32_t tile = twl_check_tile(L, 2, "tile");
  tw_selection selection = {.only = &tile, .only_count = 1};
  tw_groups *groups = &twl_push_results(L)->groups;
  twl_check_status(L, tw_find_groups(twl_check_grid(L, GRID), &selection, TW_CONNECTED, groups), "grid:find");
  writer out = start_list(L, groups->run_count, false);
  int length = 0;
  for (size_t i = 0; i < groups->run_count; i++) {
    tw_run run = groups->runs[i];
    for (int32_t col = run.col; col < run.col + run.width; col++) {
      lua_createtable(L, 0, 2);
      set_integer(out, COL, col);
      set_integer(out, ROW, run.row);
      lua_rawseti(L, -2, ++length);
    }
  }
  tw_groups_free(groups);
  return 1;
}

/* ---- Rectangles and chains ---- */

static int grid_rectangles(lua_State *L) {
  static const char *const keys[] = {"only", "by_tile", "strategy", NULL};
  static const char *const strategies[] = {
      [TW_HORIZONTAL] = "horizontal", [TW_GREEDY] = "greedy", [TW_MINIMAL] = "minimal", NULL};
  twl_check_grid(L, GRID);
  twl_unpack_options(L, OPTIONS, "grid:rectangles", keys);
  tw_meshing meshing = (tw_meshing)twl_check_choice(L, STRATEGY, "strategy", strategies);
  tw_selection selection = push_selection(L);
  tw_rects *rects = &twl_push_results(L)->rects;
  twl_check_status(L, tw_find_rectangles(twl_check_grid(L, GRID), &selection, meshing, rects),
                   "grid:rectangles");
  writer out = start_list(L, rects->count, selection.by_tile);
  for (size_t i = 0; i < rects->count; i++) {
    tw_rect rect = rects->items[i];
    push_rect(out, rect, 0);
    set_tile(out, rect.col, rect.row);
    lua_rawseti(L, -2, (int)i + 1);
  }
  tw_rects_free(rects);
  return 1;
}

static void push_chain(writer out, const tw_corner *points, tw_chain chain) {
  lua_State *L = out.L;
  lua_createtable(L, 0, 3 + out.by_tile);
  set_integer(out, GROUP_INDEX, (lua_Integer)chain.group + 1);
  /* An outer chain starts at the corner of one of its cells, and a hole just under one. */
  set_tile(out, points[chain.first].x, points[chain.first].y - chain.hole);
  push_key(out, HOLE);
  lua_pushboolean(L, chain.hole);
  lua_rawset(L, -3);
  push_key(out, POINTS);
  lua_createtable(L, (int)(2 * chain.count), 0);
  int length = 0;
  for (uint32_t i = chain.first; i < chain.first + chain.count; i++) {
    append_integer(L, &length, points[i].x);
    append_integer(L, &length, points[i].y);
  }
  lua_rawset(L, -3);
}

static int grid_chains(lua_State *L) {
  static const char *const keys[] = {"only", "by_tile", NULL};
  twl_check_grid(L, GRID);
  twl_unpack_options(L, OPTIONS, "grid:chains", keys);
  tw_selection selection = push_selection(L);
  tw_chains *chains = &twl_push_results(L)->chains;
  twl_check_status(L, tw_trace_chains(twl_check_grid(L, GRID), &selection, chains), "grid:chains");
  writer out = start_list(L, chains->count, selection.by_tile);
  for (size_t i = 0; i < chains->count; i++) {
    push_chain(out, chains->points, chains->items[i]);
    lua_rawseti(L, -2, (int)i + 1);
  }
  tw_chains_free(chains);
  return 1;
}

/* ---- Paths ---- */

static int grid_path(lua_State *L) {
  static const char *const keys[] = {"only", "diagonal", NULL};
  static const char *const names[] = {"col1", "row1", "col2", "row2"};
  int32_t ends[4];
  twl_check_grid(L, GRID);
  for (int i = 0; i < 4; i++) ends[i] = twl_check_grid_coordinate(L, GRID + 1 + i, names[i]);
  for (int i = 0; i < 4; i++) lua_remove(L, GRID + 1);
  twl_unpack_options(L, OPTIONS, "grid:path", keys);
  bool diagonal = lua_isnil(L, ONLY + 1) || twl_check_flag(L, ONLY + 1, "diagonal");
  tw_selection selection = push_only(L, false);
  tw_route *route = &twl_push_results(L)->route;
  tw_corner from = {ends[0], ends[1]}, to = {ends[2], ends[3]};
  twl_check_status(L, tw_grid_path(twl_check_grid(L, GRID), &selection, diagonal, from, to, route),
                   "grid:path");
  return twl_push_route(L, route, true);
}

void twl_open_grid_geometry(lua_State *L) {
  static const luaL_Reg group_methods[] = {{"cells", group_cells}, {NULL, NULL}};
  static const luaL_Reg methods[] = {
      {"find", grid_find},     {"groups", grid_groups}, {"rectangles", grid_rectangles},
      {"chains", grid_chains}, {"path", grid_path},     {NULL, NULL}};
  twl_set_functions(L, methods);
  luaL_newmetatable(L, GROUP);
  lua_newtable(L);
  twl_set_functions(L, group_methods);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}
