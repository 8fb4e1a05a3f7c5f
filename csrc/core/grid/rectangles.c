/* Rectangles, by one sweep down the rows. Every solid cell of the row above is in a rectangle that may still
 * grow. Those that do not fit into this row end, and the spans that the others leave start new ones.
 *
 * Which fit is worked out for 64 cells at a time: mark each cell that cannot grow, and spread the marks to
 * both ends of their rectangles. So a rectangle is touched twice, however tall it is. */
#include "chords.h"

typedef struct mesher {
  tw_mask mask;
  bool whole_runs; /* a rectangle takes a row only if its span is all of a run there */
  TW_ARRAY(tw_rect) rects;
  uint32_t *rect_at; /* by x: the latest rectangle that starts there */
  tw_row_span *spans;
  /* Rows of bits, each with an empty word after it. */
  uint64_t *firsts; /* the leftmost cell of each rectangle; its others are "linked" to their left */
  uint64_t *ending; /* cells of the rectangles that end; then just the first of each */
  uint64_t *fresh;  /* cells that start new rectangles */
} mesher;

/* A carry runs up through the links, as far as they go. */
static uint64_t spread_right(uint64_t marks, uint64_t linked, uint64_t carry) {
  uint64_t next = (marks << 1 | carry) & linked;
  return marks | next | (((linked + next) ^ linked) & linked);
}

/* No carry runs down, so this way takes steps that double in length. */
static uint64_t spread_left(uint64_t marks, uint64_t linked) {
  uint64_t open = linked >> 1;
  marks |= open & marks >> 1, open &= open >> 1;
  marks |= open & marks >> 2, open &= open >> 2;
  marks |= open & marks >> 4, open &= open >> 4;
  marks |= open & marks >> 8, open &= open >> 8;
  marks |= open & marks >> 16, open &= open >> 16;
  return marks | (open & marks >> 32);
}

/* The cells above a word of row y that a rectangle cannot grow down from. */
static inline uint64_t misfits(const tw_mask *mask, const uint64_t *firsts, int32_t word, int32_t y,
                               bool whole_runs) {
  const uint64_t *above = tw_solid_row(mask, y - 1);
  uint64_t found = ~tw_joined_up(mask, word, y), unlinked = firsts[word] | ~above[word];
  if (mask->cut_left) found |= ~unlinked & mask->cut_left[y * mask->stride + word];
  if (whole_runs) { /* a join across a rectangle's side counts against the cells on both sides of it */
    uint64_t across = tw_joined_left(mask, word, y) & unlinked;
    uint64_t across_next = tw_joined_left(mask, word + 1, y) & (firsts[word + 1] | ~above[word + 1]);
    found |= across | across >> 1 | across_next << 63;
  }
  return found & above[word];
}

/* Sets `ending` and `fresh` for row y, and takes the rectangles that end out of `firsts`. */
static void divide_row(const mesher *state, int32_t y) {
  const tw_mask mask = state->mask; /* a copy, which the compiler knows that no store changes */
  const uint64_t *row = tw_solid_row(&mask, y), *above = tw_solid_row(&mask, y - 1);
  uint64_t *firsts = state->firsts, *ending = state->ending, *fresh = state->fresh, carry = 0;
  for (int32_t word = 0; word < mask.words; word++) {
    uint64_t marks = misfits(&mask, firsts, word, y, state->whole_runs);
    ending[word] = marks | carry ? spread_right(marks, above[word] & ~firsts[word], carry) : 0;
    carry = ending[word] >> 63;
  }
  carry = 0;
  for (int32_t word = mask.words; word-- > 0;) {
    uint64_t cells = ending[word] | carry;
    if (cells) {
      uint64_t linked = above[word] & ~firsts[word];
      cells = spread_left(cells, linked);
      carry = (cells & linked) << 63;
      ending[word] = cells & firsts[word];
      firsts[word] &= ~cells;
    }
    fresh[word] = row[word] & (cells | ~above[word]);
  }
}

static void end_rectangles(const mesher *state, int32_t y) {
  int32_t *xs = (int32_t *)state->spans, bottom = state->mask.row + y;
  size_t count = tw_list_bits(state->ending, state->mask.words, xs);
  for (size_t i = 0; i < count; i++) {
    tw_rect *rect = &state->rects.items[state->rect_at[xs[i]]];
    rect->height = bottom - rect->row;
  }
}

static tw_status start_rectangles(mesher *state, int32_t y) {
  const tw_mask mask = state->mask;
  size_t count = tw_list_spans(&state->mask, state->fresh, y, state->spans), first = state->rects.count;
  if (!TW_RESERVE(mask.allocator, state->rects, count)) return TW_NO_MEMORY;
  for (size_t i = 0; i < count; i++) {
    tw_row_span span = state->spans[i];
    state->rects.items[first + i] = (tw_rect){mask.col + span.x1, mask.row + y, span.x2 - span.x1, 0};
    state->rect_at[span.x1] = (uint32_t)(first + i);
    tw_set_bit(state->firsts, span.x1);
  }
  state->rects.count += count;
  return TW_OK;
}

static tw_status cover(mesher *state) {
  const tw_mask *mask = &state->mask;
  state->spans = tw_alloc_spans(mask);
  state->rect_at = tw_alloc(mask->allocator, (size_t)mask->words * 64, sizeof *state->rect_at);
  state->firsts = tw_alloc_zeroed(mask->allocator, 3 * (size_t)mask->stride, sizeof *state->firsts);
  if (!state->spans || !state->rect_at || !state->firsts) return TW_NO_MEMORY;
  state->ending = state->firsts + mask->stride;
  state->fresh = state->ending + mask->stride;
  for (int32_t y = 0; y <= mask->height; y++) {
    divide_row(state, y);
    end_rectangles(state, y);
    TW_TRY(start_rectangles(state, y));
  }
  return TW_OK;
}

tw_status tw_find_rectangles(const tw_grid *grid, const tw_selection *selection, tw_meshing meshing,
                             tw_rects *rects) {
  if ((unsigned)meshing > TW_MINIMAL) return TW_BAD_ARGUMENT;
  mesher state = {.whole_runs = meshing != TW_GREEDY};
  tw_status status = tw_mask_init(&state.mask, grid, selection);
  if (status == TW_OK && meshing == TW_MINIMAL) status = tw_cut_best_chords(&state.mask);
  if (status == TW_OK) status = cover(&state);
  const tw_allocator *allocator = state.mask.allocator;
  if (status == TW_OK) {
    *rects = (tw_rects){state.rects.items, state.rects.count, *allocator};
  } else {
    tw_free(allocator, state.rects.items);
  }
  TW_FREE(allocator, state.spans, state.rect_at, state.firsts);
  tw_mask_free(&state.mask);
  return status;
}

void tw_rects_free(tw_rects *rects) {
  tw_free(&rects->allocator, rects->items);
  *rects = (tw_rects){0};
}
