/* XML into Lua tables, through expat. Its handlers only record events, and the tables are made afterwards. */
#include "bulk.h"
#include "formats.h"

#include <expat.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The record is a sequence of these, where each string ends with a zero byte:
 *   START line name (key value)* ""  |  TEXT string  |  END */
enum { START = 1, TEXT, END };

typedef struct recorder {
  XML_Parser parser;
  twf_buffer events;
  size_t depth, max_depth, elements, max_elements;
  char last_event;
  const char *problem;
  unsigned long line; /* of the problem */
} recorder;

static void stop(recorder *record, const char *problem) {
  if (record->problem) return;
  record->problem = problem;
  record->line = (unsigned long)XML_GetCurrentLineNumber(record->parser);
  XML_StopParser(record->parser, XML_FALSE);
}

static void append(recorder *record, const void *data, size_t size) {
  if (!record->problem && !twf_append(&record->events, data, size)) stop(record, "not enough memory");
}

static void append_string(recorder *record, const char *string) {
  append(record, string, strlen(string) + 1);
}

/* Expat hands text over in pieces, which share one event. */
static void begin_event(recorder *record, char event) {
  if (record->last_event == TEXT && event == TEXT) return;
  if (record->last_event == TEXT) append_string(record, "");
  append(record, &event, 1);
  record->last_event = event;
}

static void XMLCALL on_start(void *data, const XML_Char *name, const XML_Char **attributes) {
  recorder *record = data;
  if (++record->depth > record->max_depth) stop(record, "depth");
  if (++record->elements > record->max_elements) stop(record, "tables");
  uint32_t line = (uint32_t)XML_GetCurrentLineNumber(record->parser);
  begin_event(record, START);
  append(record, &line, sizeof line);
  append_string(record, name);
  for (; *attributes; attributes++) append_string(record, *attributes);
  append_string(record, "");
}

static void XMLCALL on_end(void *data, const XML_Char *name) {
  (void)name;
  recorder *record = data;
  record->depth--;
  begin_event(record, END);
}

static void XMLCALL on_text(void *data, const XML_Char *text, int length) {
  begin_event(data, TEXT);
  append(data, text, (size_t)length);
}

/* Entities and attribute defaults are the two ways for a small file to expand, and both are declared here. */
static void XMLCALL on_doctype(void *data, const XML_Char *name, const XML_Char *system_id,
                               const XML_Char *public_id, int has_declarations) {
  (void)name;
  (void)system_id;
  (void)public_id;
  if (has_declarations) stop(data, "entity and other DOCTYPE declarations are not allowed");
}

static const char *take_string(const char **cursor) {
  const char *string = *cursor;
  *cursor += strlen(string) + 1;
  return string;
}

static void set_string(lua_State *L, const char *key, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, key);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most TWF_MAX_DEPTH deep */
static void push_element(lua_State *L, const char **cursor) {
  uint32_t line = 0;
  memcpy(&line, *cursor + 1, sizeof line);
  *cursor += 1 + sizeof line;
  luaL_checkstack(L, 3, "XML");
  lua_createtable(L, 0, 4);
  lua_pushinteger(L, (lua_Integer)line);
  lua_setfield(L, -2, "#line");
  set_string(L, "#tag", take_string(cursor));
  for (const char *key = take_string(cursor); *key; key = take_string(cursor)) {
    set_string(L, key, take_string(cursor));
  }
  int children = 0;
  while (**cursor != END) {
    if (**cursor == START) {
      push_element(L, cursor);
      lua_rawseti(L, -2, ++children);
    } else {
      ++*cursor;
      const char *text = take_string(cursor);
      if (children == 0 && **cursor == END) set_string(L, "#text", text);
    }
  }
  ++*cursor;
}

static int push_root(lua_State *L) {
  const recorder *record = lua_touserdata(L, 1);
  const char *cursor = record->events.bytes;
  push_element(L, &cursor);
  return 1;
}

static void parse(recorder *record, const char *text, int length) {
  record->parser = XML_ParserCreate("UTF-8");
  if (!record->parser) {
    record->problem = "not enough memory";
    return;
  }
  XML_SetUserData(record->parser, record);
  XML_SetElementHandler(record->parser, on_start, on_end);
  XML_SetCharacterDataHandler(record->parser, on_text);
  XML_SetStartDoctypeDeclHandler(record->parser, on_doctype);
  if (XML_Parse(record->parser, text, length, XML_TRUE) != XML_STATUS_OK && !record->problem) {
    enum XML_Error code = XML_GetErrorCode(record->parser);
    int ends_early = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
    record->problem = ends_early ? "the file is cut off" : XML_ErrorString(code);
    record->line = (unsigned long)XML_GetCurrentLineNumber(record->parser);
  }
  XML_ParserFree(record->parser);
}

int twf_xml(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  luaL_argcheck(L, length <= INT_MAX, 1, "too long");
  recorder record = {0};
  record.max_depth = twf_check_size(L, 2, TWF_MAX_DEPTH);
  record.max_elements = twf_check_size(L, 3, INT32_MAX / 2);
  twf_prepare_call(L, push_root, &record);
  parse(&record, text, (int)length);
  int failed = !record.problem && lua_pcall(L, 1, 1, 0);
  free(record.events.bytes);
  if (record.problem) return twf_refuse(L, record.problem, record.line);
  return failed ? lua_error(L) : 1;
}
