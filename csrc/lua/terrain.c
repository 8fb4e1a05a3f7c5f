/* A native terrain's life and definitions: materials, sheets, tiles and objects. */
#include "../core/model/sheet.h"
#include "terrain_args.h"

/* Reads a flat list of numbers into at most `room` points. Runs no Lua code. */
static tw_status read_points(lua_State *L, int index, tw_point *points, size_t room, size_t *count) {
  if (!lua_istable(L, index)) return TW_BAD_ARGUMENT;
  size_t length = twl_rawlen(L, index);
  if (length % 2 != 0) return TW_BAD_ARGUMENT;
  if (length / 2 > room) return TW_TOO_LARGE;
  *count = length / 2;
  for (size_t i = 0; i < length; i++) {
    lua_rawgeti(L, index, (int)i + 1);
    bool is_number = lua_type(L, -1) == LUA_TNUMBER;
    *(i % 2 == 0 ? &points[i / 2].x : &points[i / 2].y) = (double)lua_tonumber(L, -1);
    lua_pop(L, 1);
    if (!is_number) return TW_BAD_ARGUMENT;
  }
  return TW_OK;
}

/* The numbers in the lists of a list of shapes, as far as the limit allows. */
static size_t count_points(lua_State *L, int index, size_t shapes) {
  size_t total = 0;
  for (size_t i = 1; i <= shapes && total <= TW_MAX_CELL_EDGES; i++) {
    lua_rawgeti(L, index, (int)i);
    if (!lua_istable(L, -1)) twl_refuse(L, lua_gettop(L), "shape", "a table");
    lua_rawgeti(L, -1, 1);
    if (lua_istable(L, -1)) total += twl_rawlen(L, -1) / 2;
    lua_pop(L, 2);
  }
  return total;
}

/* Reads a list of { points, material, open } into a block that it pushes. */
static tw_status push_shapes(lua_State *L, int index, tw_tile_def *def) {
  luaL_checktype(L, index, LUA_TTABLE);
  size_t count = twl_rawlen(L, index);
  if (count > TW_MAX_CELL_EDGES) return TW_TOO_COMPLEX;
  size_t room = count_points(L, index, count);
  if (room > TW_MAX_CELL_EDGES) return TW_TOO_COMPLEX;
  tw_shape *shapes = lua_newuserdata(L, count * sizeof(tw_shape) + room * sizeof(tw_point));
  tw_point *points = (tw_point *)(shapes + count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, index, (int)i + 1);
    if (!lua_istable(L, -1)) return TW_BAD_ARGUMENT; /* a finalizer has changed the list */
    int shape = lua_gettop(L);
    for (int field = 1; field <= 3; field++) lua_rawgeti(L, shape, field);
    shapes[i] = (tw_shape){points, 0, lua_toboolean(L, shape + 3), twl_id(L, shape + 2)};
    tw_status status = read_points(L, shape + 1, points, room, &shapes[i].count);
    if (status != TW_OK) return status;
    points += shapes[i].count;
    room -= shapes[i].count;
    lua_settop(L, shape - 1);
  }
  def->shapes = shapes;
  def->count = count;
  return TW_OK;
}

/* For failures whose place the caller names. `range` says what TW_OUT_OF_RANGE means for this call. */
static int push_failure(lua_State *L, tw_status status, const char *range) {
  lua_pushnil(L);
  lua_pushfstring(L, "%s%s", tw_strerror(status), status == TW_OUT_OF_RANGE ? range : "");
  return 2;
}

static const char OF_DISTANCE[] = " on distance from the world's origin";

static int core_check_shape(lua_State *L) {
  tw_point points[TW_MAX_VERTICES];
  tw_shape shape = {.points = points, .open = lua_toboolean(L, 2)};
  tw_status status = read_points(L, 1, points, TW_MAX_VERTICES, &shape.count);
  if (status == TW_OK) status = tw_check_shape(&shape);
  if (status != TW_OK) return push_failure(L, status, "");
  lua_pushboolean(L, true);
  return 1;
}

static int core_terrain(lua_State *L) {
  tw_point origin = twl_point(L, 1), lattice = twl_point(L, 5), cell = twl_point(L, 7);
  tw_terrain_def def = {
      origin.x, origin.y, lua_toboolean(L, 3), lua_toboolean(L, 4), lattice.x,         lattice.y,
      cell.x,   cell.y,   twl_number(L, 9),    twl_number(L, 10),   twl_number(L, 11), twl_number(L, 12)};
  twl_terrain *box = twl_push_userdata(L, TWL_TERRAIN, sizeof *box);
  tw_allocator allocator = twl_allocator(L);
  twl_check_status(L, tw_terrain_new(&allocator, &def, &box->terrain), "terrain");
  return 1;
}

static int terrain_free(lua_State *L) {
  twl_terrain *box = twl_test_userdata(L, 1, TWL_TERRAIN);
  if (!box) return 0;
  tw_terrain_free(box->terrain);
  box->terrain = NULL;
  return 0;
}

