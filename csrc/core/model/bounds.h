/* A sheet's bounds: the rectangle around all that was loaded, and the cells that edits have put beyond it.
 *
 * Those cells are counted by column and by row, so the bounds shrink without a search through the cells. */
#ifndef TW_BOUNDS_H
#define TW_BOUNDS_H

#include "sheet.h"

/* Takes in a rectangle of loaded cells, for good. */
void tw_bounds_load(tw_sheet *sheet, tw_span cells);

/* An edit makes room to count the cells that it may fill, counts each cell that it fills (1) or empties (-1),
 * and then fits the bounds to the change. Only the first step can fail. */
tw_status tw_bounds_reserve(tw_sheet *sheet, tw_span filled);
void tw_bounds_count(tw_sheet *sheet, int32_t col, int32_t row, int change);
/* Counts the differences between the sheet's draft and its cells, which all lie within `cells`. */
void tw_bounds_count_draft(tw_sheet *sheet, tw_span cells);
void tw_bounds_fit(tw_sheet *sheet, tw_span cells);

#endif
