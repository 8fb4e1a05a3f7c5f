/* A terrain's making and freeing. */
#include "../trace/window.h"

/* One allocation. */
typedef struct whole {
  tw_terrain terrain;
  tw_window window;
} whole;

static tw_status check_def(const tw_terrain_def *def) {
  const double numbers[] = {def->x,           def->y,    def->lattice_x,   def->lattice_y, def->cell_width,
                            def->cell_height, def->weld, def->min_segment, def->notch,     def->extent};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    if (!isfinite(numbers[i])) return TW_NOT_FINITE;
  double cell = fmin(def->cell_width, def->cell_height);
  bool valid = cell > 0 && def->weld >= 0 && def->weld <= cell / 4 && def->min_segment >= 0 &&
               def->min_segment <= cell / 4 && def->notch >= 0 && def->notch <= cell / 2 && def->extent >= 0;
  return valid ? TW_OK : TW_BAD_ARGUMENT;
}

static int32_t weld_units(double weld, double cell) {
  return (int32_t)tw_max(TW_LEAST_WELD, lround(weld / cell * TW_UNIT));
}

/* The least divisor of a cell that is as long as the shortest segment. */
static int32_t grain_units(double min_segment, double cell) {
  if (min_segment == 0) return 0;
  int32_t parts = (int32_t)fmin(TW_UNIT, cell / min_segment);
  while (TW_UNIT % parts != 0) parts--;
  return TW_UNIT / parts;
}

tw_status tw_terrain_new(const tw_allocator *allocator, const tw_terrain_def *def, tw_terrain **terrain) {
  TW_TRY(check_def(def));
  tw_allocator chosen = tw_allocator_or_default(allocator);
  whole *block = tw_alloc_zeroed(&chosen, 1, sizeof *block);
  if (!block) return TW_NO_MEMORY;
  tw_terrain *made = &block->terrain;
  made->window = &block->window;
  made->allocator = chosen;
  made->def = *def;
  made->scale = (tw_point){def->cell_width / TW_UNIT, def->cell_height / TW_UNIT};
  made->weld = (tw_vec){weld_units(def->weld, def->cell_width), weld_units(def->weld, def->cell_height)};
  made->grain = (tw_vec){grain_units(def->min_segment, def->cell_width),
                         grain_units(def->min_segment, def->cell_height)};
  made->notch = (tw_vec){(int32_t)ceil(def->notch / def->cell_width * TW_UNIT),
                         (int32_t)ceil(def->notch / def->cell_height * TW_UNIT)};
  *terrain = made;
  return TW_OK;
}

void tw_terrain_free(tw_terrain *terrain) {
  if (!terrain) return;
  tw_allocator allocator = terrain->allocator;
  for (size_t i = 0; i < terrain->sheets.count; i++) tw_sheet_free(&allocator, terrain->sheets.items[i]);
  for (size_t i = 0; i < terrain->objects.entries.count; i++)
    tw_object_free(&allocator, terrain->objects.entries.items[i]->item);
  TW_FREE(&allocator, terrain->surfaces.items, terrain->sheets.items);
  tw_index_free(&allocator, &terrain->covers);
  tw_index_free(&allocator, &terrain->scopes);
  tw_index_free(&allocator, &terrain->objects);
  TW_FREE(&allocator, terrain->journal.items, terrain->body.strips.items, terrain->body.groups.items);
  tw_table_free_all(&allocator, &terrain->revisions.blocks);
  tw_free(&allocator, terrain->revisions.recent);
  tw_patches_free(&allocator, &terrain->patches);
  tw_window_free(&allocator, terrain->window);
  tw_chunks_free(&allocator, &terrain->chunks);
  tw_free(&allocator, terrain);
}
