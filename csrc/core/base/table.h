/* A hash table from 64-bit keys to pointers that are not NULL. Zeroed, it is empty. */
#ifndef TW_TABLE_H
#define TW_TABLE_H

#include "alloc.h"
#include "bits.h"

typedef struct tw_slot {
  uint64_t key;
  void *value; /* NULL in a free slot */
} tw_slot;

typedef struct tw_table {
  tw_slot *slots;
  size_t count, capacity;
} tw_table;

/* A loop over the slots that are in use, in no order. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `slot` */
#define TW_EACH_SLOT(slot, table)                                                                            \
  for (tw_slot *slot = (table).slots, *end_ = slot ? slot + (table).capacity : NULL; slot != end_; slot++)   \
    if (slot->value)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Keys of positions sort in row-major order. */
static inline uint64_t tw_key(int32_t col, int32_t row) {
  return (uint64_t)((uint32_t)row ^ 0x80000000u) << 32 | ((uint32_t)col ^ 0x80000000u);
}

static inline int32_t tw_key_col(uint64_t key) {
  return (int32_t)((int64_t)(key & UINT32_MAX) + INT32_MIN);
}

static inline int32_t tw_key_row(uint64_t key) {
  return tw_key_col(key >> 32);
}

static inline size_t tw_table_home(const tw_table *table, uint64_t key) {
  return (size_t)tw_mix(key >> 32, key) & (table->capacity - 1);
}

static inline void *tw_table_get(const tw_table *table, uint64_t key) {
  if (table->count == 0) return NULL;
  size_t at = tw_table_home(table, key);
  while (table->slots[at].value && table->slots[at].key != key) at = (at + 1) & (table->capacity - 1);
  return table->slots[at].value;
}

/* Makes room for `extra` new keys. */
bool tw_table_reserve(const tw_allocator *allocator, tw_table *table, size_t extra);
/* Sets a key, for which there must be room if it is new. Gives the old value or NULL. */
void *tw_table_put(tw_table *table, uint64_t key, void *value);
/* Gives the old value or NULL. */
void *tw_table_remove(tw_table *table, uint64_t key);
/* Frees the slots, not the values. */
void tw_table_free(const tw_allocator *allocator, tw_table *table);
/* Frees the slots, and each value with tw_free. */
void tw_table_free_all(const tw_allocator *allocator, tw_table *table);

#endif
