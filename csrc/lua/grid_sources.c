/* The ways to make a Grid. */
#include "../core/grid/grid.h"
#include "grid.h"

static const char *const ORIGIN_KEYS[] = {"col", "row", NULL};

static int32_t check_offset(lua_State *L, int index, const char *name) {
  return lua_isnil(L, index) ? 0 : twl_check_integer(L, index, name, -TW_MAX_COORD, TW_MAX_COORD);
}

/* The size is the first two arguments. The optional origin is at `origin` and after it. */
static tw_rect check_bounds(lua_State *L, int origin) {
  tw_rect bounds;
  bounds.width = twl_check_integer(L, 1, "width", 0, TW_MAX_CELLS);
  bounds.height = twl_check_integer(L, 2, "height", 0, TW_MAX_CELLS);
  bounds.col = check_offset(L, origin, "col");
  bounds.row = check_offset(L, origin + 1, "row");
  return bounds;
}

static void check_made(lua_State *L, tw_status status, const char *name) {
  if (status == TW_TOO_LARGE)
    twl_fail(L, "%s: the grid is too large: the limit is %d cells, counted in whole pages of 64 x 64", name,
             TW_MAX_CELLS);
  if (status == TW_OUT_OF_RANGE) twl_fail(L, "%s: a col or row is past the limit of %d", name, TW_MAX_COORD);
  twl_check_status(L, status, name);
}

/* Returns the Grid on top of the stack. */
static int finish(lua_State *L, tw_status status, const char *name) {
  check_made(L, status, name);
  twl_weigh_grid(L, -1);
  return 1;
}

static tw_grid *push_empty(lua_State *L, tw_rect bounds, const char *name) {
  tw_allocator allocator = twl_allocator(L);
  tw_grid **grid = twl_push_grid(L);
  check_made(L, tw_grid_new(&allocator, bounds, grid), name);
  return *grid;
}

static int grid_new(lua_State *L) {
  twl_unpack_options(L, 3, "Grid.new", ORIGIN_KEYS);
  push_empty(L, check_bounds(L, 4), "Grid.new");
  return 1;
}

static const uint8_t *check_bytes(lua_State *L, int index, tw_rect bounds, int cell_size) {
  size_t length;
  const char *bytes = twl_check_string(L, index, "bytes", &length);
  uint64_t wanted = (uint64_t)bounds.width * (uint64_t)bounds.height * (uint64_t)cell_size;
  if (wanted > (uint64_t)TW_MAX_CELLS * (uint64_t)cell_size) check_made(L, TW_TOO_LARGE, "width and height");
  if (length != wanted)
    twl_fail(L, "bytes: expected %d bytes for %d x %d cells, got %d", (int)wanted, bounds.width,
             bounds.height, length > INT32_MAX ? INT32_MAX : (int)length);
  return (const uint8_t *)bytes;
}

static int grid_from_bytes(lua_State *L) {
  twl_unpack_options(L, 4, "Grid.from_bytes", ORIGIN_KEYS);
  tw_rect bounds = check_bounds(L, 5);
  const uint8_t *bytes = check_bytes(L, 3, bounds, 1);
  tw_allocator allocator = twl_allocator(L);
  return finish(L, tw_grid_from_bytes(&allocator, bounds, bytes, twl_push_grid(L)), "Grid.from_bytes");
}

static const char *describe_bad_byte(char byte) {
  if (byte == '\t') return "a tab, which has no width in cells,";
  return byte == '\0' ? "a NUL byte (is the text UTF-16?)" : "invalid UTF-8";
}

static int grid_from_text(lua_State *L) {
  static const char *const keys[] = {"col", "row", "dedent", NULL};
  tw_text_def def;
  def.text = twl_check_string(L, 1, "text", &def.length);
  twl_unpack_options(L, 2, "Grid.from_text", keys);
  def.col = check_offset(L, 3, "col");
  def.row = check_offset(L, 4, "row");
  def.dedent = twl_check_flag(L, 5, "dedent");
  tw_allocator allocator = twl_allocator(L);
  tw_text_fault fault;
  tw_status status = tw_grid_from_text(&allocator, &def, twl_push_grid(L), &fault);
  if (status == TW_BAD_TEXT)
    twl_fail(L, "text: %s at line %d, column %d", describe_bad_byte(def.text[fault.offset]), (int)fault.line,
             (int)fault.column);
  return finish(L, status, "Grid.from_text");
}

/* The length of the list at `index`, or -1 if it is not a table or counts from 0. */
static int32_t list_length(lua_State *L, int index) {
  if (!lua_istable(L, index)) return -1;
  lua_rawgeti(L, index, 0);
  bool from_one = lua_isnil(L, -1);
  lua_pop(L, 1);
  size_t length = twl_rawlen(L, index);
  return !from_one ? -1 : length > TW_MAX_CELLS ? TW_MAX_CELLS : (int32_t)length;
}

