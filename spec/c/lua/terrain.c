/* Runs terrain.lua in a Lua whose memory runs out on cue, and checks that nothing leaks. */
#include "../../../csrc/lua/compat.h"
#include "../harness.h"

#include <limits.h>
#include <lualib.h>

int luaopen_tileweld_core(lua_State *L);

/* starve(nth, f): calls f with the nth allocation and all later ones failing. Gives whether the nth was
 * reached, and the error if there was one. */
static int starve(lua_State *L) {
  heap *memory = lua_touserdata(L, lua_upvalueindex(1));
  memory->first_failure = memory->allocations + (long)lua_tointeger(L, 1);
  memory->last_failure = LONG_MAX;
  if (lua_pcall(L, 0, 0, 0) == 0) lua_pushnil(L);
  memory->last_failure = 0;
  lua_pushboolean(L, memory->allocations >= memory->first_failure);
  lua_insert(L, -2);
  return 2;
}

int main(void) {
  heap memory = {0};
  lua_State *L = lua_newstate(heap_resize, &memory);
  if (!L) return 1;
  luaL_openlibs(L);
  bool ran = luaL_loadfile(L, "spec/c/lua/terrain.lua") == 0;
  if (ran) {
    lua_pushcfunction(L, luaopen_tileweld_core);
    lua_pushlightuserdata(L, &memory);
    lua_pushcclosure(L, starve, 1);
    ran = lua_pcall(L, 2, 0, 0) == 0;
  }
  if (!EXPECT(ran)) puts(lua_tostring(L, -1));
  lua_close(L);
  EXPECT(memory.live == 0);
  return report_counts();
}
