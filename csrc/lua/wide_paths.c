/* Files by their UTF-8 names on Windows, where Lua's io and os reach only names in the system's code page.
 * meta/wide_paths.lua describes the functions. */
#include "compat.h"

#ifdef _WIN32

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

#define OPEN_FILE "tileweld.WideFile"

/* Owns whichever of these is set, so that an error in Lua leaks none. */
typedef struct owner {
  FILE *file;
  _WDIR *folder;
  wchar_t **arguments;
} owner;

static bool release(owner *held) {
  bool closed = !held->file || fclose(held->file) == 0;
  if (held->folder) _wclosedir(held->folder);
  if (held->arguments) LocalFree((void *)held->arguments);
  *held = (owner){0};
  return closed;
}

/* Returns what Lua's io does: true, or nil, the message and errno. */
static int push_result(lua_State *L, bool ok) {
  int code = errno;
  if (ok) {
    lua_pushboolean(L, true);
    return 1;
  }
  lua_pushnil(L);
  lua_pushstring(L, strerror(code));
  lua_pushinteger(L, code);
  return 3;
}

/* Leaves the text on the stack. A Lua program's own `arg` is in the code page, so that is accepted too. */
static const wchar_t *check_wide(lua_State *L, int index) {
  const char *text = luaL_checkstring(L, index);
  UINT page = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0) ? CP_UTF8 : CP_ACP;
  int length = MultiByteToWideChar(page, 0, text, -1, NULL, 0);
  wchar_t *wide = lua_newuserdata(L, ((size_t)length + 1) * sizeof *wide);
  wide[MultiByteToWideChar(page, 0, text, -1, wide, length)] = 0;
  return wide;
}

static void append_utf8(lua_State *L, const wchar_t *wide) {
  int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  char *text = lua_newuserdata(L, (size_t)size + 1);
  text[WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL)] = 0;
  lua_pushstring(L, text);
  lua_rawseti(L, -3, (int)twl_rawlen(L, -3) + 1);
  lua_pop(L, 1);
}

static FILE *check_file(lua_State *L) {
  owner *held = luaL_checkudata(L, 1, OPEN_FILE);
  luaL_argcheck(L, held->file, 1, "the file is closed");
  return held->file;
}

static int file_read(lua_State *L) {
  FILE *file = check_file(L);
  lua_Integer wanted = luaL_checkinteger(L, 2);
  luaL_argcheck(L, wanted >= 0 && wanted <= INT_MAX, 2, "out of range");
  char *bytes = lua_newuserdata(L, (size_t)wanted);
  size_t count = fread(bytes, 1, (size_t)wanted, file);
  if (ferror(file)) return push_result(L, false);
  lua_pushlstring(L, bytes, count);
  if (count == 0) lua_pushnil(L);
  return 1;
}

static int file_write(lua_State *L) {
  FILE *file = check_file(L);
  size_t length = 0;
  const char *bytes = luaL_checklstring(L, 2, &length);
  return push_result(L, fwrite(bytes, 1, length, file) == length);
}

static int file_seek(lua_State *L) {
  static const char *const names[] = {"set", "end", NULL};
  FILE *file = check_file(L);
  if (_fseeki64(file, 0, luaL_checkoption(L, 2, NULL, names) ? SEEK_END : SEEK_SET) != 0)
    return push_result(L, false);
  lua_pushinteger(L, (lua_Integer)_ftelli64(file));
  return 1;
}

static int file_close(lua_State *L) {
  return push_result(L, release(luaL_checkudata(L, 1, OPEN_FILE)));
}

static int open_file(lua_State *L) {
  const wchar_t *path = check_wide(L, 1), *mode = check_wide(L, 2);
  owner *held = twl_push_userdata(L, OPEN_FILE, sizeof *held);
  held->file = _wfopen(path, mode);
  if (held->file) return 1;
  int code = errno;
  DWORD attributes = GetFileAttributesW(path);
  errno = attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) ? EISDIR : code;
  return push_result(L, false);
}

/* Unlike the C library's, this replaces a file that is there. */
static int rename_file(lua_State *L) {
  const wchar_t *from = check_wide(L, 1), *to = check_wide(L, 2);
  bool moved = MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING);
  DWORD cause = GetLastError();
  errno = cause == ERROR_ACCESS_DENIED || cause == ERROR_SHARING_VIOLATION ? EACCES : EINVAL;
  return push_result(L, moved);
}

static int remove_file(lua_State *L) {
  return push_result(L, _wremove(check_wide(L, 1)) == 0);
}

static int list_folder(lua_State *L) {
  const wchar_t *path = check_wide(L, 1);
  owner *held = twl_push_userdata(L, OPEN_FILE, sizeof *held);
  held->folder = _wopendir(path);
  if (!held->folder) return push_result(L, false);
  lua_newtable(L);
  for (const struct _wdirent *entry = _wreaddir(held->folder); entry; entry = _wreaddir(held->folder))
    append_utf8(L, entry->d_name);
  release(held);
  return 1;
}

static int list_arguments(lua_State *L) {
  owner *held = twl_push_userdata(L, OPEN_FILE, sizeof *held);
  int count = 0;
  held->arguments = CommandLineToArgvW(GetCommandLineW(), &count);
  if (!held->arguments) return luaL_error(L, "not enough memory");
  lua_newtable(L);
  for (int i = 0; i < count; i++) append_utf8(L, held->arguments[i]);
  release(held);
  return 1;
}

void twl_open_wide_paths(lua_State *L) {
  static const luaL_Reg methods[] = {{"read", file_read},   {"write", file_write}, {"seek", file_seek},
                                     {"close", file_close}, {"__gc", file_close},  {NULL, NULL}};
  static const luaL_Reg functions[] = {{"open", open_file},           {"rename", rename_file},
                                       {"remove", remove_file},       {"list", list_folder},
                                       {"arguments", list_arguments}, {NULL, NULL}};
  luaL_newmetatable(L, OPEN_FILE);
  twl_set_functions(L, methods);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
  lua_newtable(L);
  twl_set_functions(L, functions);
  lua_setfield(L, -2, "wide_paths");
}

#endif
