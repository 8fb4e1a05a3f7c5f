/* What saving, restoring and reloading need of the core: deltas of cells, digests, and numbers as bytes. */
#include <string.h>

#include "../core/grid/grid.h"
#include "../core/terrain/history.h"
#include "terrain_args.h"

static tw_bytes check_bytes(lua_State *L, int index) {
  size_t length;
  const char *data = twl_check_string(L, index, "bytes", &length);
  return (tw_bytes){(const uint8_t *)data, length};
}

/* Lowest byte first. */
static int push_word(lua_State *L, uint64_t word) {
  uint8_t bytes[sizeof word];
  for (size_t i = 0; i < sizeof word; i++) bytes[i] = (uint8_t)(word >> 8 * i);
  lua_pushlstring(L, (const char *)bytes, sizeof bytes);
  return 1;
}

/* The set of tiles is the second argument. */
static bool is_in_set(void *L, uint32_t tile) {
  lua_rawgeti(L, 2, (int)tile);
  bool found = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return found;
}

static int core_digest(lua_State *L) {
  if (lua_type(L, 1) == LUA_TSTRING) return push_word(L, tw_digest_bytes(check_bytes(L, 1)));
  return push_word(L, tw_digest_cells(&twl_check_grid(L, 1)->cells, lua_istable(L, 2) ? is_in_set : NULL, L));
}

static int core_pack_number(lua_State *L) {
  double number = twl_number(L, 1);
  uint64_t word;
  memcpy(&word, &number, sizeof word);
  return push_word(L, word);
}

static int core_unpack_number(lua_State *L) {
  tw_bytes bytes = check_bytes(L, 1);
  uint64_t word = 0;
  for (size_t i = 0; i < bytes.length && i < sizeof word; i++) word |= (uint64_t)bytes.data[i] << 8 * i;
  double number;
  memcpy(&number, &word, sizeof number);
  lua_pushnumber(L, number);
  return 1;
}

static tw_sheet *check_sheet(lua_State *L) {
  tw_sheet *sheet = tw_find_sheet(twl_check_terrain(L, 1), twl_id(L, 2));
  if (!sheet) twl_refuse(L, 2, "sheet", "one of the terrain's");
  return sheet;
}

static tw_status write_grid(lua_State *L, uint8_t *out, size_t capacity, size_t *length) {
  return tw_delta_write(&(tw_cells){0}, &twl_check_grid(L, 1)->cells, out, capacity, length);
}

static tw_status write_sheet(lua_State *L, uint8_t *out, size_t capacity, size_t *length) {
  return tw_write_edits(check_sheet(L), check_bytes(L, 3), out, capacity, length);
}

/* Making a buffer can run finalizers, which can edit the cells, so it is tried until it fits. */
static int push_delta(lua_State *L, tw_status (*write)(lua_State *, uint8_t *, size_t, size_t *)) {
  uint8_t small[8192], *buffer = small;
  size_t capacity = sizeof small, length = 0;
  for (;;) {
    twl_check_status(L, write(L, buffer, capacity, &length), "save");
    if (length <= capacity) break;
    lua_settop(L, 3);
    buffer = lua_newuserdata(L, capacity = length);
  }
  lua_pushlstring(L, (const char *)buffer, length);
  return 1;
}

static int core_grid_delta(lua_State *L) {
  return push_delta(L, write_grid);
}

static tw_status check_in_grid(void *grid, tw_rect run, tw_cell cell) {
  return cell == 0 || tw_span_holds(tw_span_of(tw_grid_bounds(grid)), tw_span_of(run)) ? TW_OK
                                                                                       : TW_OUT_OF_RANGE;
}

static int core_grid_from_delta(lua_State *L) {
  tw_rect bounds = twl_rect(L, 1);
  tw_bytes delta = check_bytes(L, 5);
  tw_allocator allocator = twl_allocator(L);
  tw_grid **grid = twl_push_grid(L);
  tw_status status = tw_grid_new(&allocator, bounds, grid);
  if (status == TW_OK) status = tw_delta_each(delta, check_in_grid, *grid);
  if (status != TW_OK && status != TW_NO_MEMORY) return 0;
  twl_check_status(L, status == TW_OK ? tw_delta_apply(delta, &(*grid)->cells) : status, "restore");
  /* A piece's page or two is little beside its tables, which the collector sees. */
  if ((*grid)->cells.pages.count > 2) twl_weigh_grid(L, lua_gettop(L));
  return 1;
}

typedef struct census {
  lua_State *L; /* its stack holds the delta, the list of tiles and the set of them */
  uint64_t page;
  lua_Number pages, filled;
} census;

static tw_status list_tile(void *context, tw_rect run, tw_cell cell) {
  census *c = context;
  lua_State *L = c->L;
  uint64_t page = tw_key(tw_page_of(run.col), tw_page_of(run.row));
  c->pages += c->pages == 0 || page != c->page;
  c->filled += cell ? run.width : 0;
  c->page = page;
  int tile = (int)(cell & TW_MAX_TILE);
  lua_rawgeti(L, 3, tile);
  if (tile != 0 && lua_isnil(L, 4)) {
    lua_pushboolean(L, true);
    lua_rawseti(L, 3, tile);
    lua_pushinteger(L, tile);
    lua_rawseti(L, 2, (int)twl_rawlen(L, 2) + 1);
  }
  lua_settop(L, 3);
  return TW_OK;
}

