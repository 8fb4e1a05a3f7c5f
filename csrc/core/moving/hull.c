/* The hull of a moving terrain: convex polygons that fill its solid, with no seam on any face.
 *
 * Where two polygons meet along a face, the second one's corner catches on the corners of the ground. So each
 * face, a straight stretch of the outline, belongs to a single polygon.
 *
 *     +---------+      The solid is cut into trapezoids at the height of each corner, which leaves
 *   |\|   A     |      every level face whole. A and B would share the left face, so they draw back from it,
 *   |P|---+-----+      and a plank P covers it instead. Wherever two polygons would reach the same corner of
 *   |/| B |            the outline, both stop a gap short of it.
 *     +---+
 *
 * Everything is in lattice units from the corner of the hull's chunk. */
#include <math.h>
#include <stdlib.h>

#include "../trace/window.h"
#include "moving.h"

/* In skins. Engines make a contact from 2 cm away, and bodies sink in a little. */
#define GAP 4
/* How much of the room at its seams a plank takes, and the most room that counts. */
#define PLANK 0.75
#define MOST_ROOM TW_UNIT

/* A straight stretch of outline in one material, from its top left end. */
typedef struct side {
  tw_point top, bottom;
  uint32_t outline, material;
  bool opens;     /* solid lies to its right, or under a level one */
  uint32_t above; /* the side that it carries on from, or TW_NONE */
  uint32_t below;
  int arrivals;   /* of sides that end at its top */
  bool bends[2];  /* whether its top, and its bottom, is a convex corner with a side that is not level */
  uint32_t first; /* of its face, which keeps the rest of these */
  uint32_t seams;
  double room;                  /* the least width of the solid at a seam */
  double first_seam, last_seam; /* their heights */
  double end;                   /* the height where the face ends */
  tw_point start, finish;       /* of the plank: corners of the first and the last trapezoid */
  double longest;               /* of the face's sides so far; that one gives the plank its material */
  uint32_t plank_material;
} side;

typedef struct slab {
  uint32_t sides[2]; /* left and right */
  double top, bottom;
} slab;

typedef struct crossing {
  double x;
  uint32_t side, slab; /* the trapezoid that this side bounded on the left in the band before */
  bool opens;
} crossing;

typedef TW_ARRAY(side) side_list;

typedef struct builder {
  tw_terrain *terrain;
  const tw_allocator *allocator;
  tw_far corner;
  tw_point skin;
  side_list sides, levels;
  TW_ARRAY(crossing) active;
  TW_ARRAY(slab) slabs;
} builder;

static double x_at(const side *s, double y) {
  return s->top.x + (s->bottom.x - s->top.x) * (y - s->top.y) / (s->bottom.y - s->top.y);
}

/* ---- The outline ---- */

static tw_status add_side(builder *b, tw_far from, tw_far to, uint32_t outline, uint32_t material) {
  tw_point p = {(double)(from.x - b->corner.x), (double)(from.y - b->corner.y)};
  tw_point q = {(double)(to.x - b->corner.x), (double)(to.y - b->corner.y)};
  bool level = p.y == q.y, forward = level ? p.x < q.x : p.y < q.y;
  side made = {.top = forward ? p : q, .bottom = forward ? q : p, .outline = outline, .material = material};
  made.opens = level == forward;
  made.above = made.below = TW_NONE;
  side_list *list = level ? &b->levels : &b->sides;
  return TW_PUSH(b->allocator, *list, made) ? TW_OK : TW_NO_MEMORY;
}

static tw_status add_chunk(builder *b, int64_t col, int64_t row) {
  const tw_window *window = b->terrain->window;
  TW_TRY(tw_trace_block(b->terrain, col, row, TW_CHUNK, TW_SOLID_ONLY));
  tw_far at = {col * TW_CHUNK * TW_UNIT, row * TW_CHUNK * TW_UNIT};
  for (size_t i = 0; i < window->pieces.count; i++) {
    const tw_piece *piece = &window->pieces.items[i];
    const tw_vec *points = window->points.items + piece->first;
    for (uint32_t j = 1; j + 2 < piece->count; j++)
      TW_TRY(add_side(b, (tw_far){at.x + points[j].x, at.y + points[j].y},
                      (tw_far){at.x + points[j + 1].x, at.y + points[j + 1].y},
                      tw_outline_of(b->terrain, piece->material), piece->material));
  }
  return TW_OK;
}

