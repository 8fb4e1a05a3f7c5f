/* Moving over the ground: from node to node, and along any line. */
#include "ground.h"

void tw_detail_release(const tw_allocator *allocator, tw_detail *detail) {
  if (detail && --detail->refs == 0) tw_free(allocator, detail);
}

void tw_area_release(const tw_allocator *allocator, tw_sector *sector) {
  tw_area *area = (tw_area *)sector;
  for (int i = 0; i < TW_AREA_CHUNKS; i++) tw_detail_release(allocator, area->chunks[i].detail);
  TW_FREE(allocator, area->labels, area->costs);
}

void tw_ground_close(tw_ground *ground) {
  tw_atlas_empty(&ground->atlas, tw_area_release);
  tw_free(&ground->atlas.allocator, ground->atlas.solid);
}

size_t tw_ground_weight(const tw_ground *ground) {
  return (ground->atlas.sectors.count + 1) * (sizeof(tw_area) + sizeof(double) * TW_SECTOR * TW_SECTOR);
}

static double cost_at(const tw_area *area, tw_vec cell) {
  const tw_detail *detail = tw_chunk_of(area, cell)->detail;
  return detail ? detail->costs[tw_in_chunk(cell)] : 1;
}

/* The solid cells of the 3 x 3 around one, as bits in reading order. */
static uint32_t solid_around(const tw_area *area, tw_vec cell) {
  const uint32_t *rows = tw_chunk_of(area, cell)->solid + (cell.y & (TW_CHUNK - 1));
  int shift = cell.x & (TW_CHUNK - 1);
  return (rows[0] >> shift & 7) | (rows[1] >> shift & 7) << 3 | (rows[2] >> shift & 7) << 6;
}

static uint32_t bit_towards(int dx, int dy) {
  return 1u << (4 + 3 * dy + dx);
}

/* ---- Steps ---- */

static tw_area *area_near(tw_ground *ground, tw_area *area, tw_vec from, tw_vec to) {
  return ((from.x ^ to.x) | (from.y ^ to.y)) & TW_SECTOR ? tw_area_of(ground, to) : area;
}

static tw_step step_to(const tw_ground *ground, tw_vec from, double cost, tw_area *area, tw_vec node) {
  double mean = (cost + cost_at(area, tw_cell_of(node))) / 2;
  return (tw_step){area, node, mean * tw_stride_between(&ground->strides, from, node)};
}

/* A link that leads into an open cell goes on to its centre. Any other counts only if both of its ends have
 * it, which far from the origin is not a given. */
static int steps_from_rough(tw_ground *ground, tw_area *area, tw_vec node, unsigned links, tw_step *steps) {
  tw_vec cell = tw_cell_of(node);
  int count = 0;
  for (; links; links &= links - 1) {
    int d = tw_lowest_bit(links);
    tw_vec to = {node.x + TW_DIRECTIONS[d].x, node.y + TW_DIRECTIONS[d].y}, next = tw_cell_of(to);
    tw_area *there = area_near(ground, area, cell, next);
    const tw_rough_cell *rough = tw_rough_at(there, next);
    if (rough ? rough->links[tw_in_cell(to)] >> (d ^ 4) & 1 : tw_has_cell(there->open, next.x, next.y))
      steps[count++] =
          step_to(ground, node, cost_at(area, cell), there, rough ? to : tw_centre_of(next.x, next.y));
  }
  return count;
}

/* In a chunk without detail, all that is not solid is open, and costs 1. */
static int steps_among_squares(tw_ground *ground, tw_area *area, tw_vec cell, bool diagonal, tw_step *steps) {
  uint32_t open = ~solid_around(area, cell);
  int count = 0;
#pragma GCC unroll 8
  for (int d = 0; d < 8; d++) {
    tw_vec way = TW_DIRECTIONS[d], next = {cell.x + way.x, cell.y + way.y};
    uint32_t needed = bit_towards(way.x, way.y) | bit_towards(way.x, 0) | bit_towards(0, way.y);
    double stride = d % 2 ? ground->strides.slant : way.x ? ground->strides.across : ground->strides.down;
    if (d % 2 && !diagonal) continue;
    steps[count] =
        (tw_step){area_near(ground, area, cell, next), tw_centre_of(next.x, next.y), TW_FINE * stride};
    count += (open & needed) == needed && &steps[count].area->sector != ground->atlas.solid;
  }
  return count;
}

