/* The Grid's methods that list cells. */
#include "grid.h"

static int grid_find(lua_State *L) {
  tw_rect bounds = tw_grid_bounds(twl_check_grid(L, 1));
  uint32_t tile = twl_check_tile(L, 2, "tile");
  int count = 0;
  lua_newtable(L);
  for (int32_t row = bounds.row; row < bounds.row + bounds.height; row++) {
    for (int32_t col = bounds.col; col < bounds.col + bounds.width; col++) {
      if ((tw_grid_get(twl_check_grid(L, 1), col, row) & TW_MAX_TILE) != tile) continue;
      lua_createtable(L, 0, 2);
      lua_pushinteger(L, col);
      lua_setfield(L, -2, "col");
      lua_pushinteger(L, row);
      lua_setfield(L, -2, "row");
      lua_rawseti(L, -2, ++count);
    }
  }
  return 1;
}

void twl_open_grid_geometry(lua_State *L) {
  static const luaL_Reg methods[] = {{"find", grid_find}, {NULL, NULL}};
  twl_set_functions(L, methods);
}
