#include "index.h"

#include <string.h>

static int64_t bin_width(int size) {
  return (int64_t)16 << 2 * size;
}

static uint64_t hash_bin(int size, int64_t x, int64_t y) {
  return tw_mix(tw_mix((uint64_t)size << 32, (uint64_t)x), (uint64_t)y << 8);
}

static tw_entry **list_of(tw_index *index, const tw_entry *entry) {
  return entry->size == TW_BIN_SIZES ? &index->large
                                     : &index->buckets[entry->hash & (index->bucket_count - 1)];
}

static void link_entry(tw_index *index, tw_entry *entry) {
  tw_entry **list = list_of(index, entry);
  entry->next = *list;
  *list = entry;
}

static void file_entry(tw_index *index, tw_entry *entry, tw_span limit) {
  int64_t longest = tw_max(limit.high.x - limit.low.x, limit.high.y - limit.low.y);
  for (entry->size = 0; entry->size < TW_BIN_SIZES && bin_width(entry->size) < longest;) entry->size++;
  int64_t width = bin_width(entry->size);
  entry->hash = hash_bin(entry->size, tw_floor_div(limit.low.x, width), tw_floor_div(limit.low.y, width));
  index->counts[entry->size]++;
  link_entry(index, entry);
}

static void unfile_entry(tw_index *index, const tw_entry *entry) {
  tw_entry **link = list_of(index, entry);
  while (*link != entry) link = &(*link)->next;
  *link = entry->next;
  index->counts[entry->size]--;
}

bool tw_index_reserve(const tw_allocator *allocator, tw_index *index) {
  if (!TW_RESERVE(allocator, index->entries, 1)) return false;
  if (2 * index->entries.count < index->bucket_count) return true;
  size_t count = index->bucket_count > 0 ? 2 * index->bucket_count : 4;
  tw_entry **buckets = tw_alloc_zeroed(allocator, count, TW_ITEM_SIZE(index->entries));
  if (!buckets) return false;
  tw_free(allocator, index->buckets);
  index->buckets = buckets;
  index->bucket_count = count;
  index->large = NULL;
  for (size_t i = 0; i < index->entries.count; i++) link_entry(index, index->entries.items[i]);
  return true;
}

void tw_index_add(tw_index *index, tw_entry *entry, tw_span limit) {
  index->entries.items[index->entries.count++] = entry;
  file_entry(index, entry, limit);
}

void tw_index_move(tw_index *index, tw_entry *entry, tw_span limit) {
  unfile_entry(index, entry);
  file_entry(index, entry, limit);
}

size_t tw_index_find(const tw_index *index, uint64_t id) {
  size_t low = 0, high = index->entries.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (index->entries.items[middle]->id < id)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void tw_index_remove(const tw_allocator *allocator, tw_index *index, size_t from, size_t to,
                     void (*drop)(const tw_allocator *, void *)) {
  if (from == to) return;
  tw_entry **entries = index->entries.items;
  /* Later entries are nearer the heads of their lists. */
  for (size_t i = to; i-- > from;) {
    unfile_entry(index, entries[i]);
    if (drop) drop(allocator, entries[i]->item);
  }
  memmove(entries + from, entries + to, (index->entries.count - to) * TW_ITEM_SIZE(index->entries));
  index->entries.count -= to - from;
}

void tw_index_free(const tw_allocator *allocator, tw_index *index) {
  TW_FREE(allocator, index->entries.items, index->buckets);
}

/* Keeps the lowest ids in the batch, in order. Two bins can share a list, so an entry may come twice. */
static void offer_list(tw_near *search, tw_entry *entry) {
  for (; entry; entry = entry->next, search->work++) {
    if (entry->id < search->from || !tw_spans_overlap(*entry->box, search->span)) continue;
    int at = search->count;
    while (at > 0 && search->batch[at - 1]->id > entry->id) at--;
    if (at == TW_NEAR_BATCH || (at > 0 && search->batch[at - 1] == entry)) continue;
    if (search->count < TW_NEAR_BATCH) search->count++;
    for (int i = search->count - 1; i > at; i--) search->batch[i] = search->batch[i - 1];
    search->batch[at] = entry;
  }
}

/* False as soon as reading every entry would be less work. */
static bool fill_batch(tw_near *search) {
  const tw_index *index = search->index;
  offer_list(search, index->large);
  for (int size = 0; size < TW_BIN_SIZES; size++) {
    if (index->counts[size] == 0) continue;
    tw_span bins = tw_span_blocks(search->span, bin_width(size));
    double count = (double)(bins.high.x - bins.low.x + 1) * (double)(bins.high.y - bins.low.y + 1);
    if (count + (double)search->work > (double)index->entries.count) return false;
    search->work += (size_t)count;
    for (int64_t y = bins.low.y - 1; y < bins.high.y; y++)
      for (int64_t x = bins.low.x - 1; x < bins.high.x; x++)
        offer_list(search, index->buckets[hash_bin(size, x, y) & (index->bucket_count - 1)]);
  }
  return true;
}

void tw_refill(tw_near *search) {
  uint64_t from = search->count > 0 ? (uint64_t)search->batch[search->count - 1]->id + 1 : 0;
  search->from = from;
  search->count = 0;
  if (fill_batch(search)) {
    search->listed = search->batch;
    search->left = (size_t)search->count;
    search->last = search->count < TW_NEAR_BATCH;
    return;
  }
  size_t first = tw_index_find(search->index, from);
  search->listed = search->index->entries.items + first;
  search->left = search->index->entries.count - first;
  search->last = true;
}