/* One-way tiles have no closed outline, so their polygons go in as they are, under outlines of their own. */
static tw_status add_one_way(void *context, const tw_stamp *stamp) {
  builder *b = context;
  for (size_t i = 0; i < stamp->figure->count; i++) {
    const tw_path *path = &stamp->figure->paths[i];
    if (path->open || tw_role_of(b->terrain, path->material) != TW_ONE_WAY) continue;
    uint32_t outline = (uint32_t)b->terrain->surfaces.count + tw_outline_of(b->terrain, path->material);
    for (size_t j = 0; j < path->count; j++) {
      tw_far from = path->points[j], to = path->points[(j + 1) % path->count];
      TW_TRY(add_side(b, (tw_far){stamp->at.x + from.x, stamp->at.y + from.y},
                      (tw_far){stamp->at.x + to.x, stamp->at.y + to.y}, outline, path->material));
    }
  }
  return TW_OK;
}

static tw_status add_outlines(builder *b) {
  const tw_terrain *terrain = b->terrain;
  tw_span cells = tw_occupied_cells(terrain), chunks = tw_span_blocks(cells, TW_CHUNK);
  for (int64_t row = chunks.low.y; !terrain->def.filled && row < chunks.high.y; row++)
    for (int64_t col = chunks.low.x; col < chunks.high.x; col++) TW_TRY(add_chunk(b, col, row));
  return terrain->shaped && terrain->body.def.dynamic ? tw_each_stamp(terrain, cells, add_one_way, b) : TW_OK;
}

static int compare_sides(const void *left, const void *right) {
  const side *a = left, *b = right;
  const double keys[][2] = {{a->outline, b->outline},   {a->top.y, b->top.y},       {a->top.x, b->top.x},
                            {a->bottom.x, b->bottom.x}, {a->bottom.y, b->bottom.y}, {a->opens, b->opens},
                            {a->material, b->material}};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
  return 0;
}

