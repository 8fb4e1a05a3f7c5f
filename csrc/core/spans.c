/* From a row of bits to its spans: the inner loop of groups, rectangles and chains. */
#include "mask.h"

tw_span *tw_alloc_spans(const tw_mask *mask) {
  return tw_alloc(mask->allocator, ((size_t)mask->words + 1) * 64, sizeof(tw_span));
}

/* Ends are written one by one, as starts and stops alternate. */
static size_t list_uncut(const uint64_t *bits, int32_t words, int32_t *ends) {
  int32_t *end = ends;
  uint64_t carry = 0;
  for (int32_t word = 0; word < words; word++) {
    uint64_t changes = bits[word] ^ (bits[word] << 1 | carry);
    carry = bits[word] >> 63;
    for (; changes; changes &= changes - 1) *end++ = word * 64 + tw_lowest_bit(changes);
  }
  *end = words * 64;
  return (size_t)(end - ends + 1) / 2;
}

static size_t list_cut(const uint64_t *bits, const uint64_t *cuts, int32_t words, tw_span *spans) {
  size_t started = 0, stopped = 0;
  uint64_t carry = 0;
  for (int32_t word = 0; word < words; word++) {
    uint64_t here = bits[word], left = here << 1 | carry;
    carry = here >> 63;
    for (uint64_t starts = here & (~left | cuts[word]); starts; starts &= starts - 1)
      spans[started++].x1 = word * 64 + tw_lowest_bit(starts);
    for (uint64_t stops = left & (~here | cuts[word]); stops; stops &= stops - 1)
      spans[stopped++].x2 = word * 64 + tw_lowest_bit(stops);
  }
  spans[stopped].x2 = words * 64;
  return started;
}

size_t tw_list_spans(const tw_mask *mask, const uint64_t *bits, int32_t y, tw_span *spans) {
  if (mask->cut_left) return list_cut(bits, mask->cut_left + y * mask->stride, mask->words, spans);
  return list_uncut(bits, mask->words, (int32_t *)spans);
}
