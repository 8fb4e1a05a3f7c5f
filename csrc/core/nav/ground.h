/* Where a disc can be on a terrain, as a graph. Each lattice cell is one of three kinds:
 *
 *   solid   one full square
 *   open    it has one node, at its centre, joined to its open neighbours as a grid's cells are
 *   rough   a wall comes within the radius of it. It has 4 x 4 nodes, joined wherever the disc can pass
 *
 * Squares make no cell rough for a disc that fits in one cell, since the centres then miss no way. So the
 * usual level is searched as fast as a grid, and only slopes, objects, bodies and wide discs pay for detail.
 * An open cell that costs 1 is even, and an even one beside a rough or a dear one is a gate: searches jump
 * over even cells as far as a gate, and take single steps from there.
 *
 * Lengths are in cell widths, from the lattice's origin, with y down. */
#ifndef TW_GROUND_H
#define TW_GROUND_H

#include "jump.h"

enum { TW_CELL_NODES = TW_FINE * TW_FINE, TW_CHUNK_CELLS = TW_CHUNK * TW_CHUNK };
enum { TW_AREA_SIDE = TW_SECTOR / TW_CHUNK, TW_AREA_CHUNKS = TW_AREA_SIDE * TW_AREA_SIDE };

/* Direction d + 4 is the opposite of d, and the even ones are straight. */
static const tw_vec TW_DIRECTIONS[8] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

/* All within `radius` of a segment. */
typedef struct tw_wall {
  tw_point a, b;
  double radius;
} tw_wall;

typedef struct tw_rough_cell {
  uint8_t links[TW_CELL_NODES]; /* a bit for each direction; 0 where there is no node */
  uint32_t first, count;        /* in `listed`: the walls that matter within a quarter of a cell of it */
} tw_rough_cell;

/* What a chunk with rough or dear cells needs besides bits. One block, which never changes: fields share it.
 */
typedef struct tw_detail {
  uint32_t refs, rough_count;
  float costs[TW_CHUNK_CELLS];
  uint8_t numbers[TW_CHUNK_CELLS]; /* of the rough cells */
  tw_rough_cell *cells;
  uint32_t *listed;
  tw_wall walls[];
} tw_detail;

typedef struct tw_area_chunk {
  uint32_t solid[TW_CHUNK + 2]; /* by row, with a ring of its neighbours' cells */
  uint32_t first_rough;         /* how many rough cells the chunks before it have */
  tw_detail *detail;            /* or NULL */
  uint64_t digest;              /* of what it was built from; 0 before that */
} tw_area_chunk;

/* A sector of the ground. */
typedef struct tw_area {
  tw_sector sector;
  tw_bit_lines gates;
  uint64_t open[TW_SECTOR], rough[TW_SECTOR];
  tw_area_chunk chunks[TW_AREA_CHUNKS];
  uint32_t node_count;
  uint64_t revision, obstacles; /* a navigator's: the terrain's revision, and a digest of the bodies here */
  struct tw_labels *labels;     /* a navigator's, or NULL: see regions.c */
  double *costs;                /* a field's: from each node to the goal */
} tw_area;

typedef struct tw_ground {
  tw_atlas atlas;
  tw_point origin, size; /* of the lattice and its cells, in the world. The height is negative with y_up */
  double height;         /* of a cell */
  double radius;
  tw_strides strides;
} tw_ground;

/* Rounding must not keep a disc out of a gap that it just fits. */
#define TW_GIVE 1e-9

/* Frees what a tw_area holds. */
void tw_area_release(const tw_allocator *allocator, tw_sector *sector);
void tw_detail_release(const tw_allocator *allocator, tw_detail *detail);
void tw_ground_close(tw_ground *ground);
/* About how much memory it holds. */
size_t tw_ground_weight(const tw_ground *ground);

static inline tw_area *tw_area_of(tw_ground *ground, tw_vec cell) {
  return (tw_area *)tw_sector_of(&ground->atlas, cell.x, cell.y);
}

