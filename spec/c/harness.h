/* Expectations, and an allocator that fails on cue, for the C specs. */
#ifndef SPEC_HARNESS_H
#define SPEC_HARNESS_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int passed, failed;

#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)

static inline bool expect(bool holds, const char *text, const char *file, int line) {
  if (!holds) printf("%s:%d: expected %s\n", file, line, text);
  *(holds ? &passed : &failed) += 1;
  return holds;
}

/* Gives the program's exit status. */
static inline int report_counts(void) {
  printf("%d passed, %d failed\n", passed, failed);
  return failed != 0;
}

/* Allocations are numbered from 1. Zeroed, a heap never fails. */
typedef struct heap {
  long allocations, first_failure, last_failure;
  size_t live;
} heap;

/* A lua_Alloc. Shrinking never fails, as older Luas require. */
static inline void *heap_resize(void *user, void *block, size_t old_size, size_t new_size) {
  heap *state = user;
  if (!block) old_size = 0;
  if (new_size > old_size && ++state->allocations >= state->first_failure &&
      state->allocations <= state->last_failure)
    return NULL;
  void *resized = NULL;
  if (new_size == 0) {
    free(block);
  } else if (!(resized = realloc(block, new_size))) {
    return NULL;
  }
  state->live += new_size - old_size;
  return resized;
}

#endif
