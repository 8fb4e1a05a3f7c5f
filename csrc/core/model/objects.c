/* A terrain's materials and objects, and the removal of objects and sheets. */
#include "state.h"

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

void tw_object_free(const tw_allocator *allocator, void *object) {
  tw_figure_free(allocator, ((tw_object *)object)->figure);
  tw_free(allocator, object);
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
  if (status != TW_OK) tw_object_free(&terrain->allocator, object);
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

tw_status tw_terrain_remove(tw_terrain *terrain, uint32_t first_sheet, uint32_t sheets, uint32_t first_object,
                            uint32_t objects) {
  size_t from = tw_index_find(&terrain->covers, first_sheet);
  size_t to = tw_index_find(&terrain->covers, (uint64_t)first_sheet + sheets);
  size_t objects_from = tw_index_find(&terrain->objects, first_object);
  size_t objects_to = tw_index_find(&terrain->objects, (uint64_t)first_object + objects);
  for (size_t i = from; i < to; i++) TW_TRY(tw_each_page(terrain->sheets.items[i], mark_span, terrain));
  for (size_t i = objects_from; i < objects_to; i++)
    TW_TRY(tw_mark_changed(terrain, *terrain->objects.entries.items[i]->box));
  tw_index_remove(&terrain->allocator, &terrain->objects, objects_from, objects_to, tw_object_free);
  tw_index_remove(&terrain->allocator, &terrain->scopes, from, to, NULL);
  tw_index_remove(&terrain->allocator, &terrain->covers, from, to, tw_sheet_free);
  while (to < terrain->sheets.count) terrain->sheets.items[from++] = terrain->sheets.items[to++];
  terrain->sheets.count = from;
  tw_recount_cells(terrain);
  return TW_OK;
}
