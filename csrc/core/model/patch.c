#include "patch.h"

#include <stdlib.h>

#include "state.h"

enum { CACHE_BYTES = 4 << 20 };

static void empty_cache(const tw_allocator *allocator, tw_patches *patches) {
  for (size_t i = 0; i < patches->cache.capacity; i++) {
    for (tw_patch *patch = patches->cache.slots[i].value, *next; patch; patch = next) {
      next = patch->next;
      tw_free(allocator, patch);
    }
  }
  tw_table_free(allocator, &patches->cache);
  patches->bytes = 0;
}

void tw_patches_trim(const tw_allocator *allocator, tw_patches *patches) {
  if (patches->bytes > CACHE_BYTES) empty_cache(allocator, patches);
}

void tw_patches_free(const tw_allocator *allocator, tw_patches *patches) {
  empty_cache(allocator, patches);
  TW_FREE(allocator, patches->prints.items, patches->in.items, patches->ledge.items, patches->faces.items,
          patches->out.items, patches->parts.items);
  tw_overlay_free(allocator, &patches->overlay);
}

/* Up to 45 degrees, and a little more for rounding: a body cannot stand on a steeper one-way face. */
static bool faces_up(int64_t dx, int64_t dy) {
  return dx > 0 && tw_abs(dy) * 50 <= dx * 51;
}

static tw_status add_line(tw_terrain *terrain, const tw_far *points, size_t count, tw_segment like) {
  bool one_way = tw_role_of(terrain, like.material) == TW_ONE_WAY;
  like.stroke = one_way ? TW_LEDGE : TW_LINE;
  size_t first = terrain->patches.in.count;
  for (size_t i = 1; i < count; i++) {
    for (size_t back = 0; back < 2; back++) {
      tw_far a = points[i - 1 + back], b = points[i - back];
      if (!one_way || faces_up(b.x - a.x, b.y - a.y))
        TW_TRY(tw_clip_segment(&terrain->allocator, a, b, like, &terrain->patches.in));
    }
  }
  return tw_weld_line(&terrain->allocator, &terrain->patches.in, first, terrain->weld);
}

static tw_status add_path(tw_terrain *terrain, const tw_path *path, tw_far at, uint32_t rank) {
  tw_patches *patches = &terrain->patches;
  tw_far points[TW_MAX_VERTICES];
  for (size_t i = 0; i < path->count; i++)
    points[i] = (tw_far){path->points[i].x + at.x, path->points[i].y + at.y};
  tw_weld_to_borders(points, path->count, path->open, (tw_far){TW_UNIT, TW_UNIT}, terrain->weld);
  tw_segment like = {.material = path->material, .rank = rank};
  tw_role role = tw_role_of(terrain, path->material);
  if (path->open) return role == TW_SENSOR ? TW_OK : add_line(terrain, points, path->count, like);
  tw_segments *target = role == TW_ONE_WAY ? &patches->ledge : &patches->in;
  size_t first = target->count;
  TW_TRY(tw_clip_polygon(&terrain->allocator, &patches->overlay, points, path->count, like, target));
  return tw_weld_polygon(&terrain->allocator, target, first, terrain->weld);
}

/* One-way polygons unite only within their own tile, so that each of a stack keeps its top. */
static tw_status add_ledges(tw_terrain *terrain) {
  tw_patches *patches = &terrain->patches;
  patches->faces.count = 0;
  TW_TRY(tw_unite(&terrain->allocator, &patches->overlay, &patches->ledge, &patches->faces));
  for (size_t i = 0; i < patches->faces.count; i++) {
    tw_segment face = patches->faces.items[i];
    if (face.stroke == TW_CUT || !faces_up(face.b.x - face.a.x, face.b.y - face.a.y)) continue;
    face.stroke = TW_LEDGE;
    if (!TW_PUSH(&terrain->allocator, patches->in, face)) return TW_NO_MEMORY;
  }
  return TW_OK;
}

