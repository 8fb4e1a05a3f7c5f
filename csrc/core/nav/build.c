/* Turns a survey into a chunk's cells and nodes. Neighbouring chunks agree on the ring between them, since
 * each has surveyed all that is within the disc's reach of it. */
#include <string.h>

#include "navigator.h"

/* Bits by row, of the chunk and its ring. */
typedef struct builder {
  const tw_ground *ground;
  tw_survey *survey;
  uint32_t solid[TW_RINGED], rough[TW_RINGED], dear[TW_RINGED];
} builder;

static bool is_solid(const tw_survey *survey, int axis, int line, int along) {
  return (axis ? survey->solid[along] >> line : survey->solid[line] >> along) & 1;
}

/* Adds a wall for each straight stretch between solid cells and others. */
static tw_status add_square_walls(builder *b) {
  tw_survey *survey = b->survey;
  int span = TW_RINGED + 2 * survey->beyond;
  tw_vec first = {survey->corner.x - survey->beyond, survey->corner.y - survey->beyond};
  for (int axis = 0; axis < 2; axis++) {
    for (int line = 1; line < span; line++) {
      for (int from = 0, to = 0; from < span; from = ++to) {
        while (to < span && is_solid(survey, axis, line - 1, to) != is_solid(survey, axis, line, to)) to++;
        tw_wall wall = {
            {first.x + (axis ? line : from), (first.y + (axis ? from : line)) * b->ground->height},
            {first.x + (axis ? line : to), (first.y + (axis ? to : line)) * b->ground->height},
            0};
        if (to > from && !TW_PUSH(&b->ground->atlas.allocator, survey->walls, wall)) return TW_NO_MEMORY;
      }
    }
  }
  return TW_OK;
}

/* Whether a wall goes into a cell that is grown by `reach` on each side. */
static bool nears(const builder *b, const tw_wall *wall, int col, int row, double reach) {
  double height = b->ground->height;
  tw_point centre = {b->survey->corner.x + col + 0.5, (b->survey->corner.y + row + 0.5) * height};
  tw_point half = {0.5 + reach + wall->radius, height / 2 + reach + wall->radius};
  tw_point a = tw_minus(wall->a, centre), c = tw_minus(wall->b, centre), along = tw_minus(c, a);
  return tw_lesser(a.x, c.x) < half.x && tw_greater(a.x, c.x) > -half.x && tw_lesser(a.y, c.y) < half.y &&
         tw_greater(a.y, c.y) > -half.y &&
         fabs(tw_outer(along, a)) <= fabs(along.y) * half.x + fabs(along.x) * half.y;
}

static int within_ring(double cell) {
  return (int)tw_greater(0, tw_lesser(TW_RINGED, floor(cell)));
}

static void roughen(builder *b, const tw_wall *wall) {
  double reach = b->ground->radius + wall->radius, height = b->ground->height;
  tw_vec corner = b->survey->corner;
  int left = within_ring(tw_lesser(wall->a.x, wall->b.x) - reach - corner.x);
  int right = within_ring(tw_greater(wall->a.x, wall->b.x) + reach - corner.x + 1);
  int bottom = within_ring((tw_greater(wall->a.y, wall->b.y) + reach) / height - corner.y + 1);
  for (int row = within_ring((tw_lesser(wall->a.y, wall->b.y) - reach) / height - corner.y); row < bottom;
       row++)
    for (int col = left; col < right; col++)
      if (!((b->rough[row] | b->solid[row]) >> col & 1) &&
          nears(b, wall, col, row, b->ground->radius - TW_GIVE))
        b->rough[row] |= 1u << col;
}

static tw_status classify(builder *b) {
  tw_survey *survey = b->survey;
  bool is_wide = b->ground->radius - TW_GIVE > tw_lesser(1, b->ground->height) / 2;
  for (int row = 0; row < TW_RINGED; row++) {
    b->solid[row] =
        (uint32_t)(survey->solid[row + survey->beyond] >> survey->beyond & tw_bit_span(0, TW_RINGED));
    for (int col = 0; (survey->has_areas || survey->has_costs) && col < TW_RINGED; col++) {
      if (b->solid[row] >> col & 1) continue;
      if (survey->has_areas && survey->inside[row * TW_FINE][col * TW_FINE]) b->rough[row] |= 1u << col;
      if (survey->has_costs && survey->costs[row][col] != 0 && survey->costs[row][col] != 1)
        b->dear[row] |= 1u << col;
    }
  }
  size_t shaped = survey->walls.count;
  if (is_wide || shaped > 0) TW_TRY(add_square_walls(b));
  for (size_t i = 0; i < (is_wide ? survey->walls.count : shaped); i++) roughen(b, &survey->walls.items[i]);
  return TW_OK;
}

