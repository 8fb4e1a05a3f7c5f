/* Finds the groups of cells that have come loose.
 *
 * A flood starts beside each cut, and takes 64 cells of a row at a time. It gives up at an anchor, at the
 * rule's size, or at a cell where an earlier flood of the same search gave up. */
#include "../base/pack.h"
#include "moving.h"

/* What is known of one row of a page, with a bit for each cell. */
typedef struct line {
  uint64_t firm, soft; /* with and without a solid or one-way shape */
  uint64_t held;       /* anchors, and what is known to stay */
  uint64_t seen;       /* by any flood */
  uint64_t own;        /* the group that is collecting its soft cells */
} line;

/* A page's place in all the layers that are searched together. */
typedef struct area {
  int32_t p, q;
  uint64_t known; /* the lines that have been read */
  line lines[TW_PAGE];
  size_t count;
  struct source {
    const tw_sheet *sheet;
    const tw_page *page;
  } sources[];
} area;

/* The cells of `cols` have a neighbour so far across and down. */
typedef struct link {
  int across, down;
  uint64_t cols;
} link;

enum { MOST_LINKS = 8 };

typedef TW_ARRAY(tw_strip) strip_list;

typedef struct search {
  tw_terrain *terrain;
  const tw_break_rule *rule;
  const tw_sheet *base;
  bool alone;
  link links[2][MOST_LINKS]; /* for even and odd rows */
  int link_count;
  bool sideways; /* whether neighbours in a row join */
  tw_pack *pack;
  tw_table areas;
  area *last;
  strip_list stack;
} search;

