#include "space.h"

#include <string.h>

#include "bodies.h"

enum { LEAF_SEGMENTS = 8 };

#define ROOM 0.25 /* the share of its size that a body can move without a new place in the tree */

/* Brings a body's leaf up to date. The tree must have room for it. */
static void list(tw_space *space, body *b) {
  bool wanted = b->enabled && b->tree.root;
  tw_box box = wanted ? tw_box_out_of(b->pose, b->tree.root->box) : b->leaf.box, old = b->leaf.box;
  if (wanted && b->listed && old.x1 <= box.x1 && old.y1 <= box.y1 && old.x2 >= box.x2 && old.y2 >= box.y2)
    return;
  if (b->listed) tw_tree_remove(&space->tree, &b->leaf);
  double room = ROOM * tw_lesser(box.x2 - box.x1, box.y2 - box.y1);
  b->leaf.box = (tw_box){box.x1 - room, box.y1 - room, box.x2 + room, box.y2 + room};
  b->listed = wanted;
  if (wanted) tw_tree_insert(&space->tree, &b->leaf);
}

static bool is_at(const body *b, tw_pose pose) {
  return pose.x == b->pose.x && pose.y == b->pose.y && pose.cos == b->pose.cos && pose.sin == b->pose.sin;
}

static void place(tw_space *space, body *b, tw_pose pose, bool enabled) {
  if (enabled == b->enabled && is_at(b, pose)) return;
  if (b->still) tw_log_body(space, b);
  b->pose = pose;
  b->enabled = enabled;
  b->version = ++space->versions;
  list(space, b);
  if (b->still) tw_log_body(space, b);
}

tw_status tw_space_set_body(tw_space *space, uint64_t id, tw_pose pose, bool enabled) {
  body *b = tw_table_get(&space->bodies, id);
  if (!tw_tree_reserve(&space->allocator, &space->tree, 1)) return TW_NO_MEMORY;
  if (!b) {
    if (!tw_table_reserve(&space->allocator, &space->bodies, 1)) return TW_NO_MEMORY;
    b = tw_alloc_zeroed(&space->allocator, 1, sizeof *b);
    if (!b) return TW_NO_MEMORY;
    tw_table_put(&space->bodies, id, b);
  }
  place(space, b, pose, enabled);
  return TW_OK;
}

/* An engine moves a still body only by trembling, which does not count as a change. */
void tw_space_move_body(tw_space *space, uint64_t id, tw_pose pose) {
  body *b = tw_table_get(&space->bodies, id);
  if (!b || is_at(b, pose)) return;
  b->pose = pose;
  if (!b->still) b->version = ++space->versions;
  list(space, b);
}

static void drop_terrain(tw_space *space, const body *b) {
  size_t kept = 0;
  for (size_t i = 0; i < space->terrains.count; i++)
    if (space->terrains.items[i].body != b) space->terrains.items[kept++] = space->terrains.items[i];
  space->terrains.count = kept;
}

void tw_space_remove_body(tw_space *space, uint64_t id) {
  body *b = tw_table_remove(&space->bodies, id);
  if (!b) return;
  tw_log_body(space, b);
  if (b->listed) tw_tree_remove(&space->tree, &b->leaf);
  if (b->terrain) drop_terrain(space, b);
  tw_tree_free(&space->allocator, &b->tree);
  for (shape *s = b->shapes, *next; s; s = next) {
    next = s->next;
    tw_free(&space->allocator, tw_table_remove(&space->shapes, s->id));
  }
  tw_free(&space->allocator, b);
}

void tw_space_remove_shape(tw_space *space, uint64_t id) {
  shape *s = tw_table_remove(&space->shapes, id);
  if (!s) return;
  tw_log_shape(space, s);
  s->body->version = ++space->versions;
  for (size_t i = 0; i < s->piece_count; i++) tw_tree_remove(&s->body->tree, &s->pieces[i].leaf);
  *(s->previous ? &s->previous->next : &s->body->shapes) = s->next;
  if (s->next) s->next->previous = s->previous;
  list(space, s->body);
  tw_free(&space->allocator, s);
}

