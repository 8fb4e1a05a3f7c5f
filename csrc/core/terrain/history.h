/* What edits have made of a sheet: for saving them, taking them back, and carrying them over to a new source.
 */
#ifndef TW_HISTORY_H
#define TW_HISTORY_H

#include "../base/delta.h"
#include "../model/state.h"

/* Keeps the sheet's cells as they are now as its `source`. The two share their pages until an edit. */
tw_status tw_keep_source(tw_sheet *sheet);
/* Whether the delta is one that edits of this sheet could have made. */
tw_status tw_check_edits(const tw_terrain *terrain, const tw_sheet *sheet, tw_bytes delta);
/* Makes the sheet its source with this delta applied, all or nothing. */
tw_status tw_replace_edits(tw_terrain *terrain, tw_sheet *sheet, tw_bytes delta);

/* Sets in `layer` each cell that was edited in the sheet, to what the sheet's own layer holds there in the
 * sheets with ids under `below`. A failure may leave some set. */
tw_status tw_copy_edits(tw_terrain *terrain, const tw_sheet *sheet, uint32_t below, uint32_t layer);
/* Adds to the journal the edits that would turn one layer into another, under the number of the second. */
tw_status tw_journal_layers(tw_terrain *terrain, uint32_t from, uint32_t to);

#endif
