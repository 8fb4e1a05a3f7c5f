/* What the binding needs from one version of Box2D. Lengths are metres. Nothing here checks its arguments or
 * knows of Lua: the binding has checked everything first. */
#ifndef TWB_BACKEND_H
#define TWB_BACKEND_H

#include "../core/contact/one_way.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct twb_backend twb_backend;

/* A body or a shape in the engine. */
typedef union twb_handle {
  void *pointer;
  uint64_t bits;
} twb_handle;

/* Laid out as b2Vec2 is. */
typedef struct twb_vec {
  float x, y;
} twb_vec;

typedef enum twb_type { TWB_STATIC, TWB_KINEMATIC, TWB_DYNAMIC } twb_type;

typedef struct twb_body_def {
  twb_type type;
  double x, y, angle;
  bool restrained; /* from turning far in one step, where the engine lets bodies do that */
} twb_body_def;

typedef enum twb_kind { TWB_CIRCLE, TWB_POLYGON, TWB_CHAIN, TWB_CAPSULE } twb_kind;

/* A circle's centre, a capsule's two, a convex polygon of positive area, or a chain between its two ghosts.
 */
typedef struct twb_geometry {
  twb_kind kind;
  twb_vec *points;
  int count;
  float radius;
  twb_vec centroid; /* of a polygon */
  float thickness;  /* from the centre to the nearest side */
} twb_geometry;

/* What an engine's shape stands for: one of the game's shapes, or all the pieces of one terrain material. */
typedef struct twb_part {
  float friction, restitution;
  float belt_speed; /* as Box2D takes it: anticlockwise with y down */
  uint16_t category, mask;
  bool sensor, one_way, y_up;
  const tw_disc *outline; /* of a one-way shape that is not a chain */
  size_t outline_count;
  uint64_t id;               /* of the shape or the terrain */
  struct twb_body *body;     /* NULL on static terrain */
  struct twb_ground *ground; /* NULL elsewhere */
  uint32_t material;
} twb_part;

/* Linear and angular: a velocity, or a force and its torque. */
typedef struct twb_motion {
  double x, y, turn;
} twb_motion;

typedef struct twb_body {
  uint64_t id;
  twb_handle handle;
  twb_type type;
  double reach;    /* no shape has ever been further from the body's origin */
  float thickness; /* nor any solid one thinner, from its centre to its nearest side */
  size_t slot;     /* in the engine's list of its type */
  struct twb_shape *shapes;
  struct twb_ground *ground; /* on a tile body */
  bool restrained;           /* as in its definition; such a body may have a joint off its centre */
  size_t joints;
  tw_point centre;   /* of mass, in its own frame */
  twb_motion motion; /* as the step began */
  twb_motion force;  /* applied since the last one */
  tw_one_way one_way;
} twb_body;

typedef enum twb_joint_type {
  TWB_DISTANCE,
  TWB_REVOLUTE,
  TWB_PRISMATIC,
  TWB_WELD,
  TWB_WHEEL,
  TWB_MOUSE
} twb_joint_type;

/* As tileweld.DriverJoint. */
typedef struct twb_joint_def {
  twb_joint_type type;
  twb_vec anchor, other_anchor, axis;
  float reference, length, lower, upper, max_force;
  float hertz, damping_ratio, stiffness, damping;
  bool rope, limited, collide;
} twb_joint_def;

/* One side of an overlap. */
typedef struct twb_extent {
  const twb_part *part;
  bool segment;
  tw_point a, b; /* the ends of a chain's segment, or else the corners of the bounding box */
} twb_extent;

/* ---- Calls from a backend, during the functions that take a `listener` ---- */

typedef struct twb_listener twb_listener;

/* Whether the filters let two parts of different bodies collide or overlap. */
bool twb_may_meet(const twb_part *a, const twb_part *b);
/* Whether a shape, a chain or not, leaves its meetings with the other to the rest of its tile body. */
bool twb_stands_aside(const twb_part *part, bool chain, const twb_part *other);
/* Whether a one-way face holds a shape. `normal` points towards the shape. */
bool twb_holds(const twb_part *platform, const twb_part *visitor, tw_face face, tw_point normal);
/* Whether a contact in which neither is a chain holds, if either is one-way. `normal` points towards `b`, and
 * `depth` is how far they overlap. */
