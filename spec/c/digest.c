/* Prints a digest of the geometry of seeded grids, which must be the same on every CPU. */
#include "sample.h"

#include "script.h"

#include <inttypes.h>
#include <stdio.h>

enum { HEIGHT = 70, MOST_WIDTH = 200 };

static tw_status digest_sample(int32_t width, uint32_t kinds, uint32_t spread, uint64_t *digest) {
  tw_cell cells[MOST_WIDTH * HEIGHT];
  fill_sample(cells, (size_t)width * HEIGHT, (uint64_t)width + kinds, kinds, spread);
  tw_grid *grid;
  TW_TRY(tw_grid_from_rows(NULL, (tw_rect){-(int32_t)kinds, -3, width, HEIGHT}, cells, &grid));
  const uint32_t only[] = {spread, 0};
  const tw_selection selections[] = {{0}, {only, 1, false}, {only, 2, false}, {NULL, 0, true}};
  tw_status status = TW_OK;
  for (size_t i = 0; i < sizeof selections / sizeof *selections && status == TW_OK; i++)
    status = digest_geometry(grid, &selections[i], digest);
  tw_grid_free(grid);
  return status;
}

int main(void) {
  const int32_t widths[] = {1, 63, 64, 65, 128, MOST_WIDTH};
  uint64_t digest = 0;
  for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
    if (digest_sample(widths[i], 255, 1, &digest) != TW_OK) return 1;
    if (digest_sample(widths[i], 64, 1000, &digest) != TW_OK) return 1;
    if (digest_sample(widths[i], 5000, 7, &digest) != TW_OK) return 1;
  }
  for (uint64_t seed = 1; seed <= 50; seed++) {
    uint8_t bytes[900];
    script_bytes(seed, bytes, sizeof bytes);
    digest = tw_mix(digest, script_run(bytes, sizeof bytes, NULL, true));
  }
  printf("%016" PRIx64 "\n", digest);
  return 0;
}
