#include "cells.h"

#include <string.h>

enum { PALETTE_SIZE = 256 };

typedef enum form { PLAIN, PALETTE, WIDE } form;

static tw_page *new_page(const tw_allocator *allocator, form shape) {
  size_t words = shape == WIDE ? TW_PAGE_CELLS : shape == PALETTE ? PALETTE_SIZE : 0;
  size_t size = sizeof(tw_page) + words * sizeof(tw_cell) + (shape == WIDE ? 0 : TW_PAGE_CELLS);
  tw_page *page = tw_alloc(allocator, 1, size);
  if (!page) return NULL;
  tw_cell *data = (tw_cell *)(page + 1);
  *page = (tw_page){.refs = 1, .kinds = 1};
  if (shape == WIDE) page->wide = data;
  if (shape != WIDE) page->bytes = (uint8_t *)(data + words);
  if (shape == PALETTE) page->palette = memset(data, 0, words * sizeof *data);
  return page;
}

static void release(const tw_allocator *allocator, tw_page *page) {
  if (page && --page->refs == 0) tw_free(allocator, page);
}

/* False when the page's form cannot hold the cell. */
static bool store(tw_page *page, int index, tw_cell cell) {
  if (page->wide) {
    page->wide[index] = cell;
    return true;
  }
  uint32_t byte = cell;
  if (page->palette) {
    for (byte = 0; byte < page->kinds && page->palette[byte] != cell;) byte++;
    if (byte == page->kinds && byte < PALETTE_SIZE) page->palette[page->kinds++] = cell;
  }
  if (byte >= PALETTE_SIZE) return false;
  page->bytes[index] = (uint8_t)byte;
  return true;
}

static tw_page *copy_page(const tw_allocator *allocator, const tw_page *old) {
  tw_page *page = new_page(allocator, old->wide ? WIDE : old->palette ? PALETTE : PLAIN);
  if (!page) return NULL;
  page->kinds = old->kinds;
  if (page->wide) memcpy(page->wide, old->wide, TW_PAGE_CELLS * sizeof(tw_cell));
  if (page->palette) memcpy(page->palette, old->palette, PALETTE_SIZE * sizeof(tw_cell));
  if (page->bytes) memcpy(page->bytes, old->bytes, TW_PAGE_CELLS);
  return page;
}

/* A copy with room for new kinds. The palette is made afresh, which forgets kinds that are no longer used. */
static tw_page *roomier_page(const tw_allocator *allocator, const tw_page *old) {
  enum { HEADROOM = 16 };
  tw_page *page = new_page(allocator, PALETTE);
  if (!page) return NULL;
  int index = 0;
  while (index < TW_PAGE_CELLS && store(page, index, tw_page_get(old, index))) index++;
  if (page->kinds <= PALETTE_SIZE - HEADROOM) return page;
  release(allocator, page);
  page = new_page(allocator, WIDE);
  for (index = 0; page && index < TW_PAGE_CELLS; index++) store(page, index, tw_page_get(old, index));
  return page;
}

/* Takes over `page`, which may be NULL after a failed allocation. */
static tw_page *install(tw_cells *cells, uint64_t key, tw_page *page) {
  if (page && tw_table_reserve(&cells->allocator, &cells->pages, 1)) {
    release(&cells->allocator, tw_table_put(&cells->pages, key, page));
    return page;
  }
  release(&cells->allocator, page);
  return NULL;
}

uint8_t *tw_cells_new_page(tw_cells *cells, int32_t p, int32_t q) {
  tw_page *page = install(cells, tw_key(p, q), new_page(&cells->allocator, PLAIN));
  return page ? page->bytes : NULL;
}

