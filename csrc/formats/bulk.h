/* Lifts the long arrays out of a JSON map before Jansson sees it: a layer's cells, and LDtk's tiles. They are
 * nearly all of a large file, and as a tree they would take thirty times their size. */
#ifndef TWF_BULK_H
#define TWF_BULK_H

#include "../lua/map_data.h"

typedef struct twf_buffer {
  char *bytes;
  size_t length, capacity;
} twf_buffer;

/* False if there is no memory. */
bool twf_append(twf_buffer *buffer, const void *data, size_t size);

/* An array that was lifted out. {"#bulk":N} stands in its place, with N counted from 0. */
typedef struct twf_array {
  bool is_tiles, is_taken;
  size_t start, length; /* of its cells in the file, or of its tiles in `tiles` */
  size_t place;         /* in `rest` */
  size_t end;           /* in the file */
} twf_array;

/* Starts zeroed. */
typedef struct twf_bulk {
  twf_buffer rest;   /* the JSON that is left */
  twf_buffer arrays; /* of twf_array */
  twf_buffer tiles;  /* of twl_ldtk_tile */
} twf_bulk;

typedef struct twf_limits {
  size_t depth, tables, values;
} twf_limits;

/* Returns NULL, or "not enough memory", or the name of the limit that was passed at `offset`. Jansson builds
 * its whole tree before we see any of it, so the size is bounded here, by counting punctuation. The text ends
 * with a zero byte. */
const char *twf_lift_bulk(const char *text, size_t length, twf_limits most, twf_bulk *bulk, size_t *offset);
/* Where an offset in `rest` lies in the file. */
size_t twf_file_offset(const twf_bulk *bulk, size_t offset);
void twf_bulk_free(twf_bulk *bulk);

#endif
