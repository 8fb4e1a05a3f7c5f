/* Connected groups, by union-find over the runs of each row and the row above. */
#include "groups.h"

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

static bool same_tile(const tw_grid *grid, tw_run a, tw_run b) {
  return ((tw_grid_get(grid, a.col, a.row) ^ tw_grid_get(grid, b.col, b.row)) & TW_MAX_TILE) == 0;
}

/* A row's spans, which end with one far to the right, and where its runs start. */
typedef struct row_runs {
  tw_row_span *spans;
  size_t count, first;
} row_runs;

static tw_status list_row(tw_labelling *work, int32_t y, row_runs *row) {
  const tw_mask *mask = &work->mask;
  size_t count = tw_list_spans(mask, tw_solid_row(mask, y), y, row->spans), first = work->runs.count;
  if (!TW_RESERVE(mask->allocator, work->runs, count)) return TW_NO_MEMORY;
  row->spans[count] = (tw_row_span){INT32_MAX, INT32_MAX};
  *row = (row_runs){row->spans, count, first};
  int32_t left = mask->col, top = mask->row + y;
  for (size_t i = 0; i < count; i++) {
    tw_row_span span = row->spans[i];
    work->runs.items[first + i] = (tw_run){left + span.x1, top, span.x2 - span.x1, TW_NO_RUN};
  }
  work->runs.count += count;
  return TW_OK;
}

/* `reach` is 1 if corners connect. `tiles` is the grid if different tiles are kept apart, or else NULL. */
static TW_ALWAYS_INLINE void label_row(tw_labelling *work, row_runs above, row_runs row, int32_t reach,
                                       const tw_grid *tiles) {
  uint32_t *parents = work->parents.items, labels = (uint32_t)work->parents.count;
  tw_run *runs = work->runs.items + row.first;
  const tw_run *uppers = work->runs.items + above.first;
  for (size_t i = 0, nearest = 0; i < row.count; i++) {
    int32_t left = row.spans[i].x1 - reach, right = row.spans[i].x2 + reach;
    while (above.spans[nearest].x2 <= left) nearest++;
    size_t upper = nearest;
    while (tiles && above.spans[upper].x1 < right && !same_tile(tiles, runs[i], uppers[upper])) upper++;
    if (above.spans[upper].x1 >= right) {
      runs[i].next = parents[labels] = labels;
      labels++;
      continue;
    }
    uint32_t label = uppers[upper].next;
    while (above.spans[++upper].x1 < right)
      if (!tiles || same_tile(tiles, runs[i], uppers[upper]))
        label = unite(parents, label, uppers[upper].next);
    runs[i].next = label;
  }
  work->parents.count = labels;
}

static tw_status label_runs(tw_labelling *work, tw_grouping grouping, row_runs rows[2]) {
  TW_TRY(list_row(work, -1, &rows[1]));
  for (int32_t y = 0; y < work->mask.height; y++) {
    row_runs *row = &rows[y % 2], above = rows[1 - y % 2];
    TW_TRY(list_row(work, y, row));
    if (grouping == TW_SIMPLE || row->count == 0) continue;
    if (!TW_RESERVE(work->mask.allocator, work->parents, row->count)) return TW_NO_MEMORY;
    if (work->mask.cut_left) {
      label_row(work, above, *row, grouping == TW_DIAGONAL, work->grid);
    } else { /* a copy of the loop without the lookups */
      label_row(work, above, *row, grouping == TW_DIAGONAL, NULL);
    }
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

/* Going backwards leaves each group's list in order. Until the end, width and height hold the right edge
 * and the last row. */
static void gather(tw_groups *groups, const uint32_t *group_of_label) {
  tw_group *items = groups->items;
  tw_run *runs = groups->runs;
  for (size_t i = 0; i < groups->count; i++)
    items[i] = (tw_group){{INT32_MAX, 0, INT32_MIN, INT32_MIN}, 0, TW_NO_RUN};
  for (uint32_t i = (uint32_t)groups->run_count; i-- > 0;) {
    tw_run *run = &runs[i];
    tw_group *group = &items[group_of_label[run->next]];
    int32_t left = run->col, right = left + run->width;
    group->count += (uint32_t)run->width;
    group->bounds.col = left < group->bounds.col ? left : group->bounds.col;
    group->bounds.width = right > group->bounds.width ? right : group->bounds.width;
    group->bounds.height = run->row > group->bounds.height ? run->row : group->bounds.height;
    run->next = group->first_run;
    group->first_run = i;
  }
  for (size_t i = 0; i < groups->count; i++) {
    tw_rect *bounds = &items[i].bounds;
    bounds->row = runs[items[i].first_run].row;
    bounds->width -= bounds->col;
    bounds->height -= bounds->row - 1;
  }
}

static tw_status find_groups(tw_labelling *work, tw_grouping grouping, tw_groups *groups) {
  const tw_allocator *allocator = work->mask.allocator;
  row_runs rows[2] = {{.spans = tw_alloc_spans(&work->mask)}, {.spans = tw_alloc_spans(&work->mask)}};
  tw_status status = rows[0].spans && rows[1].spans ? label_runs(work, grouping, rows) : TW_NO_MEMORY;
  TW_FREE(allocator, rows[0].spans, rows[1].spans);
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
  TW_FREE(work.mask.allocator, work.runs.items, work.parents.items);
  tw_mask_free(&work.mask);
  return status;
}

void tw_groups_free(tw_groups *groups) {
  TW_FREE(&groups->allocator, groups->items, groups->runs);
  *groups = (tw_groups){0};
}
