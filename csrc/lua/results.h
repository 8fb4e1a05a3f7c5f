/* Owns what the core returns while it is copied into tables, which may raise. */
#ifndef TWL_RESULTS_H
#define TWL_RESULTS_H

#include "args.h"

typedef struct twl_results {
  tw_groups groups;
  tw_rects rects;
  tw_chains chains;
  tw_owners owners;
  tw_outlines outlines;
  tw_route route;
} twl_results;

twl_results *twl_push_results(lua_State *L);
/* Pushes x1, y1, x2, y2, ... as a list. */
void twl_push_points(lua_State *L, const tw_point *points, size_t count);
/* Pushes { points, length } and frees the route, or pushes nil and why there is none. Gives how many values.
 */
int twl_push_route(lua_State *L, tw_route *route, bool of_cells);
void twl_open_results(lua_State *L);

#endif
