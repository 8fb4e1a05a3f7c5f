/* The core's terrain as a Lua value. Engine modules include this to take its pieces without Lua tables. */
#ifndef TWL_TERRAIN_H
#define TWL_TERRAIN_H

#include "args.h"

/* The name holds the version, so a module built from another version never accepts the value. */
#define TWL_TERRAIN "tileweld.NativeTerrain " TW_VERSION

typedef struct twl_terrain {
  tw_terrain *terrain; /* NULL once freed */
} twl_terrain;

/* Any call that can run Lua code may free the terrain: check again after it, and never keep the pointer. */
static inline tw_terrain *twl_check_terrain(lua_State *L, int index) {
  twl_terrain *box = twl_test_userdata(L, index, TWL_TERRAIN);
  if (!box) luaL_argerror(L, index, "expected a terrain of tileweld " TW_VERSION);
  if (box && !box->terrain) luaL_error(L, "the terrain has been destroyed");
  return box ? box->terrain : NULL;
}

typedef tw_status twl_sink(void *context, const tw_change *change);

/* Hands an engine each change of the terrain at `index`. A change counts as done only once the sink has
 * returned TW_OK, so an error loses none. The sink may run Lua code, which may free the terrain. */
static inline void twl_drain(lua_State *L, int index, twl_sink *sink, void *context) {
  twl_check_terrain(L, index);
  for (const twl_terrain *box = lua_touserdata(L, index); box->terrain;) {
    tw_change change;
    twl_check_status(L, tw_terrain_next_change(box->terrain, &change), "terrain");
    if (change.type == TW_NO_CHANGE) return;
    twl_check_status(L, sink(context, &change), "terrain");
    if (box->terrain) tw_terrain_change_done(box->terrain);
  }
}

enum { TWL_OWNER_VALUES = 6 };

/* The values that `Terrain:_describe` takes. */
static inline void twl_push_owner(lua_State *L, tw_owner owner) {
  lua_pushboolean(L, owner.type == TW_OBJECT_OWNER);
  lua_pushinteger(L, (lua_Integer)owner.id);
  lua_pushinteger(L, owner.col);
  lua_pushinteger(L, owner.row);
  if (owner.cell <= TW_MAX_TILE)
    lua_pushinteger(L, (lua_Integer)owner.cell);
  else
    lua_pushnumber(L, (lua_Number)owner.cell); /* flips may not fit a lua_Integer */
  lua_pushinteger(L, (lua_Integer)owner.material);
}

/* Adds the terrain's functions to the module table on top of the stack, and pushes its methods. */
void twl_open_terrain(lua_State *L);

#endif
