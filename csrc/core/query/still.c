/* The bodies of a space that stand still, and the log of where they have changed. */
#include "bodies.h"
#include "walk.h"

static void log_box(tw_space *space, const body *b, tw_box own) {
  if (b->still && b->enabled)
    space->changes[++space->revision % TW_SPACE_CHANGES] = tw_box_out_of(b->pose, own);
}

void tw_log_shape(tw_space *space, const shape *s) {
  log_box(space, s->body, tw_convex_box(&(tw_convex){s->def.points, (int)s->def.count, s->def.radius}));
}

/* A terrain's box only grows, and is remembered for when the terrain has been freed. */
static void catch_up(body *b) {
  tw_terrain *terrain = *b->terrain;
  b->logged = terrain ? terrain->revisions.latest : UINT64_MAX;
  if (!terrain) return;
  terrain->revisions.read = true;
  b->terrain_box = tw_terrain_box(terrain);
}

void tw_log_body(tw_space *space, body *b) {
  if (!b->still) return;
  if (b->tree.root) log_box(space, b, b->tree.root->box);
  if (!b->terrain) return;
  catch_up(b);
  log_box(space, b, b->terrain_box);
}

void tw_space_set_still(tw_space *space, uint64_t id, bool still) {
  body *b = tw_table_get(&space->bodies, id);
  if (!b || b->still == still) return;
  b->still = true;
  tw_log_body(space, b);
  b->still = still;
}

static void log_edits(tw_space *space, body *b) {
  const tw_terrain *terrain = *b->terrain;
  if (b->logged == (terrain ? terrain->revisions.latest : UINT64_MAX)) return;
  if (!terrain || !tw_revised_cells(&terrain->revisions, b->logged + 1)) {
    tw_log_body(space, b);
    return;
  }
  tw_ruler ruler = tw_ruler_of(terrain);
  while (b->logged < terrain->revisions.latest)
    log_box(space, b,
            tw_box_of_cells(&ruler, tw_span_of(*tw_revised_cells(&terrain->revisions, ++b->logged))));
  catch_up(b);
}

uint64_t tw_space_revise(tw_space *space) {
  for (size_t i = 0; i < space->terrains.count; i++)
    if (space->terrains.items[i].body->still) log_edits(space, space->terrains.items[i].body);
  return space->revision;
}

/* ---- Obstacles ---- */

uint64_t tw_obstacle_state(const tw_obstacles *obstacles) {
  if (!obstacles->space) return 0;
  uint64_t state = tw_space_revise(obstacles->space);
  for (size_t i = 0; i < obstacles->count; i++) {
    const body *b = tw_table_get(&obstacles->space->bodies, obstacles->avoided[i]);
    state = tw_mix(state + 1, b ? b->version : 0);
    if (b && b->terrain && *b->terrain) state = tw_mix(state + 1, (*b->terrain)->revisions.latest);
  }
  return state;
}

typedef struct tour {
  tw_probe probe;
  const tw_filter *filter; /* NULL for every shape */
  tw_obstacle_visitor *visit;
  void *context;
} tour;

static void visit_piece(void *context, tw_node *leaf) {
  const tour *t = context;
  const piece *p = (const piece *)leaf;
  const tw_space_shape *def = &p->shape->def;
  if (t->filter && !tw_filter_admits(t->filter, def->category, def->mask, def->sensor)) return;
  t->visit(t->context,
           &(tw_obstacle){p->shape->body->pose, p->shape->body->version, NULL, p->part, def->chain});
}

static void visit_shapes(tour *t, const body *b) {
  tw_tree_search(&b->tree, &(tw_probe){.box = tw_box_into(b->pose, t->probe.box)}, &(double){1}, visit_piece,
                 t);
}

static void visit_still_shapes(void *context, tw_node *leaf) {
  if (((const body *)leaf)->still) visit_shapes(context, (const body *)leaf);
}

static void visit_terrain(const tour *t, const body *b) {
  tw_terrain *terrain = b->terrain && b->enabled ? *b->terrain : NULL;
  if (terrain && tw_probe_nears(&t->probe, tw_box_out_of(b->pose, tw_terrain_box(terrain)), 1))
    t->visit(t->context, &(tw_obstacle){.pose = b->pose, .version = b->version, .terrain = terrain});
}

void tw_each_obstacle(const tw_obstacles *obstacles, tw_box box, const tw_filter *filter,
                      tw_obstacle_visitor *visit, void *context) {
  const tw_space *space = obstacles->space;
  if (!space) return;
  tour t = {{.box = box}, filter, visit, context};
  for (size_t i = 0; i < space->terrains.count; i++)
    if (space->terrains.items[i].body->still) visit_terrain(&t, space->terrains.items[i].body);
  tw_tree_search(&space->tree, &t.probe, &(double){1}, visit_still_shapes, &t);
  t.filter = NULL;
  for (size_t i = 0; i < obstacles->count; i++) {
    const body *b = tw_table_get(&space->bodies, obstacles->avoided[i]);
    if (!b || !b->enabled) continue;
    visit_terrain(&t, b);
    visit_shapes(&t, b);
  }
}
