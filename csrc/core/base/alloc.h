/* Allocation through a tw_allocator, with sizes checked. A zeroed allocator means realloc and free. */
#ifndef TW_ALLOC_H
#define TW_ALLOC_H

#include "../tileweld.h"

/* Returns from the calling function unless the expression gives TW_OK. */
#define TW_TRY(expression)                                                                                   \
  do {                                                                                                       \
    tw_status tried_ = (expression);                                                                         \
    if (tried_ != TW_OK) return tried_;                                                                      \
  } while (0)

/* A growable array. Zeroed, it is empty. */
#define TW_ARRAY(type)                                                                                       \
  struct {                                                                                                   \
    type *items;                                                                                             \
    size_t count, capacity;                                                                                  \
  }

/* Items may be pointers, whose size is what is meant. */
#define TW_ITEM_SIZE(array) (sizeof *(array).items) /* NOLINT(bugprone-sizeof-expression) */

/* Makes room for `extra` more items, or gives false and leaves the array as it was. */
#define TW_RESERVE(allocator, array, extra)                                                                  \
  ((size_t)(extra) <= (array).capacity - (array).count ||                                                    \
   tw_grow((allocator), &(array).items, &(array).capacity, (array).count, (extra), TW_ITEM_SIZE(array)))

/* Appends one item, or gives false. */
#define TW_PUSH(allocator, array, ...)                                                                       \
  (TW_RESERVE(allocator, array, 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))

tw_allocator tw_allocator_or_default(const tw_allocator *allocator);

/* These give NULL on failure or overflow, and never for a count of 0. */
void *tw_alloc(const tw_allocator *allocator, size_t count, size_t size);
void *tw_alloc_zeroed(const tw_allocator *allocator, size_t count, size_t size);
void *tw_resize(const tw_allocator *allocator, void *block, size_t count, size_t size);
void tw_free(const tw_allocator *allocator, void *block);
void tw_free_each(const tw_allocator *allocator, void *const *blocks, size_t count);
#define TW_FREE(allocator, ...)                                                                              \
  tw_free_each(allocator, (void *[]){__VA_ARGS__}, sizeof((void *[]){__VA_ARGS__}) / sizeof(void *))

/* Copies into a block that holds several arrays, and moves `block` past the copy. */
void *tw_copy_into(char **block, const void *items, size_t size);

/* `items` is the address of the array's pointer. */
bool tw_grow(const tw_allocator *allocator, void *items, size_t *capacity, size_t count, size_t extra,
             size_t size);

#endif
