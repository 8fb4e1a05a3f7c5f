/* A navigator's life, and how it finds what has changed. It looks only when a search comes to an area: first
 * at the revisions there, then at what a survey finds, and it builds only the chunks where that differs. */
#include "navigator.h"

#include <stdlib.h>
#include <string.h>

#include "../query/walk.h"

/* What it keeps between calls, and what one call may add. */
enum { KEPT_AREAS = 2048, NEW_AREAS = TW_MAX_NAV_CELLS / TW_SECTOR / TW_SECTOR };

static uint64_t mix_bytes(uint64_t digest, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i += sizeof digest) {
    uint64_t word;
    memcpy(&word, (const char *)bytes + i, sizeof word);
    digest = tw_mix(digest + 1, word);
  }
  return digest;
}

static uint64_t digest_of(const tw_survey *survey) {
  uint64_t digest =
      mix_bytes(0, survey->solid, (size_t)(TW_RINGED + 2 * survey->beyond) * sizeof *survey->solid);
  digest = mix_bytes(digest, survey->walls.items, survey->walls.count * sizeof(tw_wall));
  if (survey->has_costs) digest = mix_bytes(digest, survey->costs, sizeof survey->costs);
  if (survey->has_areas) digest = mix_bytes(digest, survey->inside, sizeof survey->inside);
  return digest | 1;
}

typedef struct obstacle_digest {
  const tw_terrain *own;
  uint64_t sum;
} obstacle_digest;

static void add_to_digest(void *context, const tw_obstacle *obstacle) {
  obstacle_digest *digest = context;
  if (obstacle->terrain == digest->own) return;
  digest->sum +=
      tw_mix(tw_mix(1, obstacle->version), obstacle->terrain ? obstacle->terrain->revisions.latest : 0);
}

/* What follows from an area's chunks. */
static void complete_area(const tw_allocator *allocator, tw_area *area) {
  uint32_t rough = 0;
  area->sector.gates = NULL;
  for (int i = 0; i < TW_AREA_CHUNKS; i++) {
    area->chunks[i].first_rough = rough;
    if (!area->chunks[i].detail) continue;
    rough += area->chunks[i].detail->rough_count;
    area->sector.gates = &area->gates;
  }
  area->node_count = TW_SECTOR * TW_SECTOR + rough * TW_CELL_NODES;
  tw_transpose(&area->sector.even);
  tw_transpose(&area->gates);
  tw_free(allocator, area->labels);
  area->labels = NULL;
}

static tw_status refresh_chunk(tw_navigator *navigator, tw_area *area, int index, uint64_t obstacles) {
  tw_area_chunk *chunk = &area->chunks[index];
  tw_vec first = {area->sector.col * TW_SECTOR + index % TW_AREA_SIDE * TW_CHUNK,
                  area->sector.row * TW_SECTOR + index / TW_AREA_SIDE * TW_CHUNK};
  tw_span cells = tw_span_grow(tw_span_of((tw_rect){first.x, first.y, TW_CHUNK, TW_CHUNK}),
                               tw_survey_margin(&navigator->ground));
  if (chunk->digest && obstacles == area->obstacles &&
      !tw_revised_since(&navigator->terrain->revisions, area->revision, cells))
    return TW_OK;
  TW_TRY(tw_survey_chunk(navigator, first, obstacles != 0));
  uint64_t digest = digest_of(&navigator->survey);
  if (digest == chunk->digest) return TW_OK;
  TW_TRY(tw_build_chunk(navigator, area, chunk));
  chunk->digest = digest;
  area->node_count = 0;
  return TW_OK;
}