int tw_steps_from(tw_ground *ground, tw_area *area, tw_vec node, bool diagonal, tw_step *steps) {
  tw_vec cell = tw_cell_of(node);
  if (!tw_chunk_of(area, cell)->detail) return steps_among_squares(ground, area, cell, diagonal, steps);
  const tw_rough_cell *rough = tw_rough_at(area, cell);
  if (rough) return steps_from_rough(ground, area, node, rough->links[tw_in_cell(node)], steps);
  double cost = cost_at(area, cell);
  unsigned open = 0;
  int count = 0;
  for (int d = 0; d < 8; d += 2) {
    tw_vec way = TW_DIRECTIONS[d], next = {cell.x + way.x, cell.y + way.y};
    tw_area *there = area_near(ground, area, cell, next);
    if (tw_has_cell(there->open, next.x, next.y)) {
      open |= 0x101u << d;
      steps[count++] = step_to(ground, node, cost, there, tw_centre_of(next.x, next.y));
    }
    rough = tw_rough_at(there, next);
    for (int i = 0; rough && i < TW_FINE; i++) {
      int nearest = way.x + way.y > 0 ? 0 : TW_FINE - 1,
          index = way.x ? i * TW_FINE + nearest : nearest * TW_FINE + i;
      if (rough->links[index] >> (d ^ 4) & 1)
        steps[count++] = step_to(ground, node, cost, there, tw_node_in(next, index));
    }
  }
  for (int d = 1; diagonal && d < 8; d += 2) {
    if ((open >> (d - 1) & 5) != 5) continue;
    tw_vec next = {cell.x + TW_DIRECTIONS[d].x, cell.y + TW_DIRECTIONS[d].y};
    tw_area *there = area_near(ground, area, cell, next);
    if (tw_has_cell(there->open, next.x, next.y))
      steps[count++] = step_to(ground, node, cost, there, tw_centre_of(next.x, next.y));
  }
  return count;
}

/* ---- Lines ---- */

static bool is_within(tw_point a, tw_point b, tw_point point, double reach) {
  tw_point off = tw_off_segment(a, b, point);
  return tw_inner(off, off) < reach * reach;
}

static bool parts(tw_point a, tw_point b, tw_point one, tw_point other) {
  return tw_outer(tw_minus(b, a), tw_minus(one, a)) * tw_outer(tw_minus(b, a), tw_minus(other, a)) < 0;
}

bool tw_passes(const tw_wall *wall, double radius, tw_point a, tw_point b) {
  double reach = radius + wall->radius - TW_GIVE;
  return !(is_within(a, b, wall->a, reach) || is_within(a, b, wall->b, reach) ||
           is_within(wall->a, wall->b, a, reach) || is_within(wall->a, wall->b, b, reach) ||
           (parts(a, b, wall->a, wall->b) && parts(wall->a, wall->b, a, b)));
}

static tw_box box_of(const tw_ground *ground, tw_vec cell) {
  return (tw_box){cell.x, cell.y * ground->height, cell.x + 1, (cell.y + 1) * ground->height};
}

static tw_vec cell_at(const tw_ground *ground, tw_point point) {
  return (tw_vec){(int32_t)floor(point.x), (int32_t)floor(point.y / ground->height)};
}

/* For a stretch that lies within an open cell. */
static bool passes_squares(const tw_ground *ground, tw_vec cell, uint32_t solid, tw_point a, tw_point b) {
  tw_box box = box_of(ground, cell);
  double reach = ground->radius - TW_GIVE;
  /* The cells that the box around the stretch comes near: the middle one, then its columns, then its rows. */
  uint32_t near = bit_towards(0, 0);
  near |= (tw_lesser(a.x, b.x) < box.x1 + reach ? near >> 1 : 0) |
          (tw_greater(a.x, b.x) > box.x2 - reach ? near << 1 : 0);
  near |= (tw_lesser(a.y, b.y) < box.y1 + reach ? near >> 3 : 0) |
          (tw_greater(a.y, b.y) > box.y2 - reach ? near << 3 : 0);
  for (solid &= near; solid; solid &= solid - 1) {
    int bit = tw_lowest_bit(solid);
    bool is_side = bit % 2 == 1;
    if (is_side || is_within(a, b, (tw_point){bit % 3 ? box.x2 : box.x1, bit > 4 ? box.y2 : box.y1}, reach))
      return false;
  }
  return true;
}

