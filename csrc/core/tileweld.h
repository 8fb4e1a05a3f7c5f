/* tileweld: tile maps into groups, rectangles, chains and live terrain.
 *
 * Cells are (col, row). Cell (c, r) covers [c, c+1) x [r, r+1), and y points down. An outline has solid on
 * the side that gives outer chains positive shoelace area and holes negative.
 *
 * No function prints, exits or touches a global. One that fails leaves its arguments as they were. A zeroed
 * result is safe to free, and freeing zeroes it again. A grid shares memory with its copies and with the
 * terrains made from it, so keep them all on one thread. */
#ifndef TILEWELD_H
#define TILEWELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TW_VERSION "0.3.0"

/* ---- Limits ---- */

#define TW_MAX_TILE 0x0FFFFFFFu  /* the largest tile; also the mask that drops a cell's flips */
#define TW_MAX_COORD (1 << 24)   /* |col| and |row| */
#define TW_MAX_CELLS (1 << 28)   /* width x height of a grid, counted in whole 64 x 64 pages */
#define TW_MAX_EDIT (1 << 24)    /* cells in one fill or box query, and under one object */
#define TW_MAX_VERTICES 1024     /* in one shape */
#define TW_MAX_CELL_EDGES 4096   /* edges in one cell, after cutting them where they cross */
#define TW_MAX_OVERHANG 64       /* cells that a tile's shape may reach beyond its own */
#define TW_MAX_FREE_DISTANCE 128 /* cells that tw_terrain_nearest_free searches */
#define TW_MAX_NAV_RADIUS 16     /* cells in the radius of a navigator's disc */
#define TW_MAX_NAV_CELLS                                                                                     \
  (1 << 24)             /* cells that one call on a navigator looks at, in whole 64 x 64 squares             \
                         */
#define TW_MIN_COST 0.1 /* a tile's cost for a navigator */
#define TW_MAX_COST 10000
#define TW_MAX_SIGHT 512 /* cells in the radius of tw_terrain_visible */

/* ---- Status and memory ---- */

typedef enum tw_status {
  TW_OK,
  TW_NO_MEMORY,
  TW_BAD_ARGUMENT,
  TW_BAD_TILE,
  TW_BAD_TEXT,
  TW_NOT_FINITE,
  TW_OUT_OF_RANGE,
  TW_TOO_LARGE,
  TW_DEGENERATE,
  TW_SELF_CROSSING,
  TW_TOO_COMPLEX,
  TW_UNDEFINED
} tw_status;

const char *tw_strerror(tw_status status);

/* The contract of Lua's lua_Alloc. Wherever an allocator is taken, NULL means realloc and free. */
typedef struct tw_allocator {
  void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
  void *user;
} tw_allocator;

/* ---- Grids ---- */

/* A cell is a tile (0 is empty) with Tiled's flip bits above it. The diagonal flip comes first. On hexagonal
 * sheets TW_FLIP_D turns by 60 degrees and TW_FLIP_R by 120. */
typedef uint32_t tw_cell;
#define TW_FLIP_H 0x80000000u
#define TW_FLIP_V 0x40000000u
#define TW_FLIP_D 0x20000000u
#define TW_FLIP_R 0x10000000u

typedef struct tw_rect {
  int32_t col, row, width, height;
} tw_rect;

typedef struct tw_grid tw_grid;

tw_status tw_grid_new(const tw_allocator *allocator, tw_rect bounds, tw_grid **grid);
/* One byte a cell, row by row. */
tw_status tw_grid_from_bytes(const tw_allocator *allocator, tw_rect bounds, const uint8_t *bytes,
                             tw_grid **grid);
/* Whole cells, row by row. */
tw_status tw_grid_from_rows(const tw_allocator *allocator, tw_rect bounds, const tw_cell *cells,
                            tw_grid **grid);

/* UTF-8 with a line for each row. A character is the tile of its code point, and "." and " " are empty. Lines
 * end in LF, CRLF or CR, and short ones are padded. A byte order mark and blank lines at the end are dropped.
 */
typedef struct tw_text_def {
  const char *text;
  size_t length;
  int32_t col, row; /* of the first character */
  bool dedent;      /* also drop blank lines at the start, and the indentation that all lines share */
} tw_text_def;