static tw_status refresh_area(tw_atlas *atlas, tw_sector *sector) {
  tw_navigator *navigator = (tw_navigator *)atlas;
  tw_area *area = (tw_area *)sector;
  tw_span cells = tw_span_scale(tw_span_at(sector->col, sector->row), TW_SECTOR);
  cells = tw_span_grow(cells, tw_survey_margin(&navigator->ground));
  obstacle_digest obstacles = {navigator->terrain, 0};
  tw_each_obstacle(&navigator->obstacles, tw_world_box(&navigator->ground, cells), &navigator->filter,
                   add_to_digest, &obstacles);
  bool is_current = area->node_count > 0 && obstacles.sum == area->obstacles &&
                    !tw_revised_since(&navigator->terrain->revisions, area->revision, cells);
  for (int i = 0; !is_current && i < TW_AREA_CHUNKS; i++)
    TW_TRY(refresh_chunk(navigator, area, i, obstacles.sum));
  if (area->node_count == 0) complete_area(&atlas->allocator, area);
  area->revision = navigator->revision;
  area->obstacles = obstacles.sum;
  return TW_OK;
}

void tw_navigator_forget(tw_navigator *navigator) {
  tw_atlas_empty(&navigator->ground.atlas, tw_area_release);
  navigator->ground.atlas.epoch++;
}

void tw_navigator_look(tw_navigator *navigator) {
  tw_atlas *atlas = &navigator->ground.atlas;
  uint64_t revision = navigator->terrain->revisions.latest, state = tw_obstacle_state(&navigator->obstacles);
  if (atlas->status != TW_OK || atlas->sectors.count > KEPT_AREAS) tw_navigator_forget(navigator);
  if (revision != navigator->revision || state != navigator->obstacle_state)
    atlas->epoch++, navigator->changes++;
  atlas->status = TW_OK;
  navigator->revision = revision;
  navigator->obstacle_state = state;
}

static void add_to_extent(void *context, const tw_obstacle *obstacle) {
  tw_navigator *navigator = context;
  if (obstacle->terrain == navigator->terrain) return;
  tw_box units, box = obstacle->terrain ? tw_terrain_box(obstacle->terrain) : tw_convex_box(&obstacle->part);
  if (tw_box_to_lattice(navigator->terrain, tw_box_out_of(obstacle->pose, box), &units) == TW_OK)
    navigator->extent = tw_span_join(navigator->extent, tw_cells_under(units));
}

static void find_extent(tw_navigator *navigator) {
  const double FAR = 1e30;
  const tw_terrain *terrain = navigator->terrain;
  tw_span cells = {{0, 0}, {0, 0}};
  for (size_t i = 0; i < terrain->sheets.count; i++) {
    const tw_sheet *sheet = terrain->sheets.items[i];
    cells = tw_span_join(cells, tw_span_join(sheet->cover, tw_sheet_place(sheet, sheet->bounds)));
  }
  for (size_t i = 0; i < terrain->objects.entries.count; i++)
    cells = tw_span_join(cells, *terrain->objects.entries.items[i]->box);
  navigator->extent = cells;
  tw_each_obstacle(&navigator->obstacles, (tw_box){-FAR, -FAR, FAR, FAR}, &navigator->filter, add_to_extent,
                   navigator);
  navigator->extent_epoch = navigator->ground.atlas.epoch;
}

tw_span tw_search_bounds(tw_navigator *navigator, tw_vec a, tw_vec b) {
  if (navigator->extent_epoch != navigator->ground.atlas.epoch) find_extent(navigator);
  a = tw_cell_of(a), b = tw_cell_of(b);
  tw_span cells = tw_span_join(navigator->extent, tw_span_join(tw_span_at(a.x, a.y), tw_span_at(b.x, b.y)));
  return tw_span_grow(cells, tw_survey_margin(&navigator->ground) + 1);
}

