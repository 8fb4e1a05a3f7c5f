/* The module tileweld.engine: a driver's life and its step. */
#include "engine.h"

#include "../core/base/bits.h"
#include "../lua/heap.h"
#include "../lua/space.h"
#include "../lua/terrain.h"

#include <math.h>
#include <stddef.h>

#define ENGINE "tileweld.Engine " TW_VERSION

twb_engine *twb_check_engine(lua_State *L) {
  twb_engine *engine = twl_test_userdata(L, 1, ENGINE);
  if (!engine || !engine->backend) twl_refuse(L, 1, "self", "a live engine");
  return engine;
}

/* Gives nothing when Box2D has no room for another world. */
static int engine_new(lua_State *L) {
  double gravity_x = twl_check_within(L, 1, "gravity", -TWB_MAX_FACTOR, TWB_MAX_FACTOR);
  double gravity_y = twl_check_within(L, 2, "gravity", -TWB_MAX_FACTOR, TWB_MAX_FACTOR);
  double meter = twl_check_within(L, 3, "meter", 1 / TWB_MAX_FACTOR, TWB_MAX_FACTOR);
  twb_engine *engine = twl_push_userdata(L, ENGINE, sizeof *engine);
  *engine =
      (twb_engine){.backend = twb_open(gravity_x, gravity_y), .allocator = twl_allocator(L), .meter = meter};
  return engine->backend != NULL;
}

static int engine_destroy(lua_State *L) {
  twb_engine *engine = twl_test_userdata(L, 1, ENGINE);
  if (!engine || !engine->backend) return 0;
  twb_close(engine->backend);
  twb_free_bodies(engine);
  twb_free_grounds(engine);
  tw_free(&engine->allocator, engine->points.items);
  tw_free(&engine->allocator, engine->backlog.items);
  *engine = (twb_engine){0};
  return 0;
}

static tw_touches *check_tracker(lua_State *L, int index) {
  tw_touches *touches = twl_check_touches(L, index);
  if (!lua_istable(L, index + 1)) twl_refuse(L, index + 1, "natives", "a table");
  return touches;
}

/* NULL for an unknown id, unless the terrain is `required`. */
static tw_terrain *find_terrain(lua_State *L, int natives, uint64_t id, bool required) {
  lua_pushnumber(L, (lua_Number)id);
  lua_rawget(L, natives);
  tw_terrain *terrain = required || !lua_isnil(L, -1) ? twl_check_terrain(L, lua_gettop(L)) : NULL;
  lua_pop(L, 1);
  return terrain;
}

/* Leaves the tracker with the last step's touches. On failure the backlog stays. */
static void catch_up(lua_State *L, twb_engine *engine, tw_touches *touches, int natives) {
  if (engine->backlog.count == 0) return;
  tw_touches_start(touches);
  for (size_t i = 0; i < engine->backlog.count; i++) {
    const twb_contact *contact = &engine->backlog.items[i];
    tw_terrain *terrain = contact->on_terrain ? find_terrain(L, natives, contact->other, false) : NULL;
    if (terrain || !contact->on_terrain) twb_track(touches, contact, terrain);
  }
  twb_check_memory(L, tw_touches_finish(touches) == TW_OK);
  engine->backlog.count = 0;
}

static int engine_catch_up(lua_State *L) {
  twb_engine *engine = twb_check_engine(L);
  if (engine->backlog.count > 0) catch_up(L, engine, check_tracker(L, 2), 3);
  return 0;
}

static int engine_listen(lua_State *L) {
  twb_check_engine(L)->listening = true;
  return engine_catch_up(L);
}

/* A region of sensors is known by its past, so a world with sensors is always tracked. No Lua code runs from
 * here to the end of the step, so the pointers to the terrains hold. */
static twb_listener start_listener(lua_State *L, twb_engine *engine, tw_touches *touches, int natives) {
  bool tracked = engine->listening || engine->sensors > 0;
  if (tracked)
    catch_up(L, engine, touches, natives);
  else
    tw_touches_forget(touches);
  engine->backlog.count = 0;
  for (size_t i = 0; i < engine->grounds.count; i++) {
    twb_ground *ground = engine->grounds.items[i];
    if (tracked) ground->terrain = find_terrain(L, natives, ground->id, true);
  }
  return (twb_listener){.touches = touches, .postponing = tracked ? NULL : engine};
}

static int engine_set_gravity(lua_State *L) {
  twb_backend *backend = twb_check_engine(L)->backend;
  double x = twl_check_within(L, 2, "gravity", -TWB_MAX_FACTOR, TWB_MAX_FACTOR);
  twb_set_gravity(backend, x, twl_check_within(L, 3, "gravity", -TWB_MAX_FACTOR, TWB_MAX_FACTOR));
  return 0;
}

static void note_start(twb_body *body, bool with_motion) {
  tw_one_way_step(&body->one_way, twb_pose(body->handle));
  if (with_motion) body->motion = twb_velocity(body->handle);
}

