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
