#include "atlas.h"

#include <string.h>

_Static_assert(-3 >> 1 == -2 && (-3 & 3) == 1, "shifts and masks must round negative cells down");

tw_status tw_atlas_open(tw_atlas *atlas) {
  atlas->last = atlas->solid = tw_alloc_zeroed(&atlas->allocator, 1, atlas->sector_size);
  return atlas->solid ? TW_OK : TW_NO_MEMORY;
}

void tw_atlas_empty(tw_atlas *atlas, void (*release)(const tw_allocator *, tw_sector *)) {
  for (size_t i = 0; release && i < atlas->sectors.capacity; i++)
    if (atlas->sectors.slots[i].value) release(&atlas->allocator, atlas->sectors.slots[i].value);
  tw_table_free_all(&atlas->allocator, &atlas->sectors);
  atlas->last = atlas->solid;
}

static tw_status bring_up(tw_atlas *atlas, int32_t col, int32_t row, tw_sector **sector) {
  if (!*sector) {
    if (atlas->sectors.count == atlas->most) return TW_TOO_LARGE;
    if (!tw_table_reserve(&atlas->allocator, &atlas->sectors, 1)) return TW_NO_MEMORY;
    *sector = tw_alloc_zeroed(&atlas->allocator, 1, atlas->sector_size);
    if (!*sector) return TW_NO_MEMORY;
    (*sector)->col = col;
    (*sector)->row = row;
    tw_table_put(&atlas->sectors, tw_key(col, row), *sector);
  }
  TW_TRY(atlas->fill(atlas, *sector));
  (*sector)->epoch = atlas->epoch;
  return TW_OK;
}

tw_sector *tw_find_sector(tw_atlas *atlas, int32_t col, int32_t row) {
  tw_sector *sector = tw_table_get(&atlas->sectors, tw_key(col, row));
  if (!sector || sector->epoch != atlas->epoch) {
    if (atlas->status != TW_OK || !atlas->fill || !tw_span_holds(atlas->bounds, tw_span_at(col, row)))
      return atlas->solid;
    atlas->status = bring_up(atlas, col, row, &sector);
    if (atlas->status != TW_OK) return atlas->solid;
  }
  return atlas->last = sector;
}

tw_sector *tw_find_beside(tw_atlas *atlas, tw_sector *sector, int axis, bool further) {
  if (sector == atlas->solid) return sector;
  int32_t step = further ? 1 : -1;
  return sector->near[axis][further] =
             tw_find_sector(atlas, sector->col + (axis ? 0 : step), sector->row + (axis ? step : 0));
}

/* Swaps the top right and the bottom left quarter of each square of twice this size. */
static TW_ALWAYS_INLINE void swap_quarters(uint64_t *lines, int size, uint64_t left) {
  for (int first = 0; first < TW_SECTOR; first += 2 * size) {
    for (int i = 0; i < size; i++) {
      uint64_t differ = (lines[first + i] >> size ^ lines[first + i + size]) & left;
      lines[first + i] ^= differ << size;
      lines[first + i + size] ^= differ;
    }
  }
}

void tw_transpose(tw_bit_lines *lines) {
  uint64_t *cols = memcpy((*lines)[1], (*lines)[0], sizeof **lines);
  swap_quarters(cols, 32, 0x00000000FFFFFFFFu);
  swap_quarters(cols, 16, 0x0000FFFF0000FFFFu);
  swap_quarters(cols, 8, 0x00FF00FF00FF00FFu);
  swap_quarters(cols, 4, 0x0F0F0F0F0F0F0F0Fu);
  swap_quarters(cols, 2, 0x3333333333333333u);
  swap_quarters(cols, 1, 0x5555555555555555u);
}
