/* Rays and casts on terrain. They walk the lattice cells under the probe in the order of the move, and test
 * the faces that each cell's neighbours leave bare. No chunk is traced, so the engine's pieces play no part.
 */
#include "walk.h"

#include "reader.h"

#define FURTHEST_CELL 0x1p32
#define BRIEF 48.0     /* cells that are walked without first looking whether there is anything */
#define BORDER 0x1p-16 /* a probe this close to a cell, in cells, looks into it */

typedef struct walker {
  tw_query *query;
  tw_terrain *terrain;
  tw_ruler ruler;
  double low[2], high[2], move[2]; /* the probe's box and move, in cells */
  int axis;                        /* along which it moves most */
  tw_reader reader;
} walker;

/* The cell whose faces are being tested. */
typedef struct visit {
  tw_far at;
  tw_reading reading;
  const tw_part *part;
} visit;

static tw_point position_of(const walker *w, tw_far at, tw_vec point) {
  return tw_from_cells(&w->ruler, (double)at.x + (double)point.x / TW_UNIT,
                       (double)at.y + (double)point.y / TW_UNIT);
}

static tw_owner owner_of(const visit *v, uint32_t material) {
  const tw_source *source = v->reading.source;
  if (!source) return (tw_owner){.material = material};
  return (tw_owner){TW_CELL_OWNER,
                    source->sheet->id,
                    source->sheet->def.layer,
                    (int32_t)(v->at.x - source->shift.x),
                    (int32_t)(v->at.y - source->shift.y),
                    v->reading.cell,
                    material};
}

/* Where several tiles or objects share the cell, it is the one behind the face, a little way from its end. */
tw_owner tw_facet_owner(const tw_facet *facet, tw_point point) {
  if (!facet->terrain || facet->owner.type != TW_NO_OWNER) return facet->owner;
  const tw_point *ends = facet->shape.points;
  tw_point edge = tw_minus(ends[1], ends[0]), middle = tw_along(ends[0], edge, 0.5);
  tw_point inwards = tw_along(point, tw_minus(middle, point), 1.0 / 1024);
  return tw_terrain_owner(facet->terrain, inwards, tw_outward(edge), facet->owner.material);
}

/* `step` is zero, or for a step that the engine's outline smooths over, the normal of the surface around it.
 */
static void test_face(walker *w, const visit *v, const tw_segment *segment, tw_vec step) {
  tw_point a = position_of(w, v->at, segment->a), b = position_of(w, v->at, segment->b);
  bool mirrored = w->ruler.size.y < 0;
  tw_face face = {mirrored ? b : a, mirrored ? a : b};
  tw_backing backing = segment->stroke == TW_LEDGE  ? TW_ONE_SIDED
                       : segment->stroke == TW_LINE ? TW_TWO_SIDED
                                                    : TW_BACKED;
  tw_hit hit;
  if (w->query->quest == TW_FACES)
    hit.normal = tw_outward(tw_minus(face.b, face.a));
  else if (!tw_hits_face(w->query, face, backing, &hit))
    return;
  if (step.x || step.y) hit.normal = (tw_point){step.x, mirrored ? -step.y : step.y};
  const tw_point ends[] = {face.a, face.b};
  tw_facet facet = {
      {ends, 2, 0}, hit.normal, backing == TW_ONE_SIDED, w->terrain, owner_of(v, segment->material)};
  if (w->query->quest == TW_FACES) {
    w->query->visit(w->query, &facet);
    return;
  }
  hit.owner = tw_facet_owner(&facet, hit.point);
  tw_query_offer(w->query, &hit, v->part->outline, tw_key((int32_t)v->at.x, (int32_t)v->at.y));
}

/* Tests the part of a segment on a border that lies from `from` to `to` along it. */
static void test_stretch(walker *w, const visit *v, const tw_segment *segment, int32_t from, int32_t to) {
  if (from >= to) return;
  tw_vec whole = tw_stretch(segment);
  bool level = segment->a.y == segment->b.y;
  bool small = segment->stroke == TW_AREA && to - from <= (level ? w->terrain->weld.x : w->terrain->weld.y);
  int32_t open_end = small ? (to == whole.y) - (from == whole.x) : 0;
  tw_segment part = tw_cut_stretch(*segment, from, to);
  test_face(w, v, &part, level ? (tw_vec){open_end, 0} : (tw_vec){0, open_end});
}

