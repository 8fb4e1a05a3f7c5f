/* The one-way rule and the touch tracker as Lua values, and what engine modules share with them. */
#ifndef TWL_CONTACTS_H
#define TWL_CONTACTS_H

#include "../core/contact/one_way.h"
#include "../core/contact/touches.h"
#include "args.h"

/* The pointer is good for as long as the value is on the stack. */
tw_touches *twl_check_touches(lua_State *L, int index);

/* Replaces a state's outline with a copy of x, y, radius records, or raises. A count of 0 frees it. */
void twl_set_outline(lua_State *L, tw_one_way *state, const double *records, size_t count, double meter);

/* What a saved game keeps of the memory of a body that is now at `pose`, in metres: how much its y grew in
 * the last step, how deep in the ground it began that step, and whether it is dropping through. */
int twl_push_past(lua_State *L, const tw_one_way *state, tw_pose pose);
/* Takes the same three values from `index` on. */
void twl_set_past(lua_State *L, int index, tw_one_way *state, tw_pose pose);

/* Adds `one_way` and `touches` to the module table on top of the stack. */
void twl_open_contacts(lua_State *L);

#endif
