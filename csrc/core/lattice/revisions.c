#include "revisions.h"

enum { SIDE = 4, MOST_BLOCKS = 1024 };

typedef struct block {
  uint64_t chunks[SIDE][SIDE];
} block;

/* Those of the chunks that lie in the block with this key, counted from its corner. */
static tw_span in_block(tw_span chunks, uint64_t key) {
  tw_far back = {-(int64_t)tw_key_col(key) * SIDE, -(int64_t)tw_key_row(key) * SIDE};
  return tw_span_meet(tw_span_move(chunks, back), (tw_span){{0, 0}, {SIDE, SIDE}});
}

static bool revise_block(const tw_allocator *allocator, tw_revisions *revisions, tw_span chunks,
                         uint64_t key) {
  block *found = tw_table_get(&revisions->blocks, key);
  if (!found) {
    if (revisions->blocks.count == MOST_BLOCKS || !tw_table_reserve(allocator, &revisions->blocks, 1))
      return false;
    found = tw_alloc_zeroed(allocator, 1, sizeof *found);
    if (!found) return false;
    tw_table_put(&revisions->blocks, key, found);
  }
  tw_span own = in_block(chunks, key);
  for (int64_t row = own.low.y; row < own.high.y; row++)
    for (int64_t col = own.low.x; col < own.high.x; col++) found->chunks[row][col] = revisions->latest;
  return true;
}

void tw_revise(const tw_allocator *allocator, tw_revisions *revisions, tw_span cells) {
  tw_span chunks = tw_span_blocks(cells, TW_CHUNK), blocks = tw_span_blocks(chunks, SIDE);
  if (revisions->read && !revisions->recent)
    revisions->recent = tw_alloc(allocator, TW_RECENT, sizeof(tw_rect));
  bool kept = revisions->recent != NULL;
  revisions->latest++;
  if (kept) revisions->recent[revisions->latest % TW_RECENT] = tw_rect_of(cells);
  for (int64_t row = blocks.low.y; kept && row < blocks.high.y; row++)
    for (int64_t col = blocks.low.x; kept && col < blocks.high.x; col++)
      kept = revise_block(allocator, revisions, chunks, tw_key((int32_t)col, (int32_t)row));
  if (kept) return;
  tw_table_free_all(allocator, &revisions->blocks);
  revisions->least = revisions->latest;
}

static uint64_t highest_in(const block *found, uint64_t key, tw_span chunks, uint64_t highest) {
  if (!found) return highest;
  tw_span own = in_block(chunks, key);
  for (int64_t row = own.low.y; row < own.high.y; row++)
    for (int64_t col = own.low.x; col < own.high.x; col++)
      if (found->chunks[row][col] > highest) highest = found->chunks[row][col];
  return highest;
}

uint64_t tw_revision_of(tw_revisions *revisions, tw_span cells) {
  const tw_table *table = &revisions->blocks;
  tw_span chunks = tw_span_blocks(cells, TW_CHUNK), blocks = tw_span_blocks(chunks, SIDE);
  uint64_t highest = revisions->least;
  revisions->read = true;
  if (tw_span_area(blocks) > (double)table->capacity) {
    for (size_t i = 0; i < table->capacity; i++)
      highest = highest_in(table->slots[i].value, table->slots[i].key, chunks, highest);
    return highest;
  }
  for (int64_t row = blocks.low.y; row < blocks.high.y; row++) {
    for (int64_t col = blocks.low.x; col < blocks.high.x; col++) {
      uint64_t key = tw_key((int32_t)col, (int32_t)row);
      highest = highest_in(tw_table_get(table, key), key, chunks, highest);
    }
  }
  return highest;
}

const tw_rect *tw_revised_cells(const tw_revisions *revisions, uint64_t revision) {
  bool is_known = revision > revisions->least && revisions->latest - revision < TW_RECENT;
  return is_known ? &revisions->recent[revision % TW_RECENT] : NULL;
}

bool tw_revised_since(tw_revisions *revisions, uint64_t revision, tw_span cells) {
  revisions->read = true;
  while (revision < revisions->latest) {
    const tw_rect *changed = tw_revised_cells(revisions, revision + 1);
    if (!changed) return tw_revision_of(revisions, cells) > revision;
    if (tw_spans_overlap(tw_span_of(*changed), cells)) return true;
    revision++;
  }
  return false;
}
