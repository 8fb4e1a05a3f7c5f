/* The core's terrain as a Lua value. Engine modules include this to take its pieces without Lua tables. */
#ifndef TWL_TERRAIN_H
#define TWL_TERRAIN_H

#include "../core/tileweld.h"
#include "compat.h"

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

enum { TWL_OWNER_VALUES = 6 };

/* The values that `Terrain:_describe` takes. */
static inline void twl_push_owner(lua_State *L, tw_owner owner) {
  lua_pushboolean(L, owner.type == TW_OBJECT_OWNER);
  lua_pushinteger(L, (lua_Integer)owner.id);
  lua_pushinteger(L, owner.col);
  lua_pushinteger(L, owner.row);
  lua_pushnumber(L, (lua_Number)owner.cell);
  lua_pushinteger(L, (lua_Integer)owner.material);
}

/* Adds the terrain's functions to the module table on top of the stack. */
void twl_open_terrain(lua_State *L);

#endif
