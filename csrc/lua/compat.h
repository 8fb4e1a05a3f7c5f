/* The differences between Lua 5.1, 5.2, 5.3, 5.4 and LuaJIT. */
#ifndef TWL_COMPAT_H
#define TWL_COMPAT_H

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32)
#define TWL_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define TWL_EXPORT __attribute__((visibility("default")))
#else
#define TWL_EXPORT
#endif

#define TWL_HAS_GENERATIONS (LUA_VERSION_NUM >= 504)

static inline size_t twl_rawlen(lua_State *L, int index) {
#if LUA_VERSION_NUM == 501
  return lua_objlen(L, index);
#else
  return (size_t)lua_rawlen(L, index);
#endif
}

/* Whether a number is an integer. Before Lua 5.3, a whole number counts as one if a double holds its
 * neighbours. */
static inline bool twl_is_integer(lua_State *L, int index, int64_t *integer) {
#if LUA_VERSION_NUM < 503
  double number = lua_tonumber(L, index);
  *integer = number > -0x1p53 && number < 0x1p53 ? (int64_t)number : 0;
  return (double)*integer == number;
#else
  *integer = lua_tointeger(L, index);
  return lua_isinteger(L, index);
#endif
}

static inline void twl_push_integer(lua_State *L, int64_t integer) {
#if LUA_VERSION_NUM < 503
  lua_pushnumber(L, (double)integer);
#else
  lua_pushinteger(L, integer);
#endif
}

/* 1 or 0, or -1 on Lua 5.1, which cannot tell. LuaJIT can, even when built against Lua 5.1's headers. */
static inline int twl_collector_running(lua_State *L) {
#if LUA_VERSION_NUM == 501
  enum { LUAJIT_GCISRUNNING = 9 };
  return lua_gc(L, LUAJIT_GCISRUNNING, 0);
#else
  return lua_gc(L, LUA_GCISRUNNING, 0) > 0;
#endif
}

/* Sets the functions in the table on top of the stack. */
static inline void twl_set_functions(lua_State *L, const luaL_Reg *functions) {
  for (; functions->name; functions++) {
    lua_pushcfunction(L, functions->func);
    lua_setfield(L, -2, functions->name);
  }
}

/* Pushes a zeroed userdata with the metatable that is registered under `name`. */
static inline void *twl_push_userdata(lua_State *L, const char *name, size_t size) {
  void *value = memset(lua_newuserdata(L, size), 0, size);
  luaL_getmetatable(L, name);
  lua_setmetatable(L, -2);
  return value;
}

/* The userdata at `index` if its metatable is the one registered under `name`, or else NULL. */
static inline void *twl_test_userdata(lua_State *L, int index, const char *name) {
  if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) return NULL;
  luaL_getmetatable(L, name);
  int same = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return same ? lua_touserdata(L, index) : NULL;
}

#endif
