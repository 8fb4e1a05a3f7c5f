/* A graph of Lua tables as bytes, and back. Neither direction recurses. meta/packing.lua describes the calls.
 *
 *   bytes = the number of tables | for each: 2 * length + is_reference, pairs | for each: its values
 *   value = a tag, and then what the tag says
 *
 * Tables come in the order of their first mention, the root first. A table's values are those at 1 to
 * `length`, and then `pairs` keys, each with its value. Counts have seven bits a byte, lowest first. */
#include "packing.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum tag {
  TAG_FALSE,
  TAG_TRUE,
  TAG_INTEGER,    /* a count: 0, 1, 2, 3 stand for 0, -1, 1, -2 */
  TAG_DOUBLE,     /* eight bytes, lowest first */
  TAG_NEW_STRING, /* its length and bytes */
  TAG_OLD_STRING, /* its number */
  TAG_NEW_TABLE,
  TAG_OLD_TABLE /* its number */
};

enum { MOST_BYTES = 1 << 27, LONGEST_COUNT = 10 };

/* ---- Packing ---- */

/* The stack. NUMBERS has the number of each string and table so far, and PAIRS those of the table at hand. */
enum { ROOT = 1, REFER, DOUBTFUL, NUMBERS, QUEUE, PAIRS, SIZE_BYTES, VALUE_BYTES, KEY_BYTES, ITEM };

/* Its bytes are a userdata in a slot of the stack, so an error leaks nothing. */
typedef struct {
  int slot;
  uint8_t *bytes;
  size_t length, capacity;
} buffer;

typedef struct {
  lua_State *L;
  buffer sizes, values, keys;
  int tables, strings;
} packer;

typedef struct {
  int type, place;
  double number; /* for a string, its length */
  const char *text;
} sort_key;

static uint8_t *reserve(lua_State *L, buffer *out, size_t more) {
  if (more > out->capacity - out->length) {
    if (more > MOST_BYTES || out->length > MOST_BYTES) luaL_error(L, "more than 128 MiB to pack");
    out->capacity = 2 * out->length + more + 1024;
    uint8_t *bytes = lua_newuserdata(L, out->capacity);
    if (out->length > 0) memcpy(bytes, out->bytes, out->length);
    out->bytes = bytes;
    lua_replace(L, out->slot);
  }
  return out->bytes + out->length;
}

static void put_bytes(lua_State *L, buffer *out, const void *bytes, size_t length) {
  memcpy(reserve(L, out, length), bytes, length);
  out->length += length;
}

static void put_count(lua_State *L, buffer *out, uint64_t count) {
  uint8_t *at = reserve(L, out, LONGEST_COUNT);
  for (; count >= 128; count >>= 7) *at++ = (uint8_t)(count | 128);
  *at++ = (uint8_t)count;
  out->length = (size_t)(at - out->bytes);
}

static void put_tagged(packer *p, enum tag tag, uint64_t count) {
  put_count(p->L, &p->values, tag);
  put_count(p->L, &p->values, count);
}

static void put_number(packer *p) {
  int64_t integer;
  if (twl_is_integer(p->L, -1, &integer)) {
    put_tagged(p, TAG_INTEGER, integer < 0 ? ~((uint64_t)integer << 1) : (uint64_t)integer << 1);
    return;
  }
  double number = lua_tonumber(p->L, -1);
  uint64_t word;
  uint8_t bytes[1 + sizeof word] = {TAG_DOUBLE};
  memcpy(&word, &number, sizeof word);
  for (size_t i = 0; i < sizeof word; i++) bytes[1 + i] = (uint8_t)(word >> 8 * i);
  put_bytes(p->L, &p->values, bytes, sizeof bytes);
}

/* The number that the value on top has. If it has none yet, gives it the next and returns 0. */
static int number_of(lua_State *L, int *count) {
  lua_pushvalue(L, -1);
  lua_rawget(L, NUMBERS);
  int number = (int)lua_tointeger(L, -1);
  lua_pop(L, 1);
  if (number == 0) {
    lua_pushvalue(L, -1);
    lua_pushinteger(L, ++*count);
    lua_rawset(L, NUMBERS);
  }
  return number;
}

/* Writes the value on top, and pops it. */
static void put_value(packer *p) {
  lua_State *L = p->L;
  int type = lua_type(L, -1);
  if (type == LUA_TNUMBER) {
    put_number(p);
  } else if (type == LUA_TBOOLEAN) {
    put_count(L, &p->values, lua_toboolean(L, -1) ? TAG_TRUE : TAG_FALSE);
  } else {
    int number = number_of(L, type == LUA_TSTRING ? &p->strings : &p->tables);
    if (number > 0) {
      put_tagged(p, type == LUA_TSTRING ? TAG_OLD_STRING : TAG_OLD_TABLE, (uint64_t)number);
    } else if (type == LUA_TSTRING) {
      size_t length;
      const char *text = lua_tolstring(L, -1, &length);
      put_tagged(p, TAG_NEW_STRING, length);
      put_bytes(L, &p->values, text, length);
    } else {
      put_count(L, &p->values, TAG_NEW_TABLE);
      lua_pushvalue(L, -1);
      lua_rawseti(L, QUEUE, p->tables);
    }
  }
  lua_pop(L, 1);
}