static shape *new_shape(const tw_allocator *allocator, const tw_space_shape *def, size_t pieces) {
  shape *s = tw_alloc(allocator, 1, sizeof *s + pieces * sizeof(piece) + def->count * sizeof(tw_point));
  if (!s) return NULL;
  s->def = *def;
  s->def.points = memcpy(s->pieces + pieces, def->points, def->count * sizeof(tw_point));
  s->piece_count = pieces;
  for (size_t i = 0; i < pieces; i++) {
    size_t first = i * LEAF_SEGMENTS;
    int count = (int)tw_min((int64_t)(def->count - first), LEAF_SEGMENTS + 1);
    tw_convex part = {s->def.points + first, count, def->radius};
    s->pieces[i] = (piece){{.box = tw_convex_box(&part)}, s, part};
  }
  return s;
}

tw_status tw_space_set_shape(tw_space *space, uint64_t id, uint64_t body_id, const tw_space_shape *def) {
  const tw_allocator *allocator = &space->allocator;
  body *b = tw_table_get(&space->bodies, body_id);
  if (!b || def->count < (def->chain ? 2 : 1) || (!def->chain && def->count > TW_CONVEX_POINTS))
    return TW_BAD_ARGUMENT;
  size_t pieces = def->chain ? (def->count + LEAF_SEGMENTS - 2) / LEAF_SEGMENTS : 1;
  bool room = tw_table_reserve(allocator, &space->shapes, 1) &&
              tw_tree_reserve(allocator, &b->tree, pieces) && tw_tree_reserve(allocator, &space->tree, 1);
  shape *s = room ? new_shape(allocator, def, pieces) : NULL;
  if (!s) return TW_NO_MEMORY;
  tw_space_remove_shape(space, id);
  s->id = id;
  s->body = b;
  s->previous = NULL;
  s->next = b->shapes;
  if (b->shapes) b->shapes->previous = s;
  b->shapes = s;
  tw_table_put(&space->shapes, id, s);
  for (size_t i = 0; i < pieces; i++) tw_tree_insert(&b->tree, &s->pieces[i].leaf);
  b->version = ++space->versions;
  list(space, b);
  tw_log_shape(space, s);
  return TW_OK;
}

tw_status tw_space_add_terrain(tw_space *space, uint64_t id, uint64_t body_id, tw_terrain *const *terrain) {
  body *b = tw_table_get(&space->bodies, body_id);
  if (!b) return TW_BAD_ARGUMENT;
  if (!TW_RESERVE(&space->allocator, space->terrains, 1)) return TW_NO_MEMORY;
  tw_log_body(space, b);
  if (b->terrain) drop_terrain(space, b);
  space->terrains.items[space->terrains.count++] = (tw_space_terrain){id, b};
  b->terrain = terrain;
  b->version = ++space->versions;
  tw_log_body(space, b);
  return TW_OK;
}

void tw_space_free(tw_space *space) {
  tw_tree_free(&space->allocator, &space->tree);
  TW_EACH_SLOT (slot, space->bodies) tw_tree_free(&space->allocator, &((body *)slot->value)->tree);
  tw_table_free_all(&space->allocator, &space->bodies);
  tw_table_free_all(&space->allocator, &space->shapes);
  tw_free(&space->allocator, space->terrains.items);
  *space = (tw_space){0};
}

/* ---- Searching ---- */

const tw_pose *tw_space_ignore(tw_space *space, uint64_t id) {
  body *b = tw_table_get(&space->bodies, id);
  if (b) b->hidden_from = space->queries + 1;
  return b ? &b->pose : NULL;
}

void tw_space_ignore_moving(tw_space *space) {
  space->still_query = space->queries + 1;
}

