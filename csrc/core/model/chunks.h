/* Which chunks are in the engine, which need tracing, and what the engine has yet to be told. */
#ifndef TW_CHUNKS_H
#define TW_CHUNKS_H

#include "../base/table.h"
#include "../lattice/lattice.h"

/* The hull is kept and compared as a chunk with this column and row, which sorts before all others. */
enum { TW_HULL_CHUNK = INT32_MIN };

/* A chunk's pieces and their points, which follow this header in one allocation. */
typedef struct tw_contents {
  size_t count;
  struct tw_piece *pieces;
  tw_vec *points;
} tw_contents;

typedef struct tw_chunk {
  int32_t col, row;
  uint32_t id; /* while it has contents */
  bool stale;
  tw_contents *contents; /* NULL for none */
  tw_contents *draft;    /* during an update */
} tw_chunk;

typedef struct tw_task {
  tw_change_type type;
  uint32_t id;
  const tw_chunk *chunk; /* when adding */
  union {
    const struct tw_piece *piece;
    tw_rect cells; /* to wake */
  } of;
} tw_task;

typedef struct tw_ids {
  TW_ARRAY(uint32_t) spare;
  uint32_t issued;
} tw_ids;

typedef TW_ARRAY(tw_span) tw_regions;

typedef struct tw_chunks {
  tw_table table; /* those with contents, and the stale */
  TW_ARRAY(tw_slot) stale;

  bool streaming;
  tw_regions regions, proposed; /* in chunks */

  TW_ARRAY(tw_task) queue;
  size_t done;
  TW_ARRAY(tw_point) points;
  tw_ids chunk_ids, piece_ids;
  tw_terrain_stats stats;
} tw_chunks;

/* Marks the chunks whose pieces depend on these lattice cells. Marking too many is harmless. */
tw_status tw_mark_changed(tw_terrain *terrain, tw_span cells);
/* Whether the chunk is to be in the engine. */
bool tw_is_wanted(const tw_chunks *chunks, const tw_chunk *chunk);
/* Whether all the chunks under a box of the world are to be in the engine, and whether any is that an edit
 * could wake the box from. */
tw_status tw_find_coverage(const tw_terrain *terrain, tw_box box, bool *covered, bool *near);
void tw_chunks_free(const tw_allocator *allocator, tw_chunks *chunks);

#endif
