/* Opens tileweld's native modules on a Lua state of love.js. README.md explains the method. */
#include <lauxlib.h>

#include <lstate.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define HOST_PCALL "tileweld.pcall"

int luaopen_tileweld_core(lua_State *L);
int luaopen_tileweld_formats(lua_State *L);

Node *twweb_empty_node;

/* Memory holds love.js's constants, then ours, then the heap. So a node that lies before our data is its
 * empty one. */
static void find_empty_node(lua_State *L) {
  if (twweb_empty_node) return;
  GCObject *object = G(L)->rootgc;
  while (object->gch.tt != LUA_TTABLE || (uintptr_t)object->h.node > (uintptr_t)&twweb_empty_node)
    object = object->gch.next; /* package.loaders is such a table */
  twweb_empty_node = object->h.node;
}

static void adopt(lua_State *L) {
  find_empty_node(L);
  lua_getglobal(L, "pcall");
  lua_setfield(L, LUA_REGISTRYINDEX, HOST_PCALL);
}

static int open_core(lua_State *L) {
  adopt(L);
  return luaopen_tileweld_core(L);
}

static int open_formats(lua_State *L) {
  adopt(L);
  return luaopen_tileweld_formats(L);
}

/* What the page's dlsym returns. */
EXPORT lua_CFunction twweb_core(void) {
  return open_core;
}

EXPORT lua_CFunction twweb_formats(void) {
  return open_formats;
}

/* A std::exception, whose first field points to its virtual functions. */
typedef struct exception {
  const struct {
    void *(*destroy)(struct exception *);
    void (*destroy_and_free)(struct exception *);
    const char *(*what)(struct exception *);
  } * functions;
} exception;

__attribute__((import_name("__cxa_free_exception"))) void twweb_free_exception(exception *thrown);

/* Raises the exception as a Lua error, if the frame that caught it is a protected call on L. That frame holds
 * L's jump buffer. The C++ library catches by the same means, and then L is no Lua state. */
EXPORT void twweb_raise(lua_State *L, exception *thrown, uintptr_t frame) {
  enum { FRAME_BYTES = 256 };
  if (L->tt != LUA_TTHREAD || (uintptr_t)L->errorJmp - frame >= FRAME_BYTES) return;
  find_empty_node(L);
  luaL_checkstack(L, 3, "an error message");
  luaL_where(L, 1);
  lua_pushstring(L, thrown->functions->what(thrown));
  thrown->functions->destroy(thrown);
  twweb_free_exception(thrown);
  lua_concat(L, 2);
  lua_error(L);
}

/* Stands in for lua_pcall, by calling Lua's own `pcall`. It takes no message handler, and tells no errors
 * apart. */
int twweb_pcall(lua_State *L, int arguments, int results, int handler) {
  if (handler != 0) abort();
  int function = lua_gettop(L) - arguments;
  lua_getfield(L, LUA_REGISTRYINDEX, HOST_PCALL);
  lua_insert(L, function);
  lua_call(L, arguments + 1, LUA_MULTRET);
  int ok = lua_toboolean(L, function);
  lua_remove(L, function);
  if (ok && results != LUA_MULTRET) lua_settop(L, function + results - 1);
  return ok ? 0 : LUA_ERRRUN;
}

/* love.js lends its malloc, realloc and free, but not this. */
__attribute__((no_builtin)) void *calloc(size_t count, size_t size) {
  if (size != 0 && count > SIZE_MAX / size) return NULL;
  void *block = malloc(count * size);
  return block ? memset(block, 0, count * size) : NULL;
}
