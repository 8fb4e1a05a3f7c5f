/* The terrain from plain C: seeded scripts of shapes and edits, and each of their allocations failed in turn.
 */
#include "script.h"

enum { SCRIPT_BYTES = 900, SHORT_SCRIPT_BYTES = 420 };

typedef struct heap {
  long countdown; /* the allocation that fails */
  size_t bytes;
} heap;

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
  heap *h = user;
  if (new_size > 0 && h->countdown-- == 0) return NULL;
  h->bytes += new_size - old_size;
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return NULL;
}

static bool edits_match_a_fresh_build(uint64_t seed) {
  uint8_t bytes[SCRIPT_BYTES];
  script_bytes(seed, bytes, sizeof bytes);
  uint64_t fresh = script_run(bytes, sizeof bytes, NULL, false);
  return fresh != 0 && fresh == script_run(bytes, sizeof bytes, NULL, true);
}

static bool survives_each_failed_allocation(uint64_t seed, long *failures) {
  uint8_t bytes[SHORT_SCRIPT_BYTES];
  script_bytes(seed, bytes, sizeof bytes);
  uint64_t expected = script_run(bytes, sizeof bytes, NULL, true);
  for (long index = 0;; index++, ++*failures) {
    heap h = {index, 0};
    tw_allocator allocator = {resize, &h};
    if (script_run(bytes, sizeof bytes, &allocator, true) != expected || h.bytes != 0) return false;
    if (h.countdown >= 0) return index > 0;
  }
}

int main(void) {
  bool thorough = getenv("TILEWELD_THOROUGH") != NULL;
  int failed = 0;
  long failures = 0;
  for (uint64_t seed = 1; seed <= (thorough ? 5000 : 150) && !failed; seed++)
    if (!edits_match_a_fresh_build(seed))
      failed = printf("script %d differs from a fresh build\n", (int)seed) > 0;
  bool survived = true;
  for (uint64_t seed = 1; seed <= (thorough ? 20 : 1) && survived; seed++)
    survived = survives_each_failed_allocation(seed, &failures);
  printf("%s %ld failed allocations\n", survived ? "survived" : "went wrong after", failures);
  failed += !survived;
  printf("%d passed, %d failed\n", 2 - failed, failed);
  return failed;
}