typedef struct tw_text_fault {
  size_t offset;       /* in bytes, from 0 */
  size_t line, column; /* in characters, from 1 */
} tw_text_fault;

/* TW_BAD_TEXT for invalid UTF-8, a NUL or a tab among the cells; `fault`, if not NULL, then says where. */
tw_status tw_grid_from_text(const tw_allocator *allocator, const tw_text_def *def, tw_grid **grid,
                            tw_text_fault *fault);
void tw_grid_free(tw_grid *grid);
tw_rect tw_grid_bounds(const tw_grid *grid);
/* 0 outside the grid. */
tw_cell tw_grid_get(const tw_grid *grid, int32_t col, int32_t row);
/* TW_OUT_OF_RANGE outside the grid. */
tw_status tw_grid_set(tw_grid *grid, int32_t col, int32_t row, tw_cell cell);

/* ---- Groups, rectangles and chains ----
 *
 * Results use the grid's allocator, outlive the grid, and come in the row-major order of their first cell or
 * point. Flips are ignored. */

/* Which cells count. NULL, or zeroed, means every cell that is not empty. */
typedef struct tw_selection {
  const uint32_t *only; /* if not NULL, just these tiles; 0 stands for the empty cells inside the bounds */
  size_t only_count;
  bool by_tile; /* different tiles do not merge */
} tw_selection;

typedef enum tw_grouping {
  TW_CONNECTED, /* through sides */
  TW_DIAGONAL,  /* through sides and corners */
  TW_SIMPLE     /* whole runs, stacked only where the rows look alike */
} tw_grouping;

#define TW_NO_RUN UINT32_MAX

/* Cells side by side in one row. */
typedef struct tw_run {
  int32_t col, row, width;
  uint32_t next; /* the group's next run in row-major order, or TW_NO_RUN */
} tw_run;

typedef struct tw_group {
  tw_rect bounds;
  uint32_t count; /* of cells */
  uint32_t first_run;
} tw_group;

typedef struct tw_groups {
  tw_group *items;
  size_t count;
  tw_run *runs; /* of all groups, in row-major order */
  size_t run_count;
  tw_allocator allocator;
} tw_groups;

tw_status tw_find_groups(const tw_grid *grid, const tw_selection *selection, tw_grouping grouping,
                         tw_groups *groups);
void tw_groups_free(tw_groups *groups);

typedef enum tw_meshing {
  TW_HORIZONTAL, /* whole runs, stacked where they are equal */
  TW_GREEDY,     /* as wide as possible, then as tall */
  TW_MINIMAL     /* the fewest possible */
} tw_meshing;

typedef struct tw_rects {
  tw_rect *items;
  size_t count;
  tw_allocator allocator;
} tw_rects;

/* Covers each selected cell once. */
tw_status tw_find_rectangles(const tw_grid *grid, const tw_selection *selection, tw_meshing meshing,
                             tw_rects *rects);
void tw_rects_free(tw_rects *rects);

typedef struct tw_corner {
  int32_t x, y;
} tw_corner;

/* A closed outline. It starts at the leftmost of its top corners, which is not repeated, and turns at every
 * point. It may touch itself or another at a corner, and never crosses. */
typedef struct tw_chain {
  uint32_t first, count; /* in `points` */
  uint32_t group;        /* from 0, among the TW_CONNECTED groups of the same selection */
  bool hole;
} tw_chain;

typedef struct tw_chains {
  tw_chain *items;
  size_t count;
  tw_corner *points;
  size_t point_count;
  tw_allocator allocator;
} tw_chains;

tw_status tw_trace_chains(const tw_grid *grid, const tw_selection *selection, tw_chains *chains);
void tw_chains_free(tw_chains *chains);

/* ---- Terrain ----
 *
 * A terrain holds cells and shapes, and turns them into pieces for a physics engine. Lengths are in the
 * game's units. Sheets, shapes and objects are given in map space, where y points down; positions in queries
 * and changes are in world space: (x + map x, y + map y), or (x + map x, y - map y) with y_up. */

typedef struct tw_terrain tw_terrain;

