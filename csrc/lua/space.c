/* meta/space.lua describes these calls. tileweld's Lua checks and names the user's arguments. */
#include "space.h"

#include "terrain_args.h"

#define FINDS "tileweld.Finds"
#define SKIN 0.02 /* in metres, as in the one-way rule */

static double check_length(lua_State *L, int index) {
  return twl_check_within(L, index, "length", -TWL_FAR, TWL_FAR);
}

static tw_point check_point(lua_State *L, int index, double scale) {
  double x = check_length(L, index);
  return (tw_point){x * scale, check_length(L, index + 1) * scale};
}

static tw_pose check_pose(lua_State *L, int index, double scale) {
  tw_point at = check_point(L, index, scale);
  return tw_pose_at(at, check_length(L, index + 2));
}

/* ---- Keeping a space up to date ---- */

static int space_new(lua_State *L) {
  double meter = twl_check_within(L, 1, "meter", 1 / TWL_FAR, TWL_FAR);
  twl_space *self = twl_push_userdata(L, TWL_SPACE, sizeof *self);
  *self = (twl_space){{.allocator = twl_allocator(L)}, meter};
  return 1;
}

static int space_free(lua_State *L) {
  twl_space *self = twl_test_userdata(L, 1, TWL_SPACE);
  if (!self) return 0;
  tw_space_free(&self->space);
  self->meter = 0;
  return 0;
}

static int space_body(lua_State *L) {
  twl_space *self = twl_check_space(L, 1);
  tw_pose pose = check_pose(L, 4, self->meter);
  twl_check_status(L, tw_space_set_body(&self->space, twl_check_id(L, 2), pose, lua_toboolean(L, 3)),
                   "world");
  return 0;
}

static int space_move(lua_State *L) {
  twl_space *self = twl_check_space(L, 1);
  tw_space_move_body(&self->space, twl_check_id(L, 2), check_pose(L, 3, self->meter));
  return 0;
}

static int space_remove(lua_State *L) {
  twl_space *self = twl_check_space(L, 1);
  tw_space_remove_body(&self->space, twl_check_id(L, 2));
  tw_space_remove_shape(&self->space, twl_check_id(L, 2));
  return 0;
}

static int space_shape(lua_State *L) {
  tw_space_shape shape = {.chain = lua_toboolean(L, 6),
                          .sensor = lua_toboolean(L, 7),
                          .category = twl_id(L, 8),
                          .mask = twl_id(L, 9),
                          .up = check_point(L, 10, 1)};
  tw_point *points = (tw_point *)twl_push_records(L, 4, "points", 2, TWL_FAR, &shape.count);
  twl_space *self = twl_check_space(L, 1);
  for (size_t i = 0; i < shape.count; i++) points[i] = tw_along((tw_point){0, 0}, points[i], self->meter);
  size_t ghosts = shape.chain && shape.count > 2;
  shape.points = points + ghosts;
  shape.count -= 2 * ghosts;
  shape.radius = twl_check_within(L, 5, "radius", 0, TWL_FAR) * self->meter;
  twl_check_status(L, tw_space_set_shape(&self->space, twl_check_id(L, 2), twl_check_id(L, 3), &shape),
                   "world");
  return 0;
}

static int space_terrain(lua_State *L) {
  twl_space *self = twl_check_space(L, 1);
  twl_check_terrain(L, 4);
  twl_terrain *box = lua_touserdata(L, 4);
  twl_check_status(
      L, tw_space_add_terrain(&self->space, twl_check_id(L, 2), twl_check_id(L, 3), &box->terrain), "world");
  return 0;
}

static int space_fix(lua_State *L) {
  tw_space_set_still(&twl_check_space(L, 1)->space, twl_check_id(L, 2), lua_toboolean(L, 3));
  return 0;
}

/* Making the list may run finalizers, so the boxes are read after that. */
static int space_changes(lua_State *L) {
  lua_settop(L, 2);
  uint64_t since = lua_isnil(L, 2) ? UINT64_MAX : twl_check_id(L, 2);
  if (tw_space_revise(&twl_check_space(L, 1)->space) == since) {
    lua_pushboolean(L, false);
    return 2;
  }
  lua_newtable(L);
  tw_space *space = &twl_check_space(L, 1)->space;
  uint64_t revision = tw_space_revise(space);
  lua_pushinteger(L, (lua_Integer)revision);
  if (since > revision || revision - since > TW_SPACE_CHANGES) return 1;
  for (int length = 0; since < revision;) {
    tw_box box = space->changes[++since % TW_SPACE_CHANGES];
    const double numbers[] = {box.x1, box.y1, box.x2, box.y2};
    for (int i = 0; i < 4; i++) {
      lua_pushnumber(L, numbers[i]);
      lua_rawseti(L, 3, ++length);
    }
  }
  lua_insert(L, 3);
  return 2;
}

