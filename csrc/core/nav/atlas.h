/* An unbounded plane of bits that says where one can walk. It is made in sectors of 64 x 64 cells, each when
 * a search first looks at it, so memory and time follow the area searched. */
#ifndef TW_ATLAS_H
#define TW_ATLAS_H

#include "../base/table.h"
#include "../lattice/lattice.h"

enum { TW_SECTOR = 64, TW_SECTOR_SHIFT = 6, TW_IN_SECTOR = TW_SECTOR - 1 };

/* Bits by row and again by column, so that a search reads 64 cells at a time along either axis. */
typedef uint64_t tw_bit_lines[2][TW_SECTOR];

typedef struct tw_sector {
  int32_t col, row;
  uint64_t epoch;               /* the atlas's, when this was last filled */
  struct tw_sector *near[2][2]; /* by axis, and whether further along it; NULL until asked for */
  tw_bit_lines *gates;          /* the even cells where a jump must stop, or NULL */
  tw_bit_lines even;            /* the cells that can be walked on at a cost of 1 */
} tw_sector;

typedef struct tw_atlas {
  tw_allocator allocator;
  size_t sector_size; /* a tw_sector may be the start of a larger struct */
  size_t most;        /* sectors */
  tw_span bounds;     /* in sectors */
  uint64_t epoch;     /* raising it has every sector filled again before its next use */
  /* Brings a sector up to date. A new one is zeroed but for its place. With NULL, no sector is added. */
  tw_status (*fill)(struct tw_atlas *atlas, tw_sector *sector);

  tw_table sectors;
  tw_sector *solid; /* stands for all outside the bounds, and for any that could not be made */
  tw_sector *last;  /* that was looked up */
  tw_status status; /* of the first that could not be made */
} tw_atlas;

/* Completes an atlas whose first six fields are set, with an epoch above 0. */
tw_status tw_atlas_open(tw_atlas *atlas);
/* Drops every sector. `release`, if not NULL, frees what one holds. */
void tw_atlas_empty(tw_atlas *atlas, void (*release)(const tw_allocator *, tw_sector *));
/* Never NULL. */
tw_sector *tw_find_sector(tw_atlas *atlas, int32_t col, int32_t row);
/* Sets the columns from the rows. */
void tw_transpose(tw_bit_lines *lines);

static inline tw_sector *tw_sector_of(tw_atlas *atlas, int32_t col, int32_t row) {
  tw_sector *last = atlas->last;
  col >>= TW_SECTOR_SHIFT;
  row >>= TW_SECTOR_SHIFT;
  return last->col == col && last->row == row && last->epoch == atlas->epoch
             ? last
             : tw_find_sector(atlas, col, row);
}

tw_sector *tw_find_beside(tw_atlas *atlas, tw_sector *sector, int axis, bool further);

static inline tw_sector *tw_beside(tw_atlas *atlas, tw_sector *sector, int axis, bool further) {
  tw_sector *near = sector->near[axis][further];
  return near && near->epoch == atlas->epoch ? near : tw_find_beside(atlas, sector, axis, further);
}

/* Whether a cell is set, among the rows of its sector. */
static inline bool tw_has_cell(const uint64_t *rows, int32_t col, int32_t row) {
  return rows[row & TW_IN_SECTOR] >> (col & TW_IN_SECTOR) & 1;
}

#endif