typedef struct tw_point {
  double x, y;
} tw_point;

typedef struct tw_box {
  double x1, y1, x2, y2;
} tw_box;

typedef struct tw_terrain_def {
  double x, y; /* where the map's origin lies in the world */
  bool y_up;
  bool filled; /* convex polygons instead of chains */
  /* The lattice that shapes are welded on, in map space. Sheets that coincide with it are the fastest. */
  double lattice_x, lattice_y, cell_width, cell_height;
  double weld;        /* gaps and steps up to this close; at most a quarter of a cell */
  double min_segment; /* no segment is shorter; at most a quarter of a cell */
  double notch;       /* how much lower a wall starts beside a one-way top */
  double extent;      /* the largest |x| and |y| in the world; 0 for no limit */
} tw_terrain_def;

/* A definition that suits Box2D, for cells of this size and `meter` of the game's units in a metre. */
tw_terrain_def tw_default_terrain_def(double cell_width, double cell_height, double meter);

typedef enum tw_role { TW_SOLID, TW_ONE_WAY, TW_SENSOR } tw_role;

/* Pieces are cut where the material changes. Materials with different filters get separate outlines, and each
 * sensor material is a kind of region. The core only stores the last three fields, for the engine. */
typedef struct tw_material {
  tw_role role;
  uint32_t category, mask;
  double friction, restitution;
  double surface_speed; /* of a conveyor: it carries what stands on it towards +x */
} tw_material;

/* Solid, in category 1, with a mask of 0xFFFF and a friction of 0.6. */
tw_material tw_default_material(void);

/* A simple polygon of either winding, or an open line that is solid from both sides. */
typedef struct tw_shape {
  const tw_point *points;
  size_t count;
  bool open;
  uint32_t material;
} tw_shape;

/* Shapes are relative to the cell's origin. Flips mirror them inside `frame`. A diagonal flip swaps the
 * frame's width and height about its bottom left corner, as Tiled does, or with `stretch` keeps the frame.
 * An empty frame means that flips change nothing. */
typedef struct tw_tile_def {
  const tw_shape *shapes;
  size_t count;
  tw_box frame;
  bool stretch;
} tw_tile_def;

typedef enum tw_stagger { TW_STAGGER_NONE, TW_STAGGER_ROWS, TW_STAGGER_COLS } tw_stagger;

/* A plane of cells with its own tile definitions. Cell (c, r) has its origin at
 * origin + c * col_step + r * row_step, plus `shift` along every second row or column when staggered. Two
 * steps of zero stand for the lattice's, and other steps that span no area are TW_BAD_ARGUMENT.
 *
 * Sheets with the same `layer` are read and edited as one. An edit goes to the latest sheet whose `room`
 * holds all of it, or else to the layer's first sheet without a room, and clears the others there. */
typedef struct tw_sheet_def {
  uint32_t layer;
  tw_point origin, col_step, row_step;
  tw_stagger stagger;
  int parity; /* the rows or columns that shift: 1 for odd, 0 for even */
  double shift;
  bool hexagonal;
  tw_rect room; /* empty for none */
} tw_sheet_def;

/* Layer 0, with the cells of the terrain's lattice. */
tw_sheet_def tw_default_sheet_def(const tw_terrain *terrain);

tw_status tw_terrain_new(const tw_allocator *allocator, const tw_terrain_def *def, tw_terrain **terrain);
void tw_terrain_free(tw_terrain *terrain);

/* Materials, sheets and objects are numbered from 0 in the order of adding. */
tw_status tw_terrain_add_material(tw_terrain *terrain, const tw_material *material, uint32_t *id);
/* NULL for an unknown id. */
const tw_material *tw_terrain_material(const tw_terrain *terrain, uint32_t id);

/* What tw_terrain_define and tw_terrain_add_object would say of this shape's points. */
tw_status tw_check_shape(const tw_shape *shape);

tw_status tw_terrain_add_sheet(tw_terrain *terrain, const tw_sheet_def *def, uint32_t *id);
/* Defines a tile once, before the sheet has cells; tile 0 stands for every tile without a definition.
 * `welded`, if not NULL, receives the furthest that a vertex moved to meet a cell border. */
