/* The driver's methods for joints, and for putting back what they have thrown. */
#include "engine.h"

#include <math.h>

#define MAX_FORCE 1e16
#define MAX_STIFFNESS 1e24
#define MAX_SPEED 1e5

typedef struct twb_joint {
  uint64_t id;
  size_t slot; /* in the engine's list */
  twb_handle handle;
  twb_joint_type type;
  twb_body *body, *other;
  bool awake;       /* after the last step, or new */
  bool moved;       /* in it */
  tw_point impulse; /* on `body`, in the last step in which it moved */
} joint;

static float field(lua_State *L, const char *key, double low, double high) {
  double value = twb_number_field(L, 5, key, low, high);
  lua_pop(L, 1);
  return (float)value;
}

static twb_vec point_field(lua_State *L, const char *x, const char *y, double limit) {
  float first = field(L, x, -limit, limit);
  return (twb_vec){first, field(L, y, -limit, limit)};
}

static twb_joint_def read_joint(lua_State *L) {
  static const char *const types[] = {"distance", "revolute", "prismatic", "weld", "wheel", "mouse", NULL};
  twb_joint_def def = {.type =
                           (twb_joint_type)twl_check_choice(L, twb_push_field(L, 5, "type"), "type", types)};
  def.anchor = point_field(L, "x", "y", 3 * TWB_EXTENT);
  def.other_anchor = point_field(L, "other_x", "other_y", 3 * TWB_EXTENT);
  def.axis = point_field(L, "axis_x", "axis_y", 1.001);
  def.reference = field(L, "reference", -4, 4);
  def.length = field(L, "length", 0.005, TWB_MOVING_REACH);
  def.hertz = field(L, "hertz", 0, TWB_MAX_FACTOR);
  def.damping_ratio = field(L, "damping_ratio", 0, TWB_MAX_FACTOR);
  def.stiffness = field(L, "stiffness", 0, MAX_STIFFNESS);
  def.damping = field(L, "damping", 0, MAX_STIFFNESS);
  double range = def.type == TWB_REVOLUTE ? 3.1 : TWB_MOVING_REACH;
  def.lower = field(L, "lower", -range, range);
  def.upper = field(L, "upper", -range, range);
  def.max_force = field(L, "max_force", 0, MAX_FORCE);
  def.rope = twb_flag_field(L, 5, "rope");
  def.limited = twb_flag_field(L, 5, "limited");
  def.collide = twb_flag_field(L, 5, "collide");
  if (def.lower > def.upper || def.axis.x * def.axis.x + def.axis.y * def.axis.y < 0.99f)
    twl_check_status(L, TW_BAD_ARGUMENT, "joint");
  return def;
}

static int add_joint(lua_State *L) {
  lua_settop(L, 5);
  twb_joint_def def = read_joint(L);
  twb_engine *engine = twb_check_engine(L);
  uint64_t id = twb_check_new_id(L, engine, &engine->joints);
  twb_body *body = twb_check_record(L, &engine->bodies, 3), *other = twb_check_record(L, &engine->bodies, 4);
  if (body == other || (body->type != TWB_DYNAMIC && (other->type != TWB_DYNAMIC || def.type == TWB_MOUSE)))
    twl_check_status(L, TW_BAD_ARGUMENT, "joint");
  twb_check_memory(L, TW_RESERVE(&engine->allocator, engine->joint_list, 1));
  joint *record = tw_alloc(&engine->allocator, 1, sizeof *record);
  twb_check_memory(L, record != NULL);
  *record = (joint){.id = id, .type = def.type, .body = body, .other = other, .awake = true};
  record->handle = twb_add_joint(engine->backend, body->handle, other->handle, &def);
  engine->joint_list.items[record->slot = engine->joint_list.count++] = record;
  body->joints++;
  other->joints++;
  tw_table_put(&engine->joints, id, record);
  return 0;
}

static joint *check_joint(lua_State *L) {
  return twb_check_record(L, &twb_check_engine(L)->joints, 2);
}

static int remove_joint(lua_State *L) {
  twb_engine *engine = twb_check_engine(L);
  joint *record = check_joint(L);
  twb_remove_joint(record->handle);
  joint *last = engine->joint_list.items[--engine->joint_list.count];
  engine->joint_list.items[last->slot = record->slot] = last;
  record->body->joints--;
  record->other->joints--;
  tw_free(&engine->allocator, tw_table_remove(&engine->joints, twl_check_id(L, 2)));
  return 0;
}

static int set_motor(lua_State *L) {
  const joint *record = check_joint(L);
  double speed = twl_check_within(L, 3, "speed", -MAX_SPEED, MAX_SPEED);
  twb_set_motor(record->handle, record->type, (float)speed,
                (float)twl_check_within(L, 4, "force", 0, MAX_FORCE));
  return 0;
}

