/* The driver's methods for the game's bodies and shapes. */
#include "engine.h"

#include <math.h>

#define MAX_ANGLE 1e4
#define MIN_MASS 1e-7
#define MAX_MASS 1e10
#define MAX_FORCE 1e16
#define MAX_SPEED 1e5

/* ---- Arguments ---- */

int twb_push_field(lua_State *L, int table, const char *key) {
  if (!lua_istable(L, table)) twl_refuse(L, table, "definition", "a table");
  luaL_checkstack(L, LUA_MINSTACK, key);
  lua_getfield(L, table, key);
  return lua_gettop(L);
}

double twb_number_field(lua_State *L, int table, const char *key, double low, double high) {
  return twl_check_within(L, twb_push_field(L, table, key), key, low, high);
}

bool twb_flag_field(lua_State *L, int table, const char *key) {
  return lua_toboolean(L, twb_push_field(L, table, key));
}

void *twb_check_record(lua_State *L, const tw_table *table, int index) {
  void *record = tw_table_get(table, twl_check_id(L, index));
  if (!record) twl_refuse(L, index, "id", "that of a live body, shape or joint");
  return record;
}

static twb_body *check_body(lua_State *L, int index) {
  return twb_check_record(L, &twb_check_engine(L)->bodies, index);
}

static twb_body *check_body_from(lua_State *L, twb_type least) {
  twb_body *body = check_body(L, 2);
  if (body->type < least) twl_refuse(L, 2, "id", "that of a body of another type");
  return body;
}

uint64_t twb_check_new_id(lua_State *L, twb_engine *engine, tw_table *table) {
  uint64_t id = twl_check_id(L, 2);
  if (id == 0 || tw_table_get(table, id)) twl_refuse(L, 2, "id", "a new one");
  twb_check_memory(L, tw_table_reserve(&engine->allocator, table, 1));
  return id;
}

static void check_placement(lua_State *L, double x, double y, double reach) {
  if (!(fmax(fabs(x), fabs(y)) + reach <= TWB_EXTENT)) twl_check_status(L, TW_OUT_OF_RANGE, "position");
}

static twb_motion check_motion(lua_State *L, const char *name, double limit) {
  twb_motion motion = {twl_check_within(L, 3, name, -limit, limit), 0, 0};
  motion.y = twl_check_within(L, 4, name, -limit, limit);
  motion.turn = twl_check_within(L, 5, name, -limit, limit);
  return motion;
}

static int push_three(lua_State *L, double a, double b, double c) {
  lua_pushnumber(L, a);
  lua_pushnumber(L, b);
  lua_pushnumber(L, c);
  return 3;
}

/* ---- Shapes ---- */

static twb_part read_part(lua_State *L, int table) {
  twb_part part = {.sensor = twb_flag_field(L, table, "sensor")};
  part.friction = (float)twb_number_field(L, table, "friction", 0, TWB_MAX_FACTOR);
  part.restitution = (float)twb_number_field(L, table, "restitution", 0, TWB_MAX_RESTITUTION);
  part.category = (uint16_t)twb_number_field(L, table, "category", 0, UINT16_MAX);
  part.mask = (uint16_t)twb_number_field(L, table, "mask", 0, UINT16_MAX);
  part.one_way = twb_flag_field(L, table, "one_way");
  part.y_up = twb_flag_field(L, table, "y_up");
  double speed = twb_number_field(L, table, "surface_speed", -TWB_MAX_FACTOR, TWB_MAX_FACTOR);
  part.belt_speed = (float)tw_belt_speed(speed, part.y_up);
  return part;
}

static double check_reach(lua_State *L, const twb_body *body, const twb_geometry *geometry) {
  int ghosts = geometry->kind == TWB_CHAIN;
  double reach = body->reach;
  for (int i = ghosts; i < geometry->count - ghosts; i++)
    reach =
        fmax(reach, hypot((double)geometry->points[i].x, (double)geometry->points[i].y) + geometry->radius);
  if (reach > (body->type == TWB_STATIC ? TWB_STATIC_REACH : TWB_MOVING_REACH))
    twl_check_status(L, TW_OUT_OF_RANGE, "points");
  tw_pose pose = twb_pose(body->handle);
  check_placement(L, pose.x, pose.y, reach);
  return reach;
}

