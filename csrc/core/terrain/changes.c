/* Turns stale chunks into changes for the engine. All that can fail comes first, and touches nothing: the
 * chunks are traced into drafts and room is made. Only then do the drafts replace the contents. */
#include <stdlib.h>
#include <string.h>

#include "../moving/moving.h"
#include "../trace/window.h"

/* A queue longer than this gives its memory back once drained. */
enum { KEPT_TASKS = 1024 };

static size_t count_of(const tw_contents *contents) {
  return contents ? contents->count : 0;
}

static bool same_piece(const tw_vec *points, const tw_piece *a, const tw_vec *other_points,
                       const tw_piece *b) {
  return a->count == b->count && a->material == b->material && a->polygon == b->polygon &&
         memcmp(points + a->first, other_points + b->first, a->count * sizeof(tw_vec)) == 0;
}

static bool holds_piece(const tw_contents *contents, const tw_vec *points, const tw_piece *piece) {
  for (size_t i = 0; i < contents->count; i++)
    if (same_piece(contents->points, &contents->pieces[i], points, piece)) return true;
  return false;
}

/* One corner in five, chosen by place alone, so that an edit moves no joint but those that it touches. */
static bool is_joint(tw_vec point) {
  return ((uint32_t)point.x / TW_UNIT + 2 * ((uint32_t)point.y / TW_UNIT)) % 5 == 0;
}

/* Long chains are the quickest to build, but an edit replaces all of one, and edits tend to follow each
 * other. So a chain that has changed comes back in short lengths. They overlap in `points`, each having the
 * next as ghosts. */
static tw_status shorten_changed(tw_terrain *terrain, const tw_contents *old) {
  enum { SHORT_ENOUGH = 4 + 3 };
  tw_window *window = terrain->window;
  if (!TW_RESERVE(&terrain->allocator, window->pieces, window->points.count)) return TW_NO_MEMORY;
  for (size_t i = 0, count = window->pieces.count; i < count; i++) {
    tw_piece *rest = &window->pieces.items[i];
    if (rest->count <= SHORT_ENOUGH || holds_piece(old, window->points.items, rest)) continue;
    for (uint32_t at = rest->first + 2, end = rest->first + rest->count; at + 2 < end; at++) {
      if (!is_joint(window->points.items[at])) continue;
      window->pieces.items[window->pieces.count++] =
          (tw_piece){TW_NONE, rest->material, rest->first, at + 2 - rest->first, false};
      rest->first = at - 1;
      rest->count = end - rest->first;
    }
  }
  return TW_OK;
}

static tw_status draft_chunk(tw_terrain *terrain, tw_chunk *chunk) {
  const tw_window *window = terrain->window;
  if (!tw_is_wanted(&terrain->chunks, chunk)) return TW_OK;
  TW_TRY(chunk->col == TW_HULL_CHUNK
             ? tw_trace_hull(terrain)
             : tw_trace_block(terrain, chunk->col, chunk->row, TW_CHUNK, TW_FOR_ENGINE));
  if (window->pieces.count == 0) return TW_OK;
  if (chunk->contents && chunk->col != TW_HULL_CHUNK) TW_TRY(shorten_changed(terrain, chunk->contents));
  if (!TW_RESERVE(&terrain->allocator, terrain->chunks.points, window->points.count)) return TW_NO_MEMORY;
  size_t pieces = window->pieces.count * sizeof(tw_piece), points = window->points.count * sizeof(tw_vec);
  tw_contents *draft = tw_alloc(&terrain->allocator, 1, sizeof *draft + pieces + points);
  if (!draft) return TW_NO_MEMORY;
  draft->count = window->pieces.count;
  draft->pieces = memcpy(draft + 1, window->pieces.items, pieces);
  draft->points = memcpy(draft->pieces + draft->count, window->points.items, points);
  chunk->draft = draft;
  return TW_OK;
}

static tw_status draft_all(tw_terrain *terrain) {
  tw_chunks *chunks = &terrain->chunks;
  size_t old_pieces = 0, new_pieces = 0;
  for (size_t i = 0; i < chunks->stale.count; i++) {
    tw_chunk *chunk = chunks->stale.items[i].value;
    TW_TRY(draft_chunk(terrain, chunk));
    old_pieces += count_of(chunk->contents);
    new_pieces += count_of(chunk->draft);
  }
  const tw_allocator *allocator = &terrain->allocator;
  bool room = TW_RESERVE(allocator, chunks->queue, old_pieces + new_pieces + 2 * chunks->stale.count + 1) &&
              TW_RESERVE(allocator, chunks->piece_ids.spare, old_pieces) &&
              TW_RESERVE(allocator, chunks->chunk_ids.spare, chunks->stale.count);
  return room ? TW_OK : TW_NO_MEMORY;
}

static uint32_t take_id(tw_ids *ids) {
  return ids->spare.count > 0 ? ids->spare.items[--ids->spare.count] : ids->issued++;
}

static void queue_removal(tw_chunks *chunks, tw_change_type type, tw_ids *ids, uint32_t id) {
  ids->spare.items[ids->spare.count++] = id;
  chunks->queue.items[chunks->queue.count++] = (tw_task){.type = type, .id = id};
}