static void test_bare(walker *w, const visit *v, const tw_segment *segment, tw_side side,
                      const tw_part *next) {
  tw_side facing = tw_opposite(side);
  tw_vec rest = tw_stretch(segment);
  for (uint32_t i = next->first[facing]; i < next->first[facing + 1]; i++) {
    if (!tw_hides(&next->segments[i], segment, side)) continue;
    tw_vec covered = tw_stretch(&next->segments[i]);
    test_stretch(w, v, segment, rest.x, (int32_t)tw_min(rest.y, covered.x));
    rest.x = (int32_t)tw_max(rest.x, covered.y);
  }
  test_stretch(w, v, segment, rest.x, rest.y);
}

static bool may_meet(const walker *w, const tw_segment *segment) {
  tw_vec edge = tw_sub(segment->b, segment->a);
  return edge.x * w->move[1] > edge.y * w->move[0] || segment->stroke == TW_LINE ||
         w->query->quest == TW_FACES;
}

static tw_status test_side(walker *w, const visit *v, tw_side side) {
  for (uint32_t i = v->part->first[side]; i < v->part->first[side + 1]; i++) {
    const tw_segment *segment = &v->part->segments[i];
    if (!may_meet(w, segment)) continue;
    tw_reading beyond = {0};
    if (side != TW_INNER)
      TW_TRY(
          tw_read(&w->reader, (tw_far){v->at.x + tw_beyond(side).x, v->at.y + tw_beyond(side).y}, &beyond));
    const tw_part *next = beyond.patch ? tw_part_of(beyond.patch, v->part->outline) : NULL;
    if (!next)
      test_face(w, v, segment, (tw_vec){0, 0});
    else if (!(next->sealed >> tw_opposite(side) & 1))
      test_bare(w, v, segment, side, next);
  }
  return TW_OK;
}

/* Whether a probe that does not move comes as far as one of a cell's borders. */
static bool reaches_side(const walker *w, tw_far at, tw_side side) {
  return side == TW_TOP      ? w->low[1] <= (double)at.y
         : side == TW_BOTTOM ? w->high[1] >= (double)(at.y + 1)
         : side == TW_LEFT   ? w->low[0] <= (double)at.x
                             : side == TW_INNER || w->high[0] >= (double)(at.x + 1);
}

static tw_status test_cell(walker *w, visit *v) {
  if (!tw_admits_cell(w->query, w->terrain, v->at)) return TW_OK;
  for (size_t i = 0; i < v->reading.patch->count; i++) {
    v->part = &v->reading.patch->parts[i];
    if (!tw_admits_material(w->query, w->terrain, v->part->outline)) continue;
    if (v->part->full && w->query->quest != TW_FACES) {
      if (w->move[0] != 0) TW_TRY(test_side(w, v, w->move[0] > 0 ? TW_LEFT : TW_RIGHT));
      if (w->move[1] != 0) TW_TRY(test_side(w, v, w->move[1] > 0 ? TW_TOP : TW_BOTTOM));
    } else {
      for (tw_side side = TW_TOP; side <= TW_INNER; side++)
        if (w->query->quest != TW_FACES || reaches_side(w, v->at, side)) TW_TRY(test_side(w, v, side));
    }
  }
  return TW_OK;
}

static int64_t cell_of(double position) {
  int64_t cut = (int64_t)position;
  return cut - (position < (double)cut);
}

/* The cells along one axis that the probe meets between two fractions: from x up to but not including y. */
static tw_far swept(const walker *w, int axis, double from, double to) {
  double a = w->move[axis] * from, b = w->move[axis] * to;
  return (tw_far){cell_of(w->low[axis] + tw_lesser(a, b)), cell_of(w->high[axis] + tw_greater(a, b)) + 1};
}

