/* Marks chunks stale, after an edit or a change in what is streamed. */
#include "chunks.h"

#include <string.h>

#include "state.h"

static bool in_regions(const tw_regions *regions, int64_t col, int64_t row) {
  for (size_t i = 0; i < regions->count; i++)
    if (tw_span_holds(regions->items[i], tw_span_at(col, row))) return true;
  return false;
}

bool tw_is_wanted(const tw_chunks *chunks, const tw_chunk *chunk) {
  return !chunks->streaming || in_regions(&chunks->regions, chunk->col, chunk->row);
}

static tw_status mark_chunk(tw_terrain *terrain, int32_t col, int32_t row) {
  tw_chunks *chunks = &terrain->chunks;
  tw_chunk *chunk = tw_table_get(&chunks->table, tw_key(col, row));
  if (chunk && chunk->stale) return TW_OK;
  if (!TW_RESERVE(&terrain->allocator, chunks->stale, 1)) return TW_NO_MEMORY;
  if (!chunk) {
    if (!tw_table_reserve(&terrain->allocator, &chunks->table, 1)) return TW_NO_MEMORY;
    chunk = tw_alloc(&terrain->allocator, 1, sizeof *chunk);
    if (!chunk) return TW_NO_MEMORY;
    *chunk = (tw_chunk){.col = col, .row = row};
    tw_table_put(&chunks->table, tw_key(col, row), chunk);
  }
  chunk->stale = true;
  chunks->stale.items[chunks->stale.count++] = (tw_slot){tw_key(col, row), chunk};
  return TW_OK;
}

/* Marks the chunks of the span that lie in `within` and not in `except`. Either may be NULL. */
static tw_status mark_chunks(tw_terrain *terrain, tw_span span, const tw_regions *within,
                             const tw_regions *except) {
  for (size_t i = 0; i < (within ? within->count : 1); i++) {
    tw_span part = within ? tw_span_meet(span, within->items[i]) : span;
    if (tw_span_is_empty(part)) continue;
    for (int64_t row = part.low.y; row < part.high.y; row++)
      for (int64_t col = part.low.x; col < part.high.x; col++)
        if (!except || !in_regions(except, col, row)) TW_TRY(mark_chunk(terrain, (int32_t)col, (int32_t)row));
  }
  return TW_OK;
}

tw_status tw_mark_changed(tw_terrain *terrain, tw_span cells) {
  if (tw_span_is_empty(cells)) return TW_OK;
  if (terrain->body.moving) TW_TRY(mark_chunk(terrain, TW_HULL_CHUNK, TW_HULL_CHUNK));
  terrain->touched = tw_span_join(terrain->touched, cells);
  tw_revise(&terrain->allocator, &terrain->revisions, cells);
  tw_span span = tw_span_blocks(tw_span_grow(cells, tw_margin(terrain)), TW_CHUNK);
  return mark_chunks(terrain, span, terrain->chunks.streaming ? &terrain->chunks.regions : NULL, NULL);
}

tw_status tw_mark_edited(tw_terrain *terrain, const tw_sheet *sheet, tw_span cells) {
  tw_span cover = tw_sheet_cover(sheet, cells), place = tw_sheet_place(sheet, cells);
  if (!tw_span_holds(cover, place)) tw_revise(&terrain->allocator, &terrain->revisions, place);
  return tw_mark_changed(terrain, cover);
}

typedef struct arrival {
  tw_terrain *terrain;
  const tw_regions *regions;
} arrival;

static tw_status mark_arrivals(void *context, tw_span cells) {
  const arrival *a = context;
  return mark_chunks(a->terrain, tw_span_blocks(cells, TW_CHUNK), a->regions, &a->terrain->chunks.regions);
}

static tw_status mark_departures(tw_terrain *terrain, const tw_regions *regions) {
  TW_EACH_SLOT (slot, terrain->chunks.table) {
    const tw_chunk *chunk = slot->value;
    if (!in_regions(regions, chunk->col, chunk->row)) TW_TRY(mark_chunk(terrain, chunk->col, chunk->row));
  }
  return TW_OK;
}

static bool same_regions(const tw_regions *a, const tw_regions *b) {
  return a->count == b->count &&
         (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

tw_status tw_terrain_stream(tw_terrain *terrain, const tw_box *boxes, size_t count) {
  tw_chunks *chunks = &terrain->chunks;
  chunks->proposed.count = 0;
  for (size_t i = 0; boxes && i < count; i++) {
    tw_box units;
    TW_TRY(tw_box_to_lattice(terrain, boxes[i], &units));
    /* A face on the box's own rim may belong to the cell beyond it. */
    tw_box wider = {units.x1 - 1, units.y1 - 1, units.x2 + 1, units.y2 + 1};
    if (!TW_PUSH(&terrain->allocator, chunks->proposed, tw_span_blocks(tw_cells_under(wider), TW_CHUNK)))
      return TW_NO_MEMORY;
  }
  if (chunks->streaming == (boxes != NULL) && same_regions(&chunks->regions, &chunks->proposed)) return TW_OK;
  if (boxes) TW_TRY(mark_departures(terrain, &chunks->proposed));
  arrival arrivals = {terrain, boxes ? &chunks->proposed : NULL};
  if (chunks->streaming) TW_TRY(tw_each_occupied(terrain, mark_arrivals, &arrivals));
  tw_regions old = chunks->regions;
  chunks->regions = chunks->proposed;
  chunks->proposed = old;
  chunks->streaming = boxes != NULL;
  return TW_OK;
}

tw_status tw_find_coverage(const tw_terrain *terrain, tw_box box, bool *covered, bool *near) {
  const tw_regions *regions = &terrain->chunks.regions;
  tw_box units;
  TW_TRY(tw_box_to_lattice(terrain, box, &units));
  tw_span under = tw_span_blocks(tw_cells_under(units), TW_CHUNK);
  *covered = true;
  *near = !terrain->chunks.streaming;
  if (*near) return TW_OK;
  for (size_t i = 0; i < regions->count; i++)
    *near |= !tw_span_is_empty(tw_span_meet(tw_span_grow(under, 1), regions->items[i]));
  for (int64_t row = under.low.y; *covered && row < under.high.y; row++)
    for (int64_t col = under.low.x; *covered && col < under.high.x; col++)
      *covered = in_regions(regions, col, row);
  return TW_OK;
}

void tw_chunks_free(const tw_allocator *allocator, tw_chunks *chunks) {
  TW_EACH_SLOT (slot, chunks->table) tw_free(allocator, ((tw_chunk *)slot->value)->contents);
  tw_table_free_all(allocator, &chunks->table);
  TW_FREE(allocator, chunks->stale.items, chunks->regions.items, chunks->proposed.items, chunks->queue.items,
          chunks->chunk_ids.spare.items, chunks->piece_ids.spare.items, chunks->points.items);
}