/* The first of the sorted sides that does not start before this point of the outline. */
static size_t first_from(const side_list *list, uint32_t outline, tw_point at) {
  side wanted = {.outline = outline, .top = at, .bottom = {-INFINITY, 0}};
  size_t low = 0, high = list->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (compare_sides(&list->items[middle], &wanted) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* The tangent of the angle from one side to the next. Both point down, so a right angle or more counts as 1.
 */
static double turn(const side *upper, const side *lower) {
  tw_point a = tw_minus(upper->bottom, upper->top), b = tw_minus(lower->bottom, lower->top);
  return tw_outer(a, b) / fmax(tw_inner(a, b), fabs(tw_outer(a, b)));
}

/* The one side that starts where this one ends, or NULL. */
static side *successor(const builder *b, const side *s) {
  size_t at = first_from(&b->sides, s->outline, s->bottom), count = 0;
  for (; at + count < b->sides.count; count++) {
    const side *next = &b->sides.items[at + count];
    if (next->outline != s->outline || next->top.x != s->bottom.x || next->top.y != s->bottom.y) break;
  }
  return count == 1 ? &b->sides.items[at] : NULL;
}

/* Links the sides that follow each other in a straight line, and marks the convex corners between the others.
 * Where more than two sides meet, the solid is pinched to a point, and that ends a face. */
static void link_sides(builder *b) {
  for (int pass = 0; pass < 2; pass++) {
    for (uint32_t i = 0; i < b->sides.count; i++) {
      side *s = &b->sides.items[i], *next = successor(b, s);
      if (next && pass == 0) next->arrivals++;
      if (!next || pass == 0 || next->arrivals > 1 || next->opens != s->opens) continue;
      if (fabs(turn(s, next)) <= 1e-4)
        s->below = (uint32_t)(next - b->sides.items);
      else if ((turn(s, next) < 0) == s->opens)
        s->bends[1] = next->bends[0] = true;
    }
  }
}

static bool feel_alike(const tw_terrain *terrain, uint32_t one, uint32_t other) {
  const tw_material *a = tw_terrain_material(terrain, one), *b = tw_terrain_material(terrain, other);
  return a->friction == b->friction && a->restitution == b->restitution;
}

/* Strings the sides into faces. Those that feel alike become one, and leave the lower without a length. */
static void find_faces(builder *b) {
  side *sides = b->sides.items;
  for (uint32_t i = 0; i < b->sides.count; i++) {
    side *s = &sides[i];
    if (s->top.y == s->bottom.y) continue;
    while (s->below != TW_NONE && feel_alike(b->terrain, s->material, sides[s->below].material)) {
      side *next = &sides[s->below];
      s->bottom = next->bottom;
      s->below = next->below;
      s->bends[1] = next->bends[1];
      next->bottom.y = next->top.y;
    }
    if (s->below != TW_NONE) sides[s->below].above = i;
    s->first = s->above == TW_NONE ? i : sides[s->above].first;
    side *face = &sides[s->first];
    face->end = s->bottom.y;
    if (s->bottom.y - s->top.y <= face->longest) continue;
    face->longest = s->bottom.y - s->top.y;
    face->plank_material = s->material;
  }
}

/* ---- Trapezoids ---- */

/* Where two sides coincide, the one that opens comes first, so that polygons side by side become one. The
 * order changes little from band to band, which suits sorting by insertion. */
static void sort_crossings(crossing *items, size_t count) {
  for (size_t i = 1; i < count; i++) {
    crossing moved = items[i];
    size_t at = i;
    for (; at > 0; at--) {
      const crossing *before = &items[at - 1];
      if (before->x < moved.x || (before->x == moved.x && before->opens >= moved.opens)) break;
      items[at] = *before;
    }
    items[at] = moved;
  }
}

static tw_status cut_band(builder *b, double top, double bottom) {
  crossing *active = b->active.items, *left = NULL;
  for (size_t i = 0; i < b->active.count; i++)
    active[i].x = x_at(&b->sides.items[active[i].side], (top + bottom) / 2);
  sort_crossings(active, b->active.count);
  for (size_t i = 0, depth = 0; i < b->active.count; i++) {
    if (active[i].opens && depth++ == 0) left = &active[i];
    if (active[i].opens || depth == 0 || --depth > 0) continue;
    if (left->slab != TW_NONE) {
      slab *open = &b->slabs.items[left->slab];
      if (open->sides[1] == active[i].side && open->bottom == top) {
        open->bottom = bottom;
        continue;
      }
    }
    left->slab = (uint32_t)b->slabs.count;
    if (!TW_PUSH(b->allocator, b->slabs, (slab){{left->side, active[i].side}, top, bottom}))
      return TW_NO_MEMORY;
  }
  return TW_OK;
}

/* Sweeps down each outline in turn. */
static tw_status cut_slabs(builder *b) {
  const side *sides = b->sides.items;
  if (!TW_RESERVE(b->allocator, b->active, b->sides.count)) return TW_NO_MEMORY;
  uint32_t outline = 0;
  double top = 0;
  for (uint32_t next = 0; next < b->sides.count || b->active.count > 0;) {
    if (b->active.count == 0) {
      outline = sides[next].outline;
      top = sides[next].top.y;
    }
    for (; next < b->sides.count && sides[next].outline == outline && sides[next].top.y <= top; next++)
      if (sides[next].bottom.y > top)
        b->active.items[b->active.count++] = (crossing){0, next, TW_NONE, sides[next].opens};
    double bottom = next < b->sides.count && sides[next].outline == outline ? sides[next].top.y : INFINITY;
    for (size_t i = 0; i < b->active.count; i++)
      bottom = fmin(bottom, sides[b->active.items[i].side].bottom.y);
    TW_TRY(cut_band(b, top, bottom));
    size_t kept = 0;
    for (size_t i = 0; i < b->active.count; i++)
      if (sides[b->active.items[i].side].bottom.y > bottom) b->active.items[kept++] = b->active.items[i];
    b->active.count = kept;
    top = bottom;
  }
  return TW_OK;
}

static side *face_of(const builder *b, const slab *s, int right) {
  return &b->sides.items[b->sides.items[s->sides[right]].first];
}

static bool is_seam(const side *face, double y) {
  return y > face->top.y && y < face->end;
}

static void measure_seams(builder *b) {
  for (size_t i = 0; i < b->slabs.count; i++) {
    const slab *s = &b->slabs.items[i];
    for (int corner = 0; corner < 4; corner++) {
      side *face = face_of(b, s, corner & 1);
      double y = corner & 2 ? s->bottom : s->top;
      if (!is_seam(face, y)) continue;
      double width = x_at(&b->sides.items[s->sides[1]], y) - x_at(&b->sides.items[s->sides[0]], y);
      bool first = face->seams++ == 0;
      face->room = fmin(first ? MOST_ROOM : face->room, width);
      face->first_seam = first ? y : fmin(face->first_seam, y);
      face->last_seam = first ? y : fmax(face->last_seam, y);
    }
  }
}

/* A face along a hair of solid has no room for a plank, and keeps its seams. So does one of overlapping
 * one-way polygons, some of which bounds no trapezoid. */
static bool has_plank(const builder *b, const side *face) {
  return face->seams > 0 && face->seams % 2 == 0 &&
         face->room > 2 * GAP * fmax(b->skin.x, b->terrain->grain.x);
}

/* ---- Polygons ---- */

/* Corners that are too close for an engine become one, and a sliver is left out. */
static tw_status add_polygon(builder *b, const tw_point *corners, int corner_count, uint32_t material) {
  tw_window *window = b->terrain->window;
  if (!TW_RESERVE(b->allocator, window->points, corner_count)) return TW_NO_MEMORY;
  tw_vec *points = window->points.items + window->points.count, grain = b->terrain->grain;
  uint32_t count = 0;
  for (int i = 0; i < corner_count; i++) {
    tw_point next = corners[(i + 1) % corner_count];
    if (fabs(next.x - corners[i].x) > grain.x || fabs(next.y - corners[i].y) > grain.y)
      points[count++] = (tw_vec){(int32_t)lround(corners[i].x), (int32_t)lround(corners[i].y)};
  }
  for (uint32_t i = 0; i < count; i++)
    if (tw_cross(tw_sub(points[(i + 1) % count], points[i]), tw_sub(points[(i + 2) % count], points[i])) <= 0)
      return TW_OK;
  if (count < 3) return TW_OK;
  tw_piece piece = {TW_NONE, material, (uint32_t)window->points.count, count, true};
  window->points.count += count;
  return TW_PUSH(b->allocator, window->pieces, piece) ? TW_OK : TW_NO_MEMORY;
}

/* The material of the longest stretch of outline on a trapezoid so far. */
typedef struct vote {
  double length;
  uint32_t material;
} vote;

/* Whether any of the trapezoid's top or bottom is in the open. */
static bool is_exposed(const builder *b, const slab *s, bool top, vote *best) {
  const side *left = &b->sides.items[s->sides[0]], *right = &b->sides.items[s->sides[1]];
  double y = top ? s->top : s->bottom, from = x_at(left, y) - TW_ROUNDING, to = x_at(right, y) - TW_ROUNDING;
  bool exposed = false;
  for (size_t i = first_from(&b->levels, left->outline, (tw_point){from, y}); i < b->levels.count; i++) {
    const side *level = &b->levels.items[i];
    if (level->outline != left->outline || level->top.y != y || level->top.x >= to) break;
    if (level->opens != top) continue;
    exposed = true;
    if (level->bottom.x - level->top.x > best->length)
      *best = (vote){level->bottom.x - level->top.x, level->material};
  }
  return exposed;
}

/* How far along a row takes a point of the side one skin inside. */
static double inwards(const builder *b, const side *s) {
  double slope = (s->bottom.x - s->top.x) / (s->bottom.y - s->top.y) * b->skin.y;
  return (s->opens ? 1 : -1) * sqrt(b->skin.x * b->skin.x + slope * slope);
}

/* A gap from one point towards another, or a third of the way if that is less. */
static tw_point towards(const builder *b, tw_point from, tw_point to) {
  double x = (to.x - from.x) / b->skin.x, y = (to.y - from.y) / b->skin.y;
  double part = GAP / fmax(sqrt(x * x + y * y), 3 * GAP);
  return (tw_point){from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part};
}

/* Where the skin leaves nothing of one end, its corners become the point where the two sides meet. */
static void sharpen(tw_point *left, tw_point *right, tw_point other_left, tw_point other_right) {
  double width = right->x - left->x, other_width = other_right.x - other_left.x;
  if (width >= 0 || other_width <= 0) return;
  double part = width / (width - other_width);
  *left = *right = tw_along(*left, tw_minus(other_left, *left), part);
}

/* Corners run from the top left to the right, and then down. */
static int side_at(int corner) {
  return corner == 1 || corner == 2;
}

static void sharpen_ends(tw_point corners[4]) {
  sharpen(&corners[0], &corners[1], corners[3], corners[2]);
  sharpen(&corners[3], &corners[2], corners[0], corners[1]);
}

/* Tells the planks where their faces end, and draws back from them. */
static void make_way_for_planks(builder *b, const slab *s, tw_point corners[4]) {
  for (int i = 0; i < 4; i++) {
    side *face = face_of(b, s, side_at(i));
    if (!has_plank(b, face)) continue;
    if (!is_seam(face, i < 2 ? s->top : s->bottom)) *(i < 2 ? &face->start : &face->finish) = corners[i];
    double back = GAP * inwards(b, face);
    corners[i].x += copysign(fmin(fabs(back), face->room / 3), back);
  }
  sharpen_ends(corners);
}

static tw_status add_trapezoid(builder *b, const slab *s) {
  const side *sides[] = {&b->sides.items[s->sides[0]], &b->sides.items[s->sides[1]]};
  vote best = {0, sides[0]->material};
  double skin = fmin(b->skin.y, (s->bottom - s->top) / 4);
  double bottom = s->bottom - (is_exposed(b, s, false, &best) ? skin : 0);
  double top = s->top + (is_exposed(b, s, true, &best) ? skin : 0);
  tw_point corners[4], cut[8];
  for (int i = 0; i < 4; i++) {
    double y = i < 2 ? top : bottom;
    corners[i] = (tw_point){x_at(sides[side_at(i)], y) + inwards(b, sides[side_at(i)]), y};
  }
  sharpen_ends(corners);
  make_way_for_planks(b, s, corners);
  int count = 0;
  for (int i = 0; i < 4; i++) {
    const side *own = sides[side_at(i)];
    bool shared = i < 2 ? own->bends[0] && own->top.y == s->top : own->bends[1] && own->bottom.y == s->bottom;
    if (shared) cut[count++] = towards(b, corners[i], corners[(i + 3) % 4]);
    cut[count++] = shared ? towards(b, corners[i], corners[(i + 1) % 4]) : corners[i];
  }
  return add_polygon(b, cut, count, best.material);
}

static tw_status add_plank(builder *b, const side *face) {
  double depth = (face->opens ? PLANK : -PLANK) * face->room;
  tw_point upper = {x_at(face, face->first_seam) + depth, face->first_seam};
  tw_point lower = {x_at(face, face->last_seam) + depth, face->last_seam};
  tw_point start = towards(b, face->start, face->finish), finish = towards(b, face->finish, face->start);
  tw_point forwards[] = {start, upper, lower, finish}, backwards[] = {finish, lower, upper, start};
  return add_polygon(b, face->opens ? forwards : backwards, 4, face->plank_material);
}

static tw_status build(builder *b) {
  TW_TRY(add_outlines(b));
  tw_window *window = b->terrain->window;
  window->pieces.count = window->points.count = 0;
  if (b->sides.count == 0) return TW_OK;
  qsort(b->sides.items, b->sides.count, sizeof(side), compare_sides);
  if (b->levels.count > 0) qsort(b->levels.items, b->levels.count, sizeof(side), compare_sides);
  link_sides(b);
  find_faces(b);
  TW_TRY(cut_slabs(b));
  measure_seams(b);
  for (size_t i = 0; i < b->slabs.count; i++) TW_TRY(add_trapezoid(b, &b->slabs.items[i]));
  for (size_t i = 0; i < b->sides.count; i++)
    if (has_plank(b, &b->sides.items[i])) TW_TRY(add_plank(b, &b->sides.items[i]));
  return TW_OK;
}

tw_status tw_trace_hull(tw_terrain *terrain) {
  double skin = terrain->body.def.skin;
  builder b = {.terrain = terrain, .allocator = &terrain->allocator};
  b.skin = (tw_point){skin / terrain->scale.x, skin / terrain->scale.y};
  b.corner = tw_hull_corner(terrain);
  b.corner = (tw_far){b.corner.x * TW_CHUNK * TW_UNIT, b.corner.y * TW_CHUNK * TW_UNIT};
  tw_status status = build(&b);
  TW_FREE(b.allocator, b.sides.items, b.levels.items, b.active.items, b.slabs.items);
  return status;
}
