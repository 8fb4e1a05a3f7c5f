/* What a point is inside of: solid, or a sensor region. Chains are hollow, so the engine cannot say. */
#include "state.h"

static bool part_contains(const tw_part *part, tw_point point) {
  bool inside = false;
  for (uint32_t i = part->first[0]; i < part->first[TW_INNER + 1]; i++) {
    tw_vec a = part->segments[i].a, b = part->segments[i].b;
    if (part->segments[i].stroke != TW_AREA || (a.y <= point.y) == (b.y <= point.y)) continue;
    if (a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y) <= point.x) inside = !inside;
  }
  return inside;
}

static tw_status locate(const tw_terrain *terrain, tw_point point, tw_far *cell, tw_point *within) {
  tw_box units;
  TW_TRY(tw_box_to_lattice(terrain, (tw_box){point.x, point.y, point.x, point.y}, &units));
  *cell = tw_cells_under(units).low;
  *within = (tw_point){units.x1 - (double)(cell->x * TW_UNIT), units.y1 - (double)(cell->y * TW_UNIT)};
  return TW_OK;
}

tw_status tw_terrain_contains(tw_terrain *terrain, tw_point point, bool *inside) {
  tw_far cell;
  tw_point within;
  const tw_patch *patch;
  TW_TRY(locate(terrain, point, &cell, &within));
  TW_TRY(tw_patch_at(terrain, cell.x, cell.y, &patch));
  *inside = false;
  for (size_t i = 0; i < patch->count && !*inside; i++) {
    const tw_part *part = &patch->parts[i];
    *inside = tw_role_of(terrain, part->outline) != TW_SENSOR && (part->full || part_contains(part, within));
  }
  return TW_OK;
}

enum { REACH = 32, ACROSS = 2 * REACH + 1, ALL_SIDES = 15, PRESENT = 16 };

/* A bit for each side of the cell that the region touches, and PRESENT if it is there at all. */
static tw_status region_sides(tw_terrain *terrain, uint32_t material, tw_far cell, int *sides) {
  const tw_patch *patch;
  TW_TRY(tw_patch_at(terrain, cell.x, cell.y, &patch));
  const tw_part *part = tw_part_of(patch, tw_outline_of(terrain, material));
  *sides = part ? PRESENT : 0;
  for (int side = TW_TOP; part && side < TW_INNER; side++)
    if (part->first[side] < part->first[side + 1]) *sides |= 1 << side;
  return TW_OK;
}

/* The region's cell at a point that may lie on its rim, or else the cell that is there. */
static tw_status region_cell(tw_terrain *terrain, uint32_t material, tw_point point, tw_far *cell) {
  enum { RIM = TW_UNIT / 256 };
  tw_point within;
  TW_TRY(locate(terrain, point, cell, &within));
  tw_far step = {(within.x > TW_UNIT - RIM) - (within.x < RIM),
                 (within.y > TW_UNIT - RIM) - (within.y < RIM)};
  for (int i = 0; i < 4 && (step.x || step.y); i++) {
    tw_far near = {cell->x + (i & 1 ? step.x : 0), cell->y + (i & 2 ? step.y : 0)};
    int sides;
    TW_TRY(region_sides(terrain, material, near, &sides));
    if (!sides) continue;
    *cell = near;
    break;
  }
  return TW_OK;
}

/* Breadth first. The first cell may just have been dug out of the region, and then leads everywhere. */
static tw_status flood(tw_terrain *terrain, uint32_t material, tw_far from, tw_far to, bool *same) {
  struct {
    int8_t x, y, sides;
  } queue[ACROSS * ACROSS] = {{0, 0, 0}};
  bool seen[ACROSS][ACROSS] = {{false}};
  int sides, count = 1;
  TW_TRY(region_sides(terrain, material, from, &sides));
  queue[0].sides = (int8_t)(sides ? sides : ALL_SIDES);
  seen[REACH][REACH] = true;
  for (int i = 0; i < count && !*same; i++) {
    for (tw_side side = TW_TOP; side < TW_INNER; side++) {
      int x = queue[i].x + tw_beyond(side).x, y = queue[i].y + tw_beyond(side).y;
      if (!(queue[i].sides >> side & 1) || tw_max(tw_abs(x), tw_abs(y)) > REACH || seen[y + REACH][x + REACH])
        continue;
      TW_TRY(region_sides(terrain, material, (tw_far){from.x + x, from.y + y}, &sides));
      if (!(sides >> tw_opposite(side) & 1)) continue;
      seen[y + REACH][x + REACH] = true;
      queue[count].x = (int8_t)x;
      queue[count].y = (int8_t)y;
      queue[count++].sides = (int8_t)sides;
      if (from.x + x == to.x && from.y + y == to.y) *same = true;
    }
  }
  return TW_OK;
}

tw_status tw_terrain_same_region(tw_terrain *terrain, uint32_t material, tw_point a, tw_point b, bool *same) {
  if (material >= terrain->surfaces.count) return TW_BAD_ARGUMENT;
  tw_far from, to;
  TW_TRY(region_cell(terrain, material, a, &from));
  TW_TRY(region_cell(terrain, material, b, &to));
  int64_t apart = tw_max(tw_abs(from.x - to.x), tw_abs(from.y - to.y));
  *same = apart == 0;
  return apart == 0 || apart > REACH ? TW_OK : flood(terrain, material, from, to, same);
}