static void test_convex(tw_query *query, const tw_convex *part, const tw_space_shape *def) {
  tw_hit hit = {0};
  bool moves = tw_query_moves(query), one_way = def->up.x != 0 || def->up.y != 0;
  if (!moves) {
    if (!tw_overlaps_convex(query, part)) return;
    tw_nearest_on(query, part, &hit);
  } else if (def->chain) {
    tw_face face = {part->points[0], part->points[1]};
    if (one_way && !tw_faces_up(query, tw_outward(tw_minus(face.b, face.a)), def->up)) return;
    if (!tw_hits_face(query, face, one_way ? TW_ONE_SIDED : TW_BACKED, &hit)) return;
  } else if (!tw_hits_convex(query, part, def->up, &hit)) {
    return;
  }
  tw_query_offer(query, &hit, TW_ONE_SHAPE, def->chain ? (uint64_t)(part->points - def->points) : 0);
}

static void visit_faces(tw_query *query, const tw_convex *part, const tw_space_shape *def) {
  tw_facet facet = {.shape = *part, .one_way = def->up.x != 0 || def->up.y != 0};
  if (part->radius > 0) query->visit(query, &facet);
  for (int i = 0; part->radius == 0 && i < part->count - def->chain; i++) {
    const tw_point ends[] = {part->points[i], part->points[(i + 1) % part->count]};
    facet.shape = (tw_convex){ends, 2, 0};
    facet.normal = tw_outward(tw_minus(ends[1], ends[0]));
    if (!facet.one_way || tw_faces_up(query, facet.normal, def->up)) query->visit(query, &facet);
  }
}

static void visit_piece(void *context, tw_node *leaf) {
  tw_query *query = context;
  const piece *p = (const piece *)leaf;
  const tw_space_shape *def = &p->shape->def;
  if (!tw_filter_admits(&query->filter, def->category, def->mask, def->sensor)) return;
  query->id = p->shape->id;
  if (query->quest == TW_FACES)
    visit_faces(query, &p->part, def);
  else if (!def->chain)
    test_convex(query, &p->part, def);
  else
    for (int i = 0; i + 1 < p->part.count; i++)
      test_convex(query, &(tw_convex){p->part.points + i, 2, 0}, def);
}

typedef struct body_query {
  tw_query *query;
  uint64_t number;
  bool only_still;
} body_query;

static bool is_hidden(const body_query *bodies, const body *b) {
  return b->hidden_from == bodies->number || (bodies->only_still && !b->still);
}

static void visit_body(void *context, tw_node *leaf) {
  const body_query *bodies = context;
  const body *b = (const body *)leaf;
  tw_query *query = bodies->query;
  if (is_hidden(bodies, b)) return;
  tw_query_enter(query, b->pose);
  tw_tree_search(&b->tree, query->local, &query->limit, visit_piece, query);
}

/* Terrain comes first, since it usually cuts a ray short. */
tw_status tw_space_ask(tw_space *space, tw_query *query) {
  space->queries++;
  body_query bodies = {query, space->queries, space->still_query == space->queries};
  if (!tw_query_begin(query)) return query->status;
  for (size_t i = 0; i < space->terrains.count && query->quest != TW_TOUCHES; i++) {
    const tw_space_terrain *entry = &space->terrains.items[i];
    tw_terrain *terrain = *entry->body->terrain;
    if (!terrain || !entry->body->enabled || is_hidden(&bodies, entry->body)) continue;
    query->id = entry->id;
    tw_pose pose = entry->body->pose;
    if (!tw_probe_nears(&query->probe, tw_box_out_of(pose, tw_terrain_box(terrain)), query->limit)) continue;
    tw_query_enter(query, pose);
    tw_query_terrain(query, terrain);
  }
  tw_tree_search(&space->tree, &query->probe, &query->limit, visit_body, &bodies);
  return tw_query_end(query);
}
