#include "bulk.h"

#include <stdio.h>
#include <stdlib.h>

/* A shorter array is left to Jansson. */
enum { SHORTEST_ARRAY = 64, LAST_TILE_ID = 0x0FFFFFFE };

bool twf_append(twf_buffer *buffer, const void *data, size_t size) {
  if (size > buffer->capacity - buffer->length) {
    size_t needed = buffer->length + size;
    char *bytes = needed < SIZE_MAX / 4 ? realloc(buffer->bytes, needed * 2) : NULL;
    if (!bytes) return false;
    buffer->bytes = bytes;
    buffer->capacity = needed * 2;
  }
  if (size > 0) memcpy(buffer->bytes + buffer->length, data, size);
  buffer->length += size;
  return true;
}

/* ---- Tiles, as LDtk writes them: { "px": [8,0], "src": [0,0], "f": 0, "t": 5, "d": [7,1], "a": 1 }. A layer
 * with anything else is left to Jansson, and to the reader in Lua that can say what is wrong. ---- */

static bool take(const char **at, char token) {
  while (twl_is_blank(**at)) ++*at;
  return **at == token && ++*at;
}

static bool take_integer(const char **at, int32_t *value) {
  bool negative = take(at, '-');
  const char *first = *at;
  for (*value = 0; twl_is_digit(**at) && *at - first < 9; ++*at) *value = *value * 10 + (**at - '0');
  if (negative) *value = -*value;
  return *at > first;
}

/* Gives the length of a list of integers, or -1, and keeps its first two. */
static int take_list(const char **at, int32_t kept[2]) {
  int count = 0;
  if (!take(at, '[')) return -1;
  for (int32_t other; count == 0 || take(at, ','); count++)
    if (!take_integer(at, count < 2 ? &kept[count] : &other)) return -1;
  return take(at, ']') ? count : -1;
}

static bool take_alpha(const char **at, double *alpha) {
  int32_t whole = 0;
  if (take(at, '-') || !take_integer(at, &whole) || whole > 1) return false;
  double digits = whole, scale = 1;
  for (*at += **at == '.'; twl_is_digit(**at) && scale < 1e20; ++*at) {
    digits = digits * 10 + (**at - '0');
    scale *= 10;
  }
  *alpha = digits / scale;
  return true;
}

static bool take_key(const char **at, const char *key, size_t length) {
  return strncmp(*at, key, length) == 0 && (*at += length) && take(at, ':');
}

static bool take_field(const char **at, twl_ldtk_tile *tile, bool *has_place) {
  int32_t pair[2] = {0};
  if (!take(at, '"')) return false;
  switch (**at) {
  case 's': return take_key(at, "src\"", 4) && take_list(at, pair) > 0;
  case 'd': return take_key(at, "d\"", 2) && take_list(at, tile->origin) > 0;
  case 'f': return take_key(at, "f\"", 2) && take_integer(at, &tile->flips) && (uint32_t)tile->flips <= 3;
  case 't':
    return take_key(at, "t\"", 2) && take_integer(at, &tile->id) && (uint32_t)tile->id <= LAST_TILE_ID;
  case 'a': return take_key(at, "a\"", 2) && take_alpha(at, &tile->alpha);
  default: break;
  }
  *has_place = take_key(at, "px\"", 3) && take_list(at, pair) == 2;
  tile->x = pair[0];
  tile->y = pair[1];
  return *has_place;
}

/* Leaves `at` on what follows the last tile. */
static bool take_tiles(const char **at, twf_buffer *tiles, size_t *count) {
  do {
    twl_ldtk_tile tile = {.alpha = 1, .origin = {-1, -1}};
    bool has_place = false, good = take(at, '{');
    while (good && (good = take_field(at, &tile, &has_place)) && take(at, ',')) continue;
    if (!good || !has_place || !take(at, '}') || !twf_append(tiles, &tile, sizeof tile)) return false;
    ++*count;
  } while (take(at, ','));
  return true;
}

