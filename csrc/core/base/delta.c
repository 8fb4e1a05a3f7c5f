#include "delta.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_PAGE = -(1 << 18), PAGES_ACROSS = 1 << 20, FLIP_BITS = 4, IS_NEW = 1, IS_LONG = 2 };

static int compare_keys(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

void tw_sort_keys(tw_keys *keys) {
  if (keys->count == 0) return;
  qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
  size_t kept = 1;
  for (size_t i = 1; i < keys->count; i++)
    if (keys->items[i] != keys->items[kept - 1]) keys->items[kept++] = keys->items[i];
  keys->count = kept;
}

tw_status tw_differing_pages(const tw_cells *a, const tw_cells *b, tw_keys *keys) {
  for (int side = 0; side < 2; side++) {
    const tw_table *own = side ? &b->pages : &a->pages, *other = side ? &a->pages : &b->pages;
    for (size_t i = 0; i < own->capacity; i++) {
      tw_slot slot = own->slots[i];
      if (slot.value && slot.value != tw_table_get(other, slot.key) &&
          !TW_PUSH(&b->allocator, *keys, slot.key))
        return TW_NO_MEMORY;
    }
  }
  tw_sort_keys(keys);
  return TW_OK;
}

void tw_unpack_page(const tw_cells *cells, uint64_t key, tw_cell out[TW_PAGE_CELLS]) {
  const tw_page *page = tw_table_get(&cells->pages, key);
  if (!page) {
    memset(out, 0, TW_PAGE_CELLS * sizeof *out);
  } else if (page->wide) {
    memcpy(out, page->wide, TW_PAGE_CELLS * sizeof *out);
  } else {
    uint8_t bytes[TW_PAGE_CELLS]; /* a copy cannot overlap `out`, which lets the loop use vectors */
    memcpy(bytes, page->bytes, sizeof bytes);
    for (int i = 0; i < TW_PAGE_CELLS; i++) out[i] = bytes[i];
    for (int i = 0; page->palette && i < TW_PAGE_CELLS; i++) out[i] = page->palette[out[i]];
  }
}

/* ---- Writing ---- */

typedef struct writer {
  uint8_t *out;
  size_t capacity, length;
  uint64_t end; /* of the last run */
  tw_cell cell;
} writer;

static void put_number(writer *w, uint64_t number) {
  do {
    if (w->length < w->capacity) w->out[w->length] = (uint8_t)((number & 0x7F) | (number > 0x7F ? 0x80 : 0));
    w->length++;
    number >>= 7;
  } while (number > 0);
}

static void put_run(writer *w, uint64_t start, int length, tw_cell cell) {
  put_number(w, (start - w->end) << 2 | (length > 1 ? IS_LONG : 0) | (cell != w->cell ? IS_NEW : 0));
  if (length > 1) put_number(w, (uint64_t)length - 2);
  if (cell != w->cell) put_number(w, (uint32_t)(cell << FLIP_BITS | cell >> (32 - FLIP_BITS)));
  w->end = start + (uint64_t)length;
  w->cell = cell;
}

/* A run holds only cells that differ, so it can also be laid over other cells than `from`. */
static void put_page(writer *w, uint64_t key, const tw_cell *from, const tw_cell *to) {
  uint64_t page =
      (uint64_t)(tw_key_row(key) - FIRST_PAGE) * PAGES_ACROSS + (uint64_t)(tw_key_col(key) - FIRST_PAGE);
  for (int start = 0; start < TW_PAGE_CELLS; start++) {
    if (start % TW_PAGE == 0 && memcmp(from + start, to + start, TW_PAGE * sizeof *to) == 0)
      start += TW_PAGE - 1;
    if (from[start] == to[start]) continue;
    int last = start;
    while (last + 1 < TW_PAGE_CELLS && to[last + 1] == to[start] && from[last + 1] != to[start]) last++;
    put_run(w, page * TW_PAGE_CELLS + (uint64_t)start, last - start + 1, to[start]);
    start = last;
  }
}

tw_status tw_delta_write(const tw_cells *from, const tw_cells *to, uint8_t *out, size_t capacity,
                         size_t *length) {
  writer w = {.capacity = capacity};
  w.out = out;
  tw_keys keys = {0};
  tw_status status = tw_differing_pages(from, to, &keys);
  for (size_t i = 0; status == TW_OK && i < keys.count; i++) {
    tw_cell before[TW_PAGE_CELLS], after[TW_PAGE_CELLS];
    tw_unpack_page(from, keys.items[i], before);
    tw_unpack_page(to, keys.items[i], after);
    put_page(&w, keys.items[i], before, after);
  }
  tw_free(&to->allocator, keys.items);
  *length = w.length;
  return status;
}

/* ---- Reading ---- */

/* The run that was read last, from `index` in page (p, q). */
typedef struct reader {
  tw_bytes rest;
  uint64_t end;
  tw_cell cell;
  int32_t p, q;
  int index, length;
} reader;

static bool take_number(reader *r, uint64_t *number) {
  *number = 0;
  for (int shift = 0; shift < 56 && r->rest.length > 0; shift += 7) {
    uint8_t byte = *r->rest.data++;
    r->rest.length--;
    *number |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

static bool take_run(reader *r) {
  uint64_t head, extra = 0, cell = 0;
  if (!take_number(r, &head) || (head & IS_LONG && !take_number(r, &extra)) ||
      (head & IS_NEW && !take_number(r, &cell)))
    return false;
  uint64_t start = r->end + (head >> 2), length = head & IS_LONG ? extra + 2 : 1,
           page = start / TW_PAGE_CELLS;
  bool is_cell = cell <= UINT32_MAX && (cell == 0 || cell >> FLIP_BITS != 0);
  if (!is_cell || start % TW_PAGE_CELLS + length > TW_PAGE_CELLS || page / PAGES_ACROSS >= PAGES_ACROSS)
    return false;
  if (head & IS_NEW) r->cell = (tw_cell)(cell >> FLIP_BITS | cell << (32 - FLIP_BITS));
  r->end = start + length;
  r->p = (int32_t)(page % PAGES_ACROSS) + FIRST_PAGE;
  r->q = (int32_t)(page / PAGES_ACROSS) + FIRST_PAGE;
  r->index = (int)(start % TW_PAGE_CELLS);
  r->length = (int)length;
  return true;
}

tw_status tw_delta_each(tw_bytes delta, tw_run_visitor *visit, void *context) {
  for (reader r = {.rest = delta}; r.rest.length > 0;) {
    if (!take_run(&r)) return TW_BAD_ARGUMENT;
    for (int at = r.index, end = r.index + r.length, count; at < end; at += count) {
      count = (int)tw_min(end - at, TW_PAGE - at % TW_PAGE);
      TW_TRY(visit(context, (tw_rect){r.p * TW_PAGE + at % TW_PAGE, r.q * TW_PAGE + at / TW_PAGE, count, 1},
                   r.cell));
    }
  }
  return TW_OK;
}

static tw_status write_run(void *cells, tw_rect run, tw_cell cell) {
  tw_cell row[TW_PAGE];
  for (int i = 0; i < run.width; i++) row[i] = cell;
  return tw_cells_write(cells, run.col, run.row, run.width, row);
}

tw_status tw_delta_apply(tw_bytes delta, tw_cells *cells) {
  return tw_delta_each(delta, write_run, cells);
}

/* ---- Digests ---- */

uint64_t tw_digest_bytes(tw_bytes bytes) {
  uint64_t digest = 0xCBF29CE484222325u;
  for (size_t i = 0; i < bytes.length; i++) digest = (digest ^ bytes.data[i]) * 0x100000001B3u;
  return digest;
}

/* Not tw_mix, which is free to change. */
static uint64_t stir(uint64_t digest, uint64_t value) {
  digest = (digest ^ value) * 0xD6E8FEB86659FD93u;
  return digest ^ (digest >> 32);
}

static void empty_ignored(tw_cell page[TW_PAGE_CELLS], tw_tile_test *ignores, void *context) {
  tw_cell last = 0;
  bool ignored = false;
  for (int i = 0; i < TW_PAGE_CELLS; i++) {
    if (page[i] == 0) continue;
    if (page[i] != last) ignored = ignores(context, page[i] & TW_MAX_TILE);
    last = page[i];
    if (ignored) page[i] = 0;
  }
}

/* A sum over the pages that are not empty, so their order does not matter. */
uint64_t tw_digest_cells(const tw_cells *cells, tw_tile_test *ignores, void *context) {
  uint64_t sum = 0;
  for (size_t i = 0; i < cells->pages.capacity; i++) {
    tw_slot slot = cells->pages.slots[i];
    if (!slot.value) continue;
    tw_cell page[TW_PAGE_CELLS];
    tw_unpack_page(cells, slot.key, page);
    if (ignores) empty_ignored(page, ignores, context);
    uint64_t even = stir(1, slot.key), odd = stir(2, slot.key), any = 0;
    for (int at = 0; at < TW_PAGE_CELLS; at += 4) {
      uint64_t a = (uint64_t)page[at] << 32 | page[at + 1], b = (uint64_t)page[at + 2] << 32 | page[at + 3];
      even = stir(even, a);
      odd = stir(odd, b);
      any |= a | b;
    }
    if (any) sum += stir(stir(even, 0), odd);
  }
  return sum;
}
