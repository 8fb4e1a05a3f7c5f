#include "contacts.h"

#include "../core/base/polygon.h"
#include "../core/contact/pairs.h"
#include "args.h"
#include "heap.h"
#include "terrain.h"

#include <math.h>

#define ONE_WAY "tileweld.OneWay " TW_VERSION
#define TOUCHES "tileweld.Touches " TW_VERSION
#define FAR 1e15

/* ---- Arguments ---- */

static tw_point check_point(lua_State *L, int index) {
  double x = twl_check_within(L, index, "x", -FAR, FAR);
  return (tw_point){x, twl_check_within(L, index + 1, "y", -FAR, FAR)};
}

static double check_meter(lua_State *L) {
  return twl_check_within(L, 1, "meter", 1 / FAR, FAR);
}

/* ---- The polygons that bodies collide with ---- */

static int fit_polygon(lua_State *L) {
  static const char *const FAULTS[] = {NULL, "concave", "repeats", "flat"};
  double least = twl_check_within(L, 2, "least", 1 / FAR, FAR);
  size_t count = 0;
  double *numbers = (double *)twl_push_records(L, 1, "points", 2, FAR, &count);
  if (count > TW_POLYGON_POINTS) twl_check_status(L, TW_TOO_LARGE, "points");
  const char *fault = FAULTS[tw_fit_polygon((tw_point *)numbers, &count, least)];
  lua_newtable(L);
  for (size_t i = 0; i < 2 * count; i++) {
    lua_pushnumber(L, numbers[i]);
    lua_rawseti(L, -2, (int)i + 1);
  }
  lua_pushstring(L, fault);
  return 2;
}

/* ---- The one-way rule ---- */

typedef struct rule {
  tw_one_way state;
  double meter;
  bool collected; /* another finalizer may still hold it, but nothing would free what it then took */
} rule;

void twl_set_outline(lua_State *L, tw_one_way *state, const double *records, size_t count, double meter) {
  tw_allocator allocator = twl_allocator(L);
  tw_disc *outline = count ? tw_alloc(&allocator, count, sizeof *outline) : NULL;
  if (count && !outline) twl_fail(L, "outline: %s", tw_strerror(TW_NO_MEMORY));
  for (size_t i = 0; i < count; i++, records += 3)
    outline[i] = (tw_disc){records[0] / meter, records[1] / meter, records[2] / meter};
  tw_free(&allocator, (void *)state->outline);
  state->outline = outline;
  state->count = count;
}

int twl_push_past(lua_State *L, const tw_one_way *state, tw_pose pose) {
  lua_pushnumber(L, state->placed ? pose.y - state->now.y : 0);
  lua_pushnumber(L, state->sunk_now);
  lua_pushboolean(L, state->dropping || state->drop_asked);
  return 3;
}

void twl_set_past(lua_State *L, int index, tw_one_way *state, tw_pose pose) {
  pose.y -= twl_check_within(L, index, "descent", -FAR, FAR);
  double depth = twl_check_within(L, index + 1, "depth", -FAR, FAR);
  *state = (tw_one_way){.outline = state->outline,
                        .count = state->count,
                        .placed = true,
                        .now = pose,
                        .sunk_now = depth,
                        .drop_asked = lua_toboolean(L, index + 2)};
}

static rule *check_rule(lua_State *L) {
  rule *self = twl_test_userdata(L, 1, ONE_WAY);
  if (!self || self->collected) twl_refuse(L, 1, "self", "a live one-way rule");
  return self;
}

static tw_point check_metres(lua_State *L, const rule *self, int index) {
  tw_point point = check_point(L, index);
  return (tw_point){point.x / self->meter, point.y / self->meter};
}

static tw_pose check_pose(lua_State *L, const rule *self, int index) {
  tw_point at = check_metres(L, self, index);
  double angle = twl_check_within(L, index + 2, "angle", -FAR, FAR);
  return (tw_pose){at.x, at.y, cos(angle), sin(angle)};
}

static int rule_new(lua_State *L) {
  double meter = check_meter(L);
  ((rule *)twl_push_userdata(L, ONE_WAY, sizeof(rule)))->meter = meter;
  return 1;
}

static int rule_collect(lua_State *L) {
  rule *self = twl_test_userdata(L, 1, ONE_WAY);
  if (!self) return 0;
  twl_set_outline(L, &self->state, NULL, 0, 1);
  self->collected = true;
  return 0;
}

