/* Finds the edges of one outline in a window. Between full and empty cells they come a row at a time from the
 * bit planes. Around other cells they are the inner edges, and the stretches of border that the neighbour
 * leaves bare. Nothing is known beyond the window, so its own rim gives no edges. */
#include <string.h>

#include "window.h"

typedef struct finder {
  tw_terrain *terrain;
  tw_window *window;
  uint32_t outline;
  tw_tracing tracing;
  const uint64_t *occupied, *partial;
} finder;

static uint8_t chunk_of(const tw_window *window, int col, int row) {
  return (uint8_t)(window->thirds[row] * 3 + window->thirds[col]);
}

/* The edge along `length` full cells from (col, row), rightwards or downwards. There must be room for it. */
static TW_ALWAYS_INLINE void add_run(tw_window *window, uint32_t material, tw_side side, int col, int row,
                                     int length) {
  bool level = side == TW_TOP || side == TW_BOTTOM;
  tw_vec low = {(col + (side == TW_RIGHT)) * TW_UNIT, (row + (side == TW_BOTTOM)) * TW_UNIT};
  tw_vec high = {low.x + (level ? length * TW_UNIT : 0), low.y + (level ? 0 : length * TW_UNIT)};
  bool forward = side == TW_TOP || side == TW_RIGHT;
  window->edges.items[window->edges.count++] = (tw_edge){forward ? low : high,
                                                         forward ? high : low,
                                                         material,
                                                         TW_NONE,
                                                         TW_NONE,
                                                         chunk_of(window, col, row),
                                                         TW_AREA,
                                                         0};
}

/* A run ends where `faces` does, and at the chunk's borders, so that each edge has one owner. */
static TW_ALWAYS_INLINE void add_level_runs(tw_window *window, uint32_t material, tw_side side, int row,
                                            uint64_t faces) {
  uint64_t borders = window->borders;
  uint64_t starts = faces & (~(faces << 1) | borders), ends = faces & (~(faces >> 1) | borders >> 1);
  for (; starts; starts &= starts - 1, ends &= ends - 1) {
    int col = tw_lowest_bit(starts);
    add_run(window, material, side, col, row, tw_lowest_bit(ends) + 1 - col);
  }
}

/* The upright runs that came down to a row, and the row where each began. */
typedef struct descent {
  uint64_t open;
  uint8_t since[TW_WINDOW];
} descent;

static TW_ALWAYS_INLINE void add_upright_runs(tw_window *window, uint32_t material, tw_side side, int row,
                                              uint64_t faces, descent *runs) {
  uint64_t going_on = runs->open & faces & ((window->borders >> row % TW_WINDOW & 1) - 1);
  for (uint64_t ended = runs->open & ~going_on; ended; ended &= ended - 1) {
    int col = tw_lowest_bit(ended);
    add_run(window, material, side, col, runs->since[col], row - runs->since[col]);
  }
  for (uint64_t begun = faces & ~going_on; begun; begun &= begun - 1)
    runs->since[tw_lowest_bit(begun)] = (uint8_t)row;
  runs->open = faces;
}

/* The cells of a row that are bare on each side. */
typedef struct face_row {
  int row;
  uint64_t tops, bottoms, lefts, rights;
} face_row;

static tw_status add_full_cells(finder *f, const tw_plane *plane) {
  tw_window *window = f->window;
  const uint64_t *occupied = f->occupied;
  uint32_t material = plane->material;
  int span = window->span;
  uint64_t last_col = (uint64_t)1 << (span - 1);
  descent left, right;
  left.open = right.open = 0;
  if (!TW_RESERVE(&f->terrain->allocator, window->edges, 4 * span * span)) return TW_NO_MEMORY;
  /* On a sparse map most rows neither begin nor end a run. They are weeded out without a branch. */
  face_row faces[TW_WINDOW];
  int count = 0;
  uint64_t lefts = 0, rights = 0;
  for (int row = 0; row < span; row++) {
    uint64_t cells = plane->rows[row], before = lefts, before_right = rights;
    uint64_t tops = cells & ~occupied[row - 1], bottoms = cells & ~occupied[row + 1];
    lefts = cells & ~(occupied[row] << 1 | 1);
    rights = cells & ~(occupied[row] >> 1 | last_col);
    faces[count] = (face_row){row, tops, bottoms, lefts, rights};
    uint64_t cut = window->borders >> row & 1;
    count += (tops | bottoms | (lefts ^ before) | (rights ^ before_right) | cut) != 0;
  }
  for (const face_row *at = faces; at < faces + count; at++) {
    add_level_runs(window, material, TW_TOP, at->row, at->tops);
    add_level_runs(window, material, TW_BOTTOM, at->row, at->bottoms);
    add_upright_runs(window, material, TW_LEFT, at->row, at->lefts, &left);
    add_upright_runs(window, material, TW_RIGHT, at->row, at->rights, &right);
  }
  add_upright_runs(window, material, TW_LEFT, span, 0, &left);
  add_upright_runs(window, material, TW_RIGHT, span, 0, &right);
  return TW_OK;
}

static inline tw_status add_segment(finder *f, int col, int row, const tw_segment *segment, uint8_t flags) {
  if (segment->stroke == TW_LEDGE && f->tracing == TW_SOLID_ONLY) return TW_OK;
  tw_edge edge = {{segment->a.x + col * TW_UNIT, segment->a.y + row * TW_UNIT},
                  {segment->b.x + col * TW_UNIT, segment->b.y + row * TW_UNIT},
                  segment->material,
                  TW_NONE,
                  TW_NONE,
                  chunk_of(f->window, col, row),
                  (uint8_t)segment->stroke,
                  flags};
  if (flags & TW_EDGE_STEP) f->window->steps = true;
  if (segment->stroke == TW_LEDGE) f->window->ledges = true;
  if (segment->stroke == TW_LINE) f->window->lines = true;
  return TW_PUSH(&f->terrain->allocator, f->window->edges, edge) ? TW_OK : TW_NO_MEMORY;
}