/* Writes cells that all lie in one page. */
static tw_status write_in_page(tw_cells *cells, int32_t col, int32_t row, int count, const tw_cell *in) {
  uint64_t key = tw_key(tw_page_of(col), tw_page_of(row));
  tw_page *page = tw_table_get(&cells->pages, key);
  int index = tw_page_index(col, row);
  for (int i = 0; i < count; i++) {
    if (in[i] == (page ? tw_page_get(page, index + i) : 0)) continue;
    if (!page) {
      page = install(cells, key, new_page(&cells->allocator, in[i] < PALETTE_SIZE ? PLAIN : PALETTE));
      if (page) memset(page->bytes, 0, TW_PAGE_CELLS);
    } else if (page->refs > 1) {
      page = install(cells, key, copy_page(&cells->allocator, page));
    }
    while (page && !store(page, index + i, in[i]))
      page = install(cells, key, roomier_page(&cells->allocator, page));
    if (!page) return TW_NO_MEMORY;
  }
  return TW_OK;
}

static int rest_of_page(int32_t col, int32_t count) {
  return (int)tw_min(count, TW_PAGE - (int)((uint32_t)col % TW_PAGE));
}

tw_status tw_cells_write(tw_cells *cells, int32_t col, int32_t row, int32_t count, const tw_cell *in) {
  for (int32_t done = 0, part; done < count; done += part) {
    part = rest_of_page(col + done, count - done);
    TW_TRY(write_in_page(cells, col + done, row, part, in + done));
  }
  return TW_OK;
}

void tw_cells_read(const tw_cells *cells, int32_t col, int32_t row, int32_t count, tw_cell *out) {
  for (int32_t done = 0, part; done < count; done += part) {
    part = rest_of_page(col + done, count - done);
    const tw_page *page = tw_cells_page(cells, tw_page_of(col + done), tw_page_of(row));
    int index = tw_page_index(col + done, row);
    for (int i = 0; i < part; i++) out[done + i] = page ? tw_page_get(page, index + i) : 0;
  }
}

tw_cell tw_cells_get(const tw_cells *cells, int32_t col, int32_t row) {
  const tw_page *page = tw_cells_page(cells, tw_page_of(col), tw_page_of(row));
  return page ? tw_page_get(page, tw_page_index(col, row)) : 0;
}

tw_status tw_cells_set(tw_cells *cells, int32_t col, int32_t row, tw_cell cell) {
  return write_in_page(cells, col, row, 1, &cell);
}

tw_status tw_cells_share_page(tw_cells *cells, const tw_cells *source, int32_t p, int32_t q) {
  tw_page *page = tw_table_get(&source->pages, tw_key(p, q));
  if (!page) return TW_OK;
  page->refs++;
  return install(cells, tw_key(p, q), page) ? TW_OK : TW_NO_MEMORY;
}

tw_status tw_cells_share(tw_cells *copy, const tw_cells *source) {
  copy->allocator = source->allocator;
  if (source->pages.count == 0) return TW_OK;
  tw_slot *slots = tw_alloc(&source->allocator, source->pages.capacity, sizeof *slots);
  if (!slots) return TW_NO_MEMORY;
  copy->pages = source->pages;
  copy->pages.slots = memcpy(slots, source->pages.slots, source->pages.capacity * sizeof *slots);
  TW_EACH_SLOT (slot, copy->pages) ((tw_page *)slot->value)->refs++;
  return TW_OK;
}

void tw_cells_trim(tw_cells *cells, int32_t p, int32_t q) {
  const tw_page *page = tw_cells_page(cells, p, q);
  if (!page) return;
  const uint8_t *data = page->wide ? (const uint8_t *)page->wide : page->bytes;
  size_t size = TW_PAGE_CELLS * (page->wide ? sizeof(tw_cell) : 1);
  if (data[0] == 0 && memcmp(data, data + 1, size - 1) == 0)
    release(&cells->allocator, tw_table_remove(&cells->pages, tw_key(p, q)));
}

void tw_cells_commit(tw_cells *cells, tw_cells *draft) {
  TW_EACH_SLOT (slot, draft->pages)
    release(&cells->allocator, tw_table_put(&cells->pages, slot->key, slot->value));
  tw_table_free(&draft->allocator, &draft->pages);
}

void tw_cells_free(tw_cells *cells) {
  for (size_t i = 0; i < cells->pages.capacity; i++) release(&cells->allocator, cells->pages.slots[i].value);
  tw_table_free(&cells->allocator, &cells->pages);
}