/* Pushes the table to write for a value in the queue, and tells whether it is a reference. */
static bool push_item(lua_State *L, int number) {
  lua_rawgeti(L, QUEUE, number);
  lua_pushvalue(L, ITEM);
  lua_rawget(L, DOUBTFUL);
  if (!lua_isnil(L, -1) || !lua_istable(L, ITEM) || lua_getmetatable(L, ITEM)) {
    lua_pushvalue(L, REFER);
    lua_pushvalue(L, ITEM);
    lua_call(L, 1, 1);
  }
  bool is_reference = lua_istable(L, -1);
  if (is_reference) lua_replace(L, ITEM);
  lua_settop(L, ITEM);
  luaL_checktype(L, ITEM, LUA_TTABLE);
  return is_reference;
}

static int compare_keys(const void *first, const void *second) {
  const sort_key *a = first, *b = second;
  if (a->type != b->type) return a->type - b->type;
  if (a->number != b->number) return a->number < b->number ? -1 : 1;
  return a->text ? memcmp(a->text, b->text, (size_t)a->number) : a->place - b->place;
}

/* Copies the item's pairs past `length` into PAIRS, and sorts their keys so that equal data gives equal
 * bytes. */
static int list_pairs(packer *p, int length) {
  lua_State *L = p->L;
  int count = 0;
  p->keys.length = 0;
  for (lua_pushnil(L); lua_next(L, ITEM);) {
    sort_key key = {.type = lua_type(L, -2), .place = count};
    if (key.type == LUA_TSTRING) {
      size_t size;
      key.text = lua_tolstring(L, -2, &size);
      key.number = (double)size;
    } else if (key.type == LUA_TNUMBER) {
      key.number = lua_tonumber(L, -2);
      if (key.number >= 1 && key.number <= length && key.number == floor(key.number)) {
        lua_pop(L, 1);
        continue;
      }
    }
    lua_rawseti(L, PAIRS, 2 * count + 2);
    lua_pushvalue(L, -1);
    lua_rawseti(L, PAIRS, 2 * count++ + 1);
    put_bytes(L, &p->keys, &key, sizeof key);
  }
  if (count > 1) qsort(p->keys.bytes, (size_t)count, sizeof(sort_key), compare_keys);
  return count;
}

static void put_table(packer *p, int number) {
  lua_State *L = p->L;
  bool is_reference = push_item(L, number);
  int length = 0;
  for (; lua_rawgeti(L, ITEM, length + 1), !lua_isnil(L, -1); length++) put_value(p);
  lua_pop(L, 1);
  int pairs = list_pairs(p, length);
  const sort_key *keys = (const void *)p->keys.bytes;
  for (int i = 0; i < 2 * pairs; i++) {
    lua_rawgeti(L, PAIRS, 2 * keys[i / 2].place + 1 + i % 2);
    put_value(p);
  }
  put_count(L, &p->sizes, 2 * (uint64_t)length + is_reference);
  put_count(L, &p->sizes, (uint64_t)pairs);
  lua_pop(L, 1);
}

static int pack_tables(lua_State *L) {
  packer p = {.L = L, .sizes.slot = SIZE_BYTES, .values.slot = VALUE_BYTES, .keys.slot = KEY_BYTES};
  luaL_checktype(L, DOUBTFUL, LUA_TTABLE);
  lua_settop(L, DOUBTFUL);
  for (int slot = NUMBERS; slot < ITEM; slot++) lua_newtable(L);
  luaL_checktype(L, ROOT, LUA_TTABLE);
  lua_pushvalue(L, ROOT);
  put_value(&p);
  for (int number = 1; number <= p.tables; number++) put_table(&p, number);
  buffer *all = &p.keys;
  all->length = 0;
  put_count(L, all, (uint64_t)p.tables);
  put_bytes(L, all, p.sizes.bytes, p.sizes.length);
  put_bytes(L, all, p.values.bytes, p.values.length);
  lua_pushlstring(L, (const char *)all->bytes, all->length);
  return 1;
}

/* ---- Unpacking ---- */

/* The stack. */
enum { BYTES = 1, TABLES, STRINGS, IS_REFERENCE, TARGET };

typedef struct {
  lua_State *L;
  const uint8_t *at, *end;
  int tables, strings; /* mentioned so far */
} unpacker;