static inline tw_status add_on_border(finder *f, int col, int row, const tw_segment *segment) {
  tw_vec along = tw_sub(segment->b, segment->a);
  bool is_short = tw_max(tw_abs(along.x) - f->terrain->weld.x, tw_abs(along.y) - f->terrain->weld.y) <= 0;
  return add_segment(f, col, row, segment, is_short && segment->stroke == TW_AREA ? TW_EDGE_STEP : 0);
}

/* Adds the part of a segment on a border that lies from `from` to `to` along it. */
static tw_status add_stretch(finder *f, int col, int row, tw_segment segment, int32_t from, int32_t to) {
  if (from >= to) return TW_OK;
  segment = tw_cut_stretch(segment, from, to);
  return add_on_border(f, col, row, &segment);
}

/* Adds what the neighbour, if any, leaves bare of a segment on a cell's side. */
static tw_status add_bare(finder *f, int col, int row, tw_side side, const tw_segment *segment,
                          const tw_part *neighbour) {
  tw_side facing = tw_opposite(side);
  tw_vec rest = tw_stretch(segment);
  for (uint32_t i = neighbour ? neighbour->first[facing] : 0; neighbour && i < neighbour->first[facing + 1];
       i++) {
    if (!tw_hides(&neighbour->segments[i], segment, side)) continue;
    tw_vec covered = tw_stretch(&neighbour->segments[i]);
    TW_TRY(add_stretch(f, col, row, *segment, rest.x, (int32_t)tw_min(rest.y, covered.x)));
    rest.x = (int32_t)tw_max(rest.x, covered.y);
  }
  return add_stretch(f, col, row, *segment, rest.x, rest.y);
}

static inline const tw_part *part_at(const finder *f, int col, int row) {
  if (!(f->partial[row] >> col & 1)) return NULL;
  return tw_part_of(f->window->patches.items[row * f->window->span + col], f->outline);
}

static uint32_t material_at(const finder *f, int col, int row) {
  const tw_plane *plane = f->window->planes.items;
  while (plane->outline != f->outline || !(plane->rows[row] >> col & 1)) plane++;
  return plane->material;
}

static TW_ALWAYS_INLINE tw_status add_side(finder *f, int col, int row, const tw_part *part, tw_side side) {
  int next_col = col + tw_beyond(side).x, next_row = row + tw_beyond(side).y;
  if (next_col < 0 || next_row < 0 || next_col >= f->window->span || next_row >= f->window->span)
    return TW_OK;
  const tw_part *neighbour = part_at(f, next_col, next_row);
  if (!neighbour && f->occupied[next_row] >> next_col & 1) {
    if (part->sealed >> side & 1) return TW_OK;
    static const tw_vec CORNERS[] = {{0, 0}, {TW_UNIT, 0}, {TW_UNIT, TW_UNIT}, {0, TW_UNIT}, {0, 0}};
    tw_side facing = tw_opposite(side);
    tw_segment whole = {CORNERS[facing], CORNERS[facing + 1], material_at(f, next_col, next_row), 0, TW_AREA};
    return add_bare(f, next_col, next_row, facing, &whole, part);
  }
  for (uint32_t i = part->first[side]; i < part->first[side + 1]; i++)
    TW_TRY(neighbour ? add_bare(f, col, row, side, &part->segments[i], neighbour)
                     : add_on_border(f, col, row, &part->segments[i]));
  return TW_OK;
}

static tw_status add_partial_cells(finder *f) {
  for (int row = 0; row < f->window->span; row++) {
    for (uint64_t rest = f->partial[row]; rest; rest &= rest - 1) {
      int col = tw_lowest_bit(rest);
      const tw_part *part = part_at(f, col, row);
      TW_TRY(add_side(f, col, row, part, TW_TOP));
      TW_TRY(add_side(f, col, row, part, TW_RIGHT));
      TW_TRY(add_side(f, col, row, part, TW_BOTTOM));
      TW_TRY(add_side(f, col, row, part, TW_LEFT));
      for (uint32_t i = part->first[TW_INNER]; i < part->first[TW_INNER + 1]; i++)
        TW_TRY(add_segment(f, col, row, &part->segments[i], 0));
    }
  }
  return TW_OK;
}

tw_status tw_find_edges(tw_terrain *terrain, uint32_t outline, tw_tracing tracing) {
  tw_window *window = terrain->window;
  uint64_t rows[1 + TW_WINDOW + 1], *occupied = rows + 1;
  occupied[-1] = occupied[window->span] = UINT64_MAX; /* so that the rim has no faces */
  finder f = {terrain, window, outline, tracing, occupied, NULL};
  const tw_plane *planes = window->planes.items;
  memset(occupied, 0, (size_t)window->span * sizeof *occupied);
  for (size_t i = 0; i < window->planes.count; i++) {
    if (planes[i].outline != outline) continue;
    for (int row = 0, span = window->span; row < span; row++) occupied[row] |= planes[i].rows[row];
    if (planes[i].material == TW_NONE) f.partial = planes[i].rows;
  }
  window->edges.count = 0;
  window->steps = window->ledges = window->lines = false;
  window->shaped = f.partial != NULL;
  for (size_t i = 0; i < window->planes.count; i++)
    if (planes[i].outline == outline && planes[i].material != TW_NONE) TW_TRY(add_full_cells(&f, &planes[i]));
  window->runs = window->edges.count;
  return f.partial ? add_partial_cells(&f) : TW_OK;
}