static inline const tw_area_chunk *tw_chunk_of(const tw_area *area, tw_vec cell) {
  return &area->chunks[(cell.y & TW_IN_SECTOR) / TW_CHUNK * TW_AREA_SIDE +
                       (cell.x & TW_IN_SECTOR) / TW_CHUNK];
}

static inline int tw_in_chunk(tw_vec cell) {
  return (cell.y & (TW_CHUNK - 1)) * TW_CHUNK + (cell.x & (TW_CHUNK - 1));
}

static inline int tw_in_cell(tw_vec node) {
  return (node.y & (TW_FINE - 1)) * TW_FINE + (node.x & (TW_FINE - 1));
}

static inline tw_vec tw_node_in(tw_vec cell, int index) {
  return (tw_vec){cell.x * TW_FINE + index % TW_FINE, cell.y * TW_FINE + index / TW_FINE};
}

/* NULL unless the cell is rough. */
static inline const tw_rough_cell *tw_rough_at(const tw_area *area, tw_vec cell) {
  if (!tw_has_cell(area->rough, cell.x, cell.y)) return NULL;
  const tw_detail *detail = tw_chunk_of(area, cell)->detail;
  return &detail->cells[detail->numbers[tw_in_chunk(cell)]];
}

/* A node's number in its area: the open cells come first, row by row. */
static inline uint32_t tw_node_number(const tw_area *area, tw_vec node) {
  tw_vec cell = tw_cell_of(node);
  if (!tw_has_cell(area->rough, cell.x, cell.y))
    return (uint32_t)((cell.y & TW_IN_SECTOR) * TW_SECTOR + (cell.x & TW_IN_SECTOR));
  const tw_area_chunk *chunk = tw_chunk_of(area, cell);
  uint32_t rough = chunk->first_rough + chunk->detail->numbers[tw_in_chunk(cell)];
  return TW_SECTOR * TW_SECTOR + rough * TW_CELL_NODES + (uint32_t)tw_in_cell(node);
}

static inline tw_point tw_node_position(const tw_ground *ground, tw_vec node) {
  return (tw_point){(double)node.x / TW_FINE, (double)node.y / TW_FINE * ground->height};
}

static inline tw_point tw_to_ground(const tw_ground *ground, tw_point world) {
  tw_point way = tw_minus(world, ground->origin);
  return (tw_point){way.x / ground->size.x, way.y / ground->size.y * ground->height};
}

static inline tw_point tw_from_ground(const tw_ground *ground, tw_point point) {
  return (tw_point){ground->origin.x + point.x * ground->size.x,
                    ground->origin.y + point.y / ground->height * ground->size.y};
}

/* From the nearest point of a segment to `point`. */
static inline tw_point tw_off_segment(tw_point a, tw_point b, tw_point point) {
  tw_point along = tw_minus(b, a), off = tw_minus(point, a);
  double ahead = tw_inner(off, along), length = tw_inner(along, along);
  return ahead <= 0 ? off : ahead >= length ? tw_minus(point, b) : tw_along(off, along, -ahead / length);
}

/* Whether a disc can go from `a` to `b` past one wall. */
bool tw_passes(const tw_wall *wall, double radius, tw_point a, tw_point b);
/* What it costs the disc to go straight from `a` to `b`, or infinity if a wall is in the way. */
double tw_travel(tw_ground *ground, tw_point a, tw_point b);

typedef struct tw_step {
  tw_area *area;
  tw_vec node;
  double cost;
} tw_step;

enum { TW_MOST_STEPS = 4 + 4 * TW_FINE };

/* Lists a node's neighbours. The diagonal steps between open cells connect nothing, and can be left out. */
int tw_steps_from(tw_ground *ground, tw_area *area, tw_vec node, bool diagonal, tw_step *steps);

/* A place where the disc fits, and a node that it can go straight to from there. */
typedef struct tw_foothold {
  tw_point place;
  bool moved; /* from where it was asked for */
  tw_vec node;
  tw_area *area;
} tw_foothold;

/* At a point of the world, or else at the nearest place within a cell. False if there is none. */
bool tw_find_foothold(tw_ground *ground, tw_point world, tw_foothold *foothold);

#endif
