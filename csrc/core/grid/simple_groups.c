/* "Simple" groups: a depth-first walk that always goes sideways, and goes down or up only where that row
 * looks like this one. The walk tries right, left, down and up in that order, and the order shapes the
 * groups. Cells of earlier groups count as empty.
 *
 * As nothing stops a sideways step, a group is made of whole runs. */
#include "groups.h"

typedef enum direction { RIGHT, LEFT, DOWN, UP } direction;

static const int STEP_X[] = {1, -1, 0, 0}, STEP_Y[] = {0, 0, 1, -1};

/* A cell on the walk's path is one byte. Its position is found again by stepping back. */
enum {
  MOVES = 0x0F,       /* a bit for each direction still to try */
  SIDES_CLIMB = 0x10, /* cells entered sideways from here may go down and up */
  ARRIVAL_SHIFT = 5   /* above these, the direction that led here */
};

/* The runs that start in one word of the mask. */
typedef struct run_starts {
  uint64_t bits;
  uint32_t first;
} run_starts;

typedef struct walk {
  tw_labelling *work;
  uint64_t *visited; /* laid out like the mask, from row 0 */
  run_starts *starts;
  TW_ARRAY(uint8_t) path;
  TW_ARRAY(uint32_t) members; /* the runs of this group */
  uint32_t tile;
} walk;

static uint32_t tile_at(const walk *state, int32_t x, int32_t y) {
  const tw_mask *mask = &state->work->mask;
  return tw_grid_get(state->work->grid, mask->col + x, mask->row + y) & TW_MAX_TILE;
}

static inline bool is_present(const walk *state, int32_t x, int32_t y) {
  const tw_mask *mask = &state->work->mask;
  return tw_bit(tw_solid_row(mask, y), x) && (!mask->cut_left || tile_at(state, x, y) == state->tile);
}

static tw_row_span span_of(const tw_mask *mask, tw_run run) {
  return (tw_row_span){run.col - mask->col, run.col - mask->col + run.width};
}

static void index_runs(walk *state) {
  const tw_mask *mask = &state->work->mask;
  for (uint32_t i = 0; i < state->work->runs.count; i++) {
    tw_run run = state->work->runs.items[i];
    int32_t x = run.col - mask->col;
    run_starts *word = &state->starts[(run.row - mask->row) * mask->stride + x / 64];
    if (!word->bits) word->first = i;
    word->bits |= (uint64_t)1 << x % 64;
  }
}

static tw_status add_run_starting_at(walk *state, int32_t x, int32_t y) {
  const tw_mask *mask = &state->work->mask;
  run_starts word = state->starts[y * mask->stride + x / 64];
  uint32_t run = word.first + (uint32_t)tw_count_bits(word.bits & ~(UINT64_MAX << x % 64));
  return TW_PUSH(mask->allocator, state->members, run) ? TW_OK : TW_NO_MEMORY;
}

static tw_status enter(walk *state, int32_t x, int32_t y, direction arrival, bool climbs) {
  const tw_mask *mask = &state->work->mask;
  tw_set_bit(state->visited + y * mask->stride, x);
  bool right = is_present(state, x + 1, y), left = is_present(state, x - 1, y);
  bool like_below = right == is_present(state, x + 1, y + 1) && left == is_present(state, x - 1, y + 1);
  bool like_above = right == is_present(state, x + 1, y - 1) && left == is_present(state, x - 1, y - 1);
  bool down = climbs && like_below && is_present(state, x, y + 1);
  bool up = climbs && like_above && is_present(state, x, y - 1);
  int cell = right << RIGHT | left << LEFT | down << DOWN | up << UP | (int)arrival << ARRIVAL_SHIFT;
  if (like_below && like_above) cell |= SIDES_CLIMB;
  if (!left) TW_TRY(add_run_starting_at(state, x, y));
  return TW_PUSH(mask->allocator, state->path, (uint8_t)cell) ? TW_OK : TW_NO_MEMORY;
}

static tw_status walk_from(walk *state, int32_t x, int32_t y) {
  state->tile = tile_at(state, x, y);
  TW_TRY(enter(state, x, y, RIGHT, true));
  while (state->path.count > 0) {
    uint8_t *cell = &state->path.items[state->path.count - 1];
    if (!(*cell & MOVES)) {
      x -= STEP_X[*cell >> ARRIVAL_SHIFT];
      y -= STEP_Y[*cell >> ARRIVAL_SHIFT];
      state->path.count--;
      continue;
    }
    direction move = (direction)tw_lowest_bit(*cell);
    *cell &= *cell - 1;
    if (tw_bit(state->visited + (y + STEP_Y[move]) * state->work->mask.stride, x + STEP_X[move])) continue;
    x += STEP_X[move];
    y += STEP_Y[move];
    TW_TRY(enter(state, x, y, move, move >= DOWN || (*cell & SIDES_CLIMB)));
  }
  return TW_OK;
}

static tw_status label_group(walk *state, tw_run seed) {
  tw_labelling *work = state->work;
  const tw_mask *mask = &work->mask;
  uint32_t label = (uint32_t)work->parents.count;
  if (!TW_PUSH(mask->allocator, work->parents, label)) return TW_NO_MEMORY;
  state->members.count = 0;
  TW_TRY(walk_from(state, seed.col - mask->col, seed.row - mask->row));
  for (size_t i = 0; i < state->members.count; i++) {
    tw_run *run = &work->runs.items[state->members.items[i]];
    run->next = label;
    tw_clear_bits(tw_solid_row(mask, run->row - mask->row), tw_bits_of(span_of(mask, *run)));
  }
  return TW_OK;
}

tw_status tw_label_simple(tw_labelling *work) {
  const tw_allocator *allocator = work->mask.allocator;
  size_t words = (size_t)(work->mask.height * work->mask.stride);
  uint64_t *visited = tw_alloc_zeroed(allocator, words + 1, sizeof *visited);
  walk state = {.work = work, .starts = tw_alloc_zeroed(allocator, words, sizeof(run_starts))};
  tw_status status = visited && state.starts ? TW_OK : TW_NO_MEMORY;
  if (status == TW_OK) {
    state.visited = visited + 1;
    index_runs(&state);
  }
  for (size_t i = 0; i < work->runs.count && status == TW_OK; i++)
    if (work->runs.items[i].next == TW_NO_RUN) status = label_group(&state, work->runs.items[i]);
  TW_FREE(allocator, visited, state.starts, state.path.items, state.members.items);
  return status;
}