static int rule_outline(lua_State *L) {
  size_t count = 0;
  const double *records = twl_push_records(L, 2, "outline", 3, FAR, &count);
  rule *self = check_rule(L);
  twl_set_outline(L, &self->state, records, count, self->meter);
  return 0;
}

static int rule_step(lua_State *L) {
  rule *self = check_rule(L);
  tw_one_way_step(&self->state, check_pose(L, self, 2));
  return 0;
}

static int rule_reset(lua_State *L) {
  tw_one_way_reset(&check_rule(L)->state);
  return 0;
}

static int rule_drop(lua_State *L) {
  tw_one_way_drop(&check_rule(L)->state);
  return 0;
}

static int rule_past(lua_State *L) {
  const rule *self = check_rule(L);
  return twl_push_past(L, &self->state, check_pose(L, self, 2));
}

static int rule_set_past(lua_State *L) {
  rule *self = check_rule(L);
  twl_set_past(L, 5, &self->state, check_pose(L, self, 2));
  return 0;
}

static int rule_accepts(lua_State *L) {
  rule *self = check_rule(L);
  tw_face face = {check_metres(L, self, 2), check_metres(L, self, 4)};
  lua_pushboolean(L, tw_one_way_accepts(&self->state, face, check_point(L, 6), lua_toboolean(L, 8)));
  return 1;
}

static rule *check_other_rule(lua_State *L, int index) {
  rule *other = twl_test_userdata(L, index, ONE_WAY);
  if (!other) twl_refuse(L, index, "platform", "a one-way rule");
  return other;
}

static int rule_accepts_on(lua_State *L) {
  rule *self = check_rule(L), *platform = check_other_rule(L, 2);
  tw_pose at = check_pose(L, self, 3);
  tw_face face = {check_metres(L, self, 9), check_metres(L, self, 11)};
  lua_pushboolean(L, tw_one_way_accepts_on(&self->state, &platform->state, at, face, check_point(L, 6),
                                           lua_toboolean(L, 8)));
  return 1;
}

/* ---- The rules for pairs ---- */

static tw_convex_party check_convex_party(lua_State *L, int index) {
  rule *body = check_other_rule(L, index);
  const rule *shape = twl_test_userdata(L, index + 1, ONE_WAY);
  return (tw_convex_party){&body->state,
                           check_pose(L, body, index + 4),
                           shape ? shape->state.outline : NULL,
                           shape ? shape->state.count : 0,
                           lua_toboolean(L, index + 2),
                           lua_toboolean(L, index + 3)};
}

static int convex_pair_holds(lua_State *L) {
  tw_convex_party a = check_convex_party(L, 3), b = check_convex_party(L, 10);
  lua_pushboolean(L, tw_convex_pair_holds(&a, &b, check_point(L, 1), 0));
  return 1;
}

static int stands_aside(lua_State *L) {
  tw_party own = {true, true, lua_toboolean(L, 1), lua_toboolean(L, 2)};
  tw_party other = {.terrain = lua_toboolean(L, 3), .dynamic = lua_toboolean(L, 4)};
  lua_pushboolean(L, tw_stands_aside(own, other, true));
  return 1;
}

static int belt_speed(lua_State *L) {
  lua_pushnumber(L, tw_belt_speed(twl_check_within(L, 1, "speed", -HUGE_VAL, HUGE_VAL), lua_toboolean(L, 2)));
  return 1;
}

/* ---- The touch tracker ---- */

tw_touches *twl_check_touches(lua_State *L, int index) {
  tw_touches *touches = twl_test_userdata(L, index, TOUCHES);
  if (!touches || touches->meter == 0) twl_refuse(L, index, "touches", "a live touch tracker");
  return touches;
}

static int touches_new(lua_State *L) {
  double meter = check_meter(L);
  tw_touches *touches = twl_push_userdata(L, TOUCHES, sizeof *touches);
  *touches = (tw_touches){.allocator = twl_allocator(L), .meter = meter};
  return 1;
}

static int touches_collect(lua_State *L) {
  tw_touches *touches = twl_test_userdata(L, 1, TOUCHES);
  if (!touches) return 0;
  tw_touches_free(touches);
  touches->meter = 0;
  return 0;
}

static int touches_start(lua_State *L) {
  tw_touches_start(twl_check_touches(L, 1));
  return 0;
}

static double optional_speed(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? 0 : twl_check_within(L, index, "speed", -FAR, FAR);
}

static int touches_pair(lua_State *L) {
  tw_touches *touches = twl_check_touches(L, 1);
  tw_touches_pair(touches, twl_check_id(L, 2), twl_check_id(L, 3), check_point(L, 4), check_point(L, 6),
                  optional_speed(L, 8));
  return 0;
}

