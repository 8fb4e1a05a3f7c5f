/* The difference between two planes of cells, as bytes. Saved games hold these, so neither the format nor the
 * digests may change.
 *
 * Cells are numbered page by page, and row by row within a page:
 *
 *   ((q + 2^18) * 2^20 + (p + 2^18)) * 4096 + 64 * row + col
 *
 * A delta is a list of runs of equal cells, in rising order, each within one page. A run is up to three
 * numbers, of seven bits a byte, lowest first, with the top bit set on all bytes but the last:
 *
 *   4 * gap + 2 * is_long + is_new   the gap counts the cells since the last run's end
 *   length - 2                       if is_long; otherwise the length is 1
 *   16 * tile + flips                if is_new; otherwise the last run's cell, at first 0 */
#ifndef TW_DELTA_H
#define TW_DELTA_H

#include "cells.h"

typedef struct tw_bytes {
  const uint8_t *data;
  size_t length;
} tw_bytes;

typedef TW_ARRAY(uint64_t) tw_keys;

/* Also drops repeats. */
void tw_sort_keys(tw_keys *keys);
/* The sorted keys of the pages that two planes do not share, in memory from the allocator of `b`. */
tw_status tw_differing_pages(const tw_cells *a, const tw_cells *b, tw_keys *keys);
/* A page's cells, row by row. */
void tw_unpack_page(const tw_cells *cells, uint64_t key, tw_cell out[TW_PAGE_CELLS]);

/* Writes what turns `from` into `to`, as far as `capacity` allows. `length` receives the whole length. */
tw_status tw_delta_write(const tw_cells *from, const tw_cells *to, uint8_t *out, size_t capacity,
                         size_t *length);
/* Visits each run, a row at a time. TW_BAD_ARGUMENT for bytes that are no delta. */
typedef tw_status tw_run_visitor(void *context, tw_rect cells, tw_cell cell);
tw_status tw_delta_each(tw_bytes delta, tw_run_visitor *visit, void *context);
/* A failure may leave some of it applied. */
tw_status tw_delta_apply(tw_bytes delta, tw_cells *cells);

/* FNV-1a. */
uint64_t tw_digest_bytes(tw_bytes bytes);
/* The same for equal cells, however they are stored. With `ignores`, the tiles that it names count as empty.
 */
typedef bool tw_tile_test(void *context, uint32_t tile);
uint64_t tw_digest_cells(const tw_cells *cells, tw_tile_test *ignores, void *context);

#endif
