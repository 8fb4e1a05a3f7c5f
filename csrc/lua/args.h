/* Argument checks for the binding. Their messages match those of check.lua. */
#ifndef TWL_ARGS_H
#define TWL_ARGS_H

#include "../core/tileweld.h"
#include "compat.h"

#define TWL_FAR 1e15 /* the largest length that C is handed */

/* Raises at the nearest line outside tileweld. The format is lua_pushfstring's. */
_Noreturn void twl_fail(lua_State *L, const char *format, ...);
/* Raises "name: expected ..., got ..." about the value at `index`. */
_Noreturn void twl_refuse(lua_State *L, int index, const char *name, const char *expected);
/* Raises unless the status is TW_OK. */
void twl_check_status(lua_State *L, tw_status status, const char *name);

/* These neither allocate nor raise. */
bool twl_to_integer(lua_State *L, int index, double low, double high, int64_t *value);
bool twl_to_tile(lua_State *L, int index, uint32_t *tile);

int32_t twl_check_integer(lua_State *L, int index, const char *name, int32_t low, int32_t high);
const char *twl_check_string(lua_State *L, int index, const char *name, size_t *length);
/* An integer or a one-character string. */
uint32_t twl_check_tile(lua_State *L, int index, const char *name);
/* The flip bits of nil, or of a string of the letters h, v, d and r. */
tw_cell twl_check_flip(lua_State *L, int index, const char *name);
void twl_push_flip(lua_State *L, tw_cell cell);
/* Pushes its column, row, width and height, and gives 4. */
int twl_push_rect(lua_State *L, tw_rect rect);
/* False for nil. */
bool twl_check_flag(lua_State *L, int index, const char *name);
/* The position of the string in a list that ends with NULL; 0 for nil. */
int twl_check_choice(lua_State *L, int index, const char *name, const char *const *choices);

static inline double twl_number(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TNUMBER) twl_refuse(L, index, "argument", "a number");
  return (double)lua_tonumber(L, index);
}

static inline uint32_t twl_id(lua_State *L, int index) {
  return (uint32_t)twl_check_integer(L, index, "id", 0, INT32_MAX);
}

static inline int32_t twl_coordinate(lua_State *L, int index, const char *name) {
  return twl_check_integer(L, index, name, -TW_MAX_COORD, TW_MAX_COORD);
}

/* These read two or four arguments from `index` on. */
tw_point twl_point(lua_State *L, int index);
tw_box twl_box(lua_State *L, int index);
tw_rect twl_rect(lua_State *L, int index);

/* These two run no Lua code unless they raise. */
double twl_check_within(lua_State *L, int index, const char *name, double low, double high);
uint64_t twl_check_id(lua_State *L, int index);

/* Pushes a userdata with a copy of a list of numbers, each within `limit` of 0, that holds whole records of
 * `stride` numbers. `count` receives the number of records. May run finalizers. */
const double *twl_push_records(lua_State *L, int index, const char *name, size_t stride, double limit,
                               size_t *count);

/* Checks the last argument, an optional table at `index`, against a list of keys that ends with NULL. Cuts
 * the stack there and pushes a value for each key, so that key i is at index + 1 + i. May run Lua code. */
void twl_unpack_options(lua_State *L, int index, const char *name, const char *const *keys);

/* Registers a metatable that scripts cannot reach, and pushes the table for its methods. */
void twl_define_sealed(lua_State *L, const char *name, lua_CFunction collect);

#endif
