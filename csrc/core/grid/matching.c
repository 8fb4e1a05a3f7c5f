/* Hopcroft and Karp's maximum matching, without recursion, and from it König's independent set. */
#include "matching.h"

#define NONE UINT32_MAX

typedef struct left_vertex {
  uint32_t depth; /* along alternating paths from the unmatched left vertices; NONE if out of reach */
  uint32_t tried; /* edges, in this phase */
} left_vertex;

typedef struct matching {
  const tw_bigraph *graph;
  left_vertex *lefts;
  uint32_t *partners;  /* of the right vertices */
  uint32_t *unmatched; /* left vertices */
  size_t unmatched_count;
  uint32_t *reached; /* left vertices that have a depth, shallowest first */
  size_t reached_count;
  uint32_t *path;
} matching;

/* Sets the depths, and says whether an unmatched right vertex is in reach. */
static bool layer(matching *state) {
  const tw_bigraph *graph = state->graph;
  for (size_t i = 0; i < state->reached_count; i++) state->lefts[state->reached[i]].depth = NONE;
  size_t count = 0;
  for (; count < state->unmatched_count; count++) {
    state->reached[count] = state->unmatched[count];
    state->lefts[state->unmatched[count]] = (left_vertex){0, 0};
  }
  bool can_grow = false;
  for (size_t i = 0; i < count; i++) {
    uint32_t left = state->reached[i];
    for (size_t edge = graph->firsts[left]; edge < graph->firsts[left + 1]; edge++) {
      uint32_t partner = state->partners[graph->edges[edge]];
      if (partner == NONE) {
        can_grow = true;
      } else if (state->lefts[partner].depth == NONE) {
        state->lefts[partner] = (left_vertex){state->lefts[left].depth + 1, 0};
        state->reached[count++] = partner;
      }
    }
  }
  state->reached_count = count;
  return can_grow;
}

/* Matches each vertex on the path along the edge that it tried last, and takes it out of this phase. */
static void flip_path(matching *state, size_t length) {
  for (size_t i = 0; i < length; i++) {
    uint32_t left = state->path[i];
    state->partners[state->graph->edges[state->graph->firsts[left] + state->lefts[left].tried - 1]] = left;
    state->lefts[left].depth = NONE;
  }
}

/* Follows the layers down from `start` to an unmatched right vertex. */
static bool augment(matching *state, uint32_t start) {
  const tw_bigraph *graph = state->graph;
  size_t length = 0;
  state->path[length++] = start;
  while (length > 0) {
    uint32_t left = state->path[length - 1];
    size_t edge = graph->firsts[left] + state->lefts[left].tried;
    if (edge == graph->firsts[left + 1]) {
      length--;
      continue;
    }
    state->lefts[left].tried++;
    uint32_t partner = state->partners[graph->edges[edge]];
    if (partner == NONE) {
      flip_path(state, length);
      return true;
    }
    if (state->lefts[partner].depth == state->lefts[left].depth + 1) state->path[length++] = partner;
  }
  return false;
}

static void match(matching *state) {
  for (size_t i = 0; i < state->graph->rights; i++) state->partners[i] = NONE;
  for (uint32_t i = 0; i < state->graph->lefts; i++) state->unmatched[state->unmatched_count++] = i;
  while (layer(state)) {
    size_t kept = 0;
    for (size_t i = 0; i < state->unmatched_count; i++)
      if (!augment(state, state->unmatched[i])) state->unmatched[kept++] = state->unmatched[i];
    state->unmatched_count = kept;
  }
}

tw_status tw_independent_rights(const tw_allocator *allocator, const tw_bigraph *graph, bool *chosen) {
  matching state = {.graph = graph};
  state.lefts = tw_alloc(allocator, graph->lefts, sizeof *state.lefts);
  state.partners = tw_alloc(allocator, graph->rights + 3 * graph->lefts, sizeof *state.partners);
  bool allocated = state.lefts && state.partners;
  if (allocated) {
    state.unmatched = state.partners + graph->rights;
    state.reached = state.unmatched + graph->lefts;
    state.path = state.reached + graph->lefts;
    match(&state);
    /* The set is the left vertices that the last search reached, and the right vertices that it did not. */
    for (size_t i = 0; i < graph->rights; i++)
      chosen[i] = state.partners[i] == NONE || state.lefts[state.partners[i]].depth == NONE;
  }
  TW_FREE(allocator, state.lefts, state.partners);
  return allocated ? TW_OK : TW_NO_MEMORY;
}