static int count_bits(uint64_t word) {
  word -= word >> 1 & 0x5555555555555555u;
  word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
  return (int)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* ---- Layers and their neighbours ---- */

/* A base can hold any cell, so a search of one far corner finds them all, and hardly any rooms. */
static void search_bases(tw_near *bases, const tw_terrain *terrain) {
  tw_search(bases, &terrain->scopes, tw_span_at(-TW_MAX_COORD, -TW_MAX_COORD));
}

static const tw_sheet *next_base(tw_near *bases) {
  const tw_sheet *sheet = tw_next(bases);
  while (sheet && !tw_span_is_empty(tw_span_of(sheet->def.room))) sheet = tw_next(bases);
  return sheet;
}

static const tw_sheet *base_of(const tw_terrain *terrain, uint32_t layer) {
  tw_near bases;
  search_bases(&bases, terrain);
  const tw_sheet *base = next_base(&bases);
  while (base && base->def.layer != layer) base = next_base(&bases);
  return base;
}

static bool same_far(tw_far a, tw_far b) {
  return a.x == b.x && a.y == b.y;
}

/* Whether a layer is searched together with the one that has this base. */
static bool goes_with(const tw_terrain *terrain, const tw_sheet *base, bool alone, uint32_t layer) {
  if (layer == base->def.layer) return true;
  const tw_sheet *other = alone ? NULL : base_of(terrain, layer);
  return other && same_far(base->origin, other->origin) && same_far(base->col_step, other->col_step) &&
         same_far(base->row_step, other->row_step) && same_far(base->shift, other->shift) &&
         base->def.parity == other->def.parity;
}

static void add_link(search *s, link even, link odd) {
  s->links[0][s->link_count] = even;
  s->links[1][s->link_count++] = odd;
}

/* Staggered diamonds touch the two nearest cells of each line beside their own, and hexagons the two next
 * in their own line as well. */
static void find_links(search *s) {
  const tw_sheet_def *def = &s->base->def;
  const uint64_t ALL = UINT64_MAX, shifted_cols = def->parity ? 0xAAAAAAAAAAAAAAAAu : 0x5555555555555555u;
  s->link_count = 0;
  s->sideways = def->stagger != TW_STAGGER_ROWS || def->hexagonal;
  for (int way = -1; way <= 1; way += 2) {
    link across = {way, 0, ALL}, down = {0, way, ALL}, left = {-1, way, ALL}, right = {1, way, ALL};
    link lower = {way, 1, shifted_cols}, higher = {way, -1, ~shifted_cols};
    if (s->sideways) add_link(s, across, across);
    if (def->stagger != TW_STAGGER_COLS || def->hexagonal) add_link(s, down, down);
    if (def->stagger == TW_STAGGER_ROWS) add_link(s, def->parity ? left : right, def->parity ? right : left);
    if (def->stagger == TW_STAGGER_COLS) add_link(s, lower, lower);
    if (def->stagger == TW_STAGGER_COLS) add_link(s, higher, higher);
  }
}

/* ---- Reading cells ---- */

static bool is_firm(const tw_terrain *terrain, const tw_sheet *sheet, tw_cell cell) {
  const tw_figure *figure = tw_sheet_figure(sheet, cell);
  for (size_t i = 0; figure && i < figure->count; i++)
    if (tw_role_of(terrain, figure->paths[i].material) != TW_SENSOR) return true;
  return false;
}

static bool is_anchor(const tw_sheet *sheet, tw_cell cell) {
  return tw_table_get(&sheet->anchors, cell & TW_MAX_TILE) != NULL;
}

tw_status tw_terrain_add_anchor(tw_terrain *terrain, uint32_t sheet_id, uint32_t tile) {
  tw_sheet *sheet = tw_find_sheet(terrain, sheet_id);
  if (!sheet || tile == 0 || tile > TW_MAX_TILE) return TW_BAD_ARGUMENT;
  if (!tw_table_reserve(&terrain->allocator, &sheet->anchors, 1)) return TW_NO_MEMORY;
  tw_table_put(&sheet->anchors, tile, sheet);
  return TW_OK;
}

/* An anchor need not collide: one that does not still holds the cells beside it. */
static void read_line(const search *s, const struct source *source, int row, line *into) {
  const tw_page *page = source->page;
  uint64_t rest = UINT64_MAX, others = 0;
  if (page->bytes) s->pack(page->bytes + row * TW_PAGE, 1, 0, &rest, 1);
  for (; rest; rest &= others) {
    int col = tw_lowest_bit(rest), index = row * TW_PAGE + col;
    others = ~((uint64_t)1 << col);
    if (page->bytes) s->pack(page->bytes + row * TW_PAGE, 1, page->bytes[index], &others, 1);
    tw_cell cell = tw_page_get(page, index);
    bool anchor = !s->alone && is_anchor(source->sheet, cell);
    if (cell) *(anchor || is_firm(s->terrain, source->sheet, cell) ? &into->firm : &into->soft) |= ~others;
    if (anchor) into->held |= ~others;
  }
  into->soft &= ~into->firm;
}

/* Lists the sheets that have this page, unless `sources` is NULL, and gives their count. */
static size_t list_sources(const search *s, int32_t p, int32_t q, struct source *sources) {
  size_t count = 0;
  tw_near beside;
  tw_search(&beside, &s->terrain->scopes, tw_page_span(tw_key(p, q)));
  for (const tw_sheet *sheet; (sheet = tw_next(&beside));) {
    const tw_page *page = tw_cells_page(&sheet->cells, p, q);
    if (!page || !goes_with(s->terrain, s->base, s->alone, sheet->def.layer)) continue;
    if (sources) sources[count] = (struct source){sheet, page};
    count++;
  }
  return count;
}

static area *new_area(search *s, int32_t p, int32_t q) {
  const tw_allocator *allocator = &s->terrain->allocator;
  if (!tw_table_reserve(allocator, &s->areas, 1)) return NULL;
  area *made = tw_alloc(allocator, 1, sizeof *made + list_sources(s, p, q, NULL) * sizeof *made->sources);
  if (!made) return NULL;
  made->p = p;
  made->q = q;
  made->known = 0;
  made->count = list_sources(s, p, q, made->sources);
  tw_table_put(&s->areas, tw_key(p, q), made);
  return made;
}

/* NULL without the memory, which cannot happen to a line that has been asked for before. */
static line *line_at(search *s, tw_strip strip) {
  int32_t p = tw_page_of(strip.col), q = tw_page_of(strip.row);
  area *found =
      s->last && s->last->p == p && s->last->q == q ? s->last : tw_table_get(&s->areas, tw_key(p, q));
  s->last = found = found ? found : new_area(s, p, q);
  if (!found) return NULL;
  int row = strip.row - q * TW_PAGE;
  if (!(found->known >> row & 1)) {
    found->known |= (uint64_t)1 << row;
    found->lines[row] = (line){0};
    for (size_t i = 0; i < found->count; i++) read_line(s, &found->sources[i], row, &found->lines[row]);
  }
  return &found->lines[row];
}

/* ---- Flooding ---- */

static tw_strip strip_of(int32_t col, int32_t row) {
  int32_t first = tw_page_of(col) * TW_PAGE;
  return (tw_strip){first, row, (uint64_t)1 << (col - first)};
}

/* The runs of `open` that hold any of `cells`. */
static uint64_t spread(uint64_t cells, uint64_t open) {
  uint64_t rightwards = open, leftwards = open;
  for (int shift = 1; shift < TW_PAGE; shift *= 2) {
    cells |= (cells << shift & rightwards) | (cells >> shift & leftwards);
    rightwards &= rightwards << shift;
    leftwards &= leftwards >> shift;
  }
  return cells;
}

/* Lists the neighbours of some cells, other than those cells themselves. */
static tw_status add_neighbours(search *s, strip_list *list, tw_strip from) {
  if (!TW_RESERVE(&s->terrain->allocator, *list, 2 * MOST_LINKS)) return TW_NO_MEMORY;
  for (int i = 0; i < s->link_count; i++) {
    link way = s->links[from.row & 1][i];
    uint64_t cells = from.cells & way.cols;
    uint64_t moved = way.across > 0 ? cells << 1 : cells >> -way.across;
    uint64_t over = way.across > 0 ? cells >> (TW_PAGE - 1) : way.across < 0 ? cells << (TW_PAGE - 1) : 0;
    if (way.down == 0) moved &= ~from.cells;
    if (moved) list->items[list->count++] = (tw_strip){from.col, from.row + way.down, moved};
    if (over)
      list->items[list->count++] = (tw_strip){from.col + way.across * TW_PAGE, from.row + way.down, over};
  }
  return TW_OK;
}

/* A group, or an addition to one, as far as it has been flooded. */
typedef struct extent {
  size_t count;
  bool stays;
} extent;

/* Floods from one cell through firm or through soft cells, and adds their strips to the results. If they stay
 * they are marked as held, and taken off the results again. Soft cells stay where they touch another group.
 */
static tw_status flood(search *s, tw_strip start, bool soft, extent *found) {
  tw_body_state *results = &s->terrain->body;
  size_t first = results->strips.count;
  s->stack.count = 0;
  if (!TW_PUSH(&s->terrain->allocator, s->stack, start)) return TW_NO_MEMORY;
  while (s->stack.count > 0 && !found->stays) {
    tw_strip strip = s->stack.items[--s->stack.count];
    line *at = line_at(s, strip);
    if (!at) return TW_NO_MEMORY;
    uint64_t open = (soft ? at->soft : at->firm) & ~at->seen;
    uint64_t holding = soft ? at->held | (at->firm & ~at->own) : at->held & at->firm;
    found->stays = strip.cells & holding;
    if (!(strip.cells &= open)) continue;
    if (s->sideways) strip.cells = spread(strip.cells, open);
    at->seen |= strip.cells;
    found->count += (size_t)count_bits(strip.cells);
    found->stays = found->stays || strip.cells & holding || found->count > s->rule->max_cells;
    if (!TW_PUSH(&s->terrain->allocator, results->strips, strip)) return TW_NO_MEMORY;
    TW_TRY(add_neighbours(s, &s->stack, strip));
  }
  for (; found->stays && results->strips.count > first; results->strips.count--) {
    tw_strip strip = results->strips.items[results->strips.count - 1];
    line_at(s, strip)->held |= strip.cells;
  }
  return TW_OK;
}

/* Gives in `*cell` one of the strip's cells, firm or soft, that no flood has been to; or none. */
static tw_status next_unseen(search *s, tw_strip strip, bool soft, tw_strip *cell) {
  const line *at = line_at(s, strip);
  if (!at) return TW_NO_MEMORY;
  uint64_t unseen = strip.cells & (soft ? at->soft : at->firm) & ~at->seen;
  *cell = (tw_strip){strip.col, strip.row, unseen & (~unseen + 1)};
  return TW_OK;
}

static void mark_own(search *s, size_t first, size_t end, bool own) {
  for (size_t i = first; i < end; i++) {
    tw_strip strip = s->terrain->body.strips.items[i];
    line *at = line_at(s, strip);
    at->own = own ? at->own | strip.cells : 0;
  }
}

/* Adds the soft cells that hang on the newest strips alone. `beside` is working memory. */
static tw_status collect_soft(search *s, size_t first, extent group, strip_list *beside) {
  size_t end = s->terrain->body.strips.count;
  beside->count = 0;
  for (size_t i = first; i < end; i++) TW_TRY(add_neighbours(s, beside, s->terrain->body.strips.items[i]));
  mark_own(s, first, end, true);
  for (size_t i = 0; i < beside->count;) {
    tw_strip cell;
    extent grown = group;
    TW_TRY(next_unseen(s, beside->items[i], true, &cell));
    if (cell.cells) TW_TRY(flood(s, cell, true, &grown));
    if (!grown.stays) group = grown;
    i += !cell.cells;
  }
  mark_own(s, first, end, false);
  return TW_OK;
}

/* Searches from the strip's firm cells. `*held`, if given, tells whether any of them stays. */
static tw_status try_cells(search *s, tw_strip strip, bool *held) {
  tw_body_state *results = &s->terrain->body;
  for (;;) {
    tw_strip cell;
    TW_TRY(next_unseen(s, strip, false, &cell));
    if (!cell.cells) return TW_OK;
    size_t first = results->strips.count;
    extent found = {0};
    TW_TRY(flood(s, cell, false, &found));
    if (found.stays && held) *held = true;
    if (found.stays) continue;
    strip_list beside = {0};
    tw_status status = collect_soft(s, first, found, &beside);
    tw_free(&s->terrain->allocator, beside.items);
    TW_TRY(status);
    tw_loose_group group = {s->base->def.layer, s->alone, first, results->strips.count, found.count};
    if (!TW_PUSH(&s->terrain->allocator, results->groups, group)) return TW_NO_MEMORY;
  }
}

/* ---- Searches ---- */

static search new_search(tw_terrain *terrain, const tw_break_rule *rule) {
  size_t packers;
  terrain->body.strips.count = terrain->body.groups.count = 0;
  return (search){.terrain = terrain, .rule = rule, .pack = tw_packers(&packers)->pack};
}

static void turn_to(search *s, const tw_sheet *base) {
  tw_table_free_all(&s->terrain->allocator, &s->areas);
  s->last = NULL;
  s->base = base;
  if (base) find_links(s);
}

static tw_status end_search(search *s, tw_status status, size_t *count) {
  turn_to(s, NULL);
  tw_free(&s->terrain->allocator, s->stack.items);
  if (status != TW_OK) s->terrain->body.groups.count = 0;
  *count = s->terrain->body.groups.count;
  return status;
}

/* Only an edit that takes a firm cell or an anchor away can loosen anything. */
static tw_status try_edit(search *s, const tw_edit *edit, strip_list *beside) {
  tw_strip cell = strip_of(edit->col, edit->row);
  const line *at = line_at(s, cell);
  if (!at) return TW_NO_MEMORY;
  /* Tiles may differ from room to room, so the old one counts as whatever any sheet there makes of it. */
  bool was_anchor = false, was_firm = false;
  tw_near sheets;
  tw_search(&sheets, &s->terrain->scopes, tw_span_at(edit->col, edit->row));
  for (const tw_sheet *sheet; (sheet = tw_next_in_layer(&sheets, edit->layer));) {
    was_anchor = was_anchor || is_anchor(sheet, edit->before);
    was_firm = was_firm || is_firm(s->terrain, sheet, edit->before);
  }
  if (at->firm & cell.cells) return was_anchor ? try_cells(s, cell, NULL) : TW_OK;
  if (!was_anchor && !was_firm) return TW_OK;
  beside->count = 0;
  TW_TRY(add_neighbours(s, beside, cell));
  for (size_t i = 0; i < beside->count; i++) TW_TRY(try_cells(s, beside->items[i], NULL));
  return TW_OK;
}

static void keep_largest(tw_body_state *results, size_t first) {
  tw_loose_group *groups = results->groups.items;
  if (results->groups.count == first) return;
  size_t largest = first;
  for (size_t i = first; i < results->groups.count; i++)
    if (groups[i].count > groups[largest].count) largest = i;
  for (results->groups.count--; largest < results->groups.count; largest++)
    groups[largest] = groups[largest + 1];
}

static bool leads_its_grid(const tw_terrain *terrain, const tw_sheet *base) {
  tw_near bases;
  search_bases(&bases, terrain);
  for (const tw_sheet *earlier; (earlier = next_base(&bases)) && earlier != base;)
    if (goes_with(terrain, base, false, earlier->def.layer)) return false;
  return true;
}

static tw_status try_journal(search *s, size_t first, strip_list *beside) {
  tw_terrain *terrain = s->terrain;
  tw_near bases;
  search_bases(&bases, terrain);
  for (const tw_sheet *base; (base = next_base(&bases));) {
    if (!leads_its_grid(terrain, base)) continue;
    turn_to(s, base);
    size_t groups = terrain->body.groups.count;
    for (size_t j = 0; j < s->rule->seed_count; j++) {
      tw_edit seed = s->rule->seeds[j];
      if (goes_with(terrain, s->base, false, seed.layer))
        TW_TRY(try_cells(s, strip_of(seed.col, seed.row), NULL));
    }
    for (size_t j = first; j < terrain->journal.count; j++) {
      const tw_edit *edit = &terrain->journal.items[j];
      if (edit->before && goes_with(terrain, s->base, false, edit->layer)) TW_TRY(try_edit(s, edit, beside));
    }
    if (s->rule->keep_largest) keep_largest(&terrain->body, groups);
  }
  return TW_OK;
}

tw_status tw_terrain_find_loose(tw_terrain *terrain, const tw_break_rule *rule, size_t first, size_t *count) {
  search s = new_search(terrain, rule);
  strip_list beside = {0};
  tw_status status = try_journal(&s, first, &beside);
  tw_free(&terrain->allocator, beside.items);
  return end_search(&s, status, count);
}

tw_status tw_terrain_find_group(tw_terrain *terrain, const tw_break_rule *rule, uint32_t layer, int32_t col,
                                int32_t row, size_t *count) {
  search s = new_search(terrain, rule);
  s.alone = true;
  turn_to(&s, base_of(terrain, layer));
  bool held = false;
  tw_status status = s.base ? try_cells(&s, strip_of(col, row), &held) : TW_BAD_ARGUMENT;
  return end_search(&s, held ? TW_TOO_LARGE : status, count);
}

/* ---- Results ---- */

tw_status tw_terrain_group_seed(const tw_terrain *terrain, size_t index, tw_edit *seed) {
  if (index >= terrain->body.groups.count) return TW_BAD_ARGUMENT;
  const tw_loose_group *group = &terrain->body.groups.items[index];
  tw_strip firm = terrain->body.strips.items[group->first];
  *seed = (tw_edit){.layer = group->layer, .col = firm.col + tw_lowest_bit(firm.cells), .row = firm.row};
  return TW_OK;
}

/* Also narrows the grid's bounds to its cells. */
static tw_status copy_group(const tw_terrain *terrain, const tw_loose_group *group, uint32_t layer,
                            tw_grid *grid) {
  tw_span filled = {{0, 0}, {0, 0}};
  for (size_t i = group->first; i < group->end; i++) {
    tw_strip strip = terrain->body.strips.items[i];
    for (; strip.cells; strip.cells &= strip.cells - 1) {
      int32_t col = strip.col + tw_lowest_bit(strip.cells);
      tw_cell cell = tw_terrain_get(terrain, layer, col, strip.row);
      if (cell) filled = tw_span_join(filled, tw_span_at(col, strip.row));
      TW_TRY(tw_cells_set(&grid->cells, col, strip.row, cell));
    }
  }
  grid->bounds = tw_rect_of(filled);
  return TW_OK;
}

tw_status tw_terrain_group_cells(const tw_terrain *terrain, size_t index, uint32_t layer, tw_grid **grid) {
  if (index >= terrain->body.groups.count) return TW_BAD_ARGUMENT;
  const tw_loose_group *group = &terrain->body.groups.items[index];
  const tw_sheet *base = base_of(terrain, group->layer);
  *grid = NULL;
  if (!base || !goes_with(terrain, base, group->alone, layer)) return TW_OK;
  tw_grid *made;
  TW_TRY(tw_grid_new(&terrain->allocator, (tw_rect){0, 0, 0, 0}, &made));
  tw_status status = copy_group(terrain, group, layer, made);
  if (status == TW_OK && made->bounds.width > 0) *grid = made;
  if (!*grid) tw_grid_free(made);
  return status;
}