static tw_meeting check_meeting(lua_State *L) {
  tw_meeting meeting = {.shape = twl_check_id(L, 2),
                        .terrain_id = twl_check_id(L, 3),
                        .material = (uint32_t)twl_check_within(L, 5, "material", 0, INT32_MAX),
                        .a = check_point(L, 6),
                        .b = check_point(L, 8)};
  meeting.terrain = twl_check_terrain(L, 4);
  return meeting;
}

static int touches_contact(lua_State *L) {
  tw_touches *touches = twl_check_touches(L, 1);
  tw_meeting meeting = check_meeting(L);
  meeting.speed = optional_speed(L, 12);
  tw_touches_contact(touches, &meeting, check_point(L, 10));
  return 0;
}

static int touches_overlap(lua_State *L) {
  tw_touches *touches = twl_check_touches(L, 1);
  tw_meeting meeting = check_meeting(L);
  tw_point low = check_point(L, 13), high = check_point(L, 15);
  tw_overlap overlap = {.segment = lua_toboolean(L, 10),
                        .body = twl_check_id(L, 11),
                        .sensor = lua_toboolean(L, 12),
                        .box = {low.x, low.y, high.x, high.y}};
  tw_touches_overlap(touches, &meeting, &overlap);
  return 0;
}

static int touches_finish(lua_State *L) {
  tw_touches *touches = twl_check_touches(L, 1);
  twl_check_status(L, tw_touches_finish(touches), "step");
  lua_pushinteger(L, (lua_Integer)touches->events.count);
  return 1;
}

static int push_touch(lua_State *L, tw_touch touch) {
  const double numbers[] = {(double)touch.serial, (double)touch.shape, (double)touch.other, touch.speed,
                            touch.point.x,        touch.point.y,       touch.normal.x,      touch.normal.y};
  lua_pushboolean(L, touch.began);
  for (int i = 0; i < 8; i++) lua_pushnumber(L, numbers[i]);
  if (touch.owner.type == TW_NO_OWNER) return 9;
  twl_push_owner(L, touch.owner);
  return 9 + TWL_OWNER_VALUES;
}

static int touches_event(lua_State *L) {
  const tw_touches *touches = twl_check_touches(L, 1);
  size_t index = (size_t)twl_check_within(L, 2, "index", 1, (double)touches->events.count);
  return push_touch(L, touches->events.items[index - 1]);
}

static int touches_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)twl_check_touches(L, 1)->before.count);
  return 1;
}

static int touches_touch(lua_State *L) {
  const tw_touches *touches = twl_check_touches(L, 1);
  size_t index = (size_t)twl_check_within(L, 2, "index", 1, (double)touches->before.count);
  const tw_touch *touch = tw_touches_at(touches, index - 1);
  return touch ? push_touch(L, *touch) : 0;
}

static int touch_side(lua_State *L) {
  lua_pushinteger(L, tw_touch_side(check_point(L, 1)));
  return 1;
}

void twl_open_contacts(lua_State *L) {
  static const luaL_Reg rule_methods[] = {{"outline", rule_outline},
                                          {"step", rule_step},
                                          {"reset", rule_reset},
                                          {"drop", rule_drop},
                                          {"past", rule_past},
                                          {"set_past", rule_set_past},
                                          {"accepts", rule_accepts},
                                          {"accepts_on", rule_accepts_on},
                                          {NULL, NULL}};
  static const luaL_Reg touches_methods[] = {
      {"start", touches_start},     {"pair", touches_pair},     {"contact", touches_contact},
      {"overlap", touches_overlap}, {"finish", touches_finish}, {"event", touches_event},
      {"count", touches_count},     {"touch", touches_touch},   {NULL, NULL}};
  static const luaL_Reg functions[] = {{"one_way", rule_new},
                                       {"touches", touches_new},
                                       {"fit_polygon", fit_polygon},
                                       {"touch_side", touch_side},
                                       {"convex_pair_holds", convex_pair_holds},
                                       {"stands_aside", stands_aside},
                                       {"belt_speed", belt_speed},
                                       {NULL, NULL}};
  twl_define_sealed(L, ONE_WAY, rule_collect);
  twl_set_functions(L, rule_methods);
  twl_define_sealed(L, TOUCHES, touches_collect);
  twl_set_functions(L, touches_methods);
  lua_pop(L, 2);
  twl_set_functions(L, functions);
}
