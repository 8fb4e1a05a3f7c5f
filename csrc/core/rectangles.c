/* Rectangles: take each span that is left in a row, and grow it down, clearing the mask on the way. */
#include "chords.h"

typedef TW_ARRAY(tw_rect) rect_array;

static bool is_full(const uint64_t *row, tw_span_bits bits) {
  uint64_t missing = (~row[bits.first] & bits.head) | (~row[bits.last] & bits.tail);
  for (int32_t word = bits.first + 1; word < bits.last; word++) missing |= ~row[word];
  return missing == 0;
}

/* Whether a cut lies above the span in row y, or within it. */
static bool is_cut(const tw_mask *mask, tw_span_bits bits, int32_t y) {
  const uint64_t *up = mask->cut_up + y * mask->stride, *left = mask->cut_left + y * mask->stride;
  uint64_t cuts = (up[bits.first] & bits.head) | (left[bits.first] & bits.head & (bits.head - 1));
  for (int32_t word = bits.first + 1; word <= bits.last; word++)
    cuts |= (up[word] | left[word]) & tw_bits_in_word(bits, word);
  return cuts != 0;
}

/* Gives the height. With `whole_runs`, each row must be a run of exactly this span. */
static int32_t grow_down(const tw_mask *mask, tw_span span, int32_t top, bool whole_runs) {
  tw_span_bits bits = tw_bits_of(span);
  int32_t y = top + 1;
  for (uint64_t *row = tw_solid_row(mask, y); is_full(row, bits); row += mask->stride, y++) {
    if (mask->cut_left && is_cut(mask, bits, y)) break;
    if (whole_runs && (tw_goes_left(mask, span, y) || tw_goes_right(mask, span, y))) break;
    tw_clear_bits(row, bits);
  }
  return y - top;
}

static tw_status cover(const tw_mask *shared, bool whole_runs, tw_span *spans, rect_array *rects) {
  const tw_mask mask = *shared; /* a copy, which the compiler knows that no store changes */
  for (int32_t y = 0; y < mask.height; y++) {
    size_t count = tw_list_spans(shared, tw_solid_row(&mask, y), y, spans);
    if (!TW_RESERVE(mask.allocator, *rects, count)) return TW_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
      tw_span span = spans[i];
      int32_t height = grow_down(&mask, span, y, whole_runs);
      rects->items[rects->count + i] = (tw_rect){mask.col + span.x1, mask.row + y, span.x2 - span.x1, height};
    }
    rects->count += count;
  }
  return TW_OK;
}

static tw_status find_rectangles(tw_mask *mask, tw_meshing meshing, rect_array *found) {
  if (meshing == TW_MINIMAL) TW_TRY(tw_cut_best_chords(mask));
  tw_span *spans = tw_alloc_spans(mask);
  tw_status status = spans ? cover(mask, meshing != TW_GREEDY, spans, found) : TW_NO_MEMORY;
  tw_free(mask->allocator, spans);
  return status;
}

tw_status tw_find_rectangles(const tw_grid *grid, const tw_selection *selection, tw_meshing meshing,
                             tw_rects *rects) {
  if ((unsigned)meshing > TW_MINIMAL) return TW_BAD_ARGUMENT;
  tw_mask mask;
  rect_array found = {0};
  tw_status status = tw_mask_init(&mask, grid, selection);
  if (status == TW_OK) status = find_rectangles(&mask, meshing, &found);
  if (status == TW_OK) {
    *rects = (tw_rects){found.items, found.count, *mask.allocator};
  } else {
    tw_free(mask.allocator, found.items);
  }
  tw_mask_free(&mask);
  return status;
}

void tw_rects_free(tw_rects *rects) {
  tw_free(&rects->allocator, rects->items);
  *rects = (tw_rects){0};
}