/* ---- Results ---- */

enum { HIT_VALUES = 6 + TWL_OWNER_VALUES };

/* Adding 0 turns -0 into 0. */
static int push_found(lua_State *L, const tw_found *found) {
  lua_pushinteger(L, (lua_Integer)found->id);
  lua_pushnumber(L, found->hit.fraction + 0.0);
  lua_pushnumber(L, found->hit.point.x + 0.0);
  lua_pushnumber(L, found->hit.point.y + 0.0);
  lua_pushnumber(L, found->hit.normal.x + 0.0);
  lua_pushnumber(L, found->hit.normal.y + 0.0);
  if (found->hit.owner.type == TW_NO_OWNER) return HIT_VALUES - TWL_OWNER_VALUES;
  twl_push_owner(L, found->hit.owner);
  return HIT_VALUES;
}

static int finds_free(lua_State *L) {
  tw_finds *finds = twl_test_userdata(L, 1, FINDS);
  if (finds) tw_finds_free(finds);
  return 0;
}

static int finds_get(lua_State *L) {
  const tw_finds *finds = twl_test_userdata(L, 1, FINDS);
  size_t index = twl_id(L, 2);
  if (finds && index >= 1 && index <= finds->list.count) return push_found(L, &finds->list.items[index - 1]);
  return finds_free(L);
}

/* ---- Searches ---- */

static tw_filter check_filter(lua_State *L, int index, bool streamed) {
  uint32_t category = lua_isnil(L, index + 1) ? TW_ANY_CATEGORY : (uint32_t)lua_tointeger(L, index + 1);
  return (tw_filter){(uint32_t)lua_tointeger(L, index), category, lua_toboolean(L, index + 2), streamed};
}

/* False unless the four values are numbers within `limit` of 0. */
static bool read_ray(lua_State *L, int index, double limit, tw_probe *probe) {
  double ends[4];
  for (int i = 0; i < 4; i++) {
    ends[i] = lua_type(L, index + i) == LUA_TNUMBER ? lua_tonumber(L, index + i) : NAN;
    if (!(fabs(ends[i]) <= limit)) return false;
  }
  probe->points[0] = (tw_point){ends[0], ends[1]};
  probe->move = (tw_point){ends[2] - ends[0], ends[3] - ends[1]};
  probe->count = 1;
  probe->radius = 0;
  return true;
}

static int push_false(lua_State *L) {
  lua_pushboolean(L, false);
  return 1;
}

/* The arguments that every query of a space starts with. */
enum { SELF = 1, QUEST, FILTER, IGNORE = FILTER + 3, GEOMETRY };
enum { ONLY_STILL = 8 }; /* added to a quest */

static void ask_space(lua_State *L, tw_query *query) {
  twl_space *self = twl_check_space(L, SELF);
  bool only_still = lua_tointeger(L, QUEST) >= ONLY_STILL;
  if (only_still) tw_space_ignore_moving(&self->space);
  query->filter = check_filter(L, FILTER, !only_still);
  query->skin = SKIN * self->meter;
  if (lua_type(L, IGNORE) == LUA_TNUMBER) tw_space_ignore(&self->space, (uint64_t)lua_tointeger(L, IGNORE));
  for (int i = lua_istable(L, IGNORE) ? (int)twl_rawlen(L, IGNORE) : 0; i >= 1; i--) {
    lua_rawgeti(L, IGNORE, i);
    tw_space_ignore(&self->space, (uint64_t)lua_tointeger(L, -1));
    lua_pop(L, 1);
  }
  tw_status status = tw_space_ask(&self->space, query);
  if (status == TW_TOO_LARGE) twl_fail(L, "area: it covers more than %d cells of a terrain", TW_MAX_EDIT);
  twl_check_status(L, status, "query");
}

/* A query for a list first only asks whether there is anything, so that finding nothing makes no garbage. */
static int run(lua_State *L, tw_query *query) {
  lua_Integer quest = lua_tointeger(L, QUEST) % ONLY_STILL;
  query->quest = quest >= TW_FIRST_HIT && quest <= TW_TOUCHES ? (tw_quest)quest : TW_FIRST_HIT;
  query->finds = NULL;
  ask_space(L, query);
  if (!query->met) return 0;
  if (query->quest == TW_FIRST_HIT) return push_found(L, &query->first);
  query->finds = twl_push_userdata(L, FINDS, sizeof(tw_finds));
  query->finds->allocator = twl_allocator(L);
  ask_space(L, query);
  return 1;
}

