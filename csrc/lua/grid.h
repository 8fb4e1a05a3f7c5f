/* The core's grid as a Lua value. */
#ifndef TWL_GRID_H
#define TWL_GRID_H

#include "args.h"
#include "heap.h"

#define TWL_GRID "tileweld.Grid"

/* Any call that can run Lua code may change or free the grid, and a call that allocates can run finalizers:
 * check again after it, and never keep the pointer. */
tw_grid *twl_check_grid(lua_State *L, int index);
/* Any whole number is a coordinate. Those past the limit all stand for one that is outside every grid. */
int32_t twl_check_grid_coordinate(lua_State *L, int index, const char *name);
/* Pushes a new Grid that holds NULL, for the caller to fill. */
tw_grid **twl_push_grid(lua_State *L);
/* Tells the collector what the Grid at `index` has grown by. May run finalizers. */
void twl_weigh_grid(lua_State *L, int index);

/* These add to the table on top of the stack: the module, but the Grid's methods for the last. The
 * first also pushes those. */
void twl_open_grid(lua_State *L);
void twl_open_grid_sources(lua_State *L);
void twl_open_map_data(lua_State *L);
void twl_open_grid_geometry(lua_State *L);

#endif