static int add_shape(lua_State *L) {
  static const char *const kinds[] = {"circle", "polygon", "chain", "capsule", NULL};
  lua_settop(L, 4);
  twb_part part = read_part(L, 4);
  twb_geometry geometry = {.kind =
                               (twb_kind)twl_check_choice(L, twb_push_field(L, 4, "kind"), "kind", kinds)};
  if (geometry.kind == TWB_CIRCLE || geometry.kind == TWB_CAPSULE)
    geometry.radius = (float)twb_number_field(L, 4, "radius", 0, TWB_EXTENT);
  size_t count = 0;
  const double *numbers =
      twl_push_records(L, twb_push_field(L, 4, "points"), "points", 2, 2 * TWB_EXTENT, &count);

  twb_engine *engine = twb_check_engine(L);
  part.id = twb_check_new_id(L, engine, &engine->shapes);
  twb_body *body = part.body = check_body(L, 3);
  if (geometry.kind == TWB_CHAIN && (part.sensor || body->type == TWB_DYNAMIC))
    twl_check_status(L, TW_BAD_ARGUMENT, "chain");
  tw_box bounds;
  twl_check_status(L, twb_make_geometry(engine, numbers, count, 1, &geometry, &bounds), "points");
  double reach = check_reach(L, body, &geometry);
  part.outline_count = part.one_way && geometry.kind != TWB_CHAIN ? (size_t)geometry.count : 0;
  twb_shape *shape = tw_alloc(&engine->allocator, 1, sizeof *shape + part.outline_count * sizeof(tw_disc));
  twb_check_memory(L, shape != NULL);

  *shape = (twb_shape){.part = part, .kind = geometry.kind, .next = body->shapes};
  shape->part.outline = shape->outline;
  for (size_t i = 0; i < part.outline_count; i++)
    shape->outline[i] = (tw_disc){geometry.points[i].x, geometry.points[i].y, geometry.radius};
  shape->handle = twb_add_shape(body->handle, &geometry, &shape->part);
  if (body->shapes) body->shapes->previous = shape;
  body->shapes = shape;
  body->reach = reach;
  if (!part.sensor && geometry.kind != TWB_CHAIN)
    body->thickness = fminf(body->thickness, geometry.thickness);
  engine->sensors += part.sensor;
  tw_table_put(&engine->shapes, part.id, shape);
  return 0;
}

static void forget_shape(twb_engine *engine, twb_shape *shape) {
  engine->sensors -= shape->part.sensor;
  tw_table_remove(&engine->shapes, shape->part.id);
  tw_free(&engine->allocator, shape);
}

static int remove_shape(lua_State *L) {
  twb_engine *engine = twb_check_engine(L);
  twb_shape *shape = twb_check_record(L, &engine->shapes, 2);
  twb_remove_shape(shape->handle, shape->kind);
  *(shape->previous ? &shape->previous->next : &shape->part.body->shapes) = shape->next;
  if (shape->next) shape->next->previous = shape->previous;
  forget_shape(engine, shape);
  return 0;
}

/* ---- Bodies ---- */

static const char *const TYPES[] = {"static", "kinematic", "dynamic", NULL};

static twb_body_def read_body(lua_State *L, int table) {
  twb_body_def def = {.type = (twb_type)twl_check_choice(L, twb_push_field(L, table, "type"), "type", TYPES)};
  def.x = twb_number_field(L, table, "x", -TWB_EXTENT, TWB_EXTENT);
  def.y = twb_number_field(L, table, "y", -TWB_EXTENT, TWB_EXTENT);
  def.angle = twb_number_field(L, table, "angle", -MAX_ANGLE, MAX_ANGLE);
  def.restrained = twb_flag_field(L, table, "restrained");
  return def;
}

static twb_bodies *list_of(twb_engine *engine, twb_type type) {
  return type == TWB_DYNAMIC ? &engine->dynamic : type == TWB_KINEMATIC ? &engine->kinematic : &engine->still;
}