/* Goes through lines of cells that lie across the main axis, and stops once they are beyond the first hit. */
static tw_status walk_lines(walker *w, tw_span cells, double from, double to) {
  int axis = w->axis;
  tw_far lines = {axis ? cells.low.y : cells.low.x, axis ? cells.high.y : cells.high.x};
  tw_far across = {axis ? cells.low.x : cells.low.y, axis ? cells.high.x : cells.high.y};
  double inverse = w->move[axis] != 0 ? 1 / w->move[axis] : 0;
  for (int64_t i = 0; i < lines.y - lines.x; i++) {
    int64_t line = inverse > 0 ? lines.x + i : lines.y - 1 - i;
    double enter = from, leave = tw_lesser(to, w->query->limit);
    tw_narrow((double)line - w->high[axis], (double)(line + 1) - w->low[axis], inverse, &enter, &leave);
    if (enter > w->query->limit) break;
    tw_far range = swept(w, !axis, tw_lesser(enter, to), tw_greater(leave, from));
    for (int64_t j = tw_max(range.x, across.x); j < tw_min(range.y, across.y); j++) {
      visit v;
      v.at = axis ? (tw_far){j, line} : (tw_far){line, j};
      TW_TRY(tw_read(&w->reader, v.at, &v.reading));
      if (v.reading.patch) TW_TRY(test_cell(w, &v));
    }
  }
  return TW_OK;
}

/* A long move is halved until the halves are brief or vacant, so empty space costs next to nothing. */
static tw_status walk(walker *w, double from, double to) { /* NOLINT(misc-no-recursion): at most 33 deep */
  if (from > w->query->limit) return TW_OK;
  tw_far cols = swept(w, 0, from, to), rows = swept(w, 1, from, to);
  tw_span cells = {{cols.x, rows.x}, {cols.y, rows.y}};
  if (fabs(w->move[w->axis]) * (to - from) > tw_greater(BRIEF, w->high[w->axis] - w->low[w->axis])) {
    if (tw_is_vacant(w->terrain, cells)) return TW_OK;
    TW_TRY(walk(w, from, (from + to) / 2));
    return walk(w, (from + to) / 2, to);
  }
  tw_reader_focus(&w->reader, w->terrain, tw_span_grow(cells, 1));
  cells = tw_span_meet(cells, w->reader.cover);
  if (tw_span_is_vast(cells)) return TW_TOO_LARGE;
  return tw_span_is_empty(cells) ? TW_OK : walk_lines(w, cells, from, to);
}

static tw_status sweep_terrain(tw_query *query, tw_terrain *terrain) {
  walker w;
  w.query = query;
  w.terrain = terrain;
  w.ruler = tw_ruler_of(terrain);
  tw_box box = tw_box_in_cells(&w.ruler, query->local->box);
  w.low[0] = box.x1 - BORDER;
  w.low[1] = box.y1 - BORDER;
  w.high[0] = box.x2 + BORDER;
  w.high[1] = box.y2 + BORDER;
  w.move[0] = query->local->move.x / w.ruler.size.x;
  w.move[1] = query->local->move.y / w.ruler.size.y;
  w.axis = fabs(w.move[1]) > fabs(w.move[0]);
  double furthest = tw_greater(tw_greater(-box.x1, box.x2), tw_greater(-box.y1, box.y2));
  return furthest + fabs(w.move[w.axis]) <= FURTHEST_CELL ? walk(&w, 0, 1) : TW_OUT_OF_RANGE;
}

tw_box tw_terrain_box(const tw_terrain *terrain) {
  tw_ruler ruler = tw_ruler_of(terrain);
  return tw_box_of_cells(&ruler, terrain->touched);
}

void tw_query_terrain(tw_query *query, tw_terrain *terrain) {
  bool wants_faces = tw_query_moves(query) || query->quest == TW_FACES;
  tw_status status = wants_faces ? sweep_terrain(query, terrain) : tw_overlap_terrain(query, terrain);
  if (status != TW_OK) query->status = status;
}

tw_status tw_terrain_raycast(tw_terrain *terrain, tw_point from, tw_point to, const tw_filter *filter,
                             tw_hit *hit, bool *found) {
  tw_query query = {.quest = TW_FIRST_HIT,
                    .filter = filter ? *filter : tw_default_filter(),
                    .probe = {.points = {from}, .count = 1, .move = tw_minus(to, from)}};
  TW_TRY(tw_check_defined(terrain));
  if (tw_query_begin(&query)) tw_query_terrain(&query, terrain);
  TW_TRY(tw_query_end(&query));
  *found = query.met;
  if (query.met) *hit = query.first.hit;
  return TW_OK;
}
