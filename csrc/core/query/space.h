/* A copy of a world's shapes and terrains, for queries. With it a query never enters the physics engine, so
 * it cannot disturb the simulation and gives the same answer on every engine.
 *
 * One tree holds the bodies, and each body has a tree of its shapes in its own frame. Ids are the caller's.
 */
#ifndef TW_SPACE_H
#define TW_SPACE_H

#include "../base/table.h"
#include "tree.h"

typedef struct tw_space_shape {
  const tw_point *points; /* as a tw_convex has them, or a chain's without ghosts */
  size_t count;
  double radius;
  bool chain, sensor;
  tw_point up; /* zero but for a one-way shape; it does not turn with the body */
  uint32_t category, mask;
} tw_space_shape;

typedef struct tw_space_terrain {
  uint64_t id;
  struct tw_space_body *body;
} tw_space_terrain;

enum { TW_SPACE_CHANGES = 256 };

/* It starts zeroed but for the allocator. */
typedef struct tw_space {
  tw_allocator allocator;
  tw_table bodies, shapes;
  tw_tree tree;
  TW_ARRAY(tw_space_terrain) terrains;
  uint64_t queries, still_query; /* how many there have been, and the last that was of still bodies alone */
  uint64_t versions;
  uint64_t revision;                /* how many changes there have been to what is still */
  tw_box changes[TW_SPACE_CHANGES]; /* around the last of those, in a ring: revision r is at r % its length */
} tw_space;

void tw_space_free(tw_space *space);

/* Adds or moves a body. One that is not enabled is never met. */
tw_status tw_space_set_body(tw_space *space, uint64_t id, tw_pose pose, bool enabled);
/* These three do nothing for an unknown id. A body takes its shapes and its terrain with it. */
void tw_space_move_body(tw_space *space, uint64_t id, tw_pose pose);
void tw_space_remove_body(tw_space *space, uint64_t id);
void tw_space_remove_shape(tw_space *space, uint64_t id);
/* Adds a shape to a known body, in place of any with that id. */
tw_status tw_space_set_shape(tw_space *space, uint64_t id, uint64_t body_id, const tw_space_shape *def);
/* Puts a terrain in a known body's frame. `terrain` must outlive the body, and may come to hold NULL. */
tw_status tw_space_add_terrain(tw_space *space, uint64_t id, uint64_t body, tw_terrain *const *terrain);

/* Hides a body from the next query. Gives its pose, or NULL for an unknown id. */
const tw_pose *tw_space_ignore(tw_space *space, uint64_t id);
/* Hides every body that is not still from the next query. */
void tw_space_ignore_moving(tw_space *space);
/* Runs a query from beginning to end. TW_TOUCHES leaves terrain out. */
tw_status tw_space_ask(tw_space *space, tw_query *query);

/* ---- What stands still, and so is worth planning round ---- */

/* No body is still at first. Does nothing for an unknown id. */
void tw_space_set_still(tw_space *space, uint64_t id, bool still);
/* Adds the edits of still terrains to the changes, and gives the revision. */
uint64_t tw_space_revise(tw_space *space);

/* The still bodies of a space, if there is one, and some others. Of those, every shape counts. */
typedef struct tw_obstacles {
  tw_space *space;
  const uint64_t *avoided;
  size_t count;
} tw_obstacles;

/* A terrain, or else a convex shape or a stretch of a chain, in its body's frame. */
typedef struct tw_obstacle {
  tw_pose pose;
  uint64_t version; /* of the body: new in its space after each change */
  tw_terrain *terrain;
  tw_convex part;
  bool chain;
} tw_obstacle;

typedef void tw_obstacle_visitor(void *context, const tw_obstacle *obstacle);

/* A number that changes whenever an obstacle does. */
uint64_t tw_obstacle_state(const tw_obstacles *obstacles);
/* Visits those near a box, some perhaps twice. The filter is for the shapes of still bodies. */
void tw_each_obstacle(const tw_obstacles *obstacles, tw_box box, const tw_filter *filter,
                      tw_obstacle_visitor *visit, void *context);

#endif
