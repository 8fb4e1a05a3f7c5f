/* Small integer helpers. */
#ifndef TW_BITS_H
#define TW_BITS_H

#include <stdint.h>

/* For a hot function whose constant arguments fold most of it away. */
#if defined(__GNUC__)
#define TW_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define TW_ALWAYS_INLINE inline
#endif

/* The index of the lowest set bit of a word that is not 0. */
static inline int tw_lowest_bit(uint64_t word) {
#if defined(__GNUC__)
  return __builtin_ctzll(word);
#else
  int index = 0;
  for (; !(word & 1); word >>= 1) index++;
  return index;
#endif
}

static inline int tw_highest_bit(uint64_t word) {
#if defined(__GNUC__)
  return 63 - __builtin_clzll(word);
#else
  int index = 0;
  while (word >>= 1) index++;
  return index;
#endif
}

/* Bits `from` to `to` - 1, for 0 <= from < to <= 64. */
static inline uint64_t tw_bit_span(int from, int to) {
  return (UINT64_MAX >> (64 - (to - from))) << from;
}

static inline int64_t tw_min(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static inline int64_t tw_max(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static inline int64_t tw_abs(int64_t a) {
  return a < 0 ? -a : a;
}

/* Rounds towards minus infinity, for a positive divisor. */
static inline int64_t tw_floor_div(int64_t a, int64_t divisor) {
  return (a >= 0 ? a : a - divisor + 1) / divisor;
}

static inline uint64_t tw_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15u;
  return hash ^ (hash >> 32);
}

#endif
