/* C memory that belongs to a Lua state. */
#ifndef TWL_HEAP_H
#define TWL_HEAP_H

#include "../core/tileweld.h"
#include "compat.h"

tw_allocator twl_allocator(lua_State *L);

/* Advances the collector as if Lua had allocated these bytes itself. May run finalizers. */
void twl_add_pressure(lua_State *L, size_t bytes);

#endif
