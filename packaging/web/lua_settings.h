/* Makes our copy of Lua's core fit the Lua inside love.js, on whose states it works. lua.h includes this
 * file. */
#ifndef TILEWELD_LUA_SETTINGS_H
#define TILEWELD_LUA_SETTINGS_H

/* What every table without a hash part points to. web.mk makes ltable.c use this one in place of its own. */
extern struct Node *twweb_empty_node;

/* Only love.js sets jumps, so an error has to leave by its long jump. */
__attribute__((import_name("emscripten_longjmp"))) _Noreturn void twweb_long_jump(void *buffer, int value);
#undef LUAI_THROW
#define LUAI_THROW(L, jump) twweb_long_jump((jump)->b, 1)

/* Nothing defines this, so packing fails if C code comes to need lua_cpcall, lua_load or lua_resume. */
void twweb_no_protected_call_but_lua_pcall(void);
#undef LUAI_TRY
#define LUAI_TRY(L, jump, action) twweb_no_protected_call_but_lua_pcall();

#endif