static bool passes_walls(const tw_ground *ground, const tw_area *area, tw_vec cell, tw_point a, tw_point b) {
  const tw_rough_cell *rough = tw_rough_at(area, cell);
  const tw_detail *detail = tw_chunk_of(area, cell)->detail;
  for (uint32_t i = 0; rough && i < rough->count; i++)
    if (!tw_passes(&detail->walls[detail->listed[rough->first + i]], ground->radius, a, b)) return false;
  return rough != NULL;
}

double tw_travel(tw_ground *ground, tw_point a, tw_point b) {
  tw_vec cell = cell_at(ground, a);
  tw_point way = tw_minus(b, a);
  tw_box box = box_of(ground, cell);
  /* The fractions of the way at which it next crosses into a column and into a row, and their periods. */
  tw_point next = {way.x != 0 ? ((way.x > 0 ? box.x2 : box.x1) - a.x) / way.x : INFINITY,
                   way.y != 0 ? ((way.y > 0 ? box.y2 : box.y1) - a.y) / way.y : INFINITY};
  tw_point period = {way.x != 0 ? 1 / fabs(way.x) : 0, way.y != 0 ? ground->height / fabs(way.y) : 0};
  tw_area *area = tw_area_of(ground, cell);
  double extra = 0;
  for (double enter = 0;;) {
    double leave = tw_lesser(1, tw_lesser(next.x, next.y));
    if (tw_has_cell(area->open, cell.x, cell.y)) {
      uint32_t solid = solid_around(area, cell);
      if (solid && !passes_squares(ground, cell, solid, tw_along(a, way, enter), tw_along(a, way, leave)))
        return INFINITY;
    } else if (!passes_walls(ground, area, cell, a, b)) {
      return INFINITY;
    }
    extra += (cost_at(area, cell) - 1) * (leave - enter);
    if (leave == 1) return (1 + extra) * tw_distance(a, b);
    tw_vec last = cell;
    if (next.x < next.y)
      cell.x += way.x > 0 ? 1 : -1, next.x += period.x;
    else
      cell.y += way.y > 0 ? 1 : -1, next.y += period.y;
    area = area_near(ground, area, last, cell);
    enter = leave;
  }
}

/* ---- Footholds ---- */

/* The nearest node of a cell, if that is nearer than `least`; with `straight`, of those that can be reached.
 */
static void keep_nearest_node(tw_ground *ground, tw_vec cell, bool straight, double *least,
                              tw_foothold *foothold) {
  tw_area *area = tw_area_of(ground, cell);
  const tw_rough_cell *rough = tw_rough_at(area, cell);
  for (int i = 0; i < (rough ? TW_CELL_NODES : tw_has_cell(area->open, cell.x, cell.y)); i++) {
    tw_vec node = rough ? tw_node_in(cell, i) : tw_centre_of(cell.x, cell.y);
    tw_point at = tw_node_position(ground, node);
    double distance = rough && !rough->links[i] ? INFINITY : tw_distance(at, foothold->place);
    if (distance >= *least || (straight && tw_travel(ground, foothold->place, at) == INFINITY)) continue;
    *least = distance;
    foothold->node = node;
    foothold->area = area;
  }
}

/* Finds the node for a place. Where the disc fits in an open cell, nothing lies between it and the centre. */
static bool join_graph(tw_ground *ground, tw_foothold *foothold) {
  tw_vec cell = cell_at(ground, foothold->place);
  tw_area *area = foothold->area = tw_area_of(ground, cell);
  foothold->node = tw_centre_of(cell.x, cell.y);
  if (tw_has_cell(area->open, cell.x, cell.y))
    return passes_squares(ground, cell, solid_around(area, cell), foothold->place, foothold->place);
  if (!passes_walls(ground, area, cell, foothold->place, foothold->place)) return false;
  double least = INFINITY;
  keep_nearest_node(ground, cell, true, &least, foothold);
  for (int d = 0; d < 8 && least == INFINITY; d++)
    keep_nearest_node(ground, (tw_vec){cell.x + TW_DIRECTIONS[d].x, cell.y + TW_DIRECTIONS[d].y}, true,
                      &least, foothold);
  return least < INFINITY;
}

/* Moves a point onto the free side of the line that parts `seed` from a wall. */
static tw_point kept_off(const tw_wall *wall, double radius, tw_point seed, tw_point point) {
  tw_point off = tw_off_segment(wall->a, wall->b, seed);
  double distance = sqrt(tw_inner(off, off));
  if (distance == 0) return point;
  double lack = radius + wall->radius - distance - tw_inner(tw_minus(point, seed), off) / distance;
  return lack > 0 ? tw_along(point, off, lack / distance) : point;
}

