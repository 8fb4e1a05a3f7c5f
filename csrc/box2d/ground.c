/* The driver's methods for terrain: the core's changes go straight into the backend. */
#include "engine.h"

#include "../lua/terrain.h"

#include <math.h>
#include <string.h>

/* Makes sure that an array has an item at `index`, zeroed if it is new. */
#define COVER(allocator, array, index)                                                                       \
  ((index) < (array).count || (TW_RESERVE(allocator, array, (index) + (size_t)1 - (array).count) &&          \
                               (memset((void *)((array).items + (array).count), 0,                           \
                                       ((index) + (size_t)1 - (array).count) * TW_ITEM_SIZE(array)),         \
                                (array).count = (index) + (size_t)1, true)))

static float bounded(double value, double limit) {
  return (float)fmin(fmax(value, 0), limit);
}

static tw_status find_part(twb_engine *engine, twb_ground *ground, const tw_terrain *terrain, uint32_t id,
                           twb_part **part) {
  if (!COVER(&engine->allocator, ground->parts, id)) return TW_NO_MEMORY;
  *part = ground->parts.items[id];
  if (*part) return TW_OK;
  const tw_material *material = tw_terrain_material(terrain, id);
  if (!material) return TW_BAD_ARGUMENT;
  *part = ground->parts.items[id] = tw_alloc(&engine->allocator, 1, sizeof **part);
  if (!*part) return TW_NO_MEMORY;
  **part =
      (twb_part){.friction = bounded(material->friction, TWB_MAX_FACTOR),
                 .restitution = bounded(material->restitution, TWB_MAX_RESTITUTION),
                 .category = (uint16_t)material->category,
                 .mask = (uint16_t)material->mask,
                 .sensor = material->role == TW_SENSOR,
                 .one_way = material->role == TW_ONE_WAY,
                 .y_up = ground->y_up,
                 .belt_speed = (float)tw_belt_speed(material->surface_speed / engine->meter, ground->y_up),
                 .id = ground->id,
                 .body = ground->body,
                 .ground = ground,
                 .material = id};
  engine->sensors += (*part)->sensor;
  return TW_OK;
}

static twb_chunk *find_chunk(const twb_ground *ground, uint32_t id) {
  return id < ground->chunks.count && ground->chunks.items[id].serial ? &ground->chunks.items[id] : NULL;
}

static void remove_chunk(twb_engine *engine, twb_ground *ground, uint32_t id) {
  twb_chunk *chunk = find_chunk(ground, id);
  if (!chunk) return;
  if (!ground->body) twb_remove_body(engine->backend, chunk->handle);
  chunk->serial = 0;
}

static tw_status add_chunk(twb_engine *engine, twb_ground *ground, const tw_change *change) {
  twb_body_def def = {.x = change->origin.x / engine->meter, .y = change->origin.y / engine->meter};
  if (!(fabs(def.x) < 2 * TWB_EXTENT && fabs(def.y) < 2 * TWB_EXTENT)) return TW_OUT_OF_RANGE;
  if (!COVER(&engine->allocator, ground->chunks, change->chunk)) return TW_NO_MEMORY;
  remove_chunk(engine, ground, change->chunk);
  twb_handle body = ground->body ? ground->body->handle : twb_add_body(engine->backend, &def);
  ground->chunks.items[change->chunk] = (twb_chunk){body, {def.x, def.y}, ++ground->serials};
  return TW_OK;
}

/* A piece's shape went with its chunk if that has been removed, whatever holds the chunk's id now. */
static void remove_piece(twb_ground *ground, uint32_t id) {
  if (id >= ground->pieces.count) return;
  twb_piece *piece = &ground->pieces.items[id];
  const twb_chunk *chunk = find_chunk(ground, piece->chunk);
  if (chunk && chunk->serial == piece->chunk_serial) twb_remove_shape(piece->handle, piece->kind);
  piece->chunk_serial = 0;
}

static bool fits(tw_point origin, tw_box box) {
  return origin.x + box.x1 > -TWB_EXTENT && origin.x + box.x2 < TWB_EXTENT &&
         origin.y + box.y1 > -TWB_EXTENT && origin.y + box.y2 < TWB_EXTENT;
}

static tw_status take_on(twb_body *body, const twb_geometry *geometry, tw_box box, const twb_part *part) {
  double reach = hypot(fmax(-box.x1, box.x2), fmax(-box.y1, box.y2));
  if (reach > TWB_MOVING_REACH) return TW_OUT_OF_RANGE;
  body->reach = fmax(body->reach, reach);
  if (geometry->kind == TWB_POLYGON && !part->sensor)
    body->thickness = fminf(body->thickness, geometry->thickness);
  return TW_OK;
}

static tw_status add_piece(twb_engine *engine, twb_ground *ground, const tw_terrain *terrain,
                           const tw_change *change) {
  const twb_chunk *chunk = find_chunk(ground, change->chunk);
  if (!chunk) return TW_BAD_ARGUMENT;
  if (!COVER(&engine->allocator, ground->pieces, change->piece)) return TW_NO_MEMORY;
  twb_part *part = NULL;
  TW_TRY(find_part(engine, ground, terrain, change->material, &part));
  twb_geometry geometry = {.kind = change->type == TW_ADD_CHAIN ? TWB_CHAIN : TWB_POLYGON};
  if (geometry.kind == TWB_CHAIN ? part->sensor : part->one_way && !ground->body) return TW_BAD_ARGUMENT;
  tw_box bounds;
  tw_status status = twb_make_geometry(engine, (const double *)change->points, change->count, engine->meter,
                                       &geometry, &bounds);
  if (status != TW_OK) return status == TW_DEGENERATE ? TW_OK : status; /* a sliver is left out */
  if (!fits(chunk->origin, bounds)) return TW_OUT_OF_RANGE;
  if (ground->body) TW_TRY(take_on(ground->body, &geometry, bounds, part));
  remove_piece(ground, change->piece);
  ground->pieces.items[change->piece] =
      (twb_piece){twb_add_shape(chunk->handle, &geometry, part), chunk->serial, change->chunk, geometry.kind};
  return TW_OK;
}

