/* Sheets of cells, and where their figures fall on the lattice. */
#ifndef TW_SHEET_H
#define TW_SHEET_H

#include "../base/cells.h"
#include "../lattice/index.h"
#include "figure.h"

enum { TW_FLIPS = 16 };

/* A tile's figures, by the four flip bits. Flips that cannot differ share one. */
typedef struct tw_kind {
  tw_cell flips;    /* the bits that matter */
  uint32_t sharers; /* the pieces' sheets that have it too */
  tw_figure *figures[TW_FLIPS];
} tw_kind;

typedef struct tw_sheet {
  uint32_t id;
  tw_sheet_def def;
  tw_far origin, col_step, row_step, shift;
  bool aligned;     /* its cells are lattice cells */
  tw_table kinds;   /* by tile */
  tw_table anchors; /* the tiles that hold their group in place, as keys */
  tw_span reach;    /* of all its figures, in units from a cell's origin */
  tw_cells cells;
  tw_cells draft; /* the pages of an edit under way */
  tw_span loaded; /* around the grids that it was given */
  tw_span bounds; /* around those, and the cells that edits have put beyond them */
  tw_span cover;  /* the lattice cells that those reach */
  tw_span scope;  /* the cells that it may hold: for a room, that and what was loaded */
  tw_entry by_cover, by_scope;
  tw_cells source; /* its cells before any edit, if they were kept: see history.h */
} tw_sheet;

static const tw_span TW_ALL_CELLS = {{-TW_MAX_COORD, -TW_MAX_COORD}, {TW_MAX_COORD + 1, TW_MAX_COORD + 1}};

/* The cells of the page with this key. */
static inline tw_span tw_page_span(uint64_t key) {
  return tw_span_scale(tw_span_at(tw_key_col(key), tw_key_row(key)), TW_PAGE);
}

/* A figure at a place. */
typedef struct tw_stamp {
  tw_figure *figure;
  tw_far at;
  tw_owner owner; /* without its material */
} tw_stamp;

typedef tw_status (*tw_stamp_visitor)(void *context, const tw_stamp *stamp);
typedef tw_status (*tw_span_visitor)(void *context, tw_span cells);

/* NULL for an unknown id. */
tw_sheet *tw_find_sheet(const tw_terrain *terrain, uint32_t id);
void tw_sheet_free(const tw_allocator *allocator, void *item);
/* Files the sheet anew, after a change to its reach or to what was loaded. */
void tw_sheet_refile(tw_terrain *terrain, tw_sheet *sheet);
/* The next sheet of a layer, in a search of the terrain's `scopes`. */
static inline tw_sheet *tw_next_in_layer(tw_near *search, uint32_t layer) {
  tw_sheet *sheet = tw_next(search);
  while (sheet && sheet->def.layer != layer) sheet = tw_next(search);
  return sheet;
}
/* Whether the sheet can hold these cells within the limits. */
tw_status tw_check_cells(const tw_terrain *terrain, const tw_sheet *sheet, tw_span cells);
/* Reads at most a page's width of a layer. Where sheets overlap, the latest that is not empty counts. */
void tw_read_layer(const tw_terrain *terrain, uint32_t layer, int32_t col, int32_t row, int32_t count,
                   tw_cell *out);
/* As tw_terrain_define, but the sheet may have cells, provided that none of them is this tile. */
tw_status tw_define_unused(tw_terrain *terrain, uint32_t sheet, uint32_t tile, const tw_tile_def *def,
                           double *welded);
/* NULL for a cell without shapes. */
tw_figure *tw_sheet_figure(const tw_sheet *sheet, tw_cell cell);
tw_far tw_cell_origin(const tw_sheet *sheet, int64_t col, int64_t row);
/* The lattice cells that these cells of the sheet can reach. */
tw_span tw_sheet_cover(const tw_sheet *sheet, tw_span cells);
/* The lattice cells that they lie on, whatever shapes they have. */
tw_span tw_sheet_place(const tw_sheet *sheet, tw_span cells);
/* The sheet's cells that can reach these lattice cells. */
tw_span tw_sheet_range(const tw_sheet *sheet, tw_span cells);

/* Visits the stamps that reach these lattice cells, lowest first: each sheet in row-major order, then
 * objects. */
tw_status tw_each_stamp(const tw_terrain *terrain, tw_span cells, tw_stamp_visitor visit, void *context);
/* Visit spans of lattice cells that together hold all of a sheet, or everything. */
tw_status tw_each_page(const tw_sheet *sheet, tw_span_visitor visit, void *context);
tw_status tw_each_occupied(const tw_terrain *terrain, tw_span_visitor visit, void *context);

#endif