static tw_point kept_off_all(const tw_ground *ground, const tw_area *area, tw_vec cell, double radius,
                             tw_point seed, tw_point point) {
  const tw_rough_cell *rough = tw_rough_at(area, cell);
  const tw_detail *detail = tw_chunk_of(area, cell)->detail;
  for (uint32_t i = 0; rough && i < rough->count; i++)
    point = kept_off(&detail->walls[detail->listed[rough->first + i]], radius, seed, point);
  tw_box box = box_of(ground, cell);
  for (int d = 0; !rough && d < 8; d++) {
    tw_vec way = TW_DIRECTIONS[d < 4 ? 2 * d : 2 * d - 7]; /* sides first, since they may settle a corner */
    tw_wall wall = {{way.x > 0 ? box.x2 : box.x1, way.y > 0 ? box.y2 : box.y1},
                    {way.x < 0 ? box.x1 : box.x2, way.y < 0 ? box.y1 : box.y2},
                    0};
    if (solid_around(area, cell) & bit_towards(way.x, way.y)) point = kept_off(&wall, radius, seed, point);
  }
  return point;
}

/* The place nearest to `wanted` that has the same walls on the same sides as `seed`. A wall's end is round,
 * and two walls push a point back and forth, so this takes some rounds of each. */
static bool settle_with(tw_ground *ground, double radius, tw_point wanted, tw_point seed,
                        tw_foothold *foothold) {
  enum { ROUNDS = 3, PUSHES = 48 };
  bool found = false;
  for (int round = 0; round < ROUNDS; round++) {
    tw_vec cell = cell_at(ground, seed);
    const tw_area *area = tw_area_of(ground, cell);
    tw_foothold tried = {.place = wanted, .moved = true};
    for (int i = 0; i < PUSHES; i++) {
      tw_point before = tried.place;
      tried.place = kept_off_all(ground, area, cell, radius, seed, before);
      if (tw_distance(before, tried.place) < TW_GIVE / 1024) break;
    }
    bool has_stayed = tw_distance(seed, tried.place) < TW_GIVE;
    if (join_graph(ground, &tried)) {
      *foothold = tried;
      found = true;
    }
    if (has_stayed) break;
    seed = tried.place;
    if (tw_distance(seed, wanted) > 2 * tw_greater(1, ground->height)) break;
  }
  return found;
}

/* With a hair to spare if there is room, or a cast to there would graze the wall. */
static bool settle(tw_ground *ground, tw_point wanted, tw_point seed, tw_foothold *foothold) {
  const double HAIR = 1e-6;
  return settle_with(ground, ground->radius + HAIR, wanted, seed, foothold) ||
         settle_with(ground, ground->radius, wanted, seed, foothold);
}

bool tw_find_foothold(tw_ground *ground, tw_point world, tw_foothold *foothold) {
  tw_point wanted = tw_to_ground(ground, world);
  if (!(fabs(wanted.x) < TW_LATTICE_LIMIT && fabs(wanted.y) < TW_LATTICE_LIMIT * ground->height))
    return false;
  *foothold = (tw_foothold){.place = wanted};
  if (join_graph(ground, foothold)) return true;
  /* A disc that leans on a wall stays on its side of it. One with its centre in solid goes by nearby nodes.
   */
  double reach = tw_greater(1, ground->height) * 1.00001, least = reach;
  if (settle(ground, wanted, wanted, foothold) && tw_distance(foothold->place, wanted) < reach) return true;
  tw_vec cell = cell_at(ground, wanted);
  for (int i = 0; i < 9; i++) {
    tw_foothold tried = {.place = wanted, .moved = true};
    double distance = INFINITY;
    keep_nearest_node(ground, (tw_vec){cell.x + i % 3 - 1, cell.y + i / 3 - 1}, false, &distance, &tried);
    if (distance == INFINITY) continue;
    tw_foothold settled = tried;
    tried.place = tw_node_position(ground, tried.node);
    if (settle(ground, wanted, tried.place, &settled) && tw_distance(settled.place, wanted) < distance)
      tried = settled;
    if (tw_distance(tried.place, wanted) >= least) continue;
    least = tw_distance(tried.place, wanted);
    *foothold = tried;
  }
  return least < reach;
}
