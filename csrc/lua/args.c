#include "args.h"

#include "../core/grid/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RECORDS = 1 << 24 };

static const char FLIP_LETTERS[] = "hvdr"; /* from the highest bit down */

/* Pushes check.fail, which knows tileweld's frames from the caller's, if that module is loaded. */
static bool push_lua_fail(lua_State *L) {
  lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
  if (lua_istable(L, -1)) lua_getfield(L, -1, "tileweld.base.check");
  if (lua_istable(L, -1)) lua_getfield(L, -1, "fail");
  return lua_isfunction(L, -1);
}

void twl_fail(lua_State *L, const char *format, ...) {
  luaL_checkstack(L, 8, "an error message");
  va_list arguments;
  va_start(arguments, format);
  const char *message = lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  if (push_lua_fail(L)) {
    lua_pushliteral(L, "%s");
    lua_pushstring(L, message);
    lua_call(L, 2, 0);
  }
  luaL_error(L, "%s", message);
  abort(); /* not reached: Lua does not declare that luaL_error never returns */
}

/* Pushes the value as a message shows it. */
static const char *show(lua_State *L, int index) {
  enum { SHOWN_BYTES = 60 };
  char text[SHOWN_BYTES + 8];
  switch (lua_type(L, index)) {
  case LUA_TNONE:
  case LUA_TNIL: return lua_pushfstring(L, "nil");
  case LUA_TBOOLEAN: return lua_pushfstring(L, lua_toboolean(L, index) ? "true" : "false");
  case LUA_TNUMBER: {
    double number = (double)lua_tonumber(L, index);
    (void)snprintf(text, sizeof text, "%.14g", number);
    return lua_pushfstring(L, "%s", number != number ? "NaN" : text);
  }
  case LUA_TSTRING:
    (void)snprintf(text, sizeof text, "%.*s", SHOWN_BYTES, lua_tostring(L, index));
    return lua_pushfstring(L, "\"%s%s\"", text, twl_rawlen(L, index) > SHOWN_BYTES ? "..." : "");
  default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
  }
}

void twl_refuse(lua_State *L, int index, const char *name, const char *expected) {
  twl_fail(L, "%s: expected %s, got %s", name, expected, show(L, index));
}

void twl_check_status(lua_State *L, tw_status status, const char *name) {
  if (status != TW_OK) twl_fail(L, "%s: %s", name, tw_strerror(status));
}

bool twl_to_integer(lua_State *L, int index, double low, double high, int64_t *value) {
  if (lua_type(L, index) != LUA_TNUMBER) return false;
  double number = (double)lua_tonumber(L, index);
  if (!(number >= low && number <= high)) return false;
  *value = (int64_t)number;
  return (double)*value == number;
}

bool twl_to_tile(lua_State *L, int index, uint32_t *tile) {
  if (lua_type(L, index) == LUA_TSTRING) {
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    return length > 0 && tw_read_tile(text, length, tile) == length;
  }
  int64_t value;
  if (!twl_to_integer(L, index, 0, TW_MAX_TILE, &value)) return false;
  *tile = (uint32_t)value;
  return true;
}

int32_t twl_check_integer(lua_State *L, int index, const char *name, int32_t low, int32_t high) {
  int64_t value;
  if (twl_to_integer(L, index, low, high, &value)) return (int32_t)value;
  char expected[64];
  (void)snprintf(expected, sizeof expected, "an integer from %ld to %ld", (long)low, (long)high);
  twl_refuse(L, index, name, expected);
}

tw_point twl_point(lua_State *L, int index) {
  double x = twl_number(L, index);
  return (tw_point){x, twl_number(L, index + 1)};
}

tw_box twl_box(lua_State *L, int index) {
  tw_point low = twl_point(L, index), high = twl_point(L, index + 2);
  return (tw_box){low.x, low.y, high.x, high.y};
}

tw_rect twl_rect(lua_State *L, int index) {
  tw_rect rect;
  rect.col = twl_coordinate(L, index, "col");
  rect.row = twl_coordinate(L, index + 1, "row");
  rect.width = twl_check_integer(L, index + 2, "width", 0, 2 * TW_MAX_COORD + 1);
  rect.height = twl_check_integer(L, index + 3, "height", 0, 2 * TW_MAX_COORD + 1);
  return rect;
}

double twl_check_within(lua_State *L, int index, const char *name, double low, double high) {
  double value = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
  if (!(value >= low && value <= high)) twl_refuse(L, index, name, "a number within the limits");
  return value;
}

uint64_t twl_check_id(lua_State *L, int index) {
  return (uint64_t)twl_check_within(L, index, "id", 0, TWL_FAR);
}

const double *twl_push_records(lua_State *L, int index, const char *name, size_t stride, double limit,
                               size_t *count) {
  size_t length = lua_istable(L, index) ? twl_rawlen(L, index) : SIZE_MAX;
  if (length / stride > MAX_RECORDS || length % stride) twl_refuse(L, index, name, "a flat list of numbers");
  double *numbers = lua_newuserdata(L, length * sizeof *numbers);
  for (size_t i = 0; i < length; i++) {
    lua_rawgeti(L, index, (int)i + 1);
    numbers[i] = twl_check_within(L, lua_gettop(L), name, -limit, limit);
    lua_pop(L, 1);
  }
  *count = length / stride;
  return numbers;
}