static int terrain_material(lua_State *L) {
  static const char *const ROLES[] = {"solid", "one_way", "sensor", NULL};
  tw_material material = {(tw_role)twl_check_choice(L, 2, "role", ROLES),
                          twl_id(L, 3),
                          twl_id(L, 4),
                          twl_number(L, 5),
                          twl_number(L, 6),
                          luaL_optnumber(L, 7, 0)};
  uint32_t id = 0;
  twl_check_status(L, tw_terrain_add_material(twl_check_terrain(L, 1), &material, &id), "material");
  lua_pushinteger(L, (lua_Integer)id);
  return 1;
}

static int terrain_sheet(lua_State *L) {
  static const char *const STAGGERS[] = {"none", "rows", "cols", NULL};
  tw_sheet_def def = {twl_id(L, 2),
                      twl_point(L, 3),
                      twl_point(L, 5),
                      twl_point(L, 7),
                      (tw_stagger)twl_check_choice(L, 9, "stagger", STAGGERS),
                      (int)twl_id(L, 10),
                      twl_number(L, 11),
                      lua_toboolean(L, 12),
                      twl_rect(L, 13)};
  uint32_t id = 0;
  tw_status status = tw_terrain_add_sheet(twl_check_terrain(L, 1), &def, &id);
  if (status != TW_OK) return push_failure(L, status, OF_DISTANCE);
  lua_pushinteger(L, (lua_Integer)id);
  return 1;
}

static int terrain_define(lua_State *L) {
  uint32_t sheet = twl_id(L, 2), tile = twl_id(L, 3);
  tw_tile_def def = {.frame = twl_box(L, 5), .stretch = lua_toboolean(L, 9)};
  double welded = 0;
  tw_status status = push_shapes(L, 4, &def);
  if (status == TW_OK) status = tw_define_unused(twl_check_terrain(L, 1), sheet, tile, &def, &welded);
  if (status != TW_OK) return push_failure(L, status, " on how far a shape may overhang its cell");
  lua_pushnumber(L, welded);
  return 1;
}

static int terrain_load(lua_State *L) {
  int32_t cols = twl_coordinate(L, 4, "col"), rows = twl_coordinate(L, 5, "row");
  tw_status status = tw_terrain_load(twl_check_terrain(L, 1), twl_id(L, 2), twl_check_grid(L, 3), cols, rows);
  if (status != TW_OK) return push_failure(L, status, OF_DISTANCE);
  lua_pushboolean(L, true);
  return 1;
}

static int terrain_object(lua_State *L) {
  tw_tile_def def = {0};
  uint32_t id = 0;
  tw_status status = push_shapes(L, 2, &def);
  if (status == TW_OK) status = tw_terrain_add_object(twl_check_terrain(L, 1), def.shapes, def.count, &id);
  if (status != TW_OK) return push_failure(L, status, OF_DISTANCE);
  lua_pushinteger(L, (lua_Integer)id);
  return 1;
}

static int terrain_remove(lua_State *L) {
  tw_terrain *terrain = twl_check_terrain(L, 1);
  twl_check_status(L, tw_terrain_remove(terrain, twl_id(L, 2), twl_id(L, 3), twl_id(L, 4), twl_id(L, 5)),
                   "room");
  return 0;
}

static void push_limits(lua_State *L) {
  static const struct {
    const char *name;
    int32_t value;
  } LIMITS[] = {{"tile", TW_MAX_TILE},         {"coordinate", TW_MAX_COORD},
                {"grid_cells", TW_MAX_CELLS},  {"edit_cells", TW_MAX_EDIT},
                {"vertices", TW_MAX_VERTICES}, {"cell_edges", TW_MAX_CELL_EDGES},
                {"overhang", TW_MAX_OVERHANG}, {"free_distance", TW_MAX_FREE_DISTANCE}};
  lua_newtable(L);
  for (size_t i = 0; i < sizeof LIMITS / sizeof *LIMITS; i++) {
    lua_pushinteger(L, LIMITS[i].value);
    lua_setfield(L, -2, LIMITS[i].name);
  }
}

void twl_open_terrain(lua_State *L) {
  static const luaL_Reg METHODS[] = {{"free", terrain_free},     {"material", terrain_material},
                                     {"sheet", terrain_sheet},   {"define", terrain_define},
                                     {"load", terrain_load},     {"object", terrain_object},
                                     {"remove", terrain_remove}, {NULL, NULL}};
  static const luaL_Reg FUNCTIONS[] = {
      {"terrain", core_terrain}, {"check_shape", core_check_shape}, {NULL, NULL}};
  twl_set_functions(L, FUNCTIONS);
  push_limits(L);
  lua_setfield(L, -2, "limits");
  twl_define_sealed(L, TWL_TERRAIN, terrain_free);
  twl_set_functions(L, METHODS);
}
