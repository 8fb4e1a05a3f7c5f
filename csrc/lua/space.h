/* Queries as Lua sees them: a world's space, and a terrain's own ray. */
#ifndef TWL_SPACE_H
#define TWL_SPACE_H

#include "../core/query/space.h"
#include "compat.h"

#define TWL_SPACE "tileweld.Space " TW_VERSION

/* Bodies and their shapes come in metres. Terrains and queries are in the game's units, as the space is. */
typedef struct twl_space {
  tw_space space;
  double meter; /* 0 once collected */
} twl_space;

static inline twl_space *twl_check_space(lua_State *L, int index) {
  twl_space *self = twl_test_userdata(L, index, TWL_SPACE);
  if (!self || self->meter == 0) luaL_argerror(L, index, "expected a space of tileweld " TW_VERSION);
  return self;
}

/* Adds `space` and `terrain_ray` to the module table on top of the stack. */
void twl_open_space(lua_State *L);

#endif