static int core_delta_tiles(lua_State *L) {
  tw_bytes delta = check_bytes(L, 1);
  lua_settop(L, 1);
  lua_newtable(L);
  lua_newtable(L);
  census found = {.L = L};
  twl_check_status(L, tw_delta_each(delta, list_tile, &found), "delta");
  lua_settop(L, 2);
  lua_pushnumber(L, found.pages);
  lua_pushnumber(L, found.filled);
  return 3;
}

/* The collector is not told of the pages, since the copy shares them. */
static int core_grid_snapshot(lua_State *L) {
  tw_grid **copy = twl_push_grid(L);
  const tw_grid *grid = twl_check_grid(L, 1);
  twl_check_status(L, tw_grid_new(&grid->cells.allocator, grid->bounds, copy), "grid");
  twl_check_status(L, tw_cells_share(&(*copy)->cells, &grid->cells), "grid");
  return 1;
}

static int terrain_keep_source(lua_State *L) {
  twl_check_status(L, tw_keep_source(check_sheet(L)), "terrain");
  return 0;
}

static int terrain_edits(lua_State *L) {
  return push_delta(L, write_sheet);
}

static int terrain_accepts_edits(lua_State *L) {
  lua_pushboolean(L, tw_check_edits(twl_check_terrain(L, 1), check_sheet(L), check_bytes(L, 3)) == TW_OK);
  return 1;
}

/* The fourth argument says whether the changes go into the journal. */
static int make_edits(lua_State *L, tw_sheet *sheet, uint32_t layer) {
  tw_bytes delta = check_bytes(L, 3);
  tw_terrain *terrain = twl_check_terrain(L, 1);
  bool journaling = terrain->journaling;
  terrain->journaling = journaling && lua_toboolean(L, 4);
  tw_status status = sheet ? tw_replace_edits(terrain, sheet, delta) : tw_fill_edits(terrain, layer, delta);
  terrain->journaling = journaling;
  twl_check_status(L, status, "the game's edits");
  return 0;
}

static int terrain_replace_edits(lua_State *L) {
  return make_edits(L, check_sheet(L), 0);
}

static int terrain_fill_edits(lua_State *L) {
  return make_edits(L, NULL, twl_id(L, 2));
}

static int terrain_journal_layers(lua_State *L) {
  twl_check_status(L, tw_journal_layers(twl_check_terrain(L, 1), twl_id(L, 2), twl_id(L, 3)), "reload");
  return 0;
}

static int terrain_renumber_layer(lua_State *L) {
  uint32_t from = twl_id(L, 2), to = twl_id(L, 3);
  const tw_terrain *terrain = twl_check_terrain(L, 1);
  for (size_t i = 0; i < terrain->sheets.count; i++)
    if (terrain->sheets.items[i]->def.layer == from) terrain->sheets.items[i]->def.layer = to;
  return 0;
}

/* The latest sheet of a layer, with an id under the one given, whose room comes within some cells of a cell.
 */
static int terrain_room_before(lua_State *L) {
  uint32_t layer = twl_id(L, 2), below = twl_id(L, 3);
  tw_span cells = tw_span_at(twl_check_integer(L, 4, "col", INT32_MIN, INT32_MAX),
                             twl_check_integer(L, 5, "row", INT32_MIN, INT32_MAX));
  cells = tw_span_grow(cells, twl_id(L, 6));
  const tw_sheet *found = NULL;
  tw_near search;
  tw_search(&search, &twl_check_terrain(L, 1)->scopes, cells);
  for (const tw_sheet *sheet; (sheet = tw_next_in_layer(&search, layer)) && sheet->id < below;)
    if (tw_spans_overlap(tw_span_of(sheet->def.room), cells)) found = sheet;
  if (found) lua_pushinteger(L, (lua_Integer)found->id);
  return found != NULL;
}

static int terrain_show_object(lua_State *L) {
  twl_check_status(L, tw_show_object(twl_check_terrain(L, 1), twl_id(L, 2), lua_toboolean(L, 3)), "object");
  return 0;
}

void twl_open_terrain_history(lua_State *L) {
  static const luaL_Reg METHODS[] = {
      {"keep_source", terrain_keep_source},       {"edits", terrain_edits},
      {"accepts_edits", terrain_accepts_edits},   {"replace_edits", terrain_replace_edits},
      {"fill_edits", terrain_fill_edits},         {"journal_layers", terrain_journal_layers},
      {"renumber_layer", terrain_renumber_layer}, {"room_before", terrain_room_before},
      {"show_object", terrain_show_object},       {NULL, NULL}};
  twl_set_functions(L, METHODS);
}

void twl_open_deltas(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"digest", core_digest},
                                       {"pack_number", core_pack_number},
                                       {"unpack_number", core_unpack_number},
                                       {"grid_delta", core_grid_delta},
                                       {"grid_from_delta", core_grid_from_delta},
                                       {"delta_tiles", core_delta_tiles},
                                       {"grid_snapshot", core_grid_snapshot},
                                       {NULL, NULL}};
  twl_set_functions(L, FUNCTIONS);
}