static int set_target(lua_State *L) {
  const joint *record = check_joint(L);
  double x = twl_check_within(L, 3, "x", -TWB_EXTENT, TWB_EXTENT);
  double y = twl_check_within(L, 4, "y", -TWB_EXTENT, TWB_EXTENT);
  if (record->type == TWB_MOUSE) twb_set_target(record->handle, (twb_vec){(float)x, (float)y});
  return 0;
}

static int joint_impulse(lua_State *L) {
  tw_point impulse = check_joint(L)->impulse;
  lua_pushnumber(L, impulse.x);
  lua_pushnumber(L, impulse.y);
  return 2;
}

static int awake_joints(lua_State *L) {
  if (!lua_istable(L, 2)) twl_refuse(L, 2, "list", "a table");
  const twb_engine *engine = twb_check_engine(L);
  int count = 0;
  for (size_t i = 0; i < engine->joint_list.count; i++) {
    const joint *record = engine->joint_list.items[i];
    if (!record->moved) continue;
    lua_pushnumber(L, (lua_Number)record->id);
    lua_rawseti(L, 2, ++count);
  }
  lua_pushnil(L);
  lua_rawseti(L, 2, count + 1);
  return 0;
}

static int watch_forces(lua_State *L) {
  twb_check_engine(L)->watches_forces = lua_toboolean(L, 2);
  return 0;
}

static bool is_awake(const twb_body *body) {
  return body->type != TWB_STATIC && twb_is_awake(body->handle);
}

static bool any_awake(const twb_bodies *bodies) {
  for (size_t i = 0; i < bodies->count; i++)
    if (is_awake(bodies->items[i])) return true;
  return false;
}

int twb_parts_of_step(const twb_engine *engine, double dt) {
  bool moves = engine->watches_forces && (any_awake(&engine->dynamic) || any_awake(&engine->kinematic));
  return twb_split_steps(engine->backend, moves, dt);
}

bool twb_is_in_range(const twb_body *body) {
  tw_pose at = twb_pose(body->handle);
  return fabs(at.x) < TWB_EXTENT && fabs(at.y) < TWB_EXTENT && at.cos * at.cos + at.sin * at.sin > 0.5;
}

bool twb_note_joints(twb_engine *engine, double dt, bool first) {
  bool in_range = true;
  for (size_t i = 0; i < engine->joint_list.count; i++) {
    joint *record = engine->joint_list.items[i];
    bool awake = is_awake(record->body) || is_awake(record->other), adds = !first && record->moved;
    record->moved = awake || record->awake || adds;
    record->awake = awake;
    if (!record->moved) continue;
    tw_point force = twb_joint_force(record->handle, dt), sum = adds ? record->impulse : (tw_point){0, 0};
    record->impulse = (tw_point){sum.x + force.x * dt, sum.y + force.y * dt};
    in_range = in_range && twb_is_in_range(record->body) && twb_is_in_range(record->other);
  }
  return in_range;
}

static int put_back(lua_State *L) {
  twb_engine *engine = twb_check_engine(L);
  twb_body *body = twb_check_record(L, &engine->bodies, 2);
  double x = twl_check_within(L, 3, "x", -TWB_EXTENT, TWB_EXTENT);
  double y = twl_check_within(L, 4, "y", -TWB_EXTENT, TWB_EXTENT);
  twb_put_back(engine->backend, body->handle, x, y, twl_check_within(L, 5, "angle", -7, 7));
  tw_one_way_reset(&body->one_way);
  return 0;
}

static int put_back_terrains(lua_State *L) {
  const twb_engine *engine = twb_check_engine(L);
  for (size_t i = 0; i < engine->grounds.count; i++) {
    const twb_ground *ground = engine->grounds.items[i];
    for (size_t j = 0; !ground->body && j < ground->chunks.count; j++) {
      const twb_chunk *chunk = &ground->chunks.items[j];
      tw_pose at = chunk->serial ? twb_pose(chunk->handle) : (tw_pose){0};
      if (isnan(at.x + at.y + at.cos))
        twb_put_back(engine->backend, chunk->handle, chunk->origin.x, chunk->origin.y, 0);
    }
  }
  return 0;
}

const luaL_Reg twb_joint_methods[] = {{"add_joint", add_joint},
                                      {"remove_joint", remove_joint},
                                      {"set_motor", set_motor},
                                      {"set_target", set_target},
                                      {"joint_impulse", joint_impulse},
                                      {"awake_joints", awake_joints},
                                      {"watch_forces", watch_forces},
                                      {"put_back", put_back},
                                      {"put_back_terrains", put_back_terrains},
                                      {NULL, NULL}};
