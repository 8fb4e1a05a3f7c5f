/* Reads a window's cells into bit planes. */
#include <string.h>

#include "../base/pack.h"
#include "window.h"

static tw_plane *plane_for(tw_terrain *terrain, uint32_t outline, uint32_t material) {
  tw_window *window = terrain->window;
  for (size_t i = 0; i < window->planes.count; i++) {
    tw_plane *plane = &window->planes.items[i];
    if (plane->outline == outline && plane->material == material) return plane;
  }
  if (!TW_RESERVE(&terrain->allocator, window->planes, 1)) return NULL;
  tw_plane *plane = &window->planes.items[window->planes.count++];
  plane->outline = outline;
  plane->material = material;
  memset(plane->rows, 0, (size_t)window->span * sizeof *plane->rows);
  return plane;
}

/* Puts one patch in some cells of the rows from `first` on. */
static tw_status place(tw_terrain *terrain, const tw_patch *patch, int first, const uint64_t *cells,
                       int rows) {
  tw_window *window = terrain->window;
  for (size_t i = 0; i < patch->count; i++) {
    const tw_part *part = &patch->parts[i];
    tw_plane *plane = plane_for(terrain, part->outline, part->full ? part->material : TW_NONE);
    if (!plane) return TW_NO_MEMORY;
    for (int row = 0; row < rows; row++) plane->rows[first + row] |= cells[row];
    for (int row = 0; row < rows && !part->full; row++)
      for (uint64_t rest = cells[row]; rest; rest &= rest - 1)
        window->patches.items[(first + row) * window->span + tw_lowest_bit(rest)] = patch;
  }
  return TW_OK;
}

/* ---- One sheet whose cells are the lattice's: a page's cells with one tile are placed all at once. ---- */

/* The patch of a cell, or NULL if it has no shapes. */
static tw_status patch_of(tw_terrain *terrain, const tw_sheet *sheet, tw_cell cell, const tw_patch **patch) {
  tw_figure *figure = tw_sheet_figure(sheet, cell);
  *patch = NULL;
  return figure ? tw_resolve_alone(terrain, figure, patch) : TW_OK;
}

/* A kind of cell that is one shaped part. Such cells are few and of many kinds, so they are placed singly. */
typedef struct shaped_kind {
  const tw_patch *patch;
  size_t plane;
} shaped_kind;

/* `part` is in the page's own cells, and `offset` takes those to the window's. */
static tw_status gather_page(tw_terrain *terrain, const tw_sheet *sheet, const tw_page *page, tw_span part,
                             tw_far offset) {
  tw_window *window = terrain->window;
  size_t packers;
  tw_pack *pack = tw_packers(&packers)->pack;
  int from = (int)part.low.x, top = (int)part.low.y, rows = (int)part.high.y - top;
  int shift = from + (int)offset.x, first = top + (int)offset.y;
  uint64_t rest[TW_PAGE], same[TW_PAGE], columns = tw_bit_span(from, (int)part.high.x), known[4] = {0};
  shaped_kind kinds[UINT8_MAX + 1];
  pack(page->bytes + top * TW_PAGE, (size_t)rows, 0, rest, 1);
  for (int row = 0; row < rows; row++) {
    while (rest[row] & columns) {
      int col = tw_lowest_bit(rest[row] & columns), index = (top + row) * TW_PAGE + col;
      uint8_t byte = page->bytes[index];
      if (known[byte / 64] >> byte % 64 & 1) {
        rest[row] &= ~((uint64_t)1 << col);
        window->planes.items[kinds[byte].plane].rows[first + row] |= (uint64_t)1 << (col + offset.x);
        window->patches.items[(first + row) * window->span + col + offset.x] = kinds[byte].patch;
        continue;
      }
      const tw_patch *patch;
      TW_TRY(patch_of(terrain, sheet, tw_page_get(page, index), &patch));
      if (patch && patch->count == 1 && !patch->parts[0].full) {
        const tw_plane *plane = plane_for(terrain, patch->parts[0].outline, TW_NONE);
        if (!plane) return TW_NO_MEMORY;
        kinds[byte] = (shaped_kind){patch, (size_t)(plane - window->planes.items)};
        known[byte / 64] |= (uint64_t)1 << byte % 64;
        continue;
      }
      pack(page->bytes + (top + row) * TW_PAGE, (size_t)(rows - row), byte, same + row, 1);
      for (int i = row; i < rows; i++) {
        rest[i] &= same[i];
        same[i] = (~same[i] & columns) >> from << shift;
      }
      if (patch) TW_TRY(place(terrain, patch, first + row, same + row, rows - row));
    }
  }
  return TW_OK;
}

/* Stops with `done` false at a page that has too many kinds of tile for bytes. */
static tw_status gather_sheet(tw_terrain *terrain, const tw_sheet *sheet, tw_span cells, bool *done) {
  tw_far shift = {sheet->origin.x / TW_UNIT, sheet->origin.y / TW_UNIT};
  tw_span own = tw_span_move(cells, (tw_far){-shift.x, -shift.y}), pages = tw_span_blocks(own, TW_PAGE);
  for (int64_t q = pages.low.y; q < pages.high.y; q++) {
    for (int64_t p = pages.low.x; p < pages.high.x; p++) {
      const tw_page *page = tw_cells_page(&sheet->cells, (int32_t)p, (int32_t)q);
      if (!page) continue;
      if (page->wide) return TW_OK;
      tw_span in_page = tw_span_move(own, (tw_far){-p * TW_PAGE, -q * TW_PAGE});
      tw_span part = tw_span_meet(in_page, (tw_span){{0, 0}, {TW_PAGE, TW_PAGE}});
      TW_TRY(gather_page(terrain, sheet, page, part, (tw_far){-in_page.low.x, -in_page.low.y}));
    }
  }
  *done = true;
  return TW_OK;
}

