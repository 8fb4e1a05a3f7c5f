#include "heap.h"

tw_allocator twl_allocator(lua_State *L) {
  tw_allocator allocator;
  allocator.resize = lua_getallocf(L, &allocator.user);
  return allocator;
}

void twl_add_pressure(lua_State *L, size_t bytes) {
  enum { KILOBYTE = 1024, MOST_KILOBYTES = 1 << 20 };
  int kilobytes = (int)(bytes / KILOBYTE < MOST_KILOBYTES ? bytes / KILOBYTE : MOST_KILOBYTES);
  if (kilobytes == 0) return;
  int running = twl_collector_running(L);
  if (running > 0) lua_gc(L, LUA_GCSTEP, kilobytes);
  /* A step would restart a collector that the game has stopped. Real garbage does not. */
  for (int i = 0; running < 0 && i < kilobytes; i++) {
    lua_newuserdata(L, KILOBYTE);
    lua_pop(L, 1);
  }
}
