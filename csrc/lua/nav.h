/* Navigators, their fields, and sight. */
#ifndef TWL_NAV_H
#define TWL_NAV_H

#include "compat.h"

/* Adds `navigator` and `visible` to the module table on top of the stack. */
void twl_open_nav(lua_State *L);

#endif
