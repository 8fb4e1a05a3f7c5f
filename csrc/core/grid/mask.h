/* The selected cells of a grid as bits, 64 to a word. Groups, rectangles and chains all start from one.
 *
 * Positions are (x, y), counted from the mask's own first cell. Rows -1 and `height` exist and are empty, as
 * are the words on either side of each row, so no neighbour needs a bounds check.
 *
 * Two solid cells that share a side are joined, unless a cut lies between them. Cuts keep different tiles
 * apart, so that one pass serves any number of kinds. */
#ifndef TW_MASK_H
#define TW_MASK_H

#include "../base/pack.h"
#include "grid.h"

/* Which bytes of a page stand for chosen tiles. */
typedef struct tw_byte_choice {
  uint8_t chosen[UINT8_MAX + 1];
  int count;
  uint8_t last;
} tw_byte_choice;

typedef struct tw_chooser {
  uint32_t *only; /* sorted; NULL for every tile but 0 */
  size_t only_count;
  tw_byte_choice plain; /* for pages without a palette */
  tw_pack *pack;
} tw_chooser;

/* The caller frees its `only`. */
tw_status tw_chooser_init(tw_chooser *choice, const tw_allocator *allocator, const tw_selection *selection);
/* Sets the bits of the chosen cells of page (p, q), in 64 words that lie `stride` apart and start as 0. */
void tw_pack_page(const tw_chooser *choice, const tw_grid *grid, int32_t p, int32_t q, uint64_t *words,
                  size_t stride);

typedef struct tw_mask {
  const tw_allocator *allocator;
  int32_t col, row; /* the cell at (0, 0) */
  int32_t words;    /* in a row */
  int32_t height;
  ptrdiff_t stride;
  uint64_t *solid;
  uint64_t *cut_left, *cut_up; /* between a cell and that neighbour; both NULL if there are no cuts */
  uint64_t *solid_block, *cut_block;
} tw_mask;

/* The mask borrows the grid's allocator. After a failure it is still to be freed. */
tw_status tw_mask_init(tw_mask *mask, const tw_grid *grid, const tw_selection *selection);
/* Makes sure that the cut planes exist. */
tw_status tw_mask_allow_cuts(tw_mask *mask);
void tw_mask_free(tw_mask *mask);

/* Cells x1 to x2 - 1 of a row. */
typedef struct tw_row_span {
  int32_t x1, x2;
} tw_row_span;

/* Room for the spans of any one row; NULL on failure. */
tw_row_span *tw_alloc_spans(const tw_mask *mask);
/* Lists the stretches of set bits in `bits`, split at the left cuts of row y, and gives their number. */
size_t tw_list_spans(const tw_mask *mask, const uint64_t *bits, int32_t y, tw_row_span *spans);
/* Lists the x of each set bit, into as much room as the spans of a row take. */
size_t tw_list_bits(const uint64_t *bits, int32_t words, int32_t *positions);

static inline uint64_t *tw_solid_row(const tw_mask *mask, int32_t y) {
  return mask->solid + y * mask->stride;
}

/* For x from -1. */
static inline bool tw_bit(const uint64_t *row, int32_t x) {
  uint32_t from_margin = (uint32_t)(x + 64);
  return (row - 1)[from_margin / 64] >> (from_margin % 64) & 1;
}

/* Sums of neighbours: pairs, then fours, then bytes. Without a flag for the CPU the builtin is a call. */
static inline int tw_count_bits(uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555u;
  bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
  return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

static inline void tw_set_bit(uint64_t *row, int32_t x) {
  row[(uint32_t)x / 64] |= (uint64_t)1 << ((uint32_t)x % 64);
}

static inline bool tw_is_cut_left(const tw_mask *mask, int32_t x, int32_t y) {
  return mask->cut_left && tw_bit(mask->cut_left + y * mask->stride, x);
}

/* Whether the run that holds a span of solid cells goes on past the span's left or right end. */
static inline bool tw_goes_left(const tw_mask *mask, tw_row_span span, int32_t y) {
  return !tw_is_cut_left(mask, span.x1, y) && tw_bit(tw_solid_row(mask, y), span.x1 - 1);
}

static inline bool tw_goes_right(const tw_mask *mask, tw_row_span span, int32_t y) {
  return !tw_is_cut_left(mask, span.x2, y) && tw_bit(tw_solid_row(mask, y), span.x2);
}

/* The cells in a word of row y that are joined to the cell above them, or to their left. */
static inline uint64_t tw_joined_up(const tw_mask *mask, int32_t word, int32_t y) {
  ptrdiff_t at = y * mask->stride + word;
  return mask->solid[at] & mask->solid[at - mask->stride] & ~(mask->cut_up ? mask->cut_up[at] : 0);
}

static inline uint64_t tw_joined_left(const tw_mask *mask, int32_t word, int32_t y) {
  ptrdiff_t at = y * mask->stride + word;
  uint64_t left = mask->solid[at] << 1 | mask->solid[at - 1] >> 63;
  return mask->solid[at] & left & ~(mask->cut_left ? mask->cut_left[at] : 0);
}

/* A span as words: `head` of the first, `tail` of the last, and all of those between. */
typedef struct tw_span_bits {
  int32_t first, last;
  uint64_t head, tail;
} tw_span_bits;

static inline tw_span_bits tw_bits_of(tw_row_span span) {
  uint32_t from = (uint32_t)span.x1, to = (uint32_t)span.x2 - 1;
  uint64_t head = UINT64_MAX << from % 64, tail = UINT64_MAX >> (63 - to % 64);
  uint64_t apart = from / 64 == to / 64 ? 0 : UINT64_MAX;
  return (tw_span_bits){(int32_t)(from / 64), (int32_t)(to / 64), head & (tail | apart),
                        tail & (head | apart)};
}

static inline uint64_t tw_bits_in_word(tw_span_bits bits, int32_t word) {
  return word == bits.first ? bits.head : word == bits.last ? bits.tail : UINT64_MAX;
}

static inline void tw_clear_bits(uint64_t *row, tw_span_bits bits) {
  row[bits.first] &= ~bits.head;
  row[bits.last] &= ~bits.tail;
  for (int32_t word = bits.first + 1; word < bits.last; word++) row[word] = 0;
}

#endif