static int space_ray(lua_State *L) {
  tw_query query;
  return read_ray(L, GEOMETRY + 1, lua_tonumber(L, GEOMETRY), &query.probe) ? run(L, &query) : push_false(L);
}

/* The corners of a box without its rounded rim, which may leave a segment or a point. */
static void set_box(tw_probe *probe, tw_point size) {
  double x = tw_greater(0, size.x / 2 - probe->radius), y = tw_greater(0, size.y / 2 - probe->radius);
  probe->count = 0;
  probe->points[probe->count++] = (tw_point){-x, -y};
  if (x > 0 && y > 0) probe->points[probe->count++] = (tw_point){x, -y};
  if (x > 0 || y > 0) probe->points[probe->count++] = (tw_point){x, y};
  if (x > 0 && y > 0) probe->points[probe->count++] = (tw_point){-x, y};
}

static void set_polygon(lua_State *L, int index, tw_probe *probe) {
  probe->count = (int)tw_min(TW_CONVEX_POINTS, (int64_t)twl_rawlen(L, index) / 2);
  if (probe->count == 0) twl_refuse(L, index, "points", "a point or more");
  for (int i = 0; i < probe->count; i++) {
    lua_rawgeti(L, index, 2 * i + 1);
    lua_rawgeti(L, index, 2 * i + 2);
    probe->points[i] = check_point(L, lua_gettop(L) - 1, 1);
    lua_pop(L, 2);
  }
}

static int space_area(lua_State *L) {
  enum { MOVE = GEOMETRY, POSE = MOVE + 2, SIZE = POSE + 3, RADIUS = SIZE + 2, POINTS };
  tw_query query;
  tw_probe *probe = &query.probe;
  tw_pose pose = check_pose(L, POSE, 1);
  probe->move = check_point(L, MOVE, 1);
  probe->radius = twl_check_within(L, RADIUS, "radius", 0, TWL_FAR);
  if (lua_istable(L, POINTS))
    set_polygon(L, POINTS, probe);
  else
    set_box(probe, check_point(L, SIZE, 1));
  for (int i = 0; i < probe->count; i++) probe->points[i] = tw_move_out_of(pose, probe->points[i]);
  return run(L, &query);
}

static int terrain_ray(lua_State *L) {
  enum { TERRAIN = 1, RAY_FILTER, RAY = RAY_FILTER + 3, POSE = RAY + 4 };
  tw_query query;
  query.quest = TW_FIRST_HIT;
  query.filter = check_filter(L, RAY_FILTER, false);
  query.skin = 0;
  if (!read_ray(L, RAY, TWL_FAR, &query.probe)) return push_false(L);
  tw_terrain *terrain = twl_check_terrain(L, TERRAIN);
  if (!tw_query_begin(&query)) return 0;
  if (!lua_isnoneornil(L, POSE)) {
    tw_point at = check_point(L, POSE, 1), turn = check_point(L, POSE + 2, 1);
    tw_query_enter(&query, (tw_pose){at.x, at.y, turn.x, turn.y});
  }
  tw_query_terrain(&query, terrain);
  twl_check_status(L, query.status, "raycast");
  return query.met ? push_found(L, &query.first) : 0;
}

void twl_open_space(lua_State *L) {
  static const luaL_Reg METHODS[] = {
      {"free", space_free},       {"body", space_body},     {"move", space_move}, {"shape", space_shape},
      {"terrain", space_terrain}, {"remove", space_remove}, {"fix", space_fix},   {"changes", space_changes},
      {"ray", space_ray},         {"area", space_area},     {NULL, NULL}};
  static const luaL_Reg FINDS_METHODS[] = {{"get", finds_get}, {NULL, NULL}};
  static const luaL_Reg FUNCTIONS[] = {{"space", space_new}, {"terrain_ray", terrain_ray}, {NULL, NULL}};
  twl_define_sealed(L, TWL_SPACE, space_free);
  twl_set_functions(L, METHODS);
  twl_define_sealed(L, FINDS, finds_free);
  twl_set_functions(L, FINDS_METHODS);
  lua_pop(L, 2);
  twl_set_functions(L, FUNCTIONS);
}