static void expect(const unpacker *u, bool condition) {
  if (!condition) luaL_error(u->L, "these bytes are not packed tables");
}

static const uint8_t *take_bytes(unpacker *u, uint64_t length) {
  expect(u, length <= (uint64_t)(u->end - u->at));
  u->at += length;
  return u->at - length;
}

static uint64_t take_count(unpacker *u, uint64_t most) {
  uint64_t count = 0;
  for (unsigned shift = 0, byte = 128; byte >= 128; shift += 7) {
    expect(u, shift < 64);
    byte = *take_bytes(u, 1);
    count |= (uint64_t)(byte & 127) << shift;
  }
  expect(u, count <= most);
  return count;
}

static void push_value(unpacker *u) {
  lua_State *L = u->L;
  uint64_t tag = take_count(u, TAG_OLD_TABLE), word = 0;
  if (tag == TAG_INTEGER) {
    word = take_count(u, UINT64_MAX);
    twl_push_integer(L, word & 1 ? -(int64_t)(word >> 1) - 1 : (int64_t)(word >> 1));
  } else if (tag == TAG_DOUBLE) {
    const uint8_t *bytes = take_bytes(u, sizeof word);
    for (size_t i = 0; i < sizeof word; i++) word |= (uint64_t)bytes[i] << 8 * i;
    double number;
    memcpy(&number, &word, sizeof number);
    lua_pushnumber(L, isnan(number) ? (double)NAN : number); /* LuaJIT keeps its pointers in other NaNs */
  } else if (tag == TAG_NEW_STRING) {
    word = take_count(u, MOST_BYTES);
    lua_pushlstring(L, (const char *)take_bytes(u, word), (size_t)word);
    lua_pushvalue(L, -1);
    lua_rawseti(L, STRINGS, ++u->strings);
  } else if (tag == TAG_OLD_STRING) {
    lua_rawgeti(L, STRINGS, (int)take_count(u, (uint64_t)u->strings));
  } else if (tag == TAG_NEW_TABLE) {
    lua_rawgeti(L, TABLES, ++u->tables);
  } else if (tag == TAG_OLD_TABLE) {
    lua_rawgeti(L, TABLES, (int)take_count(u, (uint64_t)u->tables));
  } else {
    lua_pushboolean(L, tag == TAG_TRUE);
  }
  expect(u, !lua_isnil(L, -1));
}

/* Makes the tables, empty. Every value takes a byte, so together they get no more room than there are bytes.
 */
static void make_tables(unpacker *u, int count) {
  lua_State *L = u->L;
  uint64_t room = (uint64_t)(u->end - u->at);
  for (int number = 1; number <= count; number++) {
    uint64_t head = take_count(u, 2 * room + 1), pairs = take_count(u, (room - head / 2) / 2);
    room -= head / 2 + 2 * pairs;
    lua_createtable(L, (int)(head / 2), (int)pairs);
    if (head & 1) {
      lua_pushvalue(L, -1);
      lua_pushboolean(L, true);
      lua_rawset(L, IS_REFERENCE);
    }
    lua_rawseti(L, TABLES, number);
  }
}

static int unpack_tables(lua_State *L) {
  size_t size;
  const uint8_t *bytes = (const uint8_t *)luaL_checklstring(L, BYTES, &size);
  unpacker u = {.L = L, .at = bytes, .end = bytes + size};
  expect(&u, size <= MOST_BYTES);
  int count = (int)take_count(&u, size / 3);
  unpacker sizes = u;
  lua_settop(L, BYTES);
  lua_createtable(L, count, 0);
  for (int slot = STRINGS; slot < TARGET; slot++) lua_newtable(L);
  make_tables(&u, count);
  expect(&u, count > 0 && take_count(&u, TAG_OLD_TABLE) == TAG_NEW_TABLE);
  u.tables = 1;
  for (int number = 1; number <= count; number++) {
    int length = (int)(take_count(&sizes, UINT64_MAX) / 2), pairs = (int)take_count(&sizes, UINT64_MAX);
    expect(&u, number <= u.tables);
    lua_rawgeti(L, TABLES, number);
    for (int i = 1; i <= length; i++) {
      push_value(&u);
      lua_rawseti(L, TARGET, i);
    }
    for (int i = 0; i < pairs; i++) {
      push_value(&u);
      push_value(&u);
      lua_rawset(L, TARGET);
    }
    lua_pop(L, 1);
  }
  expect(&u, u.at == u.end);
  lua_rawgeti(L, TABLES, 1);
  lua_replace(L, STRINGS);
  return 2;
}

void twl_open_packing(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"pack_tables", pack_tables}, {"unpack_tables", unpack_tables}, {NULL, NULL}};
  twl_set_functions(L, functions);
}
