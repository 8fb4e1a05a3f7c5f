/* A native terrain on a moving body, and the pieces that break from one. */
#include "terrain_args.h"

#include "../core/moving/moving.h"
#include "../core/terrain/offspring.h"
#include "results.h"

/* Gives the map's new origin, or nothing if the cells are too many or too far apart. */
static int terrain_set_moving(lua_State *L) {
  tw_moving_def def = {lua_toboolean(L, 2), lua_toboolean(L, 3), twl_number(L, 4), twl_number(L, 5)};
  tw_point origin;
  tw_status status = tw_terrain_set_moving(twl_check_terrain(L, 1), def, &origin);
  if (status == TW_TOO_LARGE || status == TW_OUT_OF_RANGE) return 0;
  twl_check_status(L, status, "terrain");
  lua_pushnumber(L, origin.x);
  lua_pushnumber(L, origin.y);
  return 2;
}

static int terrain_set_frame(lua_State *L) {
  tw_terrain_set_pose(twl_check_terrain(L, 1), tw_pose_at(twl_point(L, 2), twl_number(L, 4)));
  return 0;
}

static int terrain_cell_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)twl_check_terrain(L, 1)->body.cells);
  return 1;
}

static int terrain_weigh(lua_State *L) {
  size_t count = 0;
  const double *densities = twl_push_records(L, 2, "densities", 1, TWL_FAR, &count);
  tw_terrain *terrain = twl_check_terrain(L, 1);
  if (tw_terrain_material(terrain, (uint32_t)count)) twl_refuse(L, 2, "densities", "one for each material");
  tw_weight weight = tw_terrain_weigh(terrain, densities);
  const double numbers[] = {weight.mass,   weight.centre.x, weight.centre.y, weight.inertia, weight.box.x1,
                            weight.box.y1, weight.box.x2,   weight.box.y2,   weight.skin};
  for (int i = 0; i < 9; i++) lua_pushnumber(L, numbers[i]);
  size_t corners = 1; /* one vertex is often the furthest in several directions */
  for (int i = 1; i < TW_RIM_POINTS; i++) {
    tw_point point = weight.rim[i], last = weight.rim[corners - 1];
    if (point.x != last.x || point.y != last.y) weight.rim[corners++] = point;
  }
  twl_push_points(L, weight.rim, corners);
  return 10;
}

static int push_groups(lua_State *L, tw_status status, size_t count) {
  if (status == TW_TOO_LARGE) return 0;
  twl_check_status(L, status, "terrain");
  lua_pushinteger(L, (lua_Integer)count);
  return 1;
}

/* Reads a flat list of layers, columns and rows. */
static const tw_edit *push_seeds(lua_State *L, int index, size_t *count) {
  luaL_checktype(L, index, LUA_TTABLE);
  *count = twl_rawlen(L, index) / 3;
  tw_edit *seeds = *count > 0 ? lua_newuserdata(L, *count * sizeof *seeds) : NULL;
  for (size_t i = 0; i < *count; i++) {
    int top = lua_gettop(L);
    for (int j = 1; j <= 3; j++) lua_rawgeti(L, index, 3 * (int)i + j);
    seeds[i] = (tw_edit){.layer = twl_id(L, top + 1)};
    seeds[i].col = twl_coordinate(L, top + 2, "col");
    seeds[i].row = twl_coordinate(L, top + 3, "row");
    lua_settop(L, top);
  }
  return seeds;
}

static int terrain_add_anchor(lua_State *L) {
  twl_check_status(L, tw_terrain_add_anchor(twl_check_terrain(L, 1), twl_id(L, 2), twl_id(L, 3)), "terrain");
  return 0;
}

static int terrain_find_loose(lua_State *L) {
  size_t first = twl_id(L, 2), count = 0;
  tw_break_rule rule = {.max_cells = twl_id(L, 3), .keep_largest = lua_toboolean(L, 4)};
  rule.seeds = push_seeds(L, 5, &rule.seed_count);
  tw_status status = tw_terrain_find_loose(twl_check_terrain(L, 1), &rule, first, &count);
  return push_groups(L, status, count);
}

