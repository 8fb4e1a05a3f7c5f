// bench.tcod: libtcod's A* and Dijkstra, on a map of one byte a cell in which "." is free.
extern "C" {
#include "../../csrc/lua/compat.h"
}

#include <libtcod/fov.h>
#include <libtcod/path.h>

namespace {

const char *const FINDER = "bench.Tcod";
const float DIAGONAL = 1.41421356F;

struct Finder {
  TCOD_map_t map;
  TCOD_path_t path;
  TCOD_dijkstra_t dijkstra;
};

Finder &check_finder(lua_State *L) {
  return *static_cast<Finder *>(luaL_checkudata(L, 1, FINDER));
}

int check_int(lua_State *L, int index) {
  return int(luaL_checkinteger(L, index));
}

int make(lua_State *L) {
  int width = check_int(L, 1), height = check_int(L, 2);
  size_t length;
  const char *cells = luaL_checklstring(L, 3, &length);
  luaL_argcheck(L, width > 0 && length == size_t(width) * height, 3, "expected a byte for each cell");
  Finder &finder = *static_cast<Finder *>(twl_push_userdata(L, FINDER, sizeof(Finder)));
  finder.map = TCOD_map_new(width, height);
  for (int i = 0; i < width * height; i++)
    TCOD_map_set_properties(finder.map, i % width, i / width, true, cells[i] == '.');
  finder.path = TCOD_path_new_using_map(finder.map, DIAGONAL);
  finder.dijkstra = TCOD_dijkstra_new(finder.map, DIAGONAL);
  return 1;
}

int finder_gc(lua_State *L) {
  Finder &finder = check_finder(L);
  TCOD_dijkstra_delete(finder.dijkstra);
  TCOD_path_delete(finder.path);
  TCOD_map_delete(finder.map);
  return 0;
}

int path(lua_State *L) {
  lua_pushboolean(L, TCOD_path_compute(check_finder(L).path, check_int(L, 2), check_int(L, 3),
                                       check_int(L, 4), check_int(L, 5)));
  return 1;
}

// Floods from one cell, and gives the distance of another.
int flood(lua_State *L) {
  TCOD_dijkstra_compute(check_finder(L).dijkstra, check_int(L, 2), check_int(L, 3));
  lua_pushnumber(L, TCOD_dijkstra_get_distance(check_finder(L).dijkstra, check_int(L, 4), check_int(L, 5)));
  return 1;
}

} // namespace

extern "C" TWL_EXPORT int luaopen_bench_tcod(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"path", path}, {"flood", flood}, {"__gc", finder_gc}, {nullptr, nullptr}};
  luaL_newmetatable(L, FINDER);
  twl_set_functions(L, methods);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, make);
  return 1;
}