tw_status tw_terrain_define(tw_terrain *terrain, uint32_t sheet, uint32_t tile, const tw_tile_def *def,
                            double *welded);
/* Snapshots the grid's non-empty cells into the sheet, moved by (cols, rows). */
tw_status tw_terrain_load(tw_terrain *terrain, uint32_t sheet, const tw_grid *grid, int32_t cols,
                          int32_t rows);
tw_status tw_terrain_add_object(tw_terrain *terrain, const tw_shape *shapes, size_t count, uint32_t *id);
/* Removes `sheets` sheets and `objects` objects, each counted from the given id, all or none. */
tw_status tw_terrain_remove(tw_terrain *terrain, uint32_t first_sheet, uint32_t sheets, uint32_t first_object,
                            uint32_t objects);

/* Edits. Queries see them at once, the engine after the next changes are drained. */
tw_cell tw_terrain_get(const tw_terrain *terrain, uint32_t layer, int32_t col, int32_t row);
tw_status tw_terrain_fill(tw_terrain *terrain, uint32_t layer, tw_rect rect, tw_cell cell);
/* Copies the grid, moved by (cols, rows). With `transparent`, its empty cells change nothing. */
tw_status tw_terrain_stamp(tw_terrain *terrain, uint32_t layer, const tw_grid *grid, int32_t cols,
                           int32_t rows, bool transparent);
/* The least rectangle around the grids that were loaded and the cells that are not empty. */
tw_rect tw_terrain_bounds(const tw_terrain *terrain, uint32_t layer);
tw_status tw_terrain_to_grid(const tw_terrain *terrain, uint32_t layer, tw_rect rect, tw_grid **grid);

typedef struct tw_edit {
  uint32_t layer;
  int32_t col, row;
  tw_cell before, after;
} tw_edit;

/* Empties the journal of changed cells, and says whether to keep one from now on. */
void tw_terrain_reset_journal(tw_terrain *terrain, bool keep);
/* Oldest first. Valid until the next edit. */
const tw_edit *tw_terrain_journal(const tw_terrain *terrain, size_t *count);

/* Keeps only the chunks that meet these boxes in the engine; NULL for all of them, as at first. */
tw_status tw_terrain_stream(tw_terrain *terrain, const tw_box *boxes, size_t count);

typedef enum tw_change_type {
  TW_NO_CHANGE,    /* the engine is up to date */
  TW_WAKE,         /* wake the bodies that meet `box` */
  TW_ADD_CHUNK,    /* create a static body `chunk` at `origin` */
  TW_ADD_CHAIN,    /* add the open chain `piece` to it */
  TW_ADD_POLYGON,  /* add the convex polygon `piece`, of 3 or 4 points and positive area */
  TW_REMOVE_PIECE, /* destroy `piece` */
  TW_REMOVE_CHUNK  /* destroy the body `chunk`, which has no pieces left */
} tw_change_type;

/* Chunks and pieces have small ids from 0, which are reused after their removal. */
typedef struct tw_change {
  tw_change_type type;
  uint32_t chunk, piece, material;
  tw_point origin; /* of the chunk, in the world */
  /* Relative to `origin`. A chain's first and last points are its ghosts, so it has count - 3 segments, with
   * solid on the side of positive area. A closed outline is a chain that ends where it began. */
  const tw_point *points;
  size_t count;
  tw_box box;
} tw_change;

/* The next thing that the engine must do. It is repeated until tw_terrain_change_done, so a failure on either
 * side loses nothing. `points` is valid until the next call on the terrain. TW_UNDEFINED, here and from a
 * ray, if the terrain has cells but no tile definition and no object, so that nothing could collide. */
tw_status tw_terrain_next_change(tw_terrain *terrain, tw_change *change);
void tw_terrain_change_done(tw_terrain *terrain);
/* Whether tw_terrain_next_change has anything to look at. */
bool tw_terrain_pending(const tw_terrain *terrain);

/* What is in the engine, and how often a chunk has been traced for it. */
typedef struct tw_terrain_stats {
  size_t chunks, pieces, segments, polygons, rebuilds;
} tw_terrain_stats;

tw_terrain_stats tw_terrain_get_stats(const tw_terrain *terrain);

