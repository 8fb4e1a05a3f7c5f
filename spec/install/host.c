/* Runs a script as a game's own program might: with the native modules linked in, and without Lua's debug
 * library. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

int luaopen_tileweld_core(lua_State *L);
int luaopen_tileweld_engine(lua_State *L);
int luaopen_tileweld_formats(lua_State *L);

static void preload(lua_State *L, const char *name, lua_CFunction open) {
  lua_getglobal(L, "package");
  lua_getfield(L, -1, "preload");
  lua_pushcfunction(L, open);
  lua_setfield(L, -2, name);
  lua_pop(L, 2);
}

int main(int argc, char **argv) {
  lua_State *L = luaL_newstate();
  if (!L || argc != 2) return 2;
  luaL_openlibs(L);
  preload(L, "tileweld.core", luaopen_tileweld_core);
  preload(L, "tileweld.engine", luaopen_tileweld_engine);
  preload(L, "tileweld.formats", luaopen_tileweld_formats);
  int failed = luaL_dostring(L, "debug, package.loaded.debug = nil") || luaL_dofile(L, argv[1]);
  if (failed) (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  return failed;
}