/* Adds an outline's lines, or its polygons. */
static tw_status collect_paths(tw_terrain *terrain, uint32_t outline, bool open) {
  tw_patches *patches = &terrain->patches;
  uint32_t rank = 0;
  for (size_t i = 0; i < patches->prints.count; i++) {
    const tw_print *print = &patches->prints.items[i];
    patches->ledge.count = 0;
    for (size_t j = 0; j < print->figure->count; j++) {
      const tw_path *path = &print->figure->paths[j];
      if (tw_outline_of(terrain, path->material) != outline) continue;
      if (path->open == open) TW_TRY(add_path(terrain, path, print->at, rank));
      rank++;
    }
    TW_TRY(add_ledges(terrain));
  }
  return TW_OK;
}

static int compare_by_side(const void *left, const void *right) {
  const tw_segment *a = left, *b = right;
  const int64_t keys[][2] = {{tw_side_of(a->a, a->b), tw_side_of(b->a, b->b)},
                             {a->a.x + a->b.x, b->a.x + b->b.x},
                             {a->a.y + a->b.y, b->a.y + b->b.y},
                             {a->a.x, b->a.x},
                             {a->a.y, b->a.y}};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    if (keys[i][0] != keys[i][1]) return tw_order(keys[i][0], keys[i][1]);
  return 0;
}

/* Joins two stretches of one border that touch. */
static bool extend(tw_segment *segment, const tw_segment *next) {
  if (segment->material != next->material || segment->stroke != TW_AREA || next->stroke != TW_AREA)
    return false;
  if (tw_same(segment->b, next->a))
    segment->b = next->b;
  else if (tw_same(segment->a, next->b))
    segment->a = next->a;
  else
    return false;
  return true;
}

/* Sorts out[start...] into a part. Its `first` counts from the start of `out`. */
static tw_part make_part(tw_segments *out, size_t start, uint32_t outline) {
  tw_part part = {.outline = outline, .material = TW_NONE, .full = true};
  qsort(out->items + start, out->count - start, sizeof *out->items, compare_by_side);
  size_t kept = start, i = start;
  uint32_t rank = 0;
  for (tw_side side = TW_TOP; side <= TW_INNER; side++) {
    part.first[side] = (uint32_t)kept;
    for (; i < out->count && tw_side_of(out->items[i].a, out->items[i].b) == side; i++) {
      tw_segment segment = out->items[i];
      if (segment.stroke == TW_CUT) segment.stroke = TW_AREA;
      bool mixed = part.material != TW_NONE && part.material != segment.material;
      if (side == TW_INNER || segment.stroke != TW_AREA || mixed) part.full = false;
      if (segment.stroke == TW_AREA && segment.rank >= rank) {
        rank = segment.rank;
        part.material = segment.material;
      }
      if (side == TW_INNER || kept == part.first[side] || !extend(&out->items[kept - 1], &segment))
        out->items[kept++] = segment;
    }
    const tw_segment *only = kept == part.first[side] + 1 ? &out->items[kept - 1] : NULL;
    if (side != TW_INNER && only && only->stroke == TW_AREA &&
        tw_same(tw_stretch(only), (tw_vec){0, TW_UNIT}))
      part.sealed |= (uint8_t)(1 << side);
  }
  out->count = kept;
  part.first[TW_INNER + 1] = (uint32_t)kept;
  return part;
}

/* The least outline from `from` on among the prints, or TW_NONE. */
static uint32_t next_outline(const tw_terrain *terrain, uint32_t from) {
  uint32_t least = TW_NONE;
  for (size_t i = 0; i < terrain->patches.prints.count; i++) {
    const tw_figure *figure = terrain->patches.prints.items[i].figure;
    for (size_t j = 0; j < figure->count; j++) {
      uint32_t outline = tw_outline_of(terrain, figure->paths[j].material);
      if (outline >= from && outline < least) least = outline;
    }
  }
  return least;
}

