/* What an upright box or capsule has under its feet, at its sides and over its head, found in one search.
 * Each sense is a side of the box that is pushed outwards until it meets a face.
 *
 *            head
 *          +------+ . . +
 *     left |      | right
 *          +--+---+ . . +
 *     ground, middle   ahead */
#ifndef TW_SENSES_H
#define TW_SENSES_H

#include "space.h"

typedef enum tw_sense {
  TW_GROUND,
  TW_MIDDLE,
  TW_AHEAD,
  TW_LEFT_WALL,
  TW_RIGHT_WALL,
  TW_HEAD,
  TW_SENSES
} tw_sense;

typedef struct tw_senses_def {
  uint64_t body;
  tw_box box;    /* in the body's frame */
  double radius; /* of its corners */
  tw_filter filter;
  double meter;
  double down;     /* 1 if the feet point along y, else -1 */
  tw_point reach;  /* how far to look beyond the sides, and beyond the feet and the head */
  double dx;       /* to the place of TW_AHEAD */
  double flattest; /* the upward part of the normal of the steepest ground */
  bool dropping;   /* whether to ignore one-way platforms */
} tw_senses_def;

typedef struct tw_sensed {
  double gap; /* negative for ground that is higher than the feet, and infinite if there is nothing */
  tw_point normal;
  uint64_t id; /* of the shape or the terrain */
  tw_owner owner;
  bool one_way;
} tw_sensed;

/* `centre` receives the middle of the box. */
tw_status tw_sense_around(tw_space *space, const tw_senses_def *def, tw_point *centre,
                          tw_sensed sensed[TW_SENSES]);

#endif
