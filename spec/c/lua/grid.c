/* The Grid's binding in a Lua whose memory runs out at each allocation in turn. */
#include "../../../csrc/lua/compat.h"
#include "../harness.h"

#include <limits.h>
#include <string.h>

int luaopen_tileweld_core(lua_State *L);

static const char SCRIPT[] =
    "local core = ...\n"
    "local grid = core.grid_from_text('aab\\na.b\\naaa\\n..a', { col = -1, row = -1 })\n"
    "core.grid_paste(grid, core.grid_from_rows({ { 70000 } }), -1, 2)\n"
    "core.grid_census(core.grid_from_words(1, 1, 'abcd'))\n"
    "core.grid_from_cells(1, 1, { 300 }):set(0, 0, 'a', 'h')\n"
    "core.grid_from_bytes(2, 1, 'ab'):to_text()\n"
    "local options = { only = { 'a', 'b' }, by_tile = true }\n"
    "local sum = #grid:find('a') + #grid:chains(options) + #grid:rectangles(options)\n"
    "for _ in grid:groups(options)[1]:cells() do sum = sum + 1 end\n"
    "return sum + #grid:rectangles({ strategy = 'minimal', only = 'b' })\n";

enum { RIGHT_SUM = 7 + 2 + 5 + 7 + 1 };

/* The script and the module are the first two values on the stack. */
static bool run_script(lua_State *L) {
  lua_settop(L, 2);
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 2);
  return lua_pcall(L, 1, 1, 0) == 0 && lua_tointeger(L, -1) == RIGHT_SUM;
}

static bool blames_memory(lua_State *L) {
  return lua_type(L, -1) == LUA_TSTRING && strstr(lua_tostring(L, -1), "not enough memory");
}

/* Gives false once the script no longer reaches the nth allocation. */
static bool fail_from(long nth, long failures, long *faults) {
  heap memory = {0};
  lua_State *L = lua_newstate(heap_resize, &memory);
  if (!L || luaL_loadstring(L, SCRIPT) != 0) abort();
  lua_pushcfunction(L, luaopen_tileweld_core);
  lua_call(L, 0, 1);
  lua_gc(L, LUA_GCSTOP,
         0); /* Lua drops a finalizer if it has no memory to call it, which no binding can help */
  memory.first_failure = memory.allocations + nth;
  memory.last_failure = memory.first_failure + failures - 1;
  bool sound = run_script(L) || blames_memory(L), reached = memory.allocations >= memory.first_failure;
  memory.last_failure = 0;
  sound = sound && run_script(L);
  lua_close(L);
  *faults += !sound || memory.live != 0;
  return reached;
}

static void each_allocation_may_fail(long failures) {
  long nth = 1, faults = 0;
  while (fail_from(nth, failures, &faults)) nth++;
  EXPECT(nth > 100);
  EXPECT(faults == 0);
}

int main(void) {
  each_allocation_may_fail(1);
  each_allocation_may_fail(INT_MAX); /* Lua collects and tries again, so only this reaches its own errors */
  return report_counts();
}
