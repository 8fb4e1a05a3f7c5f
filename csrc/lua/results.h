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
} twl_results;

twl_results *twl_push_results(lua_State *L);
/* Pushes x1, y1, x2, y2, ... as a list. */
void twl_push_points(lua_State *L, const tw_point *points, size_t count);
void twl_open_results(lua_State *L);

#endif
