/* What readers of a terrain compare and copy: squares of cells in one call, and the revisions of chunks. */
#include "../core/model/state.h"
#include "terrain_args.h"

enum { LARGEST_SIDE = 64, FURTHEST = TW_MAX_COORD * 4 };

/* The arguments are a grid or a native terrain, a sheet of that terrain, a column, a row, a side, a list, and
 * how many of its entries to skip. The entries of empty cells stay as they are, so that sheets can be laid
 * over each other. Setting raw numbers runs no finalizers, so the grid and the sheet stay valid. */
static int core_read_cells(lua_State *L) {
  uint32_t id = twl_id(L, 2);
  int32_t col = twl_check_integer(L, 3, "col", -FURTHEST, FURTHEST);
  int32_t row = twl_check_integer(L, 4, "row", -FURTHEST, FURTHEST);
  int32_t side = twl_check_integer(L, 5, "side", 0, LARGEST_SIDE);
  luaL_checktype(L, 6, LUA_TTABLE);
  int32_t skip = twl_check_integer(L, 7, "skip", 0, LARGEST_SIDE * LARGEST_SIDE);
  const tw_grid *grid = twl_test_userdata(L, 1, TWL_GRID) ? twl_check_grid(L, 1) : NULL;
  const tw_sheet *sheet = grid ? NULL : tw_find_sheet(twl_check_terrain(L, 1), id);
  for (int32_t down = 0; down < side && (grid || sheet); down++) {
    tw_cell cells[LARGEST_SIDE];
    if (sheet) tw_cells_read(&sheet->cells, col, row + down, side, cells);
    for (int32_t across = 0; across < side; across++) {
      tw_cell cell = sheet ? cells[across] : tw_grid_get(grid, col + across, row + down);
      if (!cell) continue;
      lua_pushnumber(L, (lua_Number)cell);
      lua_rawseti(L, 6, skip + down * side + across + 1);
    }
  }
  return 0;
}

static int push_revision(lua_State *L, tw_terrain *terrain, tw_span cells) {
  lua_pushnumber(L, (lua_Number)tw_revision_of(&terrain->revisions, cells));
  return 1;
}

/* A face on the box's rim may belong to the cell beyond it, and is welded to the one after that. */
static int core_revision(lua_State *L) {
  tw_terrain *terrain = twl_check_terrain(L, 1);
  if (lua_isnoneornil(L, 2)) {
    lua_pushnumber(L, (lua_Number)terrain->revisions.latest);
    return 1;
  }
  tw_box units;
  twl_check_status(L, tw_box_to_lattice(terrain, twl_box(L, 2), &units), "box");
  return push_revision(L, terrain, tw_span_grow(tw_cells_under(units), 1));
}

static int core_cells_revision(lua_State *L) {
  tw_terrain *terrain = twl_check_terrain(L, 1);
  const tw_sheet *sheet = tw_find_sheet(terrain, twl_id(L, 2));
  tw_span cells = tw_span_at(twl_check_integer(L, 3, "col", -FURTHEST, FURTHEST),
                             twl_check_integer(L, 4, "row", -FURTHEST, FURTHEST));
  cells.high = (tw_far){cells.low.x + twl_id(L, 5), cells.low.y + twl_id(L, 6)};
  if (!sheet) return 0;
  return push_revision(L, terrain, tw_sheet_place(sheet, tw_span_meet(cells, TW_ALL_CELLS)));
}

void twl_open_terrain_cells(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"read_cells", core_read_cells},
                                       {"revision", core_revision},
                                       {"cells_revision", core_cells_revision},
                                       {NULL, NULL}};
  twl_set_functions(L, FUNCTIONS);
}
