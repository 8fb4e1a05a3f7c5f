/* A world and its terrain in a Lua whose memory runs out at each allocation in turn. The modules come from
 * LUA_PATH and LUA_CPATH. Box2D allocates for itself, and is not covered. */
#include "../../../csrc/lua/compat.h"
#include "../harness.h"

#include <limits.h>
#include <lualib.h>
#include <string.h>

/* Gives a function to run while memory fails, and one that then says whether the world can be destroyed. */
static const char SCRIPT[] =
    "local tileweld, box2d = require('tileweld'), require('tileweld.box2d')\n"
    "return function()\n"
    "  local world = box2d.world({ gravity = { 0, 20 } })\n"
    "  local tiles = { ['-'] = { one_way = true }, ['~'] = { sensor = true } }\n"
    "  local terrain = tileweld.terrain(world, tileweld.Grid.from_text('...\\n###'), { tiles = tiles })\n"
    "  local spare = tileweld.terrain(world, tileweld.Grid.from_text('#'), { origin = { 9, 9 } })\n"
    "  local function risky()\n"
    "    world:on('begin', function() end)\n"
    "    terrain:set(1, 0, '~')\n"
    "    terrain:set(1, 1, '-')\n"
    "    local body = world:body({ type = 'dynamic', x = 1.5, y = 0.5 })\n"
    "    body:box({ width = 1.5, height = 1 })\n"
    "    body:circle({ radius = 0.6, sensor = true })\n"
    "    world:step(1 / 60)\n"
    "    world:raycast(0.1, 0, 0.1, 3)\n"
    "    world:query(0, 0, 3, 3)[1]:destroy()\n"
    "    spare:destroy()\n"
    "    world:step(1 / 60)\n"
    "  end\n"
    "  local function sound()\n"
    "    world:destroy()\n"
    "    return world:is_destroyed() and terrain:is_destroyed() and spare:is_destroyed()\n"
    "  end\n"
    "  return risky, sound\n"
    "end\n";

static void call(lua_State *L, int results) {
  if (lua_pcall(L, 0, results, 0) == 0) return;
  printf("%s\n", lua_tostring(L, -1));
  exit(1);
}

/* The scene's maker is on the stack. Gives false once the scene no longer reaches the nth allocation. */
static bool fail_from(lua_State *L, heap *memory, long nth, long failures, long *faults) {
  lua_settop(L, 1);
  lua_gc(L, LUA_GCCOLLECT, 0); /* Lua drops a finalizer that it has no memory to call, so leave none due */
  lua_gc(L, LUA_GCSTOP, 0);
  lua_pushvalue(L, 1);
  call(L, 2);
  lua_pushvalue(L, 2);
  memory->first_failure = memory->allocations + nth;
  memory->last_failure = memory->first_failure + failures - 1;
  bool clean = lua_pcall(L, 0, 0, 0) == 0 || strstr(lua_tostring(L, -1), "not enough memory");
  bool reached = memory->allocations >= memory->first_failure;
  memory->last_failure = 0;
  lua_settop(L, 3);
  call(L, 1);
  *faults += !clean || !lua_toboolean(L, -1);
  return reached;
}

static void each_allocation_may_fail(long failures) {
  heap memory = {0};
  lua_State *L = lua_newstate(heap_resize, &memory);
  luaL_openlibs(L);
  if (luaL_loadstring(L, SCRIPT) != 0) abort();
  call(L, 1);
  long nth = 1, faults = 0;
  while (fail_from(L, &memory, nth, failures, &faults)) nth++;
  lua_close(L);
  EXPECT(nth > 100);
  EXPECT(faults == 0);
  EXPECT(memory.live == 0);
}

int main(void) {
  each_allocation_may_fail(1);
  each_allocation_may_fail(INT_MAX); /* Lua collects and tries again, so only this reaches its own errors */
  return report_counts();
}
