#include "mask.h"

#include <stdlib.h>
#include <string.h>

enum { BYTE_VALUES = 256 };

/* ---- Choosing tiles ---- */

static int compare_tiles(const void *a, const void *b) {
  uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
  return (left > right) - (left < right);
}

static bool is_chosen(const tw_chooser *choice, tw_cell cell) {
  uint32_t tile = cell & TW_MAX_TILE;
  if (!choice->only) return tile != 0;
  return bsearch(&tile, choice->only, choice->only_count, sizeof tile, compare_tiles) != NULL;
}

static tw_byte_choice choose_bytes(const tw_chooser *choice, const tw_cell *palette, uint32_t kinds) {
  tw_byte_choice bytes = {0};
  for (uint32_t byte = 0; byte < kinds; byte++) {
    if (!is_chosen(choice, palette ? palette[byte] : byte)) continue;
    bytes.chosen[byte] = 1;
    bytes.count++;
    bytes.last = (uint8_t)byte;
  }
  return bytes;
}

tw_status tw_chooser_init(tw_chooser *choice, const tw_allocator *allocator, const tw_selection *selection) {
  size_t packer_count;
  *choice = (tw_chooser){.pack = tw_packers(&packer_count)->pack};
  if (!selection->only) return selection->only_count == 0 ? TW_OK : TW_BAD_ARGUMENT;
  for (size_t i = 0; i < selection->only_count; i++)
    if (selection->only[i] > TW_MAX_TILE) return TW_BAD_TILE;
  choice->only_count = selection->only_count;
  choice->only = tw_alloc(allocator, choice->only_count, sizeof *choice->only);
  if (!choice->only) return TW_NO_MEMORY;
  memcpy(choice->only, selection->only, choice->only_count * sizeof *choice->only);
  qsort(choice->only, choice->only_count, sizeof *choice->only, compare_tiles);
  choice->plain = choose_bytes(choice, NULL, BYTE_VALUES);
  return TW_OK;
}

/* ---- Packing pages. Each fills 64 words, `stride` apart, that start as 0. ---- */

static void invert(uint64_t *words, size_t stride) {
  for (size_t row = 0; row < TW_PAGE; row++) words[row * stride] = ~words[row * stride];
}

static void pack_chosen_bytes(const tw_chooser *choice, const tw_page *page, uint64_t *words, size_t stride) {
  tw_byte_choice bytes = page->palette ? choose_bytes(choice, page->palette, page->kinds) : choice->plain;
  if (bytes.count == 1) {
    choice->pack(page->bytes, TW_PAGE, bytes.last, words, stride);
    invert(words, stride);
  } else if (bytes.count > 1) {
    uint8_t flags[TW_PAGE_CELLS];
    for (int i = 0; i < TW_PAGE_CELLS; i++) flags[i] = bytes.chosen[page->bytes[i]];
    choice->pack(flags, TW_PAGE, 0, words, stride);
  }
}

static void pack_page(const tw_chooser *choice, const tw_page *page, uint64_t *words, size_t stride) {
  if (!page) {
    if (is_chosen(choice, 0)) invert(words, stride);
  } else if (page->wide) {
    uint8_t flags[TW_PAGE_CELLS];
    for (int i = 0; i < TW_PAGE_CELLS; i++) flags[i] = is_chosen(choice, page->wide[i]);
    choice->pack(flags, TW_PAGE, 0, words, stride);
  } else if (choice->only) {
    pack_chosen_bytes(choice, page, words, stride);
  } else {
    choice->pack(page->bytes, TW_PAGE, 0, words, stride);
  }
}

static void clip(tw_rect part, uint64_t *words, size_t stride) {
  if (part.width == TW_PAGE && part.height == TW_PAGE) return;
  uint64_t inside = tw_bit_span(part.col, part.col + part.width);
  for (int row = 0; row < TW_PAGE; row++)
    words[(size_t)row * stride] &= row >= part.row && row < part.row + part.height ? inside : 0;
}