static int add_body(lua_State *L) {
  lua_settop(L, 3);
  twb_body_def def = read_body(L, 3);
  twb_engine *engine = twb_check_engine(L);
  uint64_t id = twb_check_new_id(L, engine, &engine->bodies);
  twb_bodies *list = list_of(engine, def.type);
  twb_check_memory(L, TW_RESERVE(&engine->allocator, *list, 1));
  twb_body *body = tw_alloc(&engine->allocator, 1, sizeof *body);
  twb_check_memory(L, body != NULL);
  *body = (twb_body){.id = id,
                     .handle = twb_add_body(engine->backend, &def),
                     .type = def.type,
                     .restrained = def.restrained,
                     .thickness = INFINITY};
  list->items[body->slot = list->count++] = body;
  tw_table_put(&engine->bodies, id, body);
  return 0;
}

static void unlist(twb_engine *engine, const twb_body *body) {
  twb_bodies *list = list_of(engine, body->type);
  twb_body *last = list->items[--list->count];
  list->items[last->slot = body->slot] = last;
}

static int set_type(lua_State *L) {
  twb_type type = (twb_type)twl_check_choice(L, 3, "type", TYPES);
  twb_engine *engine = twb_check_engine(L);
  twb_body *body = check_body(L, 2);
  if (body->shapes || body->joints || body->ground) twl_refuse(L, 2, "id", "that of a bare body");
  twb_bodies *list = list_of(engine, type);
  twb_check_memory(L, TW_RESERVE(&engine->allocator, *list, 1));
  unlist(engine, body);
  tw_free(&engine->allocator, (void *)body->one_way.outline);
  bool stays_dynamic = type == TWB_DYNAMIC && body->type == TWB_DYNAMIC;
  tw_one_way one_way = body->one_way;
  twb_motion force = body->force;
  *body = (twb_body){.id = body->id, .handle = body->handle, .type = type, .thickness = INFINITY};
  list->items[body->slot = list->count++] = body;
  tw_pose at = twb_pose(body->handle);
  twb_body_def def = {type, at.x, at.y, atan2(at.sin, at.cos), lua_toboolean(L, 4)};
  twb_remove_body(engine->backend, body->handle);
  body->handle = twb_add_body(engine->backend, &def);
  body->restrained = def.restrained;
  if (!stays_dynamic) return 0;
  one_way.outline = NULL;
  one_way.count = 0;
  body->one_way = one_way;
  twb_apply_force(body->handle, body->force = force);
  return 0;
}

static int remove_body(lua_State *L) {
  twb_engine *engine = twb_check_engine(L);
  twb_body *body = check_body(L, 2);
  if (body->joints) twl_refuse(L, 2, "id", "that of a body without joints");
  twb_remove_body(engine->backend, body->handle);
  if (body->ground) twb_forget_ground(engine, body->ground);
  for (twb_shape *shape = body->shapes, *next; shape; shape = next) {
    next = shape->next;
    forget_shape(engine, shape);
  }
  unlist(engine, body);
  tw_table_remove(&engine->bodies, body->id);
  tw_free(&engine->allocator, (void *)body->one_way.outline);
  tw_free(&engine->allocator, body);
  return 0;
}

void twb_free_bodies(twb_engine *engine) {
  for (size_t i = 0; i < engine->dynamic.count; i++)
    tw_free(&engine->allocator, (void *)engine->dynamic.items[i]->one_way.outline);
  tw_free(&engine->allocator, (void *)engine->dynamic.items);
  tw_free(&engine->allocator, (void *)engine->kinematic.items);
  tw_free(&engine->allocator, (void *)engine->still.items);
  tw_free(&engine->allocator, (void *)engine->joint_list.items);
  tw_table_free_all(&engine->allocator, &engine->bodies);
  tw_table_free_all(&engine->allocator, &engine->shapes);
  tw_table_free_all(&engine->allocator, &engine->joints);
}

static int set_mass(lua_State *L) {
  size_t count = 0;
  const double *outline = twl_push_records(L, 7, "outline", 3, TWB_MOVING_REACH, &count);
  twb_body *body = check_body_from(L, TWB_DYNAMIC);
  double mass = twl_check_within(L, 3, "mass", MIN_MASS, MAX_MASS);
  tw_point centre = {twl_check_within(L, 4, "x", -TWB_MOVING_REACH, TWB_MOVING_REACH), 0};
  centre.y = twl_check_within(L, 5, "y", -TWB_MOVING_REACH, TWB_MOVING_REACH);
  double inertia = twl_check_within(L, 6, "inertia", 0, mass * 4 * TWB_MOVING_REACH * TWB_MOVING_REACH);
  /* Box2D 2.4 takes the centre's share off again in single precision, and asserts that something is left. */
  if (inertia > 0 && inertia < mass * (1e-6 + 1e-5 * (centre.x * centre.x + centre.y * centre.y)))
    twl_check_status(L, TW_OUT_OF_RANGE, "inertia");
  twl_set_outline(L, &body->one_way, outline, count, 1);
  body->centre = centre;
  twb_set_mass(body->handle, mass, centre, inertia);
  return 0;
}

