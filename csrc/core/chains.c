/* Chains, in two passes.
 *
 * The first goes down the lines between rows and lists the horizontal edges on each: the bottoms of the row
 * above, which run left, then the tops of the row below, which run right. Each end of such an edge turns into
 * a vertical one. The edge at a vertical's upper end waits in that column until the edge at its lower end
 * comes, so verticals are never stored. The second pass follows the links.
 *
 *   #.   Each column has a place for a left side and one for a right side. Cells that meet
 *   .#   only at a corner use different ones, so their chains never join.
 */
#include "mask.h"

typedef struct edge {
  int32_t from, to, y;
  uint32_t next; /* once traced, TRACED plus the group */
} edge;

#define TRACED 0x80000000u

enum { LEFT_SIDE, RIGHT_SIDE }; /* left sides run up, right sides down */

typedef struct tracer {
  tw_mask mask;
  TW_ARRAY(edge) edges;
  uint32_t *firsts;  /* line y has its bottoms from edge firsts[2 y], and its tops from firsts[2 y + 1] */
  uint32_t *waiting; /* by 2 x + side */
  uint64_t *bits;
  tw_span *spans;
  TW_ARRAY(tw_chain) chains;
  tw_corner *points;
  uint32_t point_count, group_count;
} tracer;

/* ---- Linking ---- */

/* An edge that starts at a right side follows the one waiting there; one that ends at a left side leads to
 * the one waiting there. Otherwise it is the one to wait. The stores that this makes idle are overwritten
 * later, and cost less than the branches that would skip them. */
static inline void add_edge(edge *edges, uint32_t *waiting, uint32_t id, edge made, bool from_right,
                            bool to_right) {
  uint32_t *start = &waiting[2 * made.from + from_right], *end = &waiting[2 * made.to + to_right];
  edges[from_right ? *start : id].next = id;
  made.next = *end;
  edges[id] = made;
  *start = *end = id;
}

/* Lists the spans of row y that are not joined across a line, and makes room for their edges. */
static tw_status list_faces(tracer *state, int32_t y, int32_t line, size_t *count) {
  const tw_mask mask = state->mask;
  const uint64_t *row = tw_solid_row(&mask, y);
  for (int32_t word = 0; word < mask.words; word++)
    state->bits[word] = row[word] & ~tw_joined_up(&mask, word, line);
  *count = tw_list_spans(&state->mask, state->bits, y, state->spans);
  return TW_RESERVE(mask.allocator, state->edges, *count) ? TW_OK : TW_NO_MEMORY;
}

/* Where the run goes on past a face, the corner is concave and the vertical is on the other side. */
static tw_status link_line(tracer *state, int32_t line) {
  const tw_mask mask = state->mask;
  uint32_t id = state->firsts[2 * line] = (uint32_t)state->edges.count;
  size_t count;
  TW_TRY(list_faces(state, line - 1, line, &count));
  for (const tw_span *span = state->spans; span < state->spans + count; span++)
    add_edge(state->edges.items, state->waiting, id++, (edge){span->x2, span->x1, line, 0},
             !tw_goes_right(&mask, *span, line - 1), tw_goes_left(&mask, *span, line - 1));
  state->edges.count = state->firsts[2 * line + 1] = id;
  TW_TRY(list_faces(state, line, line, &count));
  for (const tw_span *span = state->spans; span < state->spans + count; span++)
    add_edge(state->edges.items, state->waiting, id++, (edge){span->x1, span->x2, line, 0},
             tw_goes_left(&mask, *span, line), !tw_goes_right(&mask, *span, line));
  state->edges.count = state->firsts[2 * line + 2] = id;
  return TW_OK;
}

/* ---- Tracing ---- */

/* The solid over a hole's first corner reaches up to a top edge, which is higher and so already traced. */
static uint32_t group_around(const tracer *state, int32_t x, int32_t y) {
  do y--;
  while (tw_joined_up(&state->mask, x / 64, y) >> (x % 64) & 1);
  uint32_t low = state->firsts[2 * y + 1], high = state->firsts[2 * y + 2];
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(state->edges.items[middle].from <= x ? &low : &high) = middle;
  }
  return state->edges.items[low].next - TRACED;
}

