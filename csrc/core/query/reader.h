/* Reads the patches of lattice cells near one place, quickly where one tile has a cell to itself. */
#ifndef TW_READER_H
#define TW_READER_H

#include "../model/state.h"

enum { TW_READER_SOURCES = 8 };

/* A sheet whose shapes keep to their own lattice cells, and what was last read from it. */
typedef struct tw_source {
  const tw_sheet *sheet;
  tw_far shift; /* from its cells to the lattice's */
  uint64_t page_key;
  const tw_page *page;
  tw_cell cell;
  tw_figure *figure;
} tw_source;

typedef struct tw_reader {
  tw_terrain *terrain;
  tw_span cover; /* nothing lies outside these cells */
  tw_source sources[TW_READER_SOURCES];
  tw_span mixed[TW_READER_SOURCES]; /* the cells that objects and other sheets reach */
  int source_count, mixed_count;
} tw_reader;

typedef struct tw_reading {
  const tw_patch *patch;   /* NULL for an empty cell */
  const tw_source *source; /* if the cell holds just one tile of it */
  tw_cell cell;
} tw_reading;

/* Prepares to read these cells. Patches stay valid until the next call, or the next use of the terrain. */
void tw_reader_focus(tw_reader *reader, tw_terrain *terrain, tw_span cells);
tw_status tw_read_mixed(tw_reader *reader, tw_far at, tw_reading *reading);
/* Whether these cells surely hold nothing. It costs by the pages there, not by the cells. */
bool tw_is_vacant(const tw_terrain *terrain, tw_span cells);

static inline bool tw_holds_cell(tw_span span, tw_far at) {
  return at.x >= span.low.x && at.x < span.high.x && at.y >= span.low.y && at.y < span.high.y;
}

static inline tw_figure *tw_source_figure(tw_source *source, tw_far at) {
  int32_t col = (int32_t)(at.x - source->shift.x), row = (int32_t)(at.y - source->shift.y);
  uint64_t key = tw_key(col, row) & ~((uint64_t)(TW_PAGE - 1) << 32 | (TW_PAGE - 1));
  if (key != source->page_key) {
    source->page_key = key;
    source->page = tw_cells_page(&source->sheet->cells, tw_page_of(col), tw_page_of(row));
  }
  tw_cell cell = source->page ? tw_page_get(source->page, tw_page_index(col, row)) : 0;
  if (!cell) return NULL;
  if (cell != source->cell) source->figure = tw_sheet_figure(source->sheet, source->cell = cell);
  return source->figure;
}

static TW_ALWAYS_INLINE tw_status tw_read(tw_reader *reader, tw_far at, tw_reading *reading) {
  tw_figure *alone = NULL;
  for (int i = 0; i < reader->mixed_count; i++)
    if (tw_holds_cell(reader->mixed[i], at)) return tw_read_mixed(reader, at, reading);
  for (int i = 0; i < reader->source_count; i++) {
    tw_figure *figure = tw_source_figure(&reader->sources[i], at);
    if (!figure) continue;
    if (alone) return tw_read_mixed(reader, at, reading);
    alone = figure;
    reading->source = &reader->sources[i];
    reading->cell = reader->sources[i].cell;
  }
  reading->patch = alone ? alone->alone : NULL;
  return alone && !alone->alone ? tw_resolve_alone(reader->terrain, alone, &reading->patch) : TW_OK;
}

#endif
