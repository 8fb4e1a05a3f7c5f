#ifndef TWL_PACKING_H
#define TWL_PACKING_H

#include "compat.h"

/* Adds `pack_tables` and `unpack_tables` to the module table on top of the stack. */
void twl_open_packing(lua_State *L);

#endif
