/* C memory that belongs to a Lua state. */
#ifndef TWL_HEAP_H
#define TWL_HEAP_H

#include "../core/tileweld.h"
#include "compat.h"

tw_allocator twl_allocator(lua_State *L);

/* Advances the collector as if Lua had allocated these bytes itself. May run finalizers. */
void twl_add_pressure(lua_State *L, size_t bytes);

/* The same for an owner that keeps count: `weight` starts at 0, is set to `bytes`, and must be set back to 0
 * when the owner is freed. Only growth may run finalizers. */
void twl_set_weight(lua_State *L, size_t *weight, size_t bytes);

void twl_open_heap(lua_State *L);

#endif
