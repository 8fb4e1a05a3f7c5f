/* What the files of the backend for Box2D 3.1 share. */
#ifndef TWB_V3_1_COMMON_H
#define TWB_V3_1_COMMON_H

#ifndef NDEBUG
#define NDEBUG /* or Box2D's inline functions call an assertion handler that its release build lacks */
#endif

#include "../../core/base/alloc.h"
#include "../backend.h"

#include <box2d/box2d.h>
#include <math.h>

#define SUB_STEPS 4
#define TOP_SPEED 400.0f

/* Box2D searches the world once a step for each of its sensors, and a map can have thousands. Ours are plain
 * shapes that collide with nothing, and the bodies search for them. These bits lie above the game's 16. */
#define IS_SOLID (UINT64_C(1) << 32)
#define IS_SENSOR (UINT64_C(1) << 33)
#define IS_QUERY (UINT64_C(1) << 34)

struct twb_backend {
  b2WorldId world;
  float dt;          /* of the last step */
  float lift_travel; /* the furthest that a point of a kinematic body went in it; -1 if there are none */
  bool ran_away;     /* whether it left a body past the speed limit */
  bool strained;     /* whether the next step may turn a joint's arm far */
  bool split;        /* whether each step stands for one sub-step */
  TW_ARRAY(b2ContactData) contacts;
  TW_ARRAY(b2ShapeId) shapes;
};

static inline b2BodyId body_of(twb_handle handle) {
  return b2LoadBodyId(handle.bits);
}

static inline const twb_part *part_of(b2ShapeId shape) {
  return b2Shape_GetUserData(shape);
}

static inline b2Vec2 vec(double x, double y) {
  return (b2Vec2){(float)x, (float)y};
}

static inline tw_point point(b2Vec2 v) {
  return (tw_point){v.x, v.y};
}

/* b2MakeRot is only good to a thousandth. */
static inline b2Rot rotation(double angle) {
  return (b2Rot){(float)cos(angle), (float)sin(angle)};
}

static inline b2Transform transform_of(b2ShapeId shape) {
  return b2Body_GetTransform(b2Shape_GetBody(shape));
}

static inline tw_face face_at(b2Transform transform, b2Vec2 a, b2Vec2 b) {
  return (tw_face){point(b2TransformPoint(transform, a)), point(b2TransformPoint(transform, b))};
}

static inline tw_face segment_of(b2ShapeId shape) {
  b2Segment segment = b2Shape_GetChainSegment(shape).segment;
  return face_at(transform_of(shape), segment.point1, segment.point2);
}

/* A shape's points, placed by `at`. */
static inline b2ShapeProxy proxy_at(b2ShapeId shape, b2Transform at) {
  if (b2Shape_GetType(shape) == b2_circleShape) {
    b2Circle circle = b2Shape_GetCircle(shape);
    return b2MakeOffsetProxy(&circle.center, 1, circle.radius, at.p, at.q);
  }
  if (b2Shape_GetType(shape) == b2_chainSegmentShape) {
    b2Segment segment = b2Shape_GetChainSegment(shape).segment;
    return b2MakeOffsetProxy((b2Vec2[]){segment.point1, segment.point2}, 2, 0, at.p, at.q);
  }
  if (b2Shape_GetType(shape) == b2_capsuleShape) {
    b2Capsule capsule = b2Shape_GetCapsule(shape);
    return b2MakeOffsetProxy((b2Vec2[]){capsule.center1, capsule.center2}, 2, capsule.radius, at.p, at.q);
  }
  b2Polygon polygon = b2Shape_GetPolygon(shape);
  return b2MakeOffsetProxy(polygon.vertices, polygon.count, 0, at.p, at.q);
}

/* Whether a joint keeps the two from colliding. */
bool twb_are_joined(b2BodyId a, b2BodyId b);

static inline bool are_joined(b2ShapeId a, b2ShapeId b) {
  const twb_body *body = part_of(a)->body;
  return body && body->joints > 0 && twb_are_joined(b2Shape_GetBody(a), b2Shape_GetBody(b));
}

/* Lists a body's shapes in `backend->shapes`, and gives their count, or -1 without the memory. */
int twb_list_shapes(twb_backend *backend, b2BodyId body);
/* Whether a contact of these two holds. `normal` points towards the second. */
bool twb_accepts(b2ShapeId first, b2ShapeId second, b2Vec2 normal, double depth);
/* Moves a body back to what it should have hit in the last step, which it began `depth` inside
 * something. False without the memory. */
bool twb_review_step(twb_backend *backend, const twb_body *body, float depth);

#endif
