/* Definitions to start from. They are those of the Lua modules, and suit Box2D. */
#include <math.h>

#include "state.h"

/* In metres. Box2D 2.4 aborts on points 5 mm apart, and Box2D 3 on shapes 100 km out. */
#define SHORTEST_SEGMENT 0.0055
#define NOTCH 0.02
#define EXTENT 99000.0
/* What single precision can take off a segment at the far side of a chunk, as a share of a cell. */
#define ROUNDING 0x1p-18

tw_terrain_def tw_default_terrain_def(double cell_width, double cell_height, double meter) {
  double least = fmin(cell_width, cell_height), most = fmax(cell_width, cell_height);
  return (tw_terrain_def){.cell_width = cell_width,
                          .cell_height = cell_height,
                          .weld = least / 32,
                          .min_segment = SHORTEST_SEGMENT * meter + most * ROUNDING,
                          .notch = fmin(NOTCH * meter, least / 2),
                          .extent = EXTENT * meter};
}

tw_material tw_default_material(void) {
  return (tw_material){.role = TW_SOLID, .category = 1, .mask = 0xFFFF, .friction = 0.6};
}

tw_sheet_def tw_default_sheet_def(const tw_terrain *terrain) {
  const tw_terrain_def *def = &terrain->def;
  return (tw_sheet_def){.origin = {def->lattice_x, def->lattice_y},
                        .col_step = {def->cell_width, 0},
                        .row_step = {0, def->cell_height}};
}

tw_filter tw_default_filter(void) {
  return (tw_filter){.mask = TW_ANY_CATEGORY, .category = TW_ANY_CATEGORY};
}