static double in_metres(double units, double meter) {
  return fmin(fmax(units / meter, -2 * TWB_EXTENT), 2 * TWB_EXTENT);
}

static void wake_in(const twb_engine *engine, tw_box box, double meter) {
  box = (tw_box){in_metres(box.x1, meter), in_metres(box.y1, meter), in_metres(box.x2, meter),
                 in_metres(box.y2, meter)};
  if (engine->dynamic.count > 0 && box.x1 <= box.x2 && box.y1 <= box.y2) twb_wake_box(engine->backend, box);
}

static int wake_box(lua_State *L) {
  double corners[4];
  for (int i = 0; i < 4; i++)
    corners[i] = twl_check_within(L, 2 + i, "point", -TWB_MAX_FACTOR, TWB_MAX_FACTOR);
  wake_in(twb_check_engine(L), (tw_box){corners[0], corners[1], corners[2], corners[3]}, 1);
  return 0;
}

typedef struct delivery {
  twb_engine *engine;
  twb_ground *ground;
  const tw_terrain *terrain;
} delivery;

static tw_status take_change(void *context, const tw_change *change) {
  const delivery *to = context;
  switch (change->type) {
  case TW_ADD_CHUNK: return add_chunk(to->engine, to->ground, change);
  case TW_ADD_CHAIN:
  case TW_ADD_POLYGON: return add_piece(to->engine, to->ground, to->terrain, change);
  case TW_REMOVE_PIECE: remove_piece(to->ground, change->piece); break;
  case TW_REMOVE_CHUNK: remove_chunk(to->engine, to->ground, change->chunk); break;
  default: wake_in(to->engine, change->box, to->engine->meter);
  }
  return TW_OK;
}

static int apply(lua_State *L) {
  twb_engine *engine = twb_check_engine(L);
  uint64_t id = twl_check_id(L, 2);
  tw_terrain *terrain = twl_check_terrain(L, 3);
  twb_ground *ground = tw_table_get(&engine->grounds_by_id, id);
  if (!ground) {
    twb_body *body = lua_isnoneornil(L, 6) ? NULL : tw_table_get(&engine->bodies, twl_check_id(L, 6));
    if (!lua_isnoneornil(L, 6) && (!body || body->ground))
      twl_refuse(L, 6, "id", "that of a live body without terrain");
    twb_check_memory(L, TW_RESERVE(&engine->allocator, engine->grounds, 1));
    twb_check_memory(L, tw_table_reserve(&engine->allocator, &engine->grounds_by_id, 1));
    ground = tw_alloc(&engine->allocator, 1, sizeof *ground);
    twb_check_memory(L, ground != NULL);
    *ground = (twb_ground){.id = id, .y_up = lua_toboolean(L, 4), .body = body};
    if (body) body->ground = ground;
    engine->grounds.items[ground->slot = engine->grounds.count++] = ground;
    tw_table_put(&engine->grounds_by_id, id, ground);
  }
  twl_drain(L, 3, take_change, &(delivery){engine, ground, terrain});
  return 0;
}

static void free_ground(twb_engine *engine, twb_ground *ground) {
  for (size_t i = 0; i < ground->parts.count; i++) {
    if (ground->parts.items[i]) engine->sensors -= ground->parts.items[i]->sensor;
    tw_free(&engine->allocator, ground->parts.items[i]);
  }
  tw_free(&engine->allocator, (void *)ground->parts.items);
  tw_free(&engine->allocator, ground->pieces.items);
  tw_free(&engine->allocator, ground->chunks.items);
  tw_free(&engine->allocator, ground);
}

void twb_forget_ground(twb_engine *engine, twb_ground *ground) {
  twb_ground *last = engine->grounds.items[--engine->grounds.count];
  engine->grounds.items[last->slot = ground->slot] = last;
  tw_table_remove(&engine->grounds_by_id, ground->id);
  if (ground->body) ground->body->ground = NULL;
  free_ground(engine, ground);
}

static int remove_terrain(lua_State *L) {
  twb_engine *engine = twb_check_engine(L);
  twb_ground *ground = tw_table_get(&engine->grounds_by_id, twl_check_id(L, 2));
  if (!ground) return 0;
  for (uint32_t piece = 0; ground->body && piece < ground->pieces.count; piece++) remove_piece(ground, piece);
  for (uint32_t chunk = 0; chunk < ground->chunks.count; chunk++) remove_chunk(engine, ground, chunk);
  twb_forget_ground(engine, ground);
  return 0;
}

void twb_free_grounds(twb_engine *engine) {
  for (size_t i = 0; i < engine->grounds.count; i++) free_ground(engine, engine->grounds.items[i]);
  tw_free(&engine->allocator, (void *)engine->grounds.items);
  tw_table_free(&engine->allocator, &engine->grounds_by_id);
}

const luaL_Reg twb_ground_methods[] = {
    {"apply", apply}, {"wake_box", wake_box}, {"remove_terrain", remove_terrain}, {NULL, NULL}};
