#include "alloc.h"

#include <stdlib.h>
#include <string.h>

/* An allocator is told the old size of a block, so each block remembers its own. */
typedef union header {
  size_t size;
  double alignment[2];
} header;

static void *call(const tw_allocator *allocator, void *block, size_t old_size, size_t new_size) {
  if (allocator->resize) return allocator->resize(allocator->user, block, old_size, new_size);
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return NULL;
}

tw_allocator tw_allocator_or_default(const tw_allocator *allocator) {
  return allocator ? *allocator : (tw_allocator){NULL, NULL};
}

void *tw_resize(const tw_allocator *allocator, void *block, size_t count, size_t size) {
  if (size > 0 && count > (SIZE_MAX / 2) / size) return NULL;
  header *old = block ? (header *)block - 1 : NULL;
  size_t total = count * size + sizeof(header);
  header *resized = call(allocator, old, old ? old->size : 0, total);
  if (!resized) return NULL;
  resized->size = total;
  return resized + 1;
}

void *tw_alloc(const tw_allocator *allocator, size_t count, size_t size) {
  return tw_resize(allocator, NULL, count, size);
}

void *tw_alloc_zeroed(const tw_allocator *allocator, size_t count, size_t size) {
  void *block = tw_alloc(allocator, count, size);
  if (block) memset(block, 0, count * size);
  return block;
}

void tw_free(const tw_allocator *allocator, void *block) {
  if (!block) return;
  header *old = (header *)block - 1;
  call(allocator, old, old->size, 0);
}

void tw_free_each(const tw_allocator *allocator, void *const *blocks, size_t count) {
  for (size_t i = 0; i < count; i++) tw_free(allocator, blocks[i]);
}

void *tw_copy_into(char **block, const void *items, size_t size) {
  void *copy = size > 0 ? memcpy(*block, items, size) : *block;
  *block += size;
  return copy;
}

bool tw_grow(const tw_allocator *allocator, void *items, size_t *capacity, size_t count, size_t extra,
             size_t size) {
  if (extra > SIZE_MAX / 4 - count) return false;
  size_t wanted = *capacity < 4 ? 8 : *capacity * 2;
  if (wanted < count + extra) wanted = count + extra;
  void *block;
  memcpy(&block, items, sizeof block);
  block = tw_resize(allocator, block, wanted, size);
  if (!block) return false;
  memcpy(items, &block, sizeof block);
  *capacity = wanted;
  return true;
}