/* The engine's step pushes the records out of the cache, and waiting for them is most of a pass over them. */
static TW_ALWAYS_INLINE void fetch_ahead(const twb_bodies *bodies, size_t index, size_t bytes) {
#ifdef __GNUC__
  enum { AHEAD = 4, CACHE_LINE = 64 };
  if (index + AHEAD >= bodies->count) return;
  const char *record = (const char *)bodies->items[index + AHEAD];
  for (size_t at = 0; at < bytes; at += CACHE_LINE) __builtin_prefetch(record + at);
#else
  (void)bodies, (void)index, (void)bytes;
#endif
}

/* Gives the speed of their fastest point, or -1 if there are none. */
static double start_lifts(const twb_engine *engine) {
  double fastest = -1;
  for (size_t i = 0; i < engine->kinematic.count; i++) {
    twb_body *lift = engine->kinematic.items[i];
    note_start(lift, true);
    twb_motion motion = lift->motion;
    fastest =
        fmax(fastest, sqrt(motion.x * motion.x + motion.y * motion.y) + fabs(motion.turn) * lift->reach);
  }
  return fastest;
}

/* Takes one of the equal parts of a step, and tells whether the next can follow. */
static bool step_part(twb_engine *engine, double dt, int part, int parts, twb_listener *listener) {
  for (size_t i = 0; i < engine->grounds.count; i++) {
    twb_ground *ground = engine->grounds.items[i];
    if (ground->body) ground->start = twb_pose(ground->body->handle);
  }
  listener->stepped = false;
  for (size_t i = 0; i < engine->dynamic.count; i++) {
    twb_body *body = engine->dynamic.items[i];
    fetch_ahead(&engine->dynamic, i, offsetof(twb_body, one_way.held_now.faces));
    body->motion = (twb_motion){0, 0, 0};
    /* Only joints and the events of a tracked step ask how fast it was. */
    bool awake = twb_is_awake(body->handle);
    if (awake && part > 0)
      body->one_way.drop_steps += body->one_way.drop_steps > 0; /* a drop counts whole steps */
    if (awake)
      note_start(body, !listener->postponing || body->joints > 0);
    else
      twb_before_step(body->handle, listener);
    if (awake && part > 0) twb_apply_force(body->handle, body->force);
    if (awake && body->restrained && body->joints > 0) twb_inspect_joints(engine->backend, body, dt);
    if (part == parts - 1) body->force = (twb_motion){0, 0, 0};
  }
  twb_step(engine->backend, dt, start_lifts(engine), listener);
  listener->stepped = true;
  bool in_range = twb_note_joints(engine, dt, part == 0);
  for (size_t i = 0; i < engine->dynamic.count; i++) {
    twb_body *body = engine->dynamic.items[i];
    fetch_ahead(&engine->dynamic, i, offsetof(twb_body, one_way.before));
    if (!in_range) body->force = (twb_motion){0, 0, 0};
    if (!in_range && !twb_is_in_range(body)) continue;
    twb_after_step(engine->backend, body, listener);
    if (engine->sensors > 0 && (part == parts - 1 || !in_range))
      twb_find_overlaps(engine->backend, body->handle, listener);
  }
  return in_range;
}

static int engine_step(lua_State *L) {
  twb_engine *engine = twb_check_engine(L);
  double dt = twl_check_within(L, 2, "dt", 1e-6, 1);
  twb_listener listener = start_listener(L, engine, check_tracker(L, 3), 4);
  int parts = twb_parts_of_step(engine, dt);
  for (int part = 0; part < parts; part++)
    if (!step_part(engine, dt / parts, part, parts, &listener)) break;
  return 0;
}

/* By way of the angle, as `pose` gives it, so that the space is the same whichever of the two told it. */
static void place_all(twl_space *target, twb_body *const *bodies, size_t count) {
  for (size_t i = 0; i < count; i++) {
    tw_pose pose = twb_pose(bodies[i]->handle);
    tw_point at = {pose.x * target->meter, pose.y * target->meter};
    tw_space_move_body(&target->space, bodies[i]->id, tw_pose_at(at, atan2(pose.sin, pose.cos)));
  }
}

static int engine_place_moving(lua_State *L) {
  const twb_engine *engine = twb_check_engine(L);
  twl_space *target = twl_check_space(L, 2);
  place_all(target, engine->dynamic.items, engine->dynamic.count);
  place_all(target, engine->kinematic.items, engine->kinematic.count);
  return 0;
}

TWL_EXPORT int luaopen_tileweld_engine(lua_State *L) {
  static const luaL_Reg methods[] = {{"step", engine_step},
                                     {"set_gravity", engine_set_gravity},
                                     {"place_moving", engine_place_moving},
                                     {"listen", engine_listen},
                                     {"catch_up", engine_catch_up},
                                     {"destroy", engine_destroy},
                                     {NULL, NULL}};
  twl_define_sealed(L, ENGINE, engine_destroy);
  twl_set_functions(L, methods);
  twl_set_functions(L, twb_body_methods);
  twl_set_functions(L, twb_ground_methods);
  twl_set_functions(L, twb_joint_methods);

  int major = 0, minor = 0, revision = 0;
  twb_version(&major, &minor, &revision);
  lua_newtable(L);
  lua_pushcfunction(L, engine_new);
  lua_setfield(L, -2, "new");
  lua_pushliteral(L, TW_VERSION);
  lua_setfield(L, -2, "version");
  lua_pushfstring(L, "%d.%d.%d", major, minor, revision);
  lua_setfield(L, -2, "box2d");
  return 1;
}