static int pose(lua_State *L) {
  tw_pose at = twb_pose(check_body(L, 2)->handle);
  return push_three(L, at.x, at.y, atan2(at.sin, at.cos));
}

static int set_pose(lua_State *L) {
  twb_body *body = check_body(L, 2);
  double x = twl_check_within(L, 3, "x", -TWB_EXTENT, TWB_EXTENT);
  double y = twl_check_within(L, 4, "y", -TWB_EXTENT, TWB_EXTENT);
  double angle = twl_check_within(L, 5, "angle", -MAX_ANGLE, MAX_ANGLE);
  check_placement(L, x, y, body->reach);
  twb_set_pose(body->handle, x, y, angle);
  tw_one_way_reset(&body->one_way);
  return 0;
}

static int velocity(lua_State *L) {
  twb_motion motion = twb_velocity(check_body(L, 2)->handle);
  return push_three(L, motion.x, motion.y, motion.turn);
}

static int set_velocity(lua_State *L) {
  twb_set_velocity(check_body_from(L, TWB_KINEMATIC)->handle, check_motion(L, "velocity", MAX_SPEED));
  return 0;
}

static int apply_force(lua_State *L) {
  twb_body *body = check_body_from(L, TWB_DYNAMIC);
  twb_motion force = check_motion(L, "force", MAX_FORCE);
  twb_apply_force(body->handle, force);
  body->force = (twb_motion){body->force.x + force.x, body->force.y + force.y, body->force.turn + force.turn};
  return 0;
}

static int set_property(lua_State *L) {
  size_t length = 0;
  const char *name = twl_check_string(L, 3, "name", &length);
  double value = lua_isboolean(L, 4) ? lua_toboolean(L, 4)
                                     : twl_check_within(L, 4, name, -TWB_MAX_FACTOR, TWB_MAX_FACTOR);
  twb_set_property(check_body(L, 2)->handle, name, (float)value);
  return 0;
}

static int is_awake(lua_State *L) {
  lua_pushboolean(L, twb_is_awake(check_body_from(L, TWB_KINEMATIC)->handle));
  return 1;
}

static int wake(lua_State *L) {
  twb_set_awake(check_body_from(L, TWB_KINEMATIC)->handle, true);
  return 0;
}

static int put_to_sleep(lua_State *L) {
  twb_set_awake(check_body_from(L, TWB_DYNAMIC)->handle, false);
  return 0;
}

static int drop_through(lua_State *L) {
  tw_one_way_drop(&check_body_from(L, TWB_DYNAMIC)->one_way);
  return 0;
}

static int one_way_past(lua_State *L) {
  const twb_body *body = check_body_from(L, TWB_DYNAMIC);
  return twl_push_past(L, &body->one_way, twb_pose(body->handle));
}

static int set_one_way_past(lua_State *L) {
  twb_body *body = check_body_from(L, TWB_KINEMATIC);
  twl_set_past(L, 3, &body->one_way, twb_pose(body->handle));
  return 0;
}

const luaL_Reg twb_body_methods[] = {{"add_body", add_body},
                                     {"remove_body", remove_body},
                                     {"set_type", set_type},
                                     {"add_shape", add_shape},
                                     {"remove_shape", remove_shape},
                                     {"set_mass", set_mass},
                                     {"pose", pose},
                                     {"set_pose", set_pose},
                                     {"velocity", velocity},
                                     {"set_velocity", set_velocity},
                                     {"apply_force", apply_force},
                                     {"set_property", set_property},
                                     {"is_awake", is_awake},
                                     {"wake", wake},
                                     {"put_to_sleep", put_to_sleep},
                                     {"drop_through", drop_through},
                                     {"one_way_past", one_way_past},
                                     {"set_one_way_past", set_one_way_past},
                                     {NULL, NULL}};
