/* Connected groups, by union-find over the runs of each row and the row above. */
#include "groups.h"

static tw_status list_runs(tw_labelling *work, int32_t y, tw_span *spans) {
  const tw_mask *mask = &work->mask;
  size_t count = tw_list_spans(mask, tw_solid_row(mask, y), y, spans);
  if (!TW_RESERVE(mask->allocator, work->runs, count)) return TW_NO_MEMORY;
  int32_t col = mask->col, row = mask->row + y;
  for (size_t i = 0; i < count; i++)
    work->runs.items[work->runs.count++] =
        (tw_run){col + spans[i].x1, row, spans[i].x2 - spans[i].x1, TW_NO_RUN};
  return TW_OK;
}

static uint32_t find_root(uint32_t *parents, uint32_t label) {
  while (parents[label] != label) label = parents[label] = parents[parents[label]];
  return label;
}

/* The earlier root wins, so a group's root is the label of its first run. */
static uint32_t unite(uint32_t *parents, uint32_t a, uint32_t b) {
  a = find_root(parents, a);
  b = find_root(parents, b);
  uint32_t root = a < b ? a : b;
  parents[a] = parents[b] = root;
  return root;
}

static bool same_tile(const tw_grid *grid, const tw_run *a, const tw_run *b) {
  return ((tw_grid_get(grid, a->col, a->row) ^ tw_grid_get(grid, b->col, b->row)) & TW_MAX_TILE) == 0;
}

/* Labels the last row's runs, which start at `first`, from those of the row above, which start at `previous`.
 * `reach` is 1 if corners connect. */
static tw_status label_row(tw_labelling *work, size_t previous, size_t first, int32_t reach) {
  if (first == work->runs.count) return TW_OK;
  if (!TW_RESERVE(work->mask.allocator, work->parents, work->runs.count - first)) return TW_NO_MEMORY;
  uint32_t *parents = work->parents.items;
  tw_run *runs = work->runs.items;
  const tw_run *above = runs + previous, *above_end = runs + first, *end = runs + work->runs.count;
  bool by_tile = work->mask.cut_left;
  for (tw_run *run = runs + first; run < end; run++) {
    int32_t left = run->col - reach, right = run->col + run->width + reach;
    while (above < above_end && above->col + above->width <= left) above++;
    uint32_t label = TW_NO_RUN;
    for (const tw_run *other = above; other < above_end && other->col < right; other++) {
      if (by_tile && !same_tile(work->grid, run, other)) continue;
      label = label == TW_NO_RUN ? other->next : unite(parents, label, other->next);
    }
    if (label == TW_NO_RUN) {
      label = (uint32_t)work->parents.count++;
      parents[label] = label;
    }
    run->next = label;
  }
  return TW_OK;
}

static tw_status label_runs(tw_labelling *work, tw_grouping grouping, tw_span *spans) {
  size_t previous = 0;
  for (int32_t y = 0; y < work->mask.height; y++) {
    size_t first = work->runs.count;
    TW_TRY(list_runs(work, y, spans));
    if (grouping != TW_SIMPLE) TW_TRY(label_row(work, previous, first, grouping == TW_DIAGONAL));
    previous = first;
  }
  return grouping == TW_SIMPLE ? tw_label_simple(work) : TW_OK;
}

/* Replaces each label's parent with the number of its group, and gives the number of groups. */
static size_t number_groups(uint32_t *parents, size_t count) {
  uint32_t groups = 0;
  for (uint32_t label = 0; label < count; label++)
    parents[label] = parents[label] == label ? groups++ : parents[parents[label]];
  return groups;
}

/* Going backwards leaves each group's list in order. Until the end, width and height hold the far edges. */
static void gather(tw_groups *groups, const uint32_t *group_of_label) {
  for (size_t i = 0; i < groups->count; i++)
    groups->items[i] = (tw_group){{INT32_MAX, 0, INT32_MIN, INT32_MIN}, 0, TW_NO_RUN};
  for (size_t i = groups->run_count; i-- > 0;) {
    tw_run run = groups->runs[i];
    tw_group *group = &groups->items[group_of_label[run.next]];
    groups->runs[i].next = group->first_run;
    group->first_run = (uint32_t)i;
    group->count += (uint32_t)run.width;
    group->bounds.col = (int32_t)tw_min(group->bounds.col, run.col);
    group->bounds.width = (int32_t)tw_max(group->bounds.width, run.col + run.width);
    group->bounds.height = (int32_t)tw_max(group->bounds.height, run.row + 1);
  }
  for (size_t i = 0; i < groups->count; i++) {
    tw_rect *bounds = &groups->items[i].bounds;
    bounds->row = groups->runs[groups->items[i].first_run].row;
    bounds->width -= bounds->col;
    bounds->height -= bounds->row;
  }
}

static tw_status find_groups(tw_labelling *work, tw_grouping grouping, tw_groups *groups) {
  const tw_allocator *allocator = work->mask.allocator;
  tw_span *spans = tw_alloc_spans(&work->mask);
  tw_status status = spans ? label_runs(work, grouping, spans) : TW_NO_MEMORY;
  tw_free(allocator, spans);
  TW_TRY(status);
  size_t count = number_groups(work->parents.items, work->parents.count);
  tw_group *items = tw_alloc(allocator, count, sizeof *items);
  if (!items) return TW_NO_MEMORY;
  *groups = (tw_groups){items, count, work->runs.items, work->runs.count, *allocator};
  work->runs.items = NULL;
  gather(groups, work->parents.items);
  return TW_OK;
}

tw_status tw_find_groups(const tw_grid *grid, const tw_selection *selection, tw_grouping grouping,
                         tw_groups *groups) {
  if ((unsigned)grouping > TW_SIMPLE) return TW_BAD_ARGUMENT;
  tw_labelling work = {.grid = grid};
  tw_status status = tw_mask_init(&work.mask, grid, selection);
  if (status == TW_OK) status = find_groups(&work, grouping, groups);
  tw_free(work.mask.allocator, work.runs.items);
  tw_free(work.mask.allocator, work.parents.items);
  tw_mask_free(&work.mask);
  return status;
}

void tw_groups_free(tw_groups *groups) {
  tw_free(&groups->allocator, groups->items);
  tw_free(&groups->allocator, groups->runs);
  *groups = (tw_groups){0};
}
