/* The Grid value, and the methods that read and write its cells. */
#include "grid.h"

#include "../core/grid/grid.h"
#include "../core/grid/text.h"

typedef struct grid_box {
  tw_grid *grid; /* NULL once freed */
  size_t weight; /* what the collector has been told of */
} grid_box;

static grid_box *check_box(lua_State *L, int index) {
  grid_box *box = twl_test_userdata(L, index, TWL_GRID);
  if (!box) twl_refuse(L, index, "grid", index == 1 ? "a Grid (call methods with a colon)" : "a Grid");
  return box;
}

tw_grid *twl_check_grid(lua_State *L, int index) {
  tw_grid *grid = check_box(L, index)->grid;
  if (!grid) twl_fail(L, "the grid has been freed");
  return grid;
}

tw_grid **twl_push_grid(lua_State *L) {
  grid_box *box = twl_push_userdata(L, TWL_GRID, sizeof *box);
  return &box->grid;
}

static void weigh(lua_State *L, grid_box *box) {
  twl_set_weight(L, &box->weight, box->grid ? tw_grid_weight(box->grid) : 0);
}

void twl_weigh_grid(lua_State *L, int index) {
  weigh(L, check_box(L, index));
}

static int grid_gc(lua_State *L) {
  grid_box *box = check_box(L, 1);
  tw_grid_free(box->grid);
  box->grid = NULL;
  weigh(L, box);
  return 0;
}

static int grid_tostring(lua_State *L) {
  const tw_grid *grid = check_box(L, 1)->grid;
  tw_rect bounds = grid ? tw_grid_bounds(grid) : (tw_rect){0};
  lua_pushfstring(L, "Grid: %d x %d at %d, %d", bounds.width, bounds.height, bounds.col, bounds.row);
  return 1;
}

int32_t twl_check_grid_coordinate(lua_State *L, int index, const char *name) {
  const double exact = 9007199254740992.0;
  int64_t value;
  if (!twl_to_integer(L, index, -exact, exact, &value)) twl_refuse(L, index, name, "an integer");
  return tw_abs(value) > TW_MAX_COORD ? INT32_MAX : (int32_t)value;
}

static tw_cell check_cell_at(lua_State *L) {
  const tw_grid *grid = twl_check_grid(L, 1);
  int32_t col = twl_check_grid_coordinate(L, 2, "col");
  return tw_grid_get(grid, col, twl_check_grid_coordinate(L, 3, "row"));
}

static int grid_get(lua_State *L) {
  lua_pushinteger(L, check_cell_at(L) & TW_MAX_TILE);
  return 1;
}

static int grid_flip(lua_State *L) {
  twl_push_flip(L, check_cell_at(L));
  return 1;
}

static int grid_set(lua_State *L) {
  tw_grid *grid = twl_check_grid(L, 1);
  int32_t col = twl_check_grid_coordinate(L, 2, "col");
  int32_t row = twl_check_grid_coordinate(L, 3, "row");
  tw_cell cell = twl_check_tile(L, 4, "tile");
  tw_status status = tw_grid_set(grid, col, row, cell | twl_check_flip(L, 5, "flip"));
  if (status == TW_OUT_OF_RANGE) {
    tw_rect bounds = tw_grid_bounds(grid);
    twl_fail(L, "grid:set: col %s, row %s is outside the grid, which is %d x %d from col %d, row %d",
             lua_tostring(L, 2), lua_tostring(L, 3), bounds.width, bounds.height, bounds.col, bounds.row);
  }
  twl_check_status(L, status, "grid:set");
  weigh(L, lua_touserdata(L, 1));
  return 0;
}

static int grid_bounds(lua_State *L) {
  return twl_push_rect(L, tw_grid_bounds(twl_check_grid(L, 1)));
}

static bool is_control(uint32_t tile) {
  return (tile > 0 && tile < ' ') || (tile >= 0x7F && tile <= 0x9F);
}

/* Appends up to a page's width of cells. `fallback` is NULL, or the tile written for those with no glyph. */
static void add_cells(lua_State *L, luaL_Buffer *buffer, tw_rect part, const uint32_t *fallback) {
  tw_cell cells[TW_PAGE];
  char text[TW_PAGE * TW_MAX_CHARACTER_BYTES];
  size_t length = 0;
  tw_cells_read(&twl_check_grid(L, 1)->cells, part.col, part.row, part.width, cells);
  for (int i = 0; i < part.width; i++) {
    uint32_t tile = cells[i] & TW_MAX_TILE;
    size_t size = tw_write_tile(tile, text + length);
    if (fallback && (size == 0 || is_control(tile))) size = tw_write_tile(*fallback, text + length);
    if (size == 0)
      twl_fail(L, "grid:to_text: tile %d at col %d, row %d has no character; pass { fallback = \"#\" }",
               (int)tile, part.col + i, part.row);
    length += size;
  }
  luaL_addlstring(buffer, text, length);
}

