/* A game that embeds Lua 5.4 and owns its Box2D world. It gives its script an engine table of three
 * functions, and the script's terrain appears in that world. tileweld's native module is linked in. */
#include "physics.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdio.h>

int luaopen_tileweld_core(lua_State *L);

static float number_field(lua_State *L, const char *name) {
  lua_getfield(L, 1, name);
  float value = (float)luaL_checknumber(L, -1);
  lua_pop(L, 1);
  return value;
}

/* Reads `count` points from the flat list piece[name]. */
static void read_points(lua_State *L, const char *name, point *points, int count) {
  luaL_argcheck(L, lua_getfield(L, 1, name) == LUA_TTABLE, 1, "this game takes only chains");
  for (int i = 0; i < count; i++) {
    lua_geti(L, -1, 2 * i + 1);
    lua_geti(L, -2, 2 * i + 2);
    points[i] = (point){(float)luaL_checknumber(L, -2), (float)luaL_checknumber(L, -1)};
    lua_pop(L, 2);
  }
  lua_pop(L, 1);
}

/* engine.create(piece) -> handle */
static int engine_create(lua_State *L) {
  lua_getfield(L, 1, "points");
  int count = (int)(luaL_len(L, -1) / 2);
  point *points = lua_newuserdatauv(L, (size_t)(count + 2) * sizeof *points, 0);
  read_points(L, "before", points, 1);
  read_points(L, "points", points + 1, count);
  read_points(L, "after", points + 1 + count, 1);
  point origin = {number_field(L, "x"), number_field(L, "y")};
  float friction = number_field(L, "friction");
  uint64_t *handle = lua_newuserdatauv(L, sizeof *handle, 0);
  *handle = physics_add_chain(origin, points, count + 2, friction);
  luaL_setmetatable(L, "piece");
  return 1;
}

/* engine.destroy(handle) */
static int engine_destroy(lua_State *L) {
  uint64_t *handle = luaL_checkudata(L, 1, "piece");
  if (*handle) physics_remove(*handle);
  *handle = 0;
  return 0;
}

/* engine.wake(x1, y1, x2, y2) */
static int engine_wake(lua_State *L) {
  physics_wake((point){(float)luaL_checknumber(L, 1), (float)luaL_checknumber(L, 2)},
               (point){(float)luaL_checknumber(L, 3), (float)luaL_checknumber(L, 4)});
  return 0;
}

/* Runs the script with the engine table. It returns a function, which is called before each step. */
static int play(lua_State *L) {
  static const luaL_Reg engine[] = {
      {"create", engine_create}, {"destroy", engine_destroy}, {"wake", engine_wake}, {NULL, NULL}};
  luaL_openlibs(L);
  luaL_requiref(L, "tileweld.core", luaopen_tileweld_core, 0);
  luaL_newmetatable(L, "piece");
  if (luaL_loadfile(L, lua_tostring(L, 1)) != LUA_OK) return lua_error(L);
  luaL_newlib(L, engine);
  lua_call(L, 1, 1);
  for (int frame = 1; frame <= 8 * 60; frame++) {
    point crate = physics_crate();
    lua_pushvalue(L, -1);
    lua_pushinteger(L, frame);
    lua_pushnumber(L, crate.x);
    lua_pushnumber(L, crate.y);
    lua_call(L, 3, 0);
    physics_step(1.0F / 60);
  }
  printf("the crate rests at y = %.1f\n", physics_crate().y);
  return 0;
}

int main(int argc, char **argv) {
  lua_State *L = luaL_newstate();
  if (!L) return 1;
  physics_open((point){3.5F, 0.5F});
  lua_pushcfunction(L, play);
  lua_pushstring(L, argc > 1 ? argv[1] : "dig.lua");
  int status = lua_pcall(L, 1, 0, 0);
  if (status != LUA_OK) (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  physics_close();
  return status != LUA_OK;
}
