/* Finds the sheets or objects near a place, at a cost that does not grow with how many lie elsewhere.
 *
 * The plane is cut into square bins of 16 cells, again into bins of 64, and so on. An entry is filed once:
 * among the smallest bins that are as large as it is, under the one that holds its first corner. A search
 * looks, at each size in use, in the bins that it meets and in those just above and left of them. */
#ifndef TW_INDEX_H
#define TW_INDEX_H

#include "lattice.h"

enum { TW_BIN_SIZES = 12 };

/* Part of the item that it stands for, which must not move. */
typedef struct tw_entry {
  uint32_t id;
  void *item;
  const tw_span *box; /* what a search must overlap */
  struct tw_entry *next;
  uint64_t hash; /* of its bin */
  int size;      /* of its bin, or TW_BIN_SIZES if it is too large for any */
} tw_entry;

/* Zeroed, it is empty. */
typedef struct tw_index {
  TW_ARRAY(tw_entry *) entries; /* in order of id */
  tw_entry **buckets;
  size_t bucket_count;
  tw_entry *large;
  uint32_t counts[TW_BIN_SIZES + 1];
} tw_index;

/* Makes room for one more entry. */
bool tw_index_reserve(const tw_allocator *allocator, tw_index *index);
/* Adds an entry whose id is the highest yet. Its box may change, but must stay within `limit`. */
void tw_index_add(tw_index *index, tw_entry *entry, tw_span limit);
void tw_index_move(tw_index *index, tw_entry *entry, tw_span limit);
/* Where the first entry with at least this id is in `entries`. */
size_t tw_index_find(const tw_index *index, uint64_t id);
/* Takes out `entries[from]` up to but not including `entries[to]`, and hands each item to `drop`, if any. */
void tw_index_remove(const tw_allocator *allocator, tw_index *index, size_t from, size_t to,
                     void (*drop)(const tw_allocator *, void *));
void tw_index_free(const tw_allocator *allocator, tw_index *index);

enum { TW_NEAR_BATCH = 32 };

/* A search. It never allocates, and nothing may be added or removed while it lasts. */
typedef struct tw_near {
  const tw_index *index;
  tw_span span;
  tw_entry *const *listed; /* what is left of the batch, or of all the entries */
  size_t left;
  size_t work;   /* bins and entries looked at so far */
  uint64_t from; /* the least id that the batch may hold */
  int count;
  bool last; /* whether nothing comes after `listed` */
  tw_entry *batch[TW_NEAR_BATCH];
} tw_near;

void tw_refill(tw_near *search);

static inline void tw_search(tw_near *search, const tw_index *index, tw_span span) {
  enum { FEW = 8 };
  search->index = index;
  search->span = span;
  search->listed = index->entries.items;
  search->last = index->entries.count <= FEW;
  search->left = search->last ? index->entries.count : 0;
  search->work = 0;
  search->count = 0;
}

/* The next item, in order of id, whose box overlaps the span; or NULL. */
static inline void *tw_next(tw_near *search) {
  for (;;) {
    while (search->left > 0) {
      const tw_entry *entry = *search->listed++;
      search->left--;
      if (tw_spans_overlap(*entry->box, search->span)) return entry->item;
    }
    if (search->last) return NULL;
    tw_refill(search);
  }
}

#endif
