/* Which nodes are connected. Those of one area fall into regions, which last until the area changes. Regions
 * are united across the areas' borders, from both ends of a question towards the other, until the two meet or
 * one is found to be enclosed. That is kept until anything changes, so most questions compare two pointers.
 */
#include <string.h>

#include "navigator.h"

typedef struct region {
  struct region *parent; /* itself in the one that stands for all that have been united */
  tw_area *area;
  /* In that one, a list of the members whose areas may not have been joined to their neighbours yet. */
  struct region *first, *next;
} region;

/* One block. */
typedef struct tw_labels {
  uint64_t epoch; /* in which the regions were last united */
  bool joined;    /* whether all of them have been, across the area's border */
  uint32_t count;
  uint16_t *of_node; /* a region's number, from 1 */
  region regions[];
} tw_labels;

static int nodes_in(const tw_area *area, tw_vec cell, tw_vec nodes[TW_CELL_NODES]) {
  const tw_rough_cell *rough = tw_rough_at(area, cell);
  int count = tw_has_cell(area->open, cell.x, cell.y);
  nodes[0] = tw_centre_of(cell.x, cell.y);
  for (int i = 0; rough && i < TW_CELL_NODES; i++)
    if (rough->links[i]) nodes[count++] = tw_node_in(cell, i);
  return count;
}

/* The stack has room for every node. */
static void flood(tw_navigator *navigator, tw_area *area, tw_vec seed, uint16_t label, uint16_t *labels) {
  tw_vec *stack = navigator->stack.items;
  stack[0] = seed;
  labels[tw_node_number(area, seed)] = label;
  for (size_t count = 1; count > 0;) {
    tw_step steps[TW_MOST_STEPS];
    for (int i = tw_steps_from(&navigator->ground, area, stack[--count], false, steps); i-- > 0;) {
      uint16_t *own = steps[i].area == area ? &labels[tw_node_number(area, steps[i].node)] : &label;
      if (*own) continue;
      *own = label;
      stack[count++] = steps[i].node;
    }
  }
}

static tw_status label_area(tw_navigator *navigator, tw_area *area) {
  const tw_allocator *allocator = &navigator->ground.atlas.allocator;
  if (!TW_RESERVE(allocator, navigator->stack, area->node_count)) return TW_NO_MEMORY;
  uint16_t *of_node = tw_alloc_zeroed(allocator, area->node_count, sizeof *of_node), count = 0;
  if (!of_node) return TW_NO_MEMORY;
  for (int i = 0; i < TW_SECTOR * TW_SECTOR; i++) {
    tw_vec nodes[TW_CELL_NODES],
        cell = {area->sector.col * TW_SECTOR + i % TW_SECTOR, area->sector.row * TW_SECTOR + i / TW_SECTOR};
    for (int j = of_node[i] ? 0 : nodes_in(area, cell, nodes); j-- > 0;)
      if (!of_node[tw_node_number(area, nodes[j])]) flood(navigator, area, nodes[j], ++count, of_node);
  }
  size_t size = area->node_count * sizeof *of_node;
  tw_labels *labels = area->labels = tw_alloc(allocator, 1, sizeof *labels + count * sizeof(region) + size);
  if (labels)
    *labels = (tw_labels){.count = count, .of_node = memcpy(labels->regions + count, of_node, size)};
  tw_free(allocator, of_node);
  return labels ? TW_OK : TW_NO_MEMORY;
}

/* False on failure. */
static bool prepare(tw_navigator *navigator, tw_area *area) {
  tw_atlas *atlas = &navigator->ground.atlas;
  if (!area->labels && atlas->status == TW_OK) {
    tw_status status = label_area(navigator, area);
    if (status != TW_OK) atlas->status = status;
  }
  tw_labels *labels = area->labels;
  if (atlas->status != TW_OK || !labels) return false;
  if (labels->epoch == atlas->epoch) return true;
  labels->epoch = atlas->epoch;
  labels->joined = false;
  for (region *own = labels->regions; own < labels->regions + labels->count; own++)
    *own = (region){own, area, own, NULL};
  return true;
}

static region *root_of(region *member) {
  while (member->parent != member) member = member->parent = member->parent->parent;
  return member;
}

static region *region_of(const tw_area *area, tw_vec node) {
  return root_of(&area->labels->regions[area->labels->of_node[tw_node_number(area, node)] - 1]);
}

/* The second is usually new, with a short list. */
static void unite(region *a, region *b) {
  if (a == b) return;
  region **end = &b->first;
  while (*end) end = &(*end)->next;
  *end = a->first;
  a->first = b->first;
  b->parent = a;
}

static void join_cell(tw_navigator *navigator, tw_area *area, tw_vec cell) {
  tw_vec nodes[TW_CELL_NODES];
  tw_step steps[TW_MOST_STEPS];
  for (int i = nodes_in(area, cell, nodes); i-- > 0;)
    for (int j = tw_steps_from(&navigator->ground, area, nodes[i], false, steps); j-- > 0;)
      if (steps[j].area != area && prepare(navigator, steps[j].area))
        unite(region_of(area, nodes[i]), region_of(steps[j].area, steps[j].node));
}

static void join_area(tw_navigator *navigator, tw_area *area) {
  for (int row = 0; row < TW_SECTOR; row++)
    for (int col = 0; col < TW_SECTOR; col += row == 0 || row == TW_IN_SECTOR ? 1 : TW_IN_SECTOR)
      join_cell(navigator, area,
                (tw_vec){area->sector.col * TW_SECTOR + col, area->sector.row * TW_SECTOR + row});
  area->labels->joined = true;
}

/* Of the areas that may lead further, the one nearest to another. NULL if the region is enclosed. */
static tw_area *next_area(region *root, const tw_area *towards) {
  tw_area *nearest = NULL;
  int64_t least = INT64_MAX;
  for (region **link = &root->first; *link;) {
    tw_area *area = (*link)->area;
    if (area->labels->joined) {
      *link = (*link)->next;
      continue;
    }
    tw_vec way = {area->sector.col - towards->sector.col, area->sector.row - towards->sector.row};
    if (tw_dot(way, way) < least) least = tw_dot(way, way), nearest = area;
    link = &(*link)->next;
  }
  return nearest;
}

tw_outcome tw_connection(tw_navigator *navigator, const tw_foothold *a, const tw_foothold *b, bool explore) {
  if (!explore && !(a->area->labels && b->area->labels)) return TW_BLOCKED;
  while (prepare(navigator, a->area) && prepare(navigator, b->area)) {
    region *own = region_of(a->area, a->node), *other = region_of(b->area, b->node);
    if (own == other) return TW_FOUND;
    tw_area *next = own->first && other->first ? next_area(own, b->area) : NULL;
    if (!next) return TW_UNREACHABLE;
    if (!explore) break;
    join_area(navigator, next);
    const tw_foothold *first = a;
    a = b;
    b = first;
  }
  return TW_BLOCKED;
}

tw_status tw_navigator_reachable(tw_navigator *navigator, tw_point from, tw_point to, bool *reachable) {
  TW_TRY(tw_check_place(from));
  TW_TRY(tw_check_place(to));
  tw_navigator_look(navigator);
  tw_foothold start, goal;
  bool found = tw_find_foothold(&navigator->ground, from, &start) &&
               tw_find_foothold(&navigator->ground, to, &goal) &&
               tw_connection(navigator, &start, &goal, true) == TW_FOUND;
  TW_TRY(navigator->ground.atlas.status);
  *reachable = found;
  return TW_OK;
}
