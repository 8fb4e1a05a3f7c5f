#ifndef TWL_SENSES_H
#define TWL_SENSES_H

#include "compat.h"

/* Adds `senses` to the module table on top of the stack. */
void twl_open_senses(lua_State *L);

#endif