/* `node` is counted from the ring's first. */
static uint8_t links_of(const builder *b, const tw_rough_cell *cell, tw_vec node) {
  const tw_survey *survey = b->survey;
  const tw_ground *ground = b->ground;
  if (survey->has_areas && survey->inside[node.y][node.x]) return 0;
  tw_vec first = {survey->corner.x * TW_FINE, survey->corner.y * TW_FINE};
  tw_point from = tw_node_position(ground, (tw_vec){first.x + node.x, first.y + node.y});
  double *gaps = survey->gaps.items;
  const uint32_t *listed = survey->listed.items;
  for (uint32_t i = 0; i < cell->count; i++) {
    const tw_wall *wall = &survey->walls.items[listed[cell->first + i]];
    tw_point off = tw_off_segment(wall->a, wall->b, from);
    gaps[i] = sqrt(tw_inner(off, off)) - wall->radius - ground->radius;
    if (gaps[i] < -TW_GIVE) return 0;
  }
  unsigned links = 0;
  for (int d = 0; d < 8; d++) {
    tw_vec end = {node.x + TW_DIRECTIONS[d].x, node.y + TW_DIRECTIONS[d].y}, next = tw_cell_of(end);
    bool is_rough = b->rough[next.y] >> next.x & 1,
         passes = is_rough || !(d % 2 || b->solid[next.y] >> next.x & 1);
    if (!is_rough) end = tw_centre_of(next.x, next.y);
    tw_point to = tw_node_position(ground, (tw_vec){first.x + end.x, first.y + end.y});
    double length = tw_stride_between(&ground->strides, node, end);
    for (uint32_t i = 0; passes && i < cell->count; i++)
      passes = gaps[i] >= length ||
               tw_passes(&survey->walls.items[listed[cell->first + i]], ground->radius, from, to);
    links |= (unsigned)passes << d;
  }
  return (uint8_t)links;
}

static tw_status make_rough_cell(builder *b, int col, int row, tw_rough_cell *cell) {
  tw_survey *survey = b->survey;
  const tw_allocator *allocator = &b->ground->atlas.allocator;
  double reach = b->ground->radius + tw_greater(1, b->ground->height) / TW_FINE;
  cell->first = (uint32_t)survey->listed.count;
  for (uint32_t i = 0; i < survey->walls.count; i++)
    if (nears(b, &survey->walls.items[i], col, row, reach) && !TW_PUSH(allocator, survey->listed, i))
      return TW_NO_MEMORY;
  cell->count = (uint32_t)survey->listed.count - cell->first;
  if (!TW_RESERVE(allocator, survey->gaps, cell->count)) return TW_NO_MEMORY;
  for (int i = 0; i < TW_CELL_NODES; i++)
    cell->links[i] = links_of(b, cell, tw_node_in((tw_vec){col, row}, i));
  return TW_OK;
}

static tw_status make_detail(builder *b, tw_detail **made) {
  tw_survey *survey = b->survey;
  tw_detail detail = {.refs = 1};
  survey->listed.count = 0;
  for (int i = 0; i < TW_CHUNK_CELLS; i++) {
    int col = i % TW_CHUNK + 1, row = i / TW_CHUNK + 1;
    detail.costs[i] = b->dear[row] >> col & 1 ? survey->costs[row][col] : 1;
    if (!(b->rough[row] >> col & 1)) continue;
    detail.numbers[i] = (uint8_t)detail.rough_count;
    TW_TRY(make_rough_cell(b, col, row, &survey->cells[detail.rough_count++]));
  }
  size_t walls = survey->walls.count * sizeof(tw_wall), cells = detail.rough_count * sizeof(tw_rough_cell);
  size_t listed = survey->listed.count * sizeof(uint32_t);
  *made = tw_alloc(&b->ground->atlas.allocator, 1, sizeof detail + walls + cells + listed);
  if (!*made) return TW_NO_MEMORY;
  char *block = (char *)(*made)->walls;
  (void)tw_copy_into(&block, survey->walls.items, walls);
  detail.cells = tw_copy_into(&block, survey->cells, cells);
  detail.listed = tw_copy_into(&block, survey->listed.items, listed);
  **made = detail;
  return TW_OK;
}

/* Puts a row of the ringed chunk, less the ring, into a row of the area. */
static void put(uint64_t *word, int shift, uint32_t bits) {
  uint64_t own = tw_bit_span(shift, shift + TW_CHUNK);
  *word = (*word & ~own) | ((uint64_t)(bits >> 1) << shift & own);
}

tw_status tw_build_chunk(tw_navigator *navigator, tw_area *area, tw_area_chunk *chunk) {
  builder b = {.ground = &navigator->ground, .survey = &navigator->survey};
  TW_TRY(classify(&b));
  uint32_t uneven[TW_RINGED], any = 0;
  for (int row = 0; row < TW_RINGED; row++) any |= uneven[row] = b.rough[row] | b.dear[row];
  tw_detail *detail = NULL;
  if (any) TW_TRY(make_detail(&b, &detail));
  tw_detail_release(&b.ground->atlas.allocator, chunk->detail);
  chunk->detail = detail;
  memcpy(chunk->solid, b.solid, sizeof b.solid);
  int shift = (b.survey->corner.x + 1) & TW_IN_SECTOR, top = (b.survey->corner.y + 1) & TW_IN_SECTOR;
  for (int row = 1; row <= TW_CHUNK; row++, top++) {
    uint32_t open = ~(b.solid[row] | b.rough[row]), even = open & ~b.dear[row];
    uint32_t beside = uneven[row - 1] | uneven[row] | uneven[row + 1];
    put(&area->open[top], shift, open);
    put(&area->rough[top], shift, b.rough[row]);
    put(&area->sector.even[0][top], shift, even);
    put(&area->gates[0][top], shift, even & (beside | beside << 1 | beside >> 1));
  }
  return TW_OK;
}