typedef enum tw_owner_type { TW_NO_OWNER, TW_CELL_OWNER, TW_OBJECT_OWNER } tw_owner_type;

/* The cell or object that a shape belongs to. */
typedef struct tw_owner {
  tw_owner_type type;
  uint32_t id;    /* of the sheet or the object */
  uint32_t layer; /* of the sheet */
  int32_t col, row;
  tw_cell cell;
  uint32_t material;
} tw_owner;

#define TW_ANY_MATERIAL UINT32_MAX

/* The owner of the shape of this material that is nearest to the point, if there is one within a cell.
 * `normal` points out of the surface, and settles which side of it is meant; it may be zero. Never allocates.
 */
tw_owner tw_terrain_owner(const tw_terrain *terrain, tw_point point, tw_point normal, uint32_t material);
/* Whether the cells at two points are joined by this sensor material, within 32 cells of the first. */
tw_status tw_terrain_same_region(tw_terrain *terrain, uint32_t material, tw_point a, tw_point b, bool *same);
/* Whether the point is inside solid. One-way platforms and sensors are not solid. */
tw_status tw_terrain_contains(tw_terrain *terrain, tw_point point, bool *inside);

typedef struct tw_owners {
  tw_owner *items;
  size_t count;
  tw_allocator allocator;
} tw_owners;

/* The cells and objects with a solid shape in the box: sheet by sheet in row-major order, then objects. */
tw_status tw_terrain_solids_in(const tw_terrain *terrain, tw_box box, tw_owners *owners);
void tw_owners_free(tw_owners *owners);

/* The shortest move that takes the box out of all solid that collides with this filter. */
tw_status tw_terrain_nearest_free(tw_terrain *terrain, tw_box box, uint32_t category, uint32_t mask,
                                  tw_point *move, bool *found);

#define TW_ANY_CATEGORY UINT32_MAX

/* What a ray can hit: materials with a category in `mask` whose own mask has a bit of `category`.
 * TW_ANY_CATEGORY turns either test off. */
typedef struct tw_filter {
  uint32_t mask, category;
  bool sensors;  /* whether sensors count */
  bool streamed; /* only the chunks that tw_terrain_stream keeps */
} tw_filter;

/* Everything but sensors. */
tw_filter tw_default_filter(void);

typedef struct tw_hit {
  double fraction;        /* of the way along the ray */
  tw_point point, normal; /* the normal has length 1 and points out of the surface */
  tw_owner owner;
} tw_hit;

/* The first face that the ray meets from the front: it leaves solid freely, and meets one-way tops only from
 * above. It sees edits at once and changes nothing that the engine is told. NULL is the default filter.
 * TW_OUT_OF_RANGE for a ray that goes further than 2^32 cells from the lattice's origin. */
tw_status tw_terrain_raycast(tw_terrain *terrain, tw_point from, tw_point to, const tw_filter *filter,
                             tw_hit *hit, bool *found);

typedef struct tw_outline {
  size_t first, count; /* in `points` */
  uint32_t group;      /* from 0; a hole has the group of the outline around it */
  bool hole;
} tw_outline;

typedef struct tw_outlines {
  tw_outline *items;
  size_t count;
  tw_point *points;
  tw_allocator allocator;
} tw_outlines;

/* All the solid as closed, uncut chains in the world, in the row-major order of their first points. */
tw_status tw_terrain_outlines(tw_terrain *terrain, tw_outlines *outlines);
void tw_outlines_free(tw_outlines *outlines);

/* ---- Paths and sight ----
 *
 * Answers are the same on every system, and do not depend on what was asked before. */

typedef enum tw_outcome {
  TW_BLOCKED, /* there is no room at one of the ends */
  TW_UNREACHABLE,
  TW_FOUND
} tw_outcome;

/* Points from a start to a goal, with one at each turn. */
typedef struct tw_route {
  tw_outcome outcome;
  tw_point *points;
  size_t count;
  double length;
  tw_allocator allocator;
} tw_route;

/* The shortest way over the cells of `selection->only`, or without that over the empty ones. Its points are
 * columns and rows. A diagonal step never cuts a corner. */
