/* One sweep over the lines between rows finds the chords, and which of them meet. */
#include "chords.h"

#include "matching.h"

/* A line down from a concave corner. It is a chord if it ends at another, and until then has no bottom. */
typedef struct vertical {
  int32_t x, top, bottom;
} vertical;

typedef struct sweep {
  tw_mask *mask;
  TW_ARRAY(vertical) verticals;
  /* The verticals that horizontal chord i meets start at meetings[firsts[i]]. */
  TW_ARRAY(size_t) firsts;
  TW_ARRAY(uint32_t) meetings;
  uint32_t *vertical_at; /* by x: the latest there */
  uint64_t *open;        /* the verticals that go on below this line */
  uint64_t *touching;    /* the verticals that start on, cross or end on this line */
  uint64_t *inner;       /* the parts of this line with joined cells on both sides */
  tw_row_span *spans;
} sweep;

/* Bit x stands for the point at the top left of cell x. Three joined cells make it a concave corner. */
static tw_status advance_verticals(sweep *state, int32_t word, int32_t y) {
  const tw_mask *mask = state->mask;
  uint64_t to_right = state->inner[word] = tw_joined_up(mask, word, y);
  uint64_t to_left = to_right << 1 | (word > 0 ? state->inner[word - 1] >> 63 : 0);
  uint64_t below = tw_joined_left(mask, word, y);
  uint64_t starts = below & (to_left ^ to_right);
  uint64_t ends = state->open[word] & (to_left ^ to_right);
  state->open[word] = (state->open[word] & to_left & to_right) | starts;
  state->touching[word] = state->open[word] | ends;
  for (; ends; ends &= ends - 1)
    state->verticals.items[state->vertical_at[word * 64 + tw_lowest_bit(ends)]].bottom = y;
  for (; starts; starts &= starts - 1) {
    int32_t x = word * 64 + tw_lowest_bit(starts);
    state->vertical_at[x] = (uint32_t)state->verticals.count;
    if (!TW_PUSH(mask->allocator, state->verticals, (vertical){x, y, 0})) return TW_NO_MEMORY;
  }
  return TW_OK;
}

static bool is_chord(const tw_mask *mask, tw_row_span span, int32_t y) {
  return (tw_goes_left(mask, span, y) || tw_goes_left(mask, span, y - 1)) &&
         (tw_goes_right(mask, span, y) || tw_goes_right(mask, span, y - 1));
}

static tw_status add_horizontal(sweep *state, tw_row_span span) {
  const tw_allocator *allocator = state->mask->allocator;
  if (!TW_PUSH(allocator, state->firsts, state->meetings.count)) return TW_NO_MEMORY;
  tw_span_bits points = tw_bits_of((tw_row_span){span.x1, span.x2 + 1});
  for (int32_t word = points.first; word <= points.last; word++)
    for (uint64_t met = state->touching[word] & tw_bits_in_word(points, word); met; met &= met - 1)
      if (!TW_PUSH(allocator, state->meetings, state->vertical_at[word * 64 + tw_lowest_bit(met)]))
        return TW_NO_MEMORY;
  return TW_OK;
}

static tw_status find_chords(sweep *state) {
  const tw_mask *mask = state->mask;
  for (int32_t y = 1; y < mask->height; y++) {
    for (int32_t word = 0; word < mask->words; word++) TW_TRY(advance_verticals(state, word, y));
    size_t count = tw_list_spans(mask, state->inner, y, state->spans);
    for (size_t i = 0; i < count; i++)
      if (is_chord(mask, state->spans[i], y)) TW_TRY(add_horizontal(state, state->spans[i]));
  }
  return TW_PUSH(mask->allocator, state->firsts, state->meetings.count) ? TW_OK : TW_NO_MEMORY;
}

/* Drops the meetings with verticals that turned out not to be chords. */
static tw_bigraph graph_of_chords(sweep *state) {
  size_t kept = 0, at = 0;
  for (size_t i = 1; i < state->firsts.count; i++) {
    for (; at < state->firsts.items[i]; at++) {
      uint32_t met = state->meetings.items[at];
      if (state->verticals.items[met].bottom) state->meetings.items[kept++] = met;
    }
    state->firsts.items[i] = kept;
  }
  return (tw_bigraph){state->firsts.count - 1, state->verticals.count, state->firsts.items,
                      state->meetings.items};
}

static tw_status cut_chords(sweep *state) {
  tw_mask *mask = state->mask;
  TW_TRY(find_chords(state));
  TW_TRY(tw_mask_allow_cuts(mask));
  tw_bigraph graph = graph_of_chords(state);
  bool *chosen = tw_alloc(mask->allocator, graph.rights, sizeof *chosen);
  tw_status status = chosen ? tw_independent_rights(mask->allocator, &graph, chosen) : TW_NO_MEMORY;
  for (size_t i = 0; i < graph.rights && status == TW_OK; i++) {
    vertical line = state->verticals.items[i];
    for (int32_t y = line.top; chosen[i] && y < line.bottom; y++)
      tw_set_bit(mask->cut_left + y * mask->stride, line.x);
  }
  tw_free(mask->allocator, chosen);
  return status;
}

tw_status tw_cut_best_chords(tw_mask *mask) {
  const tw_allocator *allocator = mask->allocator;
  size_t words = (size_t)mask->words;
  sweep state = {.mask = mask};
  state.vertical_at = tw_alloc(allocator, words * 64, sizeof *state.vertical_at);
  state.open = tw_alloc_zeroed(allocator, words * 3, sizeof *state.open);
  state.spans = tw_alloc_spans(mask);
  tw_status status = TW_NO_MEMORY;
  if (state.vertical_at && state.open && state.spans) {
    state.touching = state.open + words;
    state.inner = state.touching + words;
    status = cut_chords(&state);
  }
  TW_FREE(allocator, state.verticals.items, state.firsts.items, state.meetings.items, state.vertical_at,
          state.open, state.spans);
  return status;
}
