/* The shortest way over a grid's cells. Each page becomes a sector when the search reaches it. */
#include "../grid/mask.h"
#include "jump.h"

typedef struct grid_atlas {
  tw_atlas atlas;
  const tw_grid *grid;
  tw_chooser chooser;
} grid_atlas;

static tw_status fill_from_page(tw_atlas *atlas, tw_sector *sector) {
  const grid_atlas *own = (grid_atlas *)atlas;
  tw_pack_page(&own->chooser, own->grid, sector->col, sector->row, sector->even[0], 1);
  tw_transpose(&sector->even);
  return TW_OK;
}

static bool is_walkable(tw_atlas *atlas, tw_corner cell) {
  return tw_has_cell(tw_sector_of(atlas, cell.x, cell.y)->even[0], cell.x, cell.y);
}

static tw_status find_way(tw_astar *search, tw_corner from, tw_corner to, tw_points *points,
                          tw_route *route) {
  tw_atlas *atlas = search->atlas;
  bool fits = is_walkable(atlas, from) && is_walkable(atlas, to);
  if (fits) {
    search->goal = tw_centre_of(to.x, to.y);
    tw_astar_start(search, tw_centre_of(from.x, from.y));
    (void)tw_astar_run(search, SIZE_MAX);
  }
  TW_TRY(atlas->status);
  if (!search->found) {
    *route = (tw_route){.outcome = fits ? TW_UNREACHABLE : TW_BLOCKED};
    return TW_OK;
  }
  TW_TRY(tw_astar_trace(search, points));
  for (size_t i = 0; i < points->count; i++)
    points->items[i] = (tw_point){floor(points->items[i].x / TW_FINE), floor(points->items[i].y / TW_FINE)};
  tw_finish_route(&atlas->allocator, points, route);
  return TW_OK;
}

tw_status tw_grid_path(const tw_grid *grid, const tw_selection *selection, bool diagonal, tw_corner from,
                       tw_corner to, tw_route *route) {
  static const uint32_t EMPTY = 0;
  static const tw_selection EMPTY_CELLS = {&EMPTY, 1, false};
  const tw_allocator *allocator = &grid->cells.allocator;
  grid_atlas own = {.atlas = {.allocator = *allocator,
                              .sector_size = sizeof(tw_sector),
                              .most = SIZE_MAX,
                              .bounds = tw_span_of(tw_grid_pages(grid)),
                              .epoch = 1,
                              .fill = fill_from_page},
                    .grid = grid};
  tw_astar search = {.atlas = &own.atlas,
                     .strides = tw_strides_of(1, 1, diagonal),
                     .diagonal = diagonal,
                     .bounds = tw_span_of(grid->bounds),
                     .least_cost = 1};
  tw_points points = {0};
  if (!selection || !selection->only) selection = &EMPTY_CELLS;
  tw_status status = tw_chooser_init(&own.chooser, allocator, selection);
  if (status == TW_OK) status = tw_atlas_open(&own.atlas);
  if (status == TW_OK) status = find_way(&search, from, to, &points, route);
  tw_astar_free(&search);
  tw_atlas_empty(&own.atlas, NULL);
  TW_FREE(allocator, own.atlas.solid, own.chooser.only, points.items);
  return status;
}
