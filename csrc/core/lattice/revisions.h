/* When each chunk last changed. A reader keeps the number that it saw and compares it later, so there may be
 * any number of readers, and none takes a change away from another.
 *
 * A number may also grow without a change: that is how this stays small and never fails. */
#ifndef TW_REVISIONS_H
#define TW_REVISIONS_H

#include "../base/table.h"
#include "lattice.h"

/* Zeroed, nothing has changed. */
typedef struct tw_revisions {
  uint64_t latest; /* of the whole terrain */
  uint64_t least;  /* of every chunk */
  bool read;       /* until the first reader, only those two are kept */
  tw_table blocks; /* of chunks */
} tw_revisions;

/* Gives the chunks of these lattice cells a new revision. */
void tw_revise(const tw_allocator *allocator, tw_revisions *revisions, tw_span cells);
/* The highest revision among the chunks of these lattice cells. */
uint64_t tw_revision_of(tw_revisions *revisions, tw_span cells);

#endif
