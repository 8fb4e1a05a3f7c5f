/* A navigator keeps the ground of one disc in step with a terrain, and with the bodies that stand on it.
 *
 *   survey    reads the squares, walls and costs in and around a chunk
 *   build     turns that into the chunk's cells and nodes
 *   navigator finds which chunks to survey again
 *   regions   says which nodes are connected
 *   path      searches, and straightens what it finds
 *   field     floods a copy of the ground */
#ifndef TW_NAVIGATOR_H
#define TW_NAVIGATOR_H

#include "../model/state.h"
#include "../query/space.h"
#include "ground.h"

/* A chunk and a ring of one cell. */
enum { TW_RINGED = TW_CHUNK + 2, TW_RINGED_NODES = TW_RINGED * TW_FINE };

typedef struct tw_survey {
  tw_vec corner;      /* the ring's first cell */
  int beyond;         /* how many more cells around the ring are within the disc's reach of it */
  uint64_t solid[64]; /* by row, from the first of those */
  bool has_costs, has_areas;
  float costs[TW_RINGED][TW_RINGED];             /* if it has any; 0 where nothing has one */
  bool inside[TW_RINGED_NODES][TW_RINGED_NODES]; /* if it has areas: the nodes within them */
  TW_ARRAY(tw_wall) walls;
  TW_ARRAY(uint32_t) listed; /* working memory, as are these */
  TW_ARRAY(double) gaps;
  tw_rough_cell cells[TW_CHUNK_CELLS];
} tw_survey;

struct tw_navigator {
  tw_ground ground; /* first, so that its atlas leads to the navigator */
  tw_terrain *terrain;
  tw_filter filter;
  TW_ARRAY(tw_cost) costs; /* in order of type, id and tile */
  double least_cost;
  tw_obstacles obstacles;            /* the caller may set these before any call */
  uint64_t revision, obstacle_state; /* as the atlas's epoch began */
  uint64_t changes;                  /* how often either has changed, or the costs */
  tw_span extent;                    /* the cells around all that it sees, */
  uint64_t extent_epoch;             /* in this epoch */
  tw_survey survey;
  TW_ARRAY(tw_vec) stack; /* working memory */
};

/* Starts a call: takes note of any change to what the navigator sees, by raising the atlas's epoch. */
void tw_navigator_look(tw_navigator *navigator);
/* The cells that the best way between two nodes keeps to. Beyond them lies only endless open ground. */
tw_span tw_search_bounds(tw_navigator *navigator, tw_vec a, tw_vec b);
/* Drops all that it has built. */
void tw_navigator_forget(tw_navigator *navigator);

int tw_compare_costs(const void *left, const void *right);
/* How many cells around a chunk its survey reads. */
int tw_survey_margin(const tw_ground *ground);
/* The box in the world around these lattice cells. */
tw_box tw_world_box(const tw_ground *ground, tw_span cells);
/* Fills the navigator's survey, for the chunk that starts at this cell. */
tw_status tw_survey_chunk(tw_navigator *navigator, tw_vec first, bool has_obstacles);
/* Makes a chunk of an area match the survey, but for the area's columns and its count of nodes. */
tw_status tw_build_chunk(tw_navigator *navigator, tw_area *area, tw_area_chunk *chunk);

/* Whether two nodes are connected: TW_FOUND or TW_UNREACHABLE. With `explore` false it looks at nothing new,
 * and gives TW_BLOCKED if it cannot tell. */
tw_outcome tw_connection(tw_navigator *navigator, const tw_foothold *a, const tw_foothold *b, bool explore);
/* TW_NOT_FINITE unless the point is a place. */
static inline tw_status tw_check_place(tw_point point) {
  return isfinite(point.x) && isfinite(point.y) ? TW_OK : TW_NOT_FINITE;
}

size_t tw_field_weight(const tw_field *field);
/* As tw_terrain_visible, for a terrain at a pose. A space, if not NULL, adds its still bodies, and must hold
 * the terrain as one of them unless that moves. */
tw_status tw_find_visible(tw_terrain *terrain, tw_pose pose, tw_space *space, tw_point eye, double radius,
                          tw_filter filter, tw_route *polygon);

#endif
