/* A terrain's life, its coordinates, its materials and its objects. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "state.h"

static const double FURTHEST_UNIT = (double)TW_LATTICE_LIMIT * TW_UNIT;

tw_status tw_to_units(const tw_terrain *terrain, tw_point length, tw_far *units) {
  if (!isfinite(length.x) || !isfinite(length.y)) return TW_NOT_FINITE;
  double x = length.x / terrain->def.cell_width * TW_UNIT, y = length.y / terrain->def.cell_height * TW_UNIT;
  if (!(fabs(x) <= FURTHEST_UNIT && fabs(y) <= FURTHEST_UNIT)) return TW_OUT_OF_RANGE;
  *units = (tw_far){(int64_t)floor(x + 0.5), (int64_t)floor(y + 0.5)};
  return TW_OK;
}

tw_point tw_to_lattice(const tw_terrain *terrain, tw_point world) {
  const tw_terrain_def *def = &terrain->def;
  double y = def->y_up ? def->y - world.y : world.y - def->y;
  return (tw_point){(world.x - def->x - def->lattice_x) / def->cell_width * TW_UNIT,
                    (y - def->lattice_y) / def->cell_height * TW_UNIT};
}

static double within_lattice(double units) {
  return fmax(-FURTHEST_UNIT - TW_UNIT, fmin(FURTHEST_UNIT + TW_UNIT, units));
}

tw_status tw_box_to_lattice(const tw_terrain *terrain, tw_box world, tw_box *units) {
  if (!isfinite(world.x1) || !isfinite(world.y1) || !isfinite(world.x2) || !isfinite(world.y2))
    return TW_NOT_FINITE;
  tw_point a = tw_to_lattice(terrain, (tw_point){world.x1, world.y1});
  tw_point b = tw_to_lattice(terrain, (tw_point){world.x2, world.y2});
  *units = (tw_box){within_lattice(fmin(a.x, b.x)), within_lattice(fmin(a.y, b.y)),
                    within_lattice(fmax(a.x, b.x)), within_lattice(fmax(a.y, b.y))};
  return TW_OK;
}

tw_span tw_cells_under(tw_box units) {
  tw_far low = {(int64_t)floor(units.x1 / TW_UNIT), (int64_t)floor(units.y1 / TW_UNIT)};
  tw_far high = {(int64_t)ceil(units.x2 / TW_UNIT), (int64_t)ceil(units.y2 / TW_UNIT)};
  return (tw_span){low, {tw_max(high.x, low.x + 1), tw_max(high.y, low.y + 1)}};
}

tw_status tw_check_extent(const tw_terrain *terrain, tw_span cells) {
  if (tw_span_is_empty(cells)) return TW_OK;
  if (!tw_span_holds(tw_span_grow(tw_span_at(0, 0), TW_LATTICE_LIMIT), cells)) return TW_OUT_OF_RANGE;
  int64_t block = terrain->body.moving ? 1 : TW_CHUNK;
  tw_span units = tw_span_scale(tw_span_blocks(cells, block), block * TW_UNIT);
  tw_point a = tw_to_world(terrain, units.low), b = tw_to_world(terrain, units.high);
  double furthest = fmax(fmax(fabs(a.x), fabs(a.y)), fmax(fabs(b.x), fabs(b.y)));
  return furthest <= (terrain->def.extent > 0 ? terrain->def.extent : DBL_MAX) ? TW_OK : TW_OUT_OF_RANGE;
}

tw_status tw_check_shapes(const tw_terrain *terrain, const tw_shape *shapes, size_t count) {
  size_t vertices = 0;
  for (size_t i = 0; i < count; i++) {
    if (shapes[i].material >= terrain->surfaces.count) return TW_BAD_ARGUMENT;
    TW_TRY(tw_check_shape(&shapes[i]));
    vertices += shapes[i].count;
    if (vertices > TW_MAX_CELL_EDGES) return TW_TOO_COMPLEX;
  }
  return TW_OK;
}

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
  tw_terrain *made = tw_alloc_zeroed(&chosen, 1, sizeof *made);
  if (!made) return TW_NO_MEMORY;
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

static void free_object(const tw_allocator *allocator, void *object) {
  tw_figure_free(allocator, ((tw_object *)object)->figure);
  tw_free(allocator, object);
}

void tw_terrain_free(tw_terrain *terrain) {
  if (!terrain) return;
  tw_allocator allocator = terrain->allocator;
  for (size_t i = 0; i < terrain->sheets.count; i++) tw_sheet_free(&allocator, terrain->sheets.items[i]);
  for (size_t i = 0; i < terrain->objects.entries.count; i++)
    free_object(&allocator, terrain->objects.entries.items[i]->item);
  tw_free(&allocator, terrain->surfaces.items);
  tw_free(&allocator, terrain->sheets.items);
  tw_index_free(&allocator, &terrain->covers);
  tw_index_free(&allocator, &terrain->scopes);
  tw_index_free(&allocator, &terrain->objects);
  tw_free(&allocator, terrain->journal.items);
  tw_free(&allocator, terrain->body.strips.items);
  tw_free(&allocator, terrain->body.groups.items);
  tw_table_free_all(&allocator, &terrain->revisions.blocks);
  tw_patches_free(&allocator, &terrain->patches);
  tw_window_free(&allocator, &terrain->window);
  tw_chunks_free(&allocator, &terrain->chunks);
  tw_free(&allocator, terrain);
}

static bool share_outline(const tw_material *a, const tw_material *b) {
  return a->role != TW_SENSOR && b->role != TW_SENSOR && a->category == b->category && a->mask == b->mask;
}

tw_status tw_terrain_add_material(tw_terrain *terrain, const tw_material *material, uint32_t *id) {
  if ((unsigned)material->role > TW_SENSOR) return TW_BAD_ARGUMENT;
  uint32_t count = (uint32_t)terrain->surfaces.count;
  tw_surface surface = {*material, material->role == TW_SENSOR ? count : 0};
  while (surface.outline < count &&
         !share_outline(material, &terrain->surfaces.items[surface.outline].material))
    surface.outline++;
  if (!TW_PUSH(&terrain->allocator, terrain->surfaces, surface)) return TW_NO_MEMORY;
  *id = count;
  return TW_OK;
}

const tw_material *tw_terrain_material(const tw_terrain *terrain, uint32_t id) {
  return id < terrain->surfaces.count ? &terrain->surfaces.items[id].material : NULL;
}

static tw_status admit_object(tw_terrain *terrain, tw_object *object) {
  object->cells = tw_span_blocks(object->figure->box, TW_UNIT);
  TW_TRY(tw_check_extent(terrain, object->cells));
  if (tw_span_is_vast(object->cells)) return TW_TOO_LARGE;
  terrain->shaped = true;
  TW_TRY(tw_mark_changed(terrain, object->cells));
  if (!tw_index_reserve(&terrain->allocator, &terrain->objects)) return TW_NO_MEMORY;
  object->shown = object->cells;
  object->entry = (tw_entry){.id = terrain->next_object, .item = object, .box = &object->shown};
  tw_index_add(&terrain->objects, &object->entry, object->cells);
  return TW_OK;
}

tw_status tw_terrain_add_object(tw_terrain *terrain, const tw_shape *shapes, size_t count, uint32_t *id) {
  TW_TRY(tw_check_shapes(terrain, shapes, count));
  tw_tile_def def = {.shapes = shapes, .count = count};
  tw_placement placement = {.origin = {terrain->def.lattice_x, terrain->def.lattice_y}};
  tw_object *object = tw_alloc_zeroed(&terrain->allocator, 1, sizeof *object);
  if (!object) return TW_NO_MEMORY;
  double welded = 0;
  tw_status status = tw_figure_new(terrain, &def, placement, &welded, &object->figure);
  if (status == TW_OK) status = admit_object(terrain, object);
  if (status != TW_OK) free_object(&terrain->allocator, object);
  if (status == TW_OK) *id = terrain->next_object++;
  return status;
}

tw_status tw_show_object(tw_terrain *terrain, uint32_t id, bool shown) {
  size_t at = tw_index_find(&terrain->objects, id);
  if (at == terrain->objects.entries.count || terrain->objects.entries.items[at]->id != id)
    return TW_BAD_ARGUMENT;
  tw_object *object = terrain->objects.entries.items[at]->item;
  TW_TRY(tw_mark_changed(terrain, object->cells));
  object->shown = shown ? object->cells : (tw_span){{0, 0}, {0, 0}};
  return TW_OK;
}

static tw_status mark_span(void *terrain, tw_span cells) {
  return tw_mark_changed(terrain, cells);
}

tw_status tw_mark_removal(tw_terrain *terrain, uint32_t first_sheet, uint32_t sheets, uint32_t first_object,
                          uint32_t objects) {
  size_t end = tw_index_find(&terrain->covers, (uint64_t)first_sheet + sheets);
  for (size_t i = tw_index_find(&terrain->covers, first_sheet); i < end; i++)
    TW_TRY(tw_each_page(terrain->sheets.items[i], mark_span, terrain));
  end = tw_index_find(&terrain->objects, (uint64_t)first_object + objects);
  for (size_t i = tw_index_find(&terrain->objects, first_object); i < end; i++)
    TW_TRY(tw_mark_changed(terrain, *terrain->objects.entries.items[i]->box));
  return TW_OK;
}

tw_status tw_terrain_remove(tw_terrain *terrain, uint32_t first_sheet, uint32_t sheets, uint32_t first_object,
                            uint32_t objects) {
  TW_TRY(tw_mark_removal(terrain, first_sheet, sheets, first_object, objects));
  size_t from = tw_index_find(&terrain->covers, first_sheet);
  size_t to = tw_index_find(&terrain->covers, (uint64_t)first_sheet + sheets);
  size_t objects_from = tw_index_find(&terrain->objects, first_object);
  size_t objects_to = tw_index_find(&terrain->objects, (uint64_t)first_object + objects);
  tw_index_remove(&terrain->allocator, &terrain->objects, objects_from, objects_to, free_object);
  tw_index_remove(&terrain->allocator, &terrain->scopes, from, to, NULL);
  tw_index_remove(&terrain->allocator, &terrain->covers, from, to, tw_sheet_free);
  while (to < terrain->sheets.count) terrain->sheets.items[from++] = terrain->sheets.items[to++];
  terrain->sheets.count = from;
  tw_recount_cells(terrain);
  return TW_OK;
}