static tw_status build_patch(tw_terrain *terrain, tw_patch **patch, size_t *size) {
  tw_patches *patches = &terrain->patches;
  patches->out.count = patches->parts.count = 0;
  for (uint32_t outline = next_outline(terrain, 0); outline != TW_NONE;
       outline = next_outline(terrain, outline + 1)) {
    size_t start = patches->out.count;
    patches->in.count = 0;
    TW_TRY(collect_paths(terrain, outline, false));
    TW_TRY(collect_paths(terrain, outline, true)); /* last, so that lines give way to every polygon */
    TW_TRY(tw_unite(&terrain->allocator, &patches->overlay, &patches->in, &patches->out));
    if (patches->out.count == start) continue;
    if (!TW_PUSH(&terrain->allocator, patches->parts, make_part(&patches->out, start, outline)))
      return TW_NO_MEMORY;
  }
  size_t prints = patches->prints.count * sizeof(tw_print), parts = patches->parts.count * sizeof(tw_part);
  size_t segments = patches->out.count * sizeof(tw_segment);
  *size = sizeof(tw_patch) + prints + parts + segments;
  tw_patch *made = tw_alloc(&terrain->allocator, 1, *size);
  if (!made) return TW_NO_MEMORY;
  char *block = (char *)(made + 1);
  *made = (tw_patch){.print_count = patches->prints.count, .count = patches->parts.count};
  made->prints = tw_copy_into(&block, patches->prints.items, prints);
  made->parts = tw_copy_into(&block, patches->parts.items, parts);
  const tw_segment *copied = tw_copy_into(&block, patches->out.items, segments);
  for (size_t i = 0; i < made->count; i++) made->parts[i].segments = copied;
  *patch = made;
  return TW_OK;
}

tw_status tw_resolve_alone(tw_terrain *terrain, tw_figure *figure, const tw_patch **patch) {
  if (!figure->alone) {
    size_t size;
    terrain->patches.prints.count = 0;
    if (!TW_PUSH(&terrain->allocator, terrain->patches.prints, (tw_print){figure, figure->serial, {0, 0}}))
      return TW_NO_MEMORY;
    TW_TRY(build_patch(terrain, &figure->alone, &size));
  }
  *patch = figure->alone;
  return TW_OK;
}

static bool made_from(const tw_patch *patch, const tw_print *prints, size_t count) {
  if (patch->print_count != count) return false;
  for (size_t i = 0; i < count; i++) {
    const tw_print *own = &patch->prints[i];
    if (own->serial != prints[i].serial || own->at.x != prints[i].at.x || own->at.y != prints[i].at.y)
      return false;
  }
  return true;
}

tw_status tw_resolve_prints(tw_terrain *terrain, const tw_patch **patch) {
  tw_patches *patches = &terrain->patches;
  uint64_t hash = 0;
  for (size_t i = 0; i < patches->prints.count; i++) {
    const tw_print *print = &patches->prints.items[i];
    hash = tw_mix(tw_mix(tw_mix(hash + 1, print->serial), (uint64_t)print->at.x), (uint64_t)print->at.y);
  }
  tw_patch *found = tw_table_get(&patches->cache, hash);
  while (found && !made_from(found, patches->prints.items, patches->prints.count)) found = found->next;
  if (!found) {
    size_t size;
    if (!tw_table_reserve(&terrain->allocator, &patches->cache, 1)) return TW_NO_MEMORY;
    TW_TRY(build_patch(terrain, &found, &size));
    found->next = tw_table_put(&patches->cache, hash, found);
    patches->bytes += size;
  }
  *patch = found;
  return TW_OK;
}

typedef struct cell_search {
  tw_terrain *terrain;
  tw_far corner;
} cell_search;

static tw_status add_print(void *context, const tw_stamp *stamp) {
  const cell_search *search = context;
  tw_print print = {
      stamp->figure, stamp->figure->serial, {stamp->at.x - search->corner.x, stamp->at.y - search->corner.y}};
  return TW_PUSH(&search->terrain->allocator, search->terrain->patches.prints, print) ? TW_OK : TW_NO_MEMORY;
}

tw_status tw_resolve_cell(tw_terrain *terrain, int64_t col, int64_t row, const tw_patch **patch) {
  cell_search search = {terrain, {col * TW_UNIT, row * TW_UNIT}};
  terrain->patches.prints.count = 0;
  TW_TRY(tw_each_stamp(terrain, tw_span_at(col, row), add_print, &search));
  return tw_resolve_prints(terrain, patch);
}

tw_status tw_patch_at(tw_terrain *terrain, int64_t col, int64_t row, const tw_patch **patch) {
  tw_patches_trim(&terrain->allocator, &terrain->patches);
  return tw_resolve_cell(terrain, col, row, patch);
}
