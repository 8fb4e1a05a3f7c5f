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
} edge;

#define TRACED 0x80000000u

enum { LEFT_SIDE, RIGHT_SIDE }; /* left sides run up, right sides down */

typedef struct tracer {
  tw_mask mask;
  TW_ARRAY(edge) edges;
  /* The edge after each; once traced, TRACED plus the group. Apart from the edges, the links fit in cache. */
  TW_ARRAY(uint32_t) next;
  uint32_t *firsts;  /* line y has its bottoms from edge firsts[2 y], and its tops from firsts[2 y + 1] */
  uint32_t *waiting; /* by 2 x + side */
  uint64_t *bits;
  tw_row_span *spans;
  TW_ARRAY(tw_chain) chains;
  tw_corner *points;
  uint32_t point_count, group_count;
} tracer;

/* ---- Linking ---- */

/* An edge that starts at a right side follows the one waiting there; one that ends at a left side leads to
 * the one waiting there. Otherwise it is the one to wait. The stores that this makes idle are overwritten
 * later, and cost less than the branches that would skip them. */
static inline void link_edge(uint32_t *next, uint32_t id, uint32_t *start, uint32_t *end, bool from_right) {
  uint32_t before = *start, after = *end;
  next[id + ((before - id) & -(uint32_t)from_right)] = id;
  next[id] = after;
  *start = *end = id;
}

/* Adds the tops or bottoms of row y: its spans that are not joined across the line. Where the run goes on
 * past one, the corner is concave and the vertical there is of the other side. */
static TW_ALWAYS_INLINE tw_status add_edges(tracer *state, int32_t line, bool tops) {
  const tw_mask mask = state->mask; /* a copy, which the compiler knows that no store changes */
  int32_t y = tops ? line : line - 1;
  const uint64_t *row = tw_solid_row(&mask, y);
  for (int32_t word = 0; word < mask.words; word++)
    state->bits[word] = row[word] & ~tw_joined_up(&mask, word, line);
  size_t count = tw_list_spans(&state->mask, state->bits, y, state->spans);
  if (!TW_RESERVE(mask.allocator, state->edges, count) || !TW_RESERVE(mask.allocator, state->next, count))
    return TW_NO_MEMORY;
  uint32_t id = (uint32_t)state->edges.count;
  for (size_t i = 0; i < count; i++, id++) {
    tw_row_span span = state->spans[i];
    bool left_side = tw_goes_left(&mask, span, y), right_side = !tw_goes_right(&mask, span, y);
    uint32_t *left = &state->waiting[2 * span.x1 + left_side],
             *right = &state->waiting[2 * span.x2 + right_side];
    if (tops) {
      state->edges.items[id] = (edge){span.x1, span.x2, line};
      link_edge(state->next.items, id, left, right, left_side);
    } else {
      state->edges.items[id] = (edge){span.x2, span.x1, line};
      link_edge(state->next.items, id, right, left, right_side);
    }
  }
  state->edges.count = state->next.count = state->firsts[2 * line + 1 + tops] = id;
  return TW_OK;
}

static tw_status link_lines(tracer *state) {
  state->firsts[0] = 0;
  for (int32_t line = 0; line <= state->mask.height; line++) {
    TW_TRY(add_edges(state, line, false));
    TW_TRY(add_edges(state, line, true));
  }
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
  return state->next.items[low] - TRACED;
}

static uint32_t follow(tracer *state, uint32_t first, uint32_t group, tw_corner *points) {
  const edge *edges = state->edges.items;
  uint32_t *next = state->next.items;
  int32_t col = state->mask.col, row = state->mask.row;
  uint32_t id = first, count = 0;
  do {
    edge here = edges[id];
    points[count++] = (tw_corner){col + here.from, row + here.y};
    points[count++] = (tw_corner){col + here.to, row + here.y};
    uint32_t after = next[id];
    next[id] = TRACED + group;
    id = after;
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
    chain.count = follow(state, state->next.items[first], chain.group, points + 1);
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
    while (bottom < bottoms_end && state->next.items[bottom] >= TRACED) bottom++;
    while (top < tops_end && state->next.items[top] >= TRACED) top++;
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
  TW_TRY(link_lines(state));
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
  TW_FREE(allocator, state.edges.items, state.next.items, state.firsts, state.waiting, state.bits,
          state.spans);
  tw_mask_free(&state.mask);
  return status;
}

void tw_chains_free(tw_chains *chains) {
  TW_FREE(&chains->allocator, chains->items, chains->points);
  *chains = (tw_chains){0};
}
