/* A libFuzzer target for the map loaders. maps.lua takes each input, and any error that it raises is a
 * finding. The fuzzer sees only C, so a hook reports the lines that Lua runs as extra coverage. */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int luaopen_tileweld_core(lua_State *L);
int luaopen_tileweld_formats(lua_State *L);

#ifdef __clang__
#define UNWATCHED __attribute__((no_sanitize("address", "coverage")))
#else
#define UNWATCHED
#endif

#ifdef __linux__
__attribute__((used, section("__libfuzzer_extra_counters")))
#endif
static uint8_t lines_run[1 << 16];

/* Asking for the file would take most of the time. A line and the one before it tell files apart well enough.
 */
UNWATCHED static void count_line(lua_State *L, lua_Debug *event) {
  static size_t previous;
  (void)L;
  lines_run[(previous * 509 + (size_t)event->currentline) % sizeof lines_run] = 1;
  previous = (size_t)event->currentline;
}

/* How many more blocks Lua may have; negative for no limit. */
static lua_Integer allowance = -1;

UNWATCHED static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
  (void)user;
  if (new_size == 0) {
    free(block);
    return NULL;
  }
  int grows = !block || new_size > old_size;
  if (grows && allowance == 0) return NULL;
  allowance -= grows && allowance > 0;
  return realloc(block, new_size);
}

/* starve(blocks, function, ...) calls the function with little memory, and drops whatever it gives. */
static int starve(lua_State *L) {
  allowance = luaL_checkinteger(L, 1);
  (void)lua_pcall(L, lua_gettop(L) - 2, 0, 0);
  allowance = -1;
  return 0;
}

static void give_up(lua_State *L) {
  (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
  abort();
}

/* Leaves the function that maps.lua returns on the stack. */
static lua_State *start(void) {
  lua_State *L = lua_newstate(resize, NULL);
  luaL_openlibs(L);
  lua_getglobal(L, "package");
  lua_getfield(L, -1, "preload");
  lua_pushcfunction(L, luaopen_tileweld_core);
  lua_setfield(L, -2, "tileweld.core");
  lua_pushcfunction(L, luaopen_tileweld_formats);
  lua_setfield(L, -2, "tileweld.formats");
  if (luaL_dostring(L, "return (require('spec.fuzz.maps'))")) give_up(L);
  lua_sethook(L, count_line, LUA_MASKLINE, 0);
  return L;
}

/* Lua frees late, so libFuzzer would search for leaks after nearly every input. The search at exit remains.
 */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
  static char flag[] = "-detect_leaks=0";
  static char *words[64];
  if (*argc + 2 > (int)(sizeof words / sizeof *words)) return 0;
  for (int i = 0; i < *argc; i++) words[i] = (*argv)[i];
  words[(*argc)++] = flag;
  *argv = words;
  return 0;
}

/* Recording a deep stack for each of Lua's blocks is most of the cost of allocating it. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__asan_default_options(void) {
  return "malloc_context_size=4";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static lua_State *L;
  if (!L) L = start();
  lua_pushvalue(L, -1);
  lua_pushlstring(L, (const char *)data, size);
  lua_pushcfunction(L, starve);
  if (lua_pcall(L, 2, 0, 0)) give_up(L);
  return 0;
}