/* ---- The whole file ---- */

typedef struct scan {
  const char *text, *copied; /* all before `copied` is in the bulk */
  twf_bulk *bulk;
  twf_limits seen;
  bool starved;
} scan;

static bool is_key(const char *key, const char *name) {
  return strncmp(key, name, strlen(name)) == 0;
}

/* `key` is the last string before the bracket. Returns where to go on: after the array if it was lifted. */
static const char *lift(scan *file, const char *key, const char *bracket) {
  twf_bulk *bulk = file->bulk;
  twf_array array = {.is_tiles = is_key(key, "\"autoLayerTiles\"") || is_key(key, "\"gridTiles\"")};
  if (!array.is_tiles && !is_key(key, "\"data\"") && !is_key(key, "\"intGridCsv\"")) return bracket;
  size_t values = 0, tiles_before = bulk->tiles.length;
  const char *at = array.is_tiles ? bracket + 1 : twl_skip_cells(bracket + 1, &values);
  if ((array.is_tiles && !take_tiles(&at, &bulk->tiles, &values)) || *at != ']' ||
      at - bracket < SHORTEST_ARRAY) {
    bulk->tiles.length = tiles_before;
    return bracket;
  }
  array.start = array.is_tiles ? tiles_before : (size_t)(bracket + 1 - file->text);
  array.length = array.is_tiles ? bulk->tiles.length - tiles_before : (size_t)(at - bracket - 1);
  char mark[32];
  int size =
      snprintf(mark, sizeof mark, "{\"#bulk\":%lu}", (unsigned long)(bulk->arrays.length / sizeof array));
  file->starved |= !twf_append(&bulk->rest, file->copied, (size_t)(bracket - file->copied)) ||
                   !twf_append(&bulk->rest, mark, (size_t)size);
  file->copied = at + 1;
  array.place = bulk->rest.length;
  array.end = (size_t)(file->copied - file->text);
  file->starved |= !twf_append(&bulk->arrays, &array, sizeof array);
  file->seen.values += values;
  return at;
}

/* Returns the closing quote, or the end. */
static const char *skip_string(const char *at, const char *end) {
  for (at++; at < end && *at != '"'; at++) at += *at == '\\' && at + 1 < end;
  return at;
}

const char *twf_lift_bulk(const char *text, size_t length, twf_limits most, twf_bulk *bulk, size_t *offset) {
  scan file = {.text = text, .copied = text, .bulk = bulk};
  twf_limits *seen = &file.seen;
  const char *key = "", *end = text + length;
  for (const char *at = text; at < end; at++) {
    if (*at == '"') {
      key = at;
      at = skip_string(at, end);
      if (at == end) break;
    } else if (*at == '{' || *at == '[') {
      *offset = (size_t)(at - text);
      if (++seen->depth > most.depth) return "depth";
      if (++seen->tables > most.tables) return "tables";
      if (*at == '[') at = lift(&file, key, at);
      key = "";
    }
    if (*at == '}' || *at == ']') seen->depth -= seen->depth > 0;
    if (*at == ',') key = "";
    if ((seen->values += *at == ',') > most.values) {
      *offset = (size_t)(at - text);
      return "values";
    }
  }
  return file.starved || !twf_append(&bulk->rest, file.copied, (size_t)(end - file.copied))
             ? "not enough memory"
             : NULL;
}

size_t twf_file_offset(const twf_bulk *bulk, size_t offset) {
  const twf_array *arrays = (const twf_array *)(const void *)bulk->arrays.bytes;
  size_t count = bulk->arrays.length / sizeof *arrays;
  while (count > 0 && arrays[count - 1].place > offset) count--;
  return count > 0 ? arrays[count - 1].end + offset - arrays[count - 1].place : offset;
}

void twf_bulk_free(twf_bulk *bulk) {
  free(bulk->rest.bytes);
  free(bulk->arrays.bytes);
  free(bulk->tiles.bytes);
}
