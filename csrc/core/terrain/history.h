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

/* Writes the sheet's edits as tw_delta_write does. Those in `carried`, which were made to an earlier source,
 * count for as long as the sheet holds them, even where the present source has the same. */
tw_status tw_write_edits(const tw_sheet *sheet, tw_bytes carried, uint8_t *out, size_t capacity,
                         size_t *length);
/* Makes each of the delta's runs as an edit of the layer. A failure may leave some made. */
tw_status tw_fill_edits(tw_terrain *terrain, uint32_t layer, tw_bytes delta);
/* Adds to the journal the edits that would turn one layer into another, under the number of the second. */
tw_status tw_journal_layers(tw_terrain *terrain, uint32_t from, uint32_t to);

#endif
