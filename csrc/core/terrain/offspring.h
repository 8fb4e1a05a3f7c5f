/* The terrains of the pieces that break from another. */
#ifndef TW_OFFSPRING_H
#define TW_OFFSPRING_H

#include "../tileweld.h"

/* A terrain without cells that has the same materials, layers and tiles, and those rooms that meet `cells`.
 * All ids stay. Its map's origin lies at (0, 0), and it has no limit on its extent. */
tw_status tw_terrain_new_like(const tw_terrain *terrain, tw_rect cells, tw_terrain **made);
/* Sets the grid's cells one by one, so that each goes to its own room. It may fail halfway. */
tw_status tw_terrain_scatter(tw_terrain *terrain, uint32_t layer, const tw_grid *grid);

#endif
