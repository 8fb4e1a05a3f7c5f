/* A shape's senses; meta/senses.lua describes the calls. Between two steps most senses do not change, so Lua
 * is told only of those that do. */
#include "senses.h"

#include <string.h>

#include "../core/query/senses.h"
#include "space.h"
#include "terrain.h"

#define SENSES "tileweld.Senses"
#define FAR 1e15

typedef struct senses {
  tw_senses_def def;
  double max_slope; /* that `def.flattest` is of */
  tw_sensed now[TW_SENSES], told[TW_SENSES];
} senses;

static bool is_same_thing(const tw_sensed *a, const tw_sensed *b) {
  return a->id == b->id && a->one_way == b->one_way && a->owner.type == b->owner.type &&
         a->owner.id == b->owner.id && a->owner.col == b->owner.col && a->owner.row == b->owner.row &&
         a->owner.cell == b->owner.cell && a->owner.material == b->owner.material;
}

/* The first sense that has changed, or TW_SENSES. */
static int next_change(const tw_sensed *now, const tw_sensed *told) {
  int i = 0;
  for (const tw_sensed *a = now, *b = told; i < TW_SENSES; i++, a++, b++)
    if (a->gap != b->gap || a->normal.x != b->normal.x || a->normal.y != b->normal.y || !is_same_thing(a, b))
      break;
  return i;
}

static int senses_new(lua_State *L) {
  tw_senses_def def = {twl_check_id(L, 1), twl_box(L, 2), twl_check_within(L, 6, "radius", 0, FAR),
                       .filter.streamed = true};
  senses *self = twl_push_userdata(L, SENSES, sizeof *self);
  self->def = def;
  self->max_slope = NAN;
  return 1;
}

static senses *check_senses(lua_State *L) {
  senses *self = twl_test_userdata(L, 1, SENSES);
  if (!self) twl_refuse(L, 1, "self", "a shape's senses");
  return self;
}

static double check_range(lua_State *L, int index, const char *name, double low, double high,
                          const char *range) {
  double value = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
  if (!(value >= low && value <= high)) twl_refuse(L, index, name, range);
  return value;
}

static int senses_update(lua_State *L) {
  enum { SPACE = 2, MASK, CATEGORY, DOWN, ACROSS, UPRIGHT, DX, MAX_SLOPE, DROPPING };
  senses *self = check_senses(L);
  twl_space *space = twl_check_space(L, SPACE);
  tw_senses_def *def = &self->def;
  def->meter = space->meter;
  def->filter.mask = (uint32_t)lua_tointeger(L, MASK);
  def->filter.category = (uint32_t)lua_tointeger(L, CATEGORY);
  def->down = check_range(L, DOWN, "down", -1, 1, "1 or -1") < 0 ? -1 : 1;
  def->reach.x = check_range(L, ACROSS, "across", 0, FAR, "a number from 0 to 1e+15");
  def->reach.y = check_range(L, UPRIGHT, "upright", 0, FAR, "a number from 0 to 1e+15");
  def->dx = check_range(L, DX, "dx", -FAR, FAR, "a number from -1e+15 to 1e+15");
  double max_slope = check_range(L, MAX_SLOPE, "max_slope", 0, 1.57, "radians from 0 to 1.57");
  if (max_slope != self->max_slope) def->flattest = cos(self->max_slope = max_slope) - 1e-6;
  def->dropping = lua_toboolean(L, DROPPING);
  tw_point centre;
  tw_sensed now[TW_SENSES];
  twl_check_status(L, tw_sense_around(&space->space, def, &centre, now), "senses");
  now[TW_AHEAD] = (tw_sensed){.gap = now[TW_AHEAD].gap, .normal = now[TW_AHEAD].normal};
  bool changed = next_change(now, self->told) < TW_SENSES;
  if (changed) memcpy(self->now, now, sizeof now);
  lua_pushnumber(L, centre.x);
  lua_pushnumber(L, centre.y);
  lua_pushboolean(L, changed);
  return 3;
}

static int senses_take(lua_State *L) {
  senses *self = check_senses(L);
  int index = next_change(self->now, self->told);
  if (index == TW_SENSES) return 0;
  const tw_sensed *sensed = &self->now[index];
  bool is_new = !is_same_thing(sensed, &self->told[index]);
  self->told[index] = *sensed;
  lua_pushboolean(L, next_change(self->now, self->told) < TW_SENSES);
  lua_pushinteger(L, index + 1);
  if (isinf(sensed->gap)) return 2;
  lua_pushnumber(L, sensed->gap);
  lua_pushnumber(L, sensed->normal.x + 0.0);
  lua_pushnumber(L, sensed->normal.y + 0.0);
  if (!is_new) return 5;
  lua_pushinteger(L, (lua_Integer)sensed->id);
  if (sensed->owner.type == TW_NO_OWNER) return 6;
  twl_push_owner(L, sensed->owner);
  return 6 + TWL_OWNER_VALUES;
}

static int senses_free(lua_State *L) {
  (void)L; /* they own nothing */
  return 0;
}

void twl_open_senses(lua_State *L) {
  static const luaL_Reg METHODS[] = {{"update", senses_update}, {"take", senses_take}, {NULL, NULL}};
  twl_define_sealed(L, SENSES, senses_free);
  twl_set_functions(L, METHODS);
  lua_pop(L, 1);
  lua_pushcfunction(L, senses_new);
  lua_setfield(L, -2, "senses");
}