/* Hands the ids of unchanged pieces to the draft. Afterwards the old pieces with an id are to be removed, and
 * the new ones without are to be added. */
static void keep_unchanged(tw_contents *old, tw_contents *draft) {
  /* Pieces mostly keep their order, so each search starts after the last match. */
  for (size_t i = 0, j = 0; old && draft && i < old->count; i++) {
    for (size_t tried = 0; tried < draft->count && old->pieces[i].id != TW_NONE; tried++, j++) {
      if (j == draft->count) j = 0;
      if (draft->pieces[j].id != TW_NONE ||
          !same_piece(old->points, &old->pieces[i], draft->points, &draft->pieces[j]))
        continue;
      draft->pieces[j].id = old->pieces[i].id;
      old->pieces[i].id = TW_NONE;
    }
  }
}

/* The chunk's cells around those pieces that have an id, or that have none. */
static tw_span cells_around(const tw_contents *contents, bool with_id) {
  tw_span units = {{0, 0}, {0, 0}};
  for (size_t i = 0; i < count_of(contents); i++) {
    const tw_piece *piece = &contents->pieces[i];
    uint32_t ghosts = piece->polygon ? 0 : 1;
    if ((piece->id != TW_NONE) != with_id) continue;
    for (uint32_t j = piece->first + ghosts; j < piece->first + piece->count - ghosts; j++)
      units = tw_span_join(units, tw_span_at(contents->points[j].x, contents->points[j].y));
  }
  return tw_span_is_empty(units) ? units : tw_span_blocks(tw_span_grow(units, 1), TW_UNIT);
}

static void queue_wake(tw_chunks *chunks, tw_span cells) {
  if (tw_span_is_empty(cells)) return;
  chunks->queue.items[chunks->queue.count++] = (tw_task){.type = TW_WAKE, .of.cells = tw_rect_of(cells)};
}

static void count_piece(tw_terrain_stats *stats, const tw_piece *piece, bool added) {
  size_t *total = piece->polygon ? &stats->polygons : &stats->segments,
         part = piece->polygon ? 1 : piece->count - 3;
  *total = added ? *total + part : *total - part;
  stats->pieces = added ? stats->pieces + 1 : stats->pieces - 1;
}

static void queue_pieces(tw_chunks *chunks, const tw_chunk *chunk) {
  for (size_t i = 0; chunk->contents && i < chunk->contents->count; i++) {
    const tw_piece *piece = &chunk->contents->pieces[i];
    if (piece->id == TW_NONE) continue;
    queue_removal(chunks, TW_REMOVE_PIECE, &chunks->piece_ids, piece->id);
    count_piece(&chunks->stats, piece, false);
  }
  for (size_t i = 0; chunk->draft && i < chunk->draft->count; i++) {
    tw_piece *piece = &chunk->draft->pieces[i];
    if (piece->id != TW_NONE) continue;
    piece->id = take_id(&chunks->piece_ids);
    chunks->queue.items[chunks->queue.count++] =
        (tw_task){piece->polygon ? TW_ADD_POLYGON : TW_ADD_CHAIN, piece->id, chunk, {.piece = piece}};
    count_piece(&chunks->stats, piece, true);
  }
}

static void commit_chunk(tw_terrain *terrain, tw_chunk *chunk, bool wake) {
  tw_chunks *chunks = &terrain->chunks;
  keep_unchanged(chunk->contents, chunk->draft);
  /* What sleeps on a chunk that is streamed out has nowhere to go. */
  if (wake && tw_is_wanted(chunks, chunk) && chunk->col != TW_HULL_CHUNK) {
    tw_span cells = tw_span_join(cells_around(chunk->contents, true), cells_around(chunk->draft, false));
    queue_wake(chunks,
               tw_span_move(cells, (tw_far){(int64_t)chunk->col * TW_CHUNK, (int64_t)chunk->row * TW_CHUNK}));
  }
  if (chunk->draft && !chunk->contents) {
    chunk->id = take_id(&chunks->chunk_ids);
    chunks->queue.items[chunks->queue.count++] =
        (tw_task){.type = TW_ADD_CHUNK, .id = chunk->id, .chunk = chunk};
    chunks->stats.chunks++;
  }
  queue_pieces(chunks, chunk);
  if (chunk->contents && !chunk->draft) {
    queue_removal(chunks, TW_REMOVE_CHUNK, &chunks->chunk_ids, chunk->id);
    chunks->stats.chunks--;
  }
  if (chunk->contents || chunk->draft) chunks->stats.rebuilds++;
  tw_free(&terrain->allocator, chunk->contents);
  *chunk = (tw_chunk){.col = chunk->col, .row = chunk->row, .id = chunk->id, .contents = chunk->draft};
  if (!chunk->contents)
    tw_free(&terrain->allocator, tw_table_remove(&chunks->table, tw_key(chunk->col, chunk->row)));
}

