/* Fuzzes the runs of cells in a save. They are refused and change nothing, or they give cells that write and
 * read back the same, and that an empty delta takes away again. terrain_save_spec.lua forges the rest. */
#include "../../csrc/core/terrain/history.h"

#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

enum { MOST_BYTES = 256, SIDE = 70 };

static const tw_rect SOURCE = {-3, -3, SIDE, SIDE};

static tw_terrain *new_terrain(void) {
  uint8_t cells[SIDE * SIDE];
  for (size_t i = 0; i < sizeof cells; i++) cells[i] = (uint8_t)(i % 7 / 3);
  tw_terrain_def def = {.cell_width = 1, .cell_height = 1};
  tw_sheet_def sheet = {.col_step = {1, 0}, .row_step = {0, 1}};
  tw_terrain *terrain = NULL;
  tw_grid *grid = NULL;
  uint32_t id = 0;
  REQUIRE(tw_terrain_new(NULL, &def, &terrain) == TW_OK &&
          tw_terrain_add_sheet(terrain, &sheet, &id) == TW_OK);
  REQUIRE(tw_grid_from_bytes(NULL, SOURCE, cells, &grid) == TW_OK &&
          tw_terrain_load(terrain, id, grid, 0, 0) == TW_OK);
  REQUIRE(tw_keep_source(tw_find_sheet(terrain, id)) == TW_OK);
  tw_grid_free(grid);
  tw_terrain_reset_journal(terrain, true);
  return terrain;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
  if (count > MOST_BYTES) return 0;
  tw_terrain *terrain = new_terrain();
  tw_sheet *sheet = tw_find_sheet(terrain, 0);
  if (tw_replace_edits(terrain, sheet, (tw_bytes){bytes, count}) == TW_OK) {
    uint8_t written[4 * MOST_BYTES];
    size_t length = 0, changes = terrain->journal.count;
    REQUIRE(tw_write_edits(sheet, (tw_bytes){bytes, count}, written, sizeof written, &length) == TW_OK);
    REQUIRE(length <= sizeof written &&
            tw_replace_edits(terrain, sheet, (tw_bytes){written, length}) == TW_OK);
    REQUIRE(terrain->journal.count == changes);
    REQUIRE(tw_replace_edits(terrain, sheet, (tw_bytes){NULL, 0}) == TW_OK &&
            terrain->journal.count == 2 * changes);
  }
  tw_rect bounds = tw_terrain_bounds(terrain, 0);
  REQUIRE(memcmp(&bounds, &SOURCE, sizeof bounds) == 0);
  REQUIRE(tw_digest_cells(&sheet->cells, NULL, NULL) == tw_digest_cells(&sheet->source, NULL, NULL));
  tw_terrain_free(terrain);
  return 0;
}
