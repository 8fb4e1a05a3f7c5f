/* One query: what it moves or holds, what it may meet, and what it has met. The rules for meeting a shape or
 * a face are here, for terrain and bodies alike. */
#ifndef TW_QUERY_H
#define TW_QUERY_H

#include "../base/alloc.h"
#include "../contact/one_way.h"
#include "convex.h"

/* A convex area and its move. A ray is one point without a radius. */
typedef struct tw_probe {
  tw_point points[TW_CONVEX_POINTS];
  int count;
  double radius;
  tw_point centre, move;
  tw_box box;       /* around the area where it starts, slack included */
  tw_point inverse; /* of each part of the move, or 0 where it has none */
} tw_probe;

typedef enum tw_quest {
  TW_FIRST_HIT,
  TW_EVERY_HIT,
  TW_OVERLAPS, /* what reaches into the area */
  TW_TOUCHES,  /* the same, or only up to it */
  TW_FACES     /* every face near the area goes to `visit` */
} tw_quest;

#define TW_ONE_SHAPE UINT32_MAX

typedef struct tw_found {
  tw_hit hit;       /* with an owner on terrain */
  uint64_t id;      /* of the shape or the terrain */
  uint32_t sort;    /* a terrain's outline, or TW_ONE_SHAPE */
  double off, lean; /* from the area's centre; along the move. The least of each wins a tie */
  uint64_t place;   /* the order of cells; the last wins a tie */
} tw_found;

typedef struct tw_finds {
  TW_ARRAY(tw_found) list;
  tw_allocator allocator;
} tw_finds;

/* A bare face of a terrain, an edge of a shape, or a whole shape that is round, in the current frame. */
typedef struct tw_facet {
  tw_convex shape;
  tw_point normal; /* zero for a round shape */
  bool one_way;
  const tw_terrain *terrain;
  tw_owner owner; /* only its material where several share the cell; see tw_facet_owner */
} tw_facet;

typedef struct tw_query {
  tw_quest quest;
  tw_filter filter;
  double skin;     /* how deep an area may lie in a thin face and still be on top of it */
  tw_finds *finds; /* for every quest but TW_FIRST_HIT; without it, those only set `met` */
  tw_probe probe;  /* the caller sets its points, count, radius and move */
  void (*visit)(struct tw_query *query, const tw_facet *facet);

  double slack; /* a length that only rounding can account for */
  double tie;   /* the same as a fraction of the move */
  double limit; /* no hit beyond this fraction matters */
  bool met;     /* whether there is a hit */
  tw_found first;
  tw_status status;

  /* What is being searched, and the probe in its frame. */
  uint64_t id;
  tw_pose pose;
  const tw_probe *local;
  tw_probe moved;
} tw_query;

/* Completes a query whose first six fields are set. False if it can find nothing. */
bool tw_query_begin(tw_query *query);
/* Takes the probe into the frame of a body or a terrain. Hits come back out of it by themselves. */
void tw_query_enter(tw_query *query, tw_pose pose);
/* Puts the finds in order: hits nearest first, and overlaps by id and then as they were met. */
tw_status tw_query_end(tw_query *query);
void tw_finds_free(tw_finds *finds);

static inline bool tw_query_moves(const tw_query *query) {
  return query->quest == TW_FIRST_HIT || query->quest == TW_EVERY_HIT;
}

/* Makes the probe a box that does not move. */
static inline void tw_probe_box(tw_probe *probe, tw_box box) {
  const tw_point corners[] = {{box.x1, box.y1}, {box.x2, box.y1}, {box.x2, box.y2}, {box.x1, box.y2}};
  for (probe->count = 0; probe->count < 4; probe->count++)
    probe->points[probe->count] = corners[probe->count];
  probe->radius = 0;
  probe->move = (tw_point){0, 0};
}

static inline bool tw_is_ray(const tw_probe *probe) {
  return probe->count == 1 && probe->radius == 0;
}

static inline bool tw_filter_admits(const tw_filter *filter, uint32_t category, uint32_t mask, bool sensor) {
  return (filter->mask == TW_ANY_CATEGORY || filter->mask & category) &&
         (filter->category == TW_ANY_CATEGORY || filter->category & mask) && (filter->sensors || !sensor);
}

/* Narrows a range of fractions to where an extent that moves overlaps one that does not. */
static inline void tw_narrow(double least, double most, double inverse, double *from, double *to) {
  if (inverse == 0 && (least > 0 || most < 0)) *to = -1;
  if (inverse == 0) return;
  *from = tw_greater(*from, (inverse > 0 ? least : most) * inverse);
  *to = tw_lesser(*to, (inverse > 0 ? most : least) * inverse);
}

/* Whether the probe's box meets this one by the fraction `limit`. */
static inline bool tw_probe_nears(const tw_probe *probe, tw_box box, double limit) {
  double from = 0;
  tw_narrow(box.x1 - probe->box.x2, box.x2 - probe->box.x1, probe->inverse.x, &from, &limit);
  tw_narrow(box.y1 - probe->box.y2, box.y2 - probe->box.y1, probe->inverse.y, &from, &limit);
  return from <= limit;
}

typedef enum tw_backing {
  TW_BACKED,    /* by solid, or by nothing that can be met */
  TW_TWO_SIDED, /* by another face, as on an open line */
  TW_ONE_SIDED  /* a one-way top */
} tw_backing;

/* These test the probe in its current frame, and on success set a hit's fraction, point and normal.
 * A face has solid on the side of positive area. `up` is zero but for a one-way shape, and is not in the
 * frame. */
bool tw_hits_face(const tw_query *query, tw_face face, tw_backing backing, tw_hit *hit);
bool tw_faces_up(const tw_query *query, tw_point normal, tw_point up);
bool tw_hits_convex(const tw_query *query, const tw_convex *shape, tw_point up, tw_hit *hit);
bool tw_overlaps_convex(const tw_query *query, const tw_convex *shape);
/* Sets the point of the shape that is nearest to the probe's centre, and the normal there. Gives the
 * distance, which is 0 with a zero normal if the centre is inside. */
double tw_nearest_on(const tw_query *query, const tw_convex *shape, tw_hit *hit);

/* Keeps a hit of the current frame if the quest wants it. */
void tw_query_offer(tw_query *query, const tw_hit *hit, uint32_t sort, uint64_t place);

/* The tile or object behind a point of a facet. */
tw_owner tw_facet_owner(const tw_facet *facet, tw_point point);
/* A box around all that a terrain holds, in its own frame. */
tw_box tw_terrain_box(const tw_terrain *terrain);
/* Searches a terrain, in the current frame. */
void tw_query_terrain(tw_query *query, tw_terrain *terrain);

#endif
