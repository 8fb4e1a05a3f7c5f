/* A terrain's state. A tile becomes a chain in these steps, a file each:
 *
 *   model/    figure   its shapes are flipped, rounded to the lattice and welded to its cell's borders
 *             sheet    the figure is stamped wherever the tile stands
 *             patch    the stamps on one lattice cell are clipped, welded and united, by lattice/
 *   trace/    gather   the patches of a chunk and a margin around it become bit planes
 *             edges    borders that a neighbour covers cancel
 *             link     the rest are joined end to start
 *             smooth   steps, straight joints and short edges go
 *             pieces   the chunk's own part is cut out, with ghosts from the margin (or filled: fill)
 *   moving/   hull     on a body, convex polygons are added inside the chains
 *   terrain/  changes  pieces that differ from those in the engine are queued for it */
#ifndef TW_STATE_H
#define TW_STATE_H

#include "../base/plane.h"
#include "../lattice/revisions.h"
#include "chunks.h"
#include "patch.h"
#include "sheet.h"

/* Even at a weld of 0, rounding must not leave cracks. */
enum { TW_LEAST_WELD = 2 };

typedef struct tw_surface {
  tw_material material;
  uint32_t outline; /* the first material that shares its outline */
} tw_surface;

typedef struct tw_object {
  tw_entry entry;
  tw_figure *figure;
  tw_span cells;
  tw_span shown; /* its cells, or none while it is hidden */
} tw_object;

/* The most cells on one body, and how many lattice cells they may lie from the origin of its frame. */
enum { TW_MAX_BODY_CELLS = 1 << 16, TW_BODY_REACH = 512 };

typedef struct tw_moving_def {
  bool dynamic; /* its one-way tiles get a hull too, to land on */
  bool centred; /* the frame's origin goes to the middle of the cells, even if they lie near where it is */
  double skin;  /* how far inside the chains the hull lies */
  double reach; /* the largest |x| and |y| in the frame, if that is less than TW_BODY_REACH cells */
} tw_moving_def;

/* What a terrain knows of the body that it may be on: see moving/moving.h. */
typedef struct tw_body_state {
  bool moving;
  tw_moving_def def;
  tw_pose pose;
  size_t cells;                     /* that are not empty, in all layers, if it moves */
  TW_ARRAY(struct tw_strip) strips; /* these two are the results of the last search for loose groups */
  TW_ARRAY(struct tw_loose_group) groups;
} tw_body_state;

struct tw_terrain {
  tw_allocator allocator;
  tw_terrain_def def;
  tw_point scale; /* the game's units in a lattice unit */
  tw_vec weld;
  tw_vec grain; /* a divisor of TW_UNIT that is at least min_segment long, or 0 */
  tw_vec notch;
  bool shaped;      /* whether anything but full lattice cells can occur */
  uint64_t serials; /* figures made so far */
  tw_span touched;  /* no lattice cell outside it has ever held anything */

  TW_ARRAY(tw_surface) surfaces;
  TW_ARRAY(tw_sheet *) sheets; /* in order of id */
  tw_index covers, objects;    /* sheets and objects, by the lattice cells that they reach */
  tw_index scopes;             /* sheets, by the cells of their own that they may hold */
  uint32_t next_sheet, next_object;

  TW_ARRAY(tw_edit) journal;
  bool journaling;
  tw_revisions revisions;

  tw_patches patches;
  struct tw_window *window; /* trace/'s working memory */
  tw_chunks chunks;
  tw_body_state body;
};

static inline tw_role tw_role_of(const tw_terrain *terrain, uint32_t material) {
  return terrain->surfaces.items[material].material.role;
}

static inline uint32_t tw_outline_of(const tw_terrain *terrain, uint32_t material) {
  return terrain->surfaces.items[material].outline;
}

/* How many cells beyond a chunk its pieces depend on. Squares need one, for their ghosts. With shapes, the
 * far end of a ghost's edge can be welded to the cell after that. */
static inline int tw_margin(const tw_terrain *terrain) {
  return terrain->shaped ? 2 : 1;
}

/* A length in map space, in lattice units. */
tw_status tw_to_units(const tw_terrain *terrain, tw_point length, tw_far *units);
/* Between the world and lattice units. */
tw_point tw_to_lattice(const tw_terrain *terrain, tw_point world);

static inline tw_point tw_to_world(const tw_terrain *terrain, tw_far units) {
  const tw_terrain_def *def = &terrain->def;
  double x = def->lattice_x + (double)units.x * def->cell_width / TW_UNIT;
  double y = def->lattice_y + (double)units.y * def->cell_height / TW_UNIT;
  return (tw_point){def->x + x, def->y + (def->y_up ? -1.0 : 1.0) * y};
}

/* A box of the world in lattice units, with its corners in order and cut to the lattice's limit. */
tw_status tw_box_to_lattice(const tw_terrain *terrain, tw_box world, tw_box *units);
/* The lattice cells that a box in lattice units meets; at least one. */
tw_span tw_cells_under(tw_box units);
/* The largest |x| or |y| in the world of these lattice cells. */
double tw_distance_out(const tw_terrain *terrain, tw_span cells);
/* Whether the chunks of these lattice cells lie within the limits. */
tw_status tw_check_extent(const tw_terrain *terrain, tw_span cells);
void tw_object_free(const tw_allocator *allocator, void *object);
/* Takes an object out of the terrain's geometry, or puts it back in its old place among the others. */
tw_status tw_show_object(tw_terrain *terrain, uint32_t id, bool shown);
/* TW_UNDEFINED if the terrain has cells, but has never been given a tile definition or an object. */
tw_status tw_check_defined(const tw_terrain *terrain);
/* Checks the shapes' points and materials. */
tw_status tw_check_shapes(const tw_terrain *terrain, const tw_shape *shapes, size_t count);

/* The lattice cells that anything reaches. Unlike a sheet's cover, this leaves out its empty margins. */
tw_span tw_occupied_cells(const tw_terrain *terrain);
/* Marks what the shapes of a sheet's cells reach. Cells without shapes get a new revision all the same. */
tw_status tw_mark_edited(tw_terrain *terrain, const tw_sheet *sheet, tw_span cells);
/* Fits a sheet's bounds to a change in these cells. */
void tw_fit_bounds(tw_sheet *sheet, tw_span changed);
/* Counts a moving terrain's cells afresh. */
void tw_recount_cells(tw_terrain *terrain);
/* TW_TOO_LARGE if the terrain moves, and has no room for the cells of this grid or for so many more. */
tw_status tw_check_room_for_grid(const tw_terrain *terrain, const tw_grid *grid);
tw_status tw_check_room_for_cells(const tw_terrain *terrain, int64_t more);

/* Sets the cells where the stencil is not empty. */
tw_status tw_terrain_paint(tw_terrain *terrain, uint32_t layer, const tw_grid *stencil, tw_cell cell);
/* Sets those cells of the sheet's layer whose origins lie within the circle, which is in map space. */
tw_status tw_terrain_fill_circle(tw_terrain *terrain, uint32_t sheet, tw_point centre, double radius,
                                 tw_cell cell);

#endif