/* The only thing that reaches these cells, if that is a sheet whose shapes keep to their own lattice cells.
 */
static const tw_sheet *lone_sheet(const tw_terrain *terrain, tw_span cells) {
  tw_near search;
  tw_search(&search, &terrain->covers, cells);
  const tw_sheet *found = tw_next(&search);
  if (!found || tw_next(&search)) return NULL;
  tw_search(&search, &terrain->objects, cells);
  if (tw_next(&search)) return NULL;
  return found->aligned && tw_span_holds((tw_span){{0, 0}, {TW_UNIT, TW_UNIT}}, found->reach) ? found : NULL;
}

/* ---- Anything else: each stamp is listed on the cells that it reaches, and each list is resolved. ---- */

/* Whether the window lies deep inside or outside a large figure, so that all of its cells see the same of it.
 */
static bool is_uniform(const tw_window *window, const tw_figure *figure, tw_far at) {
  double far_side = (window->span + 1.0) * TW_UNIT;
  if (figure->box.high.x - figure->box.low.x < (int64_t)window->span * TW_UNIT) return false;
  for (size_t i = 0; i < figure->count; i++)
    if (tw_path_enters(&figure->paths[i], at, (tw_box){-TW_UNIT, -TW_UNIT, far_side, far_side})) return false;
  return true;
}

static tw_status list_stamp(void *context, const tw_stamp *stamp) {
  tw_terrain *terrain = context;
  tw_window *window = terrain->window;
  tw_far at = {stamp->at.x - window->corner.x * TW_UNIT, stamp->at.y - window->corner.y * TW_UNIT};
  tw_span cells = tw_span_blocks(tw_span_move(stamp->figure->box, at), TW_UNIT);
  cells = tw_span_meet(cells, (tw_span){{0, 0}, {window->span, window->span}});
  if (window->prints.count > window->indices.count * (TW_MAX_CELL_EDGES / 4)) return TW_TOO_COMPLEX;
  int64_t step =
      is_uniform(window, stamp->figure, at) ? 0 : TW_UNIT; /* with 0, one patch serves every cell */
  for (int64_t row = cells.low.y; row < cells.high.y; row++) {
    for (int64_t col = cells.low.x; col < cells.high.x; col++) {
      uint32_t *top = &window->indices.items[row * window->span + col];
      tw_listed_print print = {stamp->figure, {at.x - col * step, at.y - row * step}, *top};
      *top = (uint32_t)window->prints.count;
      if (!TW_PUSH(&terrain->allocator, window->prints, print)) return TW_NO_MEMORY;
    }
  }
  return TW_OK;
}

static tw_status resolve_list(tw_terrain *terrain, uint32_t top, const tw_patch **patch) {
  const tw_listed_print *listed = terrain->window->prints.items;
  if (listed[top].below == TW_NONE && listed[top].at.x == 0 && listed[top].at.y == 0)
    return tw_resolve_alone(terrain, listed[top].figure, patch);
  size_t count = 0;
  for (uint32_t i = top; i != TW_NONE; i = listed[i].below) count++;
  terrain->patches.prints.count = 0;
  if (!TW_RESERVE(&terrain->allocator, terrain->patches.prints, count)) return TW_NO_MEMORY;
  terrain->patches.prints.count = count;
  for (uint32_t i = top; i != TW_NONE; i = listed[i].below)
    terrain->patches.prints.items[--count] =
        (tw_print){listed[i].figure, listed[i].figure->serial, listed[i].at};
  return tw_resolve_prints(terrain, patch);
}

static tw_status gather_stamps(tw_terrain *terrain, tw_span cells) {
  tw_window *window = terrain->window;
  size_t count = (size_t)window->span * (size_t)window->span;
  window->prints.count = window->indices.count = 0;
  if (!TW_RESERVE(&terrain->allocator, window->indices, count)) return TW_NO_MEMORY;
  memset(window->indices.items, 0xFF, count * sizeof(uint32_t));
  window->indices.count = count;
  TW_TRY(tw_each_stamp(terrain, cells, list_stamp, terrain));
  for (int row = 0; row < window->span && window->prints.count > 0; row++) {
    for (int col = 0; col < window->span; col++) {
      uint32_t top = window->indices.items[row * window->span + col];
      const tw_patch *patch;
      if (top == TW_NONE) continue;
      TW_TRY(resolve_list(terrain, top, &patch));
      TW_TRY(place(terrain, patch, row, &(uint64_t){(uint64_t)1 << col}, 1));
    }
  }
  return TW_OK;
}

tw_status tw_gather_planes(tw_terrain *terrain) {
  tw_window *window = terrain->window;
  window->planes.count = 0;
  if (!TW_RESERVE(&terrain->allocator, window->patches, (size_t)window->span * (size_t)window->span))
    return TW_NO_MEMORY;
  tw_patches_trim(&terrain->allocator, &terrain->patches);
  tw_span cells = {window->corner, {window->corner.x + window->span, window->corner.y + window->span}};
  const tw_sheet *sheet = lone_sheet(terrain, cells);
  bool done = false;
  if (sheet) TW_TRY(gather_sheet(terrain, sheet, cells, &done));
  return done ? TW_OK : gather_stamps(terrain, cells);
}

tw_status tw_gather_square(tw_terrain *terrain, tw_far corner, int span) {
  tw_window *window = terrain->window;
  window->corner = corner;
  window->span = span;
  window->size = 0; /* so that the next block sizes it again */
  return tw_gather_planes(terrain);
}