static int grid_to_text(lua_State *L) {
  static const char *const keys[] = {"fallback", NULL};
  tw_rect bounds = tw_grid_bounds(twl_check_grid(L, 1));
  twl_unpack_options(L, 2, "grid:to_text", keys);
  bool lossy = !lua_isnil(L, 3);
  uint32_t fallback = lossy ? twl_check_tile(L, 3, "fallback") : 0;
  char probe[TW_MAX_CHARACTER_BYTES];
  if (tw_write_tile(fallback, probe) == 0) twl_refuse(L, 3, "fallback", "a tile that has a character");
  luaL_Buffer buffer;
  luaL_buffinit(L, &buffer);
  for (int32_t row = 0; row < bounds.height; row++) {
    if (row > 0) luaL_addlstring(&buffer, "\n", 1);
    for (int32_t col = 0; col < bounds.width; col += TW_PAGE) {
      tw_rect part = {bounds.col + col, bounds.row + row, (int32_t)tw_min(bounds.width - col, TW_PAGE), 1};
      add_cells(L, &buffer, part, lossy ? &fallback : NULL);
    }
  }
  luaL_pushresult(&buffer);
  return 1;
}

/* ---- Functions of the module ---- */

static int core_tile(lua_State *L) {
  lua_pushinteger(L, twl_check_tile(L, 1, lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "tile"));
  return 1;
}

static int core_is_grid(lua_State *L) {
  lua_pushboolean(L, twl_test_userdata(L, 1, TWL_GRID) != NULL);
  return 1;
}

static int core_grid_paste(lua_State *L) {
  int32_t cols = twl_check_integer(L, 3, "cols", -2 * TW_MAX_COORD, 2 * TW_MAX_COORD);
  int32_t rows = twl_check_integer(L, 4, "rows", -2 * TW_MAX_COORD, 2 * TW_MAX_COORD);
  tw_grid *target = twl_check_grid(L, 1);
  twl_check_status(L, tw_grid_paste(target, twl_check_grid(L, 2), cols, rows), "grid_paste");
  twl_weigh_grid(L, 1);
  return 0;
}

/* Adds the page's cells to the counts on top of the stack. Raw access runs no finalizers. */
static void count_page(lua_State *L, const tw_page *page) {
  for (int start = 0, end = 0; start < TW_PAGE_CELLS; start = end) {
    tw_cell cell = tw_page_get(page, start);
    while (end < TW_PAGE_CELLS && tw_page_get(page, end) == cell) end++;
    int tile = (int)(cell & TW_MAX_TILE);
    if (tile == 0) continue;
    lua_rawgeti(L, -1, tile);
    lua_pushinteger(L, lua_tointeger(L, -1) + end - start);
    lua_rawseti(L, -3, tile);
    lua_pop(L, 1);
  }
}

static int core_grid_census(lua_State *L) {
  lua_settop(L, 1);
  lua_newtable(L);
  const tw_grid *grid = twl_check_grid(L, 1);
  TW_EACH_SLOT (slot, grid->cells.pages) count_page(L, slot->value);
  return 1;
}

void twl_open_grid(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__gc", grid_gc}, {"__tostring", grid_tostring}, {NULL, NULL}};
  static const luaL_Reg methods[] = {{"get", grid_get},       {"set", grid_set},         {"flip", grid_flip},
                                     {"bounds", grid_bounds}, {"to_text", grid_to_text}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"tile", core_tile},
                                       {"is_grid", core_is_grid},
                                       {"grid_paste", core_grid_paste},
                                       {"grid_census", core_grid_census},
                                       {NULL, NULL}};
  twl_set_functions(L, functions);
  luaL_newmetatable(L, TWL_GRID);
  twl_set_functions(L, metamethods);
  lua_pushliteral(L, TWL_GRID);
  lua_setfield(L, -2, "__metatable");
  lua_newtable(L);
  twl_set_functions(L, methods);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "__index");
  lua_remove(L, -2);
}