static void commit_all(tw_terrain *terrain) {
  tw_chunks *chunks = &terrain->chunks;
  /* Looking for bodies costs an engine a visit to each segment nearby, so a first build asks just once,
   * before there are any. */
  bool first_build = chunks->stats.chunks == 0;
  tw_span all = {{0, 0}, {0, 0}};
  for (size_t i = 0; first_build && i < chunks->stale.count; i++) {
    const tw_chunk *chunk = chunks->stale.items[i].value;
    if (chunk->draft && chunk->col != TW_HULL_CHUNK)
      all = tw_span_join(all, tw_span_at(chunk->col, chunk->row));
  }
  queue_wake(chunks, tw_span_scale(all, TW_CHUNK));
  for (size_t i = 0; i < chunks->stale.count; i++)
    commit_chunk(terrain, chunks->stale.items[i].value, !first_build);
  chunks->stale.count = 0;
}

static int compare_keys(const void *left, const void *right) {
  uint64_t a = ((const tw_slot *)left)->key, b = ((const tw_slot *)right)->key;
  return (a > b) - (a < b);
}

static tw_status refill_queue(tw_terrain *terrain) {
  tw_chunks *chunks = &terrain->chunks;
  /* Engines build their trees fastest in row order. */
  qsort(chunks->stale.items, chunks->stale.count, sizeof(tw_slot), compare_keys);
  tw_status status = draft_all(terrain);
  if (status == TW_OK) commit_all(terrain);
  for (size_t i = 0; i < chunks->stale.count; i++) {
    tw_chunk *chunk = chunks->stale.items[i].value;
    tw_free(&terrain->allocator, chunk->draft);
    chunk->draft = NULL;
  }
  return status;
}

/* Turning y over reverses the winding, so the points are then read backwards. */
static void describe_piece(tw_terrain *terrain, const tw_chunk *chunk, const tw_piece *piece, tw_point shift,
                           tw_change *change) {
  const tw_vec *from = chunk->contents->points + piece->first;
  tw_point *points = terrain->chunks.points.items;
  bool y_up = terrain->def.y_up;
  double width = terrain->def.cell_width,
         height = y_up ? -terrain->def.cell_height : terrain->def.cell_height;
  for (uint32_t i = 0; i < piece->count; i++)
    points[y_up ? piece->count - 1 - i : i] =
        (tw_point){from[i].x * width / TW_UNIT + shift.x, from[i].y * height / TW_UNIT + shift.y};
  change->material = piece->material;
  change->points = points;
  change->count = piece->count;
}

/* In the real world, also for a terrain that moves. */
static tw_box box_of(const tw_terrain *terrain, tw_rect cells) {
  tw_span units = tw_span_scale(tw_span_of(cells), TW_UNIT);
  tw_point a = tw_to_world(terrain, units.low), b = tw_to_world(terrain, units.high);
  return tw_box_out_of(tw_terrain_pose(terrain), (tw_box){a.x, a.y, b.x, b.y});
}

tw_status tw_terrain_next_change(tw_terrain *terrain, tw_change *change) {
  tw_chunks *chunks = &terrain->chunks;
  *change = (tw_change){.type = TW_NO_CHANGE};
  if (chunks->queue.count == 0 && chunks->stale.count > 0) TW_TRY(refill_queue(terrain));
  if (chunks->queue.count == 0) return tw_check_defined(terrain);
  const tw_task *task = &chunks->queue.items[chunks->done];
  change->type = task->type;
  if (task->type == TW_WAKE) change->box = box_of(terrain, task->of.cells);
  if (task->type == TW_REMOVE_CHUNK) change->chunk = task->id;
  if (task->type == TW_REMOVE_PIECE) change->piece = task->id;
  if (!task->chunk) return TW_OK;
  const int64_t SIZE = (int64_t)TW_CHUNK * TW_UNIT;
  change->chunk = task->chunk->id;
  tw_far at = {task->chunk->col, task->chunk->row};
  if (at.x == TW_HULL_CHUNK) at = tw_hull_corner(terrain);
  tw_point shift = {0, 0}; /* on a moving terrain all chunks share one body */
  *(terrain->body.moving ? &shift : &change->origin) =
      tw_to_world(terrain, (tw_far){at.x * SIZE, at.y * SIZE});
  if (task->type == TW_ADD_CHUNK) return TW_OK;
  change->piece = task->id;
  describe_piece(terrain, task->chunk, task->of.piece, shift, change);
  return TW_OK;
}

void tw_terrain_change_done(tw_terrain *terrain) {
  tw_chunks *chunks = &terrain->chunks;
  if (++chunks->done < chunks->queue.count) return;
  chunks->done = chunks->queue.count = 0;
  if (chunks->queue.capacity <= KEPT_TASKS) return;
  tw_free(&terrain->allocator, chunks->queue.items);
  chunks->queue.items = NULL;
  chunks->queue.capacity = 0;
}

bool tw_terrain_pending(const tw_terrain *terrain) {
  return terrain->chunks.queue.count > 0 || terrain->chunks.stale.count > 0;
}

tw_terrain_stats tw_terrain_get_stats(const tw_terrain *terrain) {
  return terrain->chunks.stats;
}