static int terrain_find_group(lua_State *L) {
  tw_break_rule rule = {.max_cells = TW_MAX_BODY_CELLS};
  int32_t col = twl_coordinate(L, 3, "col"), row = twl_coordinate(L, 4, "row");
  size_t count = 0;
  tw_status status = tw_terrain_find_group(twl_check_terrain(L, 1), &rule, twl_id(L, 2), col, row, &count);
  return push_groups(L, status, count);
}

static int terrain_group_seed(lua_State *L) {
  tw_edit seed = {0};
  twl_check_status(L, tw_terrain_group_seed(twl_check_terrain(L, 1), (size_t)twl_id(L, 2) - 1, &seed),
                   "terrain");
  lua_pushinteger(L, (lua_Integer)seed.layer);
  lua_pushinteger(L, seed.col);
  lua_pushinteger(L, seed.row);
  return 3;
}

static int terrain_group_cells(lua_State *L) {
  uint32_t group = twl_id(L, 2), layer = twl_id(L, 3);
  tw_grid **grid = twl_push_grid(L);
  twl_check_status(L, tw_terrain_group_cells(twl_check_terrain(L, 1), (size_t)group - 1, layer, grid),
                   "terrain");
  return *grid != NULL;
}

static int terrain_new_like(lua_State *L) {
  tw_rect cells = twl_rect(L, 2);
  twl_terrain *box = twl_push_userdata(L, TWL_TERRAIN, sizeof *box);
  twl_check_status(L, tw_terrain_new_like(twl_check_terrain(L, 1), cells, &box->terrain), "terrain");
  return 1;
}

static int terrain_has_sheet(lua_State *L) {
  lua_pushboolean(L, tw_find_sheet(twl_check_terrain(L, 1), twl_id(L, 2)) != NULL);
  return 1;
}

static int terrain_scatter(lua_State *L) {
  twl_check_edit(L, tw_terrain_scatter(twl_check_terrain(L, 1), twl_id(L, 2), twl_check_grid(L, 3)));
  return 0;
}

static int terrain_erase(lua_State *L) {
  twl_check_edit(L, tw_terrain_paint(twl_check_terrain(L, 1), twl_id(L, 2), twl_check_grid(L, 3), 0));
  return 0;
}

static int terrain_fill_circle(lua_State *L) {
  tw_cell cell = twl_check_tile(L, 6, "tile");
  cell |= twl_check_flip(L, 7, "flip");
  tw_terrain *terrain = twl_check_terrain(L, 1);
  twl_check_edit(L, tw_terrain_fill_circle(terrain, twl_id(L, 2), twl_point(L, 3), twl_number(L, 5), cell));
  return 0;
}

static int terrain_journal_length(lua_State *L) {
  size_t count;
  (void)tw_terrain_journal(twl_check_terrain(L, 1), &count);
  lua_pushinteger(L, (lua_Integer)count);
  return 1;
}

void twl_open_terrain_bodies(lua_State *L) {
  static const luaL_Reg METHODS[] = {{"set_moving", terrain_set_moving},
                                     {"set_frame", terrain_set_frame},
                                     {"cell_count", terrain_cell_count},
                                     {"weigh", terrain_weigh},
                                     {"add_anchor", terrain_add_anchor},
                                     {"find_loose", terrain_find_loose},
                                     {"find_group", terrain_find_group},
                                     {"group_seed", terrain_group_seed},
                                     {"group_cells", terrain_group_cells},
                                     {"new_like", terrain_new_like},
                                     {"has_sheet", terrain_has_sheet},
                                     {"scatter", terrain_scatter},
                                     {"erase", terrain_erase},
                                     {"fill_circle", terrain_fill_circle},
                                     {"journal_length", terrain_journal_length},
                                     {NULL, NULL}};
  twl_set_functions(L, METHODS);
}