tw_status tw_grid_path(const tw_grid *grid, const tw_selection *selection, bool diagonal, tw_corner from,
                       tw_corner to, tw_route *route);
void tw_route_free(tw_route *route);

/* Finds ways for a disc, at any angle. It sees each edit of its terrain at once, streamed in or not. One-way
 * tops are walls to it. A call that looks at more than TW_MAX_NAV_CELLS is TW_TOO_LARGE. */
typedef struct tw_navigator tw_navigator;

/* What it costs to cross the cells of one tile, or one object. Where several overlap, the highest counts. */
typedef struct tw_cost {
  tw_owner_type type;
  uint32_t id, tile; /* of the sheet or the object; the tile in that sheet */
  double factor;     /* from TW_MIN_COST to TW_MAX_COST, or infinity to keep the disc off it */
  tw_point cell[8];  /* the outline of the sheet's cells, from their origin */
  size_t count;      /* of those points; with 0, a cell spans the sheet's two steps */
} tw_cost;

/* NULL is the default filter. The terrain must outlive every call but tw_navigator_free. */
tw_status tw_navigator_new(tw_terrain *terrain, double radius, const tw_filter *filter,
                           tw_navigator **navigator);
void tw_navigator_free(tw_navigator *navigator);
/* Replaces the costs with a copy of these. All else costs 1. */
tw_status tw_navigator_set_costs(tw_navigator *navigator, const tw_cost *costs, size_t count);
/* An end where the disc does not fit moves to the nearest place within a cell where it does. */
tw_status tw_navigator_path(tw_navigator *navigator, tw_point from, tw_point to, tw_route *route);
/* Whether there is such a path. */
tw_status tw_navigator_reachable(tw_navigator *navigator, tw_point from, tw_point to, bool *reachable);

/* The ways from everywhere to one goal. It stays as it was made, and may outlive navigator and terrain. */
typedef struct tw_field tw_field;

/* It reaches as far as the cost `within`; with infinity, all over the terrain's bounds. `field` receives NULL
 * if there is no room at the goal. */
tw_status tw_navigator_field(tw_navigator *navigator, tw_point goal, double within, tw_field **field);
void tw_field_free(tw_field *field);
/* False where it does not reach. Otherwise gives the cost of the way, and the direction in which that starts:
 * of length 1, or zero on the goal. Never allocates. */
bool tw_field_read(tw_field *field, tw_point point, double *cost, tw_point *direction);

/* The polygon that rays from `eye` reach within `radius`, of positive area, as the points of a route. */
tw_status tw_terrain_visible(tw_terrain *terrain, tw_point eye, double radius, const tw_filter *filter,
                             tw_route *polygon);

/* ---- One-way platforms ----
 *
 * A one-way piece is a chain like any other, and the engine must reject the contacts that do not hold. A rule
 * decides that for one dynamic body: a contact holds when it pushes up, and the body's feet were no more than
 * 2 cm under the face when this step or the last one started. */

typedef struct tw_one_way_rule tw_one_way_rule;

/* The body's solid shape in its own frame: a polygon's corners, a circle's centre or a capsule's two. */
typedef struct tw_one_way_def {
  const tw_point *points; /* copied */
  size_t count;
  double radius; /* around each point */
  double meter;  /* the game's units in a metre; 0 means 1 */
  bool y_up;
} tw_one_way_def;

tw_status tw_one_way_new(const tw_allocator *allocator, const tw_one_way_def *def, tw_one_way_rule **rule);
void tw_one_way_free(tw_one_way_rule *rule);
/* Gives the body's pose before each step in which it is awake. Until the first call, nothing holds. */
void tw_one_way_track(tw_one_way_rule *rule, tw_point position, double angle);
/* For pre-solve. The segment from `a` to `b` is in the world, and `normal` points from it to the body. */
bool tw_one_way_holds(tw_one_way_rule *rule, tw_point a, tw_point b, tw_point normal);
/* Lets the body fall through what it stands on, from the next step. Wake the body too. */
void tw_one_way_drop_through(tw_one_way_rule *rule);
/* Forgets where the body has been. Call it after a teleport. */
void tw_one_way_forget(tw_one_way_rule *rule);

#ifdef __cplusplus
}
#endif

#endif