bool twb_convex_holds(const twb_part *a, const twb_part *b, tw_point normal, double depth);
/* The same for any face of terrain, on an engine where the shape may have sunk in by `depth`. */
bool twb_holds_sunk(const twb_part *ground, const twb_part *visitor, tw_point reached, tw_face face,
                    tw_face ghosts, tw_point normal, double depth);
/* `normal` points from `a` towards `b`. */
void twb_on_contact(twb_listener *listener, const twb_part *a, const twb_part *b, tw_face points,
                    tw_point normal);
void twb_on_overlap(twb_listener *listener, const twb_extent *a, const twb_extent *b);
void twb_on_no_memory(twb_listener *listener);

/* ---- Calls to a backend ---- */

void twb_version(int *major, int *minor, int *revision);
/* NULL if there is no room for another world. */
twb_backend *twb_open(double gravity_x, double gravity_y);
void twb_close(twb_backend *backend);
void twb_set_gravity(twb_backend *backend, double x, double y);

twb_handle twb_add_body(twb_backend *backend, const twb_body_def *def);
void twb_remove_body(twb_backend *backend, twb_handle body);
/* The part must outlive the shape. */
twb_handle twb_add_shape(twb_handle body, const twb_geometry *geometry, twb_part *part);
void twb_remove_shape(twb_handle shape, twb_kind kind);
/* `inertia` is about the centre of mass. */
void twb_set_mass(twb_handle body, double mass, tw_point centre, double inertia);

tw_pose twb_pose(twb_handle body);
void twb_set_pose(twb_handle body, double x, double y, double angle);
twb_motion twb_velocity(twb_handle body);
void twb_set_velocity(twb_handle body, twb_motion velocity);
void twb_apply_force(twb_handle body, twb_motion force);
/* Sets one of world/properties.lua's, and does nothing for another name. A flag is 0 or 1. */
void twb_set_property(twb_handle body, const char *name, float value);
bool twb_is_awake(twb_handle body);
void twb_set_awake(twb_handle body, bool awake);

twb_handle twb_add_joint(twb_backend *backend, twb_handle body, twb_handle other, const twb_joint_def *def);
void twb_remove_joint(twb_handle joint);
/* A force of 0 turns it off. Does nothing to a type without a motor. */
void twb_set_motor(twb_handle joint, twb_joint_type type, float speed, float force);
void twb_set_target(twb_handle joint, twb_vec target);
/* Called before a step for each dynamic body that is restrained and has joints. */
void twb_inspect_joints(twb_backend *backend, const twb_body *body, double dt);
/* Says whether the next step's forces must be exact, and gives the number of equal parts to take it in. */
int twb_split_steps(twb_backend *backend, bool split, double dt);
/* Puts a body at rest, and clears all that an overflow may have left in it. */
void twb_put_back(twb_backend *backend, twb_handle body, double x, double y, double angle);
/* On its `body`, in the last step. */
tw_point twb_joint_force(twb_handle joint, double dt);

/* Together these report all that touches in a step. The first is called for each sleeping dynamic body, and
 * the last two for each dynamic body, overlaps only while there are sensors. `lift_speed` is that of the
 * fastest point of any kinematic body, or -1 if there are none. */
void twb_before_step(twb_handle body, twb_listener *listener);
void twb_step(twb_backend *backend, double dt, double lift_speed, twb_listener *listener);
void twb_after_step(twb_backend *backend, const twb_body *body, twb_listener *listener);
void twb_find_overlaps(twb_backend *backend, twb_handle body, twb_listener *listener);

/* Wakes at least the dynamic bodies that meet the box. */
void twb_wake_box(twb_backend *backend, tw_box box);

#ifdef __cplusplus
}
#endif

#endif
