/* When each chunk last changed. A reader keeps the number that it saw and compares it later, so there may be
 * any number of readers, and none takes a change away from another.
 *
 * A number may also grow without a change: that is how this stays small and never fails. */
#ifndef TW_REVISIONS_H
#define TW_REVISIONS_H

#include "../base/table.h"
#include "lattice.h"

enum { TW_RECENT = 64 };

/* Zeroed, nothing has changed. */
typedef struct tw_revisions {
  uint64_t latest; /* of the whole terrain */
  uint64_t least;  /* of every chunk */
  bool read;       /* until the first reader, only those two are kept */
  tw_table blocks; /* of chunks */
  tw_rect *recent; /* the cells of the last TW_RECENT revisions above `least`, in a ring */
} tw_revisions;

/* Gives the chunks of these lattice cells a new revision. */
void tw_revise(const tw_allocator *allocator, tw_revisions *revisions, tw_span cells);
/* The highest revision among the chunks of these lattice cells. */
uint64_t tw_revision_of(tw_revisions *revisions, tw_span cells);
/* The cells that one revision changed, or NULL if that is no longer known. */
const tw_rect *tw_revised_cells(const tw_revisions *revisions, uint64_t revision);
/* Whether any of these cells may have changed. Soon after a revision, this is exact to the cell. */
bool tw_revised_since(tw_revisions *revisions, uint64_t revision, tw_span cells);

#endif
