/* What the files of the terrain's binding share. It is private: tileweld.terrain checks and names the user's
 * arguments, and these only make sure that nothing can go wrong in C. */
#ifndef TWL_TERRAIN_ARGS_H
#define TWL_TERRAIN_ARGS_H

#include "grid.h"
#include "terrain.h"

/* Raises unless an edit of the terrain at index 1 has worked. */
void twl_check_edit(lua_State *L, tw_status status);

/* These add methods to the table on top of the stack. */
void twl_open_terrain_bodies(lua_State *L);
void twl_open_terrain_edits(lua_State *L);
void twl_open_terrain_queries(lua_State *L);
void twl_open_terrain_history(lua_State *L);
/* This adds functions to the module. */
void twl_open_deltas(lua_State *L);
/* Adds functions to the module on top of the stack. */
void twl_open_terrain_cells(lua_State *L);

#endif
