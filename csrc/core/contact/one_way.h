/* The one-way rule: which contacts between a body and one-way faces hold.
 *
 * A contact holds when it pushes up, and the body came from above: its feet were no more than 2 cm under the
 * face when this step or the last one started, or it stood on the same line in the last step and its centre
 * is still above. The last step counts because an engine may see a falling body only once it has sunk in.
 * Feet that are still rising through the face are let go, or a jump would be reported as a landing. */
#ifndef TW_ONE_WAY_H
#define TW_ONE_WAY_H

#include "../base/plane.h"

/* A circle, or a vertex with radius 0. A body's outline is a list of these in its own frame. */
typedef struct tw_disc {
  double x, y, radius;
} tw_disc;

typedef struct tw_face {
  tw_point a, b;
} tw_face;

enum { TW_HELD_FACES = 4 };

typedef struct tw_held {
  int count;
  tw_face faces[TW_HELD_FACES];
} tw_held;

/* The memory of one body. It starts zeroed; the caller sets and owns the outline. Lengths are metres. */
typedef struct tw_one_way {
  const tw_disc *outline;
  size_t count;
  bool placed; /* whether the poses are known */
  tw_pose now, before;
  double sunk_now, sunk_before; /* how deep in the ground it was at those poses */
  bool stood;                   /* whether a face has held it up in this step */
  tw_face stood_on;             /* the one that it was deepest in */
  tw_face footing;              /* the last such face before this step, which counts for some more */
  int footing_steps;
  bool rose_now, rose_before; /* whether its feet were rising through a face */
  bool drop_asked, dropping;
  bool was_held; /* whether `held_before` has faces. Most steps read nothing past the next count */
  int drop_steps;
  tw_held held_now, held_before;
  tw_pose drop_from;
} tw_one_way;

/* Gives the body's pose before a step in which it is awake. */
void tw_one_way_step(tw_one_way *body, tw_pose pose);
/* Forgets where the body has been, as after a teleport. */
void tw_one_way_reset(tw_one_way *body);
/* Lets the body fall through what it stands on at the next step. */
void tw_one_way_drop(tw_one_way *body);
/* Whether a contact holds. The face is in the world, and `normal` points from it towards the body. */
bool tw_one_way_accepts(tw_one_way *body, tw_face face, tw_point normal, bool y_up);

/* ---- For platforms that move ---- */

/* The same for a face of another body, whose `platform` has been given its poses too. The face is given as it
 * lies when that body is at `at`. */
bool tw_one_way_accepts_on(tw_one_way *body, const tw_one_way *platform, tw_pose at, tw_face face,
                           tw_point normal, bool y_up);

/* ---- For an engine that lets a landing sink in by more than the margin ---- */

/* Notes a contact with terrain that holds, so that the body is measured from the surface that it is in. */
void tw_one_way_sink(tw_one_way *body, tw_face face, tw_point normal, double depth, bool y_up);
/* Whether a solid face is a wall that the body belongs on top of: one beside the platform that it is on, or
 * one across a gap and level with its floor. `ghosts` are the vertices before and after the face, and
 * `reached` is the body's position if nothing stops it. */
bool tw_one_way_clears(const tw_one_way *body, tw_point reached, tw_face wall, tw_face ghosts,
                       tw_point normal, bool y_up);

#endif