void tw_pack_page(const tw_chooser *choice, const tw_grid *grid, int32_t p, int32_t q, uint64_t *words,
                  size_t stride) {
  pack_page(choice, tw_cells_page(&grid->cells, p, q), words, stride);
  if (is_chosen(choice, 0)) clip(tw_grid_in_page(grid, p, q), words, stride);
}

static void pack_pages(tw_mask *mask, const tw_grid *grid, const tw_chooser *choice) {
  tw_rect pages = tw_grid_pages(grid);
  for (int32_t q = pages.row; q < pages.row + pages.height; q++) {
    uint64_t *words = tw_solid_row(mask, q * TW_PAGE - mask->row);
    for (int32_t p = pages.col; p < pages.col + pages.width; p++)
      tw_pack_page(choice, grid, p, q, words++, (size_t)mask->stride);
  }
}

/* ---- Cuts ---- */

tw_status tw_mask_allow_cuts(tw_mask *mask) {
  if (mask->cut_block) return TW_OK;
  ptrdiff_t plane = (mask->height + 2) * mask->stride + 1;
  mask->cut_block = tw_alloc_zeroed(mask->allocator, 2 * (size_t)plane, sizeof(uint64_t));
  if (!mask->cut_block) return TW_NO_MEMORY;
  mask->cut_left = mask->cut_block + mask->stride + 1;
  mask->cut_up = mask->cut_left + plane;
  return TW_OK;
}

static uint64_t differences(const tw_cell *a, const tw_cell *b) {
  uint64_t word = 0;
  for (int i = 0; i < TW_PAGE; i++) word |= (uint64_t)(((a[i] ^ b[i]) & TW_MAX_TILE) != 0) << i;
  return word;
}

static void cut_between_tiles(tw_mask *mask, const tw_grid *grid, int32_t word, int32_t y) {
  tw_cell here[TW_PAGE + 1], above[TW_PAGE];
  int32_t col = mask->col + word * TW_PAGE, row = mask->row + y;
  tw_cells_read(&grid->cells, col - 1, row, TW_PAGE + 1, here);
  tw_cells_read(&grid->cells, col, row - 1, TW_PAGE, above);
  mask->cut_left[y * mask->stride + word] = differences(here + 1, here);
  mask->cut_up[y * mask->stride + word] = differences(here + 1, above);
}

static tw_status keep_tiles_apart(tw_mask *mask, const tw_grid *grid) {
  TW_TRY(tw_mask_allow_cuts(mask));
  for (int32_t y = 0; y < mask->height; y++)
    for (int32_t word = 0; word < mask->words; word++)
      if (tw_solid_row(mask, y)[word]) cut_between_tiles(mask, grid, word, y);
  return TW_OK;
}

/* ---- The mask ---- */

tw_status tw_mask_init(tw_mask *mask, const tw_grid *grid, const tw_selection *selection) {
  static const tw_selection everything = {0};
  if (!selection) selection = &everything;
  tw_rect pages = tw_grid_pages(grid);
  *mask = (tw_mask){.allocator = &grid->cells.allocator, .words = pages.width, .stride = pages.width + 1};
  if (pages.width > 0) {
    mask->col = pages.col * TW_PAGE;
    mask->row = grid->bounds.row;
    mask->height = grid->bounds.height;
  }
  /* Whole pages are packed, so the block has rows for them. */
  size_t size = (size_t)((pages.height * TW_PAGE + 2) * mask->stride + 1);
  mask->solid_block = tw_alloc_zeroed(mask->allocator, size, sizeof(uint64_t));
  if (!mask->solid_block) return TW_NO_MEMORY;
  mask->solid = mask->solid_block + (mask->row - pages.row * TW_PAGE + 1) * mask->stride + 1;
  tw_chooser choice;
  TW_TRY(tw_chooser_init(&choice, mask->allocator, selection));
  pack_pages(mask, grid, &choice);
  tw_free(mask->allocator, choice.only);
  return selection->by_tile ? keep_tiles_apart(mask, grid) : TW_OK;
}

void tw_mask_free(tw_mask *mask) {
  TW_FREE(mask->allocator, mask->solid_block, mask->cut_block);
  *mask = (tw_mask){0};
}