void twl_define_sealed(lua_State *L, const char *name, lua_CFunction collect) {
  luaL_newmetatable(L, name);
  lua_pushboolean(L, 0);
  lua_setfield(L, -2, "__metatable");
  lua_pushcfunction(L, collect);
  lua_setfield(L, -2, "__gc");
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "__index");
  lua_remove(L, -2);
}

const char *twl_check_string(lua_State *L, int index, const char *name, size_t *length) {
  if (lua_type(L, index) != LUA_TSTRING) twl_refuse(L, index, name, "a string");
  return lua_tolstring(L, index, length);
}

uint32_t twl_check_tile(lua_State *L, int index, const char *name) {
  uint32_t tile;
  if (!twl_to_tile(L, index, &tile))
    twl_refuse(L, index, name, "an integer from 0 to 268435455 or a one-character string");
  return tile;
}

tw_cell twl_check_flip(lua_State *L, int index, const char *name) {
  if (lua_isnoneornil(L, index)) return 0;
  size_t length;
  const char *letters = twl_check_string(L, index, name, &length);
  tw_cell flips = 0;
  for (size_t i = 0; i < length; i++) {
    const char *letter = memchr(FLIP_LETTERS, letters[i], sizeof FLIP_LETTERS - 1);
    tw_cell flip = letter ? TW_FLIP_H >> (letter - FLIP_LETTERS) : 0;
    if (!flip || (flips & flip)) twl_refuse(L, index, name, "the letters h, v, d and r, each at most once");
    flips |= flip;
  }
  return flips;
}

void twl_push_flip(lua_State *L, tw_cell cell) {
  char letters[sizeof FLIP_LETTERS];
  size_t length = 0;
  for (int i = 0; FLIP_LETTERS[i]; i++)
    if (cell & (TW_FLIP_H >> i)) letters[length++] = FLIP_LETTERS[i];
  letters[length] = '\0';
  lua_pushstring(L, letters);
}

int twl_push_rect(lua_State *L, tw_rect rect) {
  const int32_t numbers[] = {rect.col, rect.row, rect.width, rect.height};
  for (int i = 0; i < 4; i++) lua_pushinteger(L, numbers[i]);
  return 4;
}

bool twl_check_flag(lua_State *L, int index, const char *name) {
  if (!lua_isnoneornil(L, index) && !lua_isboolean(L, index)) twl_refuse(L, index, name, "a boolean");
  return lua_toboolean(L, index);
}

/* The position of the value in the list, or -1. */
static int position_in(lua_State *L, int index, const char *const *list) {
  if (lua_type(L, index) != LUA_TSTRING) return -1;
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  for (int i = 0; list[i]; i++)
    if (strlen(list[i]) == length && strcmp(list[i], text) == 0) return i;
  return -1;
}

static const char *push_joined(lua_State *L, const char *const *list, const char *separator) {
  lua_pushstring(L, list[0]);
  for (int i = 1; list[i]; i++) {
    lua_pushfstring(L, "%s%s", separator, list[i]);
    lua_concat(L, 2);
  }
  return lua_tostring(L, -1);
}

int twl_check_choice(lua_State *L, int index, const char *name, const char *const *choices) {
  if (lua_isnoneornil(L, index)) return 0;
  int choice = position_in(L, index, choices);
  if (choice < 0)
    twl_refuse(L, index, name, lua_pushfstring(L, "one of \"%s\"", push_joined(L, choices, "\", \"")));
  return choice;
}

/* Of several unknown keys the least is named, so that the message does not depend on the table's order. */
static void refuse_unknown_keys(lua_State *L, int index, const char *name, const char *const *keys) {
  lua_pushnil(L);
  int least = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, index); lua_settop(L, least + 1)) {
    if (position_in(L, least + 1, keys) >= 0) continue;
    const char *shown = show(L, least + 1);
    if (lua_isnil(L, least) || strcmp(shown, lua_tostring(L, least)) < 0) lua_replace(L, least);
  }
  if (!lua_isnil(L, least))
    twl_fail(L, "%s: unknown option %s (known: %s)", name, lua_tostring(L, least),
             push_joined(L, keys, ", "));
  lua_pop(L, 1);
}

void twl_unpack_options(lua_State *L, int index, const char *name, const char *const *keys) {
  lua_settop(L, index);
  bool given = !lua_isnil(L, index);
  if (given && !lua_istable(L, index)) twl_refuse(L, index, name, "a table of options");
  if (given) refuse_unknown_keys(L, index, name, keys);
  for (; *keys; keys++) {
    if (given) {
      lua_getfield(L, index, *keys);
    } else {
      lua_pushnil(L);
    }
  }
}