/* Pushes a row of the first argument, and gives its length. */
static int32_t push_row(lua_State *L, int row) {
  lua_rawgeti(L, 1, row + 1);
  int index = lua_gettop(L);
  int32_t length = list_length(L, index);
  if (length < 0)
    twl_refuse(L, index, lua_pushfstring(L, "rows[%d]", row + 1), "a list of tiles from index 1");
  return length;
}

static tw_status copy_row(lua_State *L, tw_grid *grid, int row) {
  tw_rect bounds = tw_grid_bounds(grid);
  int32_t length = push_row(L, row);
  int list = lua_gettop(L);
  tw_cell cells[TW_PAGE];
  for (int32_t col = 0; col < length; col += TW_PAGE) {
    int32_t count = (int32_t)tw_min(length - col, TW_PAGE);
    for (int32_t i = 0; i < count; i++) {
      lua_rawgeti(L, list, col + i + 1);
      if (!twl_to_tile(L, list + 1, &cells[i]))
        twl_check_tile(L, list + 1, lua_pushfstring(L, "rows[%d][%d]", row + 1, col + i + 1));
      lua_pop(L, 1);
    }
    TW_TRY(tw_grid_write(grid, bounds.col + col, bounds.row + row, count, cells));
  }
  lua_pop(L, 1);
  return TW_OK;
}

static int grid_from_rows(lua_State *L) {
  twl_unpack_options(L, 2, "Grid.from_rows", ORIGIN_KEYS);
  tw_rect bounds = {.height = list_length(L, 1)};
  if (bounds.height < 0) twl_refuse(L, 1, "rows", "a list of rows from index 1");
  bounds.col = check_offset(L, 3, "col");
  bounds.row = check_offset(L, 4, "row");
  for (int row = 0; row < bounds.height; row++) {
    bounds.width = (int32_t)tw_max(bounds.width, push_row(L, row));
    lua_pop(L, 1);
  }
  tw_grid *grid = push_empty(L, bounds, "Grid.from_rows");
  tw_status status = TW_OK;
  for (int row = 0; row < bounds.height && status == TW_OK; row++) status = copy_row(L, grid, row);
  return finish(L, status, "Grid.from_rows");
}

/* ---- Whole cells with their flips, for the loaders. The source is the third argument. ---- */

typedef tw_cell cell_reader(lua_State *L, const uint8_t *bytes, int index);

static tw_cell read_word(lua_State *L, const uint8_t *bytes, int index) {
  (void)L;
  const uint8_t *word = bytes + (size_t)index * 4;
  return word[0] | (tw_cell)word[1] << 8 | (tw_cell)word[2] << 16 | (tw_cell)word[3] << 24;
}

static tw_cell read_number(lua_State *L, const uint8_t *bytes, int index) {
  (void)bytes;
  int64_t cell;
  lua_rawgeti(L, 3, index + 1);
  if (!twl_to_integer(L, -1, 0, UINT32_MAX, &cell)) {
    int value = lua_gettop(L);
    twl_refuse(L, value, lua_pushfstring(L, "cells[%d]", index + 1), "an integer from 0 to 4294967295");
  }
  lua_pop(L, 1);
  return (tw_cell)cell;
}

static tw_status read_cells(lua_State *L, tw_grid *grid, cell_reader *read, const uint8_t *bytes) {
  tw_rect bounds = tw_grid_bounds(grid);
  tw_cell cells[TW_PAGE];
  for (int32_t row = 0; row < bounds.height; row++) {
    for (int32_t col = 0; col < bounds.width; col += TW_PAGE) {
      int32_t count = (int32_t)tw_min(bounds.width - col, TW_PAGE);
      for (int32_t i = 0; i < count; i++) cells[i] = read(L, bytes, row * bounds.width + col + i);
      TW_TRY(tw_grid_write(grid, bounds.col + col, bounds.row + row, count, cells));
    }
  }
  return TW_OK;
}

static int grid_from_words(lua_State *L) {
  lua_settop(L, 5);
  tw_rect bounds = check_bounds(L, 4);
  const uint8_t *bytes = check_bytes(L, 3, bounds, sizeof(tw_cell));
  return finish(L, read_cells(L, push_empty(L, bounds, "cells"), read_word, bytes), "cells");
}

static int grid_from_cells(lua_State *L) {
  lua_settop(L, 5);
  tw_rect bounds = check_bounds(L, 4);
  int32_t length = list_length(L, 3);
  if (length < 0) twl_refuse(L, 3, "cells", "a list");
  if (length != (int64_t)bounds.width * bounds.height)
    twl_fail(L, "cells: expected %d x %d cells, got %d", bounds.width, bounds.height, length);
  return finish(L, read_cells(L, push_empty(L, bounds, "cells"), read_number, NULL), "cells");
}

void twl_open_grid_sources(lua_State *L) {
  static const luaL_Reg functions[] = {{"grid_new", grid_new},
                                       {"grid_from_text", grid_from_text},
                                       {"grid_from_rows", grid_from_rows},
                                       {"grid_from_bytes", grid_from_bytes},
                                       {"grid_from_words", grid_from_words},
                                       {"grid_from_cells", grid_from_cells},
                                       {NULL, NULL}};
  twl_set_functions(L, functions);
}