static uint32_t follow(tracer *state, uint32_t first, uint32_t group, tw_corner *points) {
  edge *edges = state->edges.items;
  int32_t col = state->mask.col, row = state->mask.row;
  uint32_t id = first, count = 0;
  do {
    edge here = edges[id];
    edges[id].next = TRACED + group;
    points[count++] = (tw_corner){col + here.from, row + here.y};
    points[count++] = (tw_corner){col + here.to, row + here.y};
    id = here.next;
  } while (id != first);
  return count;
}

/* A chain's first edge is a top, or a bottom for a hole. Each group has one outer chain. */
static tw_status trace(tracer *state, uint32_t first, bool hole) {
  edge start = state->edges.items[first];
  tw_corner *points = state->points + state->point_count;
  tw_chain chain = {.first = state->point_count, .hole = hole};
  if (hole) {
    /* Its first corner is where the edge ends: go round from there, and move the last point to the front. */
    chain.group = group_around(state, start.to, start.y);
    chain.count = follow(state, start.next, chain.group, points + 1);
    points[0] = points[chain.count];
  } else {
    chain.group = state->group_count++;
    chain.count = follow(state, first, chain.group, points);
  }
  state->point_count += chain.count;
  return TW_PUSH(state->mask.allocator, state->chains, chain) ? TW_OK : TW_NO_MEMORY;
}

/* Traces the chains that start on a line, from left to right. */
static tw_status trace_line(tracer *state, int32_t line) {
  const edge *edges = state->edges.items;
  uint32_t bottom = state->firsts[2 * line], bottoms_end = state->firsts[2 * line + 1];
  uint32_t top = bottoms_end, tops_end = state->firsts[2 * line + 2];
  for (;;) {
    while (bottom < bottoms_end && edges[bottom].next >= TRACED) bottom++;
    while (top < tops_end && edges[top].next >= TRACED) top++;
    if (bottom == bottoms_end && top == tops_end) return TW_OK;
    bool hole = top == tops_end || (bottom < bottoms_end && edges[bottom].to <= edges[top].from);
    TW_TRY(trace(state, hole ? bottom : top, hole));
  }
}

static tw_status trace_all(tracer *state) {
  const tw_mask *mask = &state->mask;
  size_t words = (size_t)mask->words;
  state->firsts = tw_alloc(mask->allocator, 2 * (size_t)mask->height + 3, sizeof *state->firsts);
  state->waiting = tw_alloc_zeroed(mask->allocator, 2 * (words * 64 + 1), sizeof *state->waiting);
  state->bits = tw_alloc(mask->allocator, words, sizeof *state->bits);
  state->spans = tw_alloc_spans(mask);
  if (!state->firsts || !state->waiting || !state->bits || !state->spans) return TW_NO_MEMORY;
  for (int32_t line = 0; line <= mask->height; line++) TW_TRY(link_line(state, line));
  state->points = tw_alloc(mask->allocator, 2 * state->edges.count + 1, sizeof *state->points);
  if (!state->points) return TW_NO_MEMORY;
  for (int32_t line = 0; line < mask->height; line++) TW_TRY(trace_line(state, line));
  return TW_OK;
}

tw_status tw_trace_chains(const tw_grid *grid, const tw_selection *selection, tw_chains *chains) {
  tracer state = {0};
  tw_status status = tw_mask_init(&state.mask, grid, selection);
  if (status == TW_OK) status = trace_all(&state);
  const tw_allocator *allocator = state.mask.allocator;
  tw_chains found = {state.chains.items, state.chains.count, state.points, state.point_count, *allocator};
  if (status == TW_OK) {
    *chains = found;
  } else {
    tw_chains_free(&found);
  }
  tw_free(allocator, state.edges.items);
  tw_free(allocator, state.firsts);
  tw_free(allocator, state.waiting);
  tw_free(allocator, state.bits);
  tw_free(allocator, state.spans);
  tw_mask_free(&state.mask);
  return status;
}

void tw_chains_free(tw_chains *chains) {
  tw_free(&chains->allocator, chains->items);
  tw_free(&chains->allocator, chains->points);
  *chains = (tw_chains){0};
}
