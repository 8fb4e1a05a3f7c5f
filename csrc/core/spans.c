/* From a row of bits to its spans: the inner loop of groups, rectangles and chains. */
#include "mask.h"

enum { BATCH = 8 };

tw_span *tw_alloc_spans(const tw_mask *mask) {
  return tw_alloc(mask->allocator, ((size_t)mask->words + 1) * 64, sizeof(tw_span));
}

/* Sums of neighbours: pairs, then fours, then bytes. Without a flag for the CPU the builtin is a call. */
static int count_bits(uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555u;
  bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
  return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* Writes the positions of a word's bits, and gives the end of them. A loop that stopped after the last bit
 * would be mispredicted at nearly every word, so this writes whole batches and keeps only what is real. */
static inline int32_t *list_word(uint64_t bits, int32_t x, int32_t *out) {
  if (!bits) return out;
  int32_t *end = out + count_bits(bits);
  do {
#pragma GCC unroll 8
    for (int i = 0; i < BATCH; i++, bits &= bits - 1) *out++ = x + tw_lowest_bit(bits | (uint64_t)1 << 63);
  } while (out < end);
  return end;
}

size_t tw_list_bits(const uint64_t *bits, int32_t words, int32_t *positions) {
  int32_t *end = positions;
  for (int32_t word = 0; word < words; word++) end = list_word(bits[word], word * 64, end);
  return (size_t)(end - positions);
}

/* Without cuts, starts and stops alternate, so the places where a bit differs from the last are the spans. */
static size_t list_uncut(const uint64_t *bits, int32_t words, int32_t *ends) {
  int32_t *end = ends;
  uint64_t carry = 0;
  for (int32_t word = 0; word < words; word++) {
    end = list_word(bits[word] ^ (bits[word] << 1 | carry), word * 64, end);
    carry = bits[word] >> 63;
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