tw_status tw_navigator_new(tw_terrain *terrain, double radius, const tw_filter *filter,
                           tw_navigator **navigator) {
  const double THINNEST = 1.0 / 1024; /* in cells: a point would slip between two that meet at a corner */
  double width = terrain->def.cell_width, height = terrain->def.cell_height, cell = tw_lesser(width, height);
  if (!isfinite(radius)) return TW_NOT_FINITE;
  if (radius < 0 || terrain->body.moving) return TW_BAD_ARGUMENT;
  if (radius > TW_MAX_NAV_RADIUS * cell) return TW_TOO_LARGE;
  tw_navigator *made = tw_alloc_zeroed(&terrain->allocator, 1, sizeof *made);
  if (!made) return TW_NO_MEMORY;
  tw_ruler ruler = tw_ruler_of(terrain);
  made->ground = (tw_ground){.atlas = {.allocator = terrain->allocator,
                                       .sector_size = sizeof(tw_area),
                                       .most = KEPT_AREAS + NEW_AREAS,
                                       .bounds = tw_span_grow(tw_span_at(0, 0), TW_LATTICE_LIMIT / TW_SECTOR),
                                       .epoch = 1,
                                       .fill = refresh_area},
                             .origin = ruler.origin,
                             .size = ruler.size,
                             .height = height / width,
                             .radius = tw_greater(radius, THINNEST * cell) / width,
                             .strides = tw_strides_of(width, height, true)};
  made->terrain = terrain;
  made->filter = filter ? *filter : tw_default_filter();
  made->least_cost = 1;
  terrain->revisions.read = true;
  tw_status status = tw_atlas_open(&made->ground.atlas);
  if (status == TW_OK) *navigator = made;
  if (status != TW_OK) tw_navigator_free(made);
  return status;
}

void tw_navigator_free(tw_navigator *navigator) {
  if (!navigator) return;
  tw_allocator allocator = navigator->ground.atlas.allocator;
  const tw_survey *survey = &navigator->survey;
  tw_ground_close(&navigator->ground);
  TW_FREE(&allocator, navigator->costs.items, navigator->stack.items, survey->walls.items,
          survey->listed.items, survey->gaps.items, navigator);
}

static tw_status check_cost(const tw_terrain *terrain, const tw_cost *cost) {
  bool is_factor = cost->factor == INFINITY || (cost->factor >= TW_MIN_COST && cost->factor <= TW_MAX_COST);
  bool is_tile = cost->type == TW_CELL_OWNER && cost->tile > 0 && cost->tile <= TW_MAX_TILE;
  if (!is_factor || !(is_tile || cost->type == TW_OBJECT_OWNER) ||
      cost->count > sizeof cost->cell / sizeof *cost->cell)
    return TW_BAD_ARGUMENT;
  for (size_t i = 0; i < cost->count; i++) TW_TRY(tw_to_units(terrain, cost->cell[i], &(tw_far){0, 0}));
  return TW_OK;
}

tw_status tw_navigator_set_costs(tw_navigator *navigator, const tw_cost *costs, size_t count) {
  tw_atlas *atlas = &navigator->ground.atlas;
  for (size_t i = 0; i < count; i++) TW_TRY(check_cost(navigator->terrain, &costs[i]));
  tw_cost *copy = tw_alloc(&atlas->allocator, count, sizeof *copy);
  if (!copy) return TW_NO_MEMORY;
  navigator->least_cost = 1;
  for (size_t i = 0; i < count; i++) {
    copy[i] = costs[i];
    navigator->least_cost = tw_lesser(navigator->least_cost, (float)costs[i].factor);
  }
  qsort(copy, count, sizeof *copy, tw_compare_costs);
  tw_free(&atlas->allocator, navigator->costs.items);
  navigator->costs.items = copy;
  navigator->costs.count = navigator->costs.capacity = count;
  /* Every chunk is surveyed again, as if the bodies on it had changed. */
  for (size_t i = 0; i < atlas->sectors.capacity; i++)
    if (atlas->sectors.slots[i].value) ((tw_area *)atlas->sectors.slots[i].value)->obstacles = UINT64_MAX;
  atlas->epoch++;
  navigator->changes++;
  return TW_OK;
}
