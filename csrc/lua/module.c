/* tileweld.core: the core as a private Lua module. Each part may use only those opened before it. */
#include "contacts.h"
#include "files.h"
#include "grid.h"
#include "nav.h"
#include "packing.h"
#include "results.h"
#include "senses.h"
#include "space.h"
#include "terrain_args.h"

void twl_open_wide_paths(lua_State *L);
TWL_EXPORT int luaopen_tileweld_core(lua_State *L);

/* The chunk name of the function at a level of the stack, or nothing past its end. Lua's debug library tells
 * the same, but a host may leave that out. */
static int core_source(lua_State *L) {
  lua_Debug frame;
  if (!lua_getstack(L, (int)luaL_checkinteger(L, 1), &frame) || !lua_getinfo(L, "S", &frame)) return 0;
  lua_pushstring(L, frame.source);
  return 1;
}

int luaopen_tileweld_core(lua_State *L) {
  lua_newtable(L);
  lua_pushliteral(L, TW_VERSION);
  lua_setfield(L, -2, "version");
  lua_pushcfunction(L, core_source);
  lua_setfield(L, -2, "source");
  twl_open_heap(L);
  twl_open_files(L);
#ifdef _WIN32
  twl_open_wide_paths(L);
#endif
  twl_open_results(L);
  twl_open_packing(L);

  twl_open_grid(L);
  twl_open_grid_geometry(L);
  lua_pop(L, 1);
  twl_open_grid_sources(L);
  twl_open_map_data(L);

  twl_open_terrain(L);
  twl_open_terrain_edits(L);
  twl_open_terrain_bodies(L);
  twl_open_terrain_queries(L);
  twl_open_terrain_history(L);
  lua_pop(L, 1);
  twl_open_deltas(L);
  twl_open_terrain_cells(L);

  twl_open_contacts(L);
  twl_open_space(L);
  twl_open_nav(L);
  twl_open_senses(L);
  return 1;
}
