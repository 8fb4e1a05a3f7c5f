#include "heap.h"

#define WEIGHTS "tileweld.Weights"

enum { KILOBYTE = 1024, MEGABYTE = 1024 * KILOBYTE };

/* The weights of all owners in a Lua state. */
typedef struct weights {
  size_t total;
  size_t least; /* since the last full collection that was asked for here */
} weights;

tw_allocator twl_allocator(lua_State *L) {
  tw_allocator allocator;
  allocator.resize = lua_getallocf(L, &allocator.user);
  return allocator;
}

/* From Lua 5.5, a step is given in bytes. */
static void step_collector(lua_State *L, int kilobytes) {
#if LUA_VERSION_NUM >= 505
  lua_gc(L, LUA_GCSTEP, (size_t)kilobytes * KILOBYTE);
#else
  lua_gc(L, LUA_GCSTEP, kilobytes);
#endif
}

void twl_add_pressure(lua_State *L, size_t bytes) {
  enum { MOST_KILOBYTES = 1 << 20 };
  int kilobytes = (int)(bytes / KILOBYTE < MOST_KILOBYTES ? bytes / KILOBYTE : MOST_KILOBYTES);
  if (kilobytes == 0) return;
  int running = twl_collector_running(L);
  if (running > 0) step_collector(L, kilobytes);
  /* A step would restart a collector that the game has stopped. Real garbage does not. */
  for (int i = 0; running < 0 && i < kilobytes; i++) {
    lua_newuserdata(L, KILOBYTE);
    lua_pop(L, 1);
  }
}

static weights *find_weights(lua_State *L) {
  lua_getfield(L, LUA_REGISTRYINDEX, WEIGHTS);
  weights *found = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return found;
}

/* A generational collector frees old objects only once Lua's own heap has doubled, which steps do not bring
 * about. So apply its rule to the two heaps together. */
static void collect_if_doubled(lua_State *L, weights *all) {
  if (!TWL_HAS_GENERATIONS || twl_collector_running(L) <= 0) return;
  size_t lua_heap = (size_t)lua_gc(L, LUA_GCCOUNT, 0) * KILOBYTE;
  if (all->total - all->least <= all->least + lua_heap + (size_t)8 * MEGABYTE) return;
  lua_gc(L, LUA_GCCOLLECT, 0);
  all->least = all->total;
}

void twl_set_weight(lua_State *L, size_t *weight, size_t bytes) {
  size_t before = *weight;
  if (bytes == before) return;
  *weight = bytes;
  weights *all = find_weights(L);
  all->total += bytes - before;
  if (all->total < all->least) all->least = all->total;
  if (bytes < before) return;
  twl_add_pressure(L, bytes - before);
  collect_if_doubled(L, all);
}

void twl_open_heap(lua_State *L) {
  if (find_weights(L)) return;
  weights *all = lua_newuserdata(L, sizeof *all);
  *all = (weights){0};
  lua_setfield(L, LUA_REGISTRYINDEX, WEIGHTS);
}
