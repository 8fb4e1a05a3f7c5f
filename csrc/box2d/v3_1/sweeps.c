/* What Box2D 3.1's continuous collision leaves out. It sweeps a fast body against static bodies only, and a
 * bullet against where the others end up. And it can miss a face that the body touched as the step began, as
 * in an inner corner. Its contacts are soft too, so a heavy body can press a light one through the floor. So
 * the step of each body that is fast, or deep in something, is looked at again. */
#include "common.h"

#define FAST 0.5f      /* of a body's thickness: a step shorter than this cannot take it through anything */
#define HARMLESS 0.25f /* and a contact pushes it out of so much, which keeps sliding smooth */

typedef struct landing {
  const twb_backend *backend;
  const twb_body *body;
  b2ShapeId shape;
  b2TOIInput input; /* with the body as B, and the earliest landing so far as its limit */
  b2Transform pose; /* where that leaves the body */
} landing;

/* A kinematic body's centre is its origin, and its velocity holds for the whole step. */
static b2Sweep sweep_of_lift(b2BodyId lift, float dt) {
  b2Transform end = b2Body_GetTransform(lift);
  b2Rot back = rotation(-b2Body_GetAngularVelocity(lift) * dt);
  return (b2Sweep){b2Vec2_zero, b2MulSub(end.p, dt, b2Body_GetLinearVelocity(lift)), end.p,
                   b2MulRot(back, end.q), end.q};
}

/* How far a point, as it lies at `time`, goes in the rest of a sweep. */
static b2Vec2 rest_of_way(const b2Sweep *sweep, float time, b2Vec2 at) {
  b2Vec2 local = b2InvTransformPoint(b2GetSweepTransform(sweep, time), at);
  return b2Sub(b2TransformPoint(b2GetSweepTransform(sweep, 1), local), at);
}

/* The normal of a lift's segment, or zero if the body started behind it. */
static b2Vec2 front_of(const b2TOIInput *input, b2Rot turned) {
  const b2Vec2 *ends = input->proxyA.points;
  b2Vec2 normal = b2RightPerp(b2Normalize(b2Sub(ends[1], ends[0])));
  b2Vec2 start = b2InvTransformPoint(b2GetSweepTransform(&input->sweepA, 0), input->sweepB.c1);
  return b2Dot(b2Sub(start, ends[0]), normal) > 0 ? b2RotateVector(turned, normal) : b2Vec2_zero;
}

static bool found_lift(b2ShapeId lift, void *context) {
  landing *search = context;
  b2TOIInput *input = &search->input;
  if (b2Body_GetType(b2Shape_GetBody(lift)) != b2_kinematicBody ||
      !twb_may_meet(part_of(lift), part_of(search->shape)) || are_joined(lift, search->shape))
    return true;
  if (part_of(lift)->ground && b2Shape_GetType(lift) != b2_chainSegmentShape) return true; /* under a chain */
  input->proxyA = proxy_at(lift, b2Transform_identity);
  input->sweepA = sweep_of_lift(b2Shape_GetBody(lift), search->backend->dt);
  float time = b2TimeOfImpact(input).fraction;
  if (!(time > 0 && time < input->maxFraction)) return true;

  b2DistanceInput then = {input->proxyA, input->proxyB, b2GetSweepTransform(&input->sweepA, time),
                          b2GetSweepTransform(&input->sweepB, time), false};
  b2DistanceOutput gap = b2ShapeDistance(&then, &(b2SimplexCache){0}, NULL, 0);
  b2Vec2 normal =
      b2Shape_GetType(lift) == b2_chainSegmentShape ? front_of(input, then.transformA.q) : gap.normal;
  float lifted = b2Dot(rest_of_way(&input->sweepA, time, gap.pointA), normal);
  float depth = lifted - b2Dot(rest_of_way(&input->sweepB, time, gap.pointB), normal);
  if (depth < HARMLESS * search->body->thickness || !twb_accepts(lift, search->shape, normal, 0)) return true;
  input->maxFraction = time;
  search->pose = (b2Transform){b2MulAdd(then.transformB.p, lifted, normal), then.transformB.q};
  return true;
}

static b2AABB swept_box(b2ShapeId shape, b2Transform from, b2Transform to, float margin) {
  b2ShapeProxy first = proxy_at(shape, from), last = proxy_at(shape, to);
  return b2AABB_Union(b2MakeAABB(first.points, first.count, first.radius + margin),
                      b2MakeAABB(last.points, last.count, last.radius + margin));
}

static void land_on_lifts(const twb_backend *backend, const twb_body *body, int count, b2Transform from) {
  b2BodyId id = body_of(body->handle);
  b2Transform to = b2Body_GetTransform(id);
  b2Vec2 centre = b2Body_GetLocalCenterOfMass(id);
  b2Sweep sweep = {centre, b2TransformPoint(from, centre), b2TransformPoint(to, centre), from.q, to.q};
  landing search = {.backend = backend, .body = body, .input = {.sweepB = sweep, .maxFraction = 1}};
  for (int i = 0; i < count; i++) {
    search.shape = backend->shapes.items[i];
    if (part_of(search.shape)->sensor || b2Shape_GetType(search.shape) == b2_chainSegmentShape) continue;
    search.input.proxyB = proxy_at(search.shape, b2Transform_identity);
    b2World_OverlapAABB(backend->world, swept_box(search.shape, from, to, backend->lift_travel),
                        (b2QueryFilter){IS_QUERY, IS_SOLID}, found_lift, &search);
  }
  if (search.input.maxFraction == 1) return;
  b2Body_SetTransform(id, search.pose.p, search.pose.q);
  b2Body_SetAwake(id, true);
}

typedef struct crossing {
  b2ShapeId shape;
  float fraction;
} crossing;

static float found_ground(b2ShapeId ground, b2Vec2 at, b2Vec2 normal, float fraction, void *context) {
  (void)at;
  crossing *search = context;
  if (fraction == 0 && b2Shape_GetType(ground) != b2_chainSegmentShape) return -1; /* it started inside */
  if (b2Body_GetType(b2Shape_GetBody(ground)) != b2_staticBody ||
      !twb_may_meet(part_of(ground), part_of(search->shape)) || are_joined(ground, search->shape) ||
      !twb_accepts(ground, search->shape, normal, 0))
    return -1;
  return search->fraction = fraction;
}

/* Box2D ignores a segment once this point is behind it. */
static b2Vec2 middle_of(b2ShapeId shape) {
  if (b2Shape_GetType(shape) == b2_polygonShape) return b2Shape_GetPolygon(shape).centroid;
  b2ShapeProxy round = proxy_at(shape, b2Transform_identity);
  return b2Lerp(round.points[0], round.points[round.count - 1], 0.5f);
}

/* Takes a body back along its way until the middle of each shape is in front of the ground that it entered.
 */
static void keep_above_ground(const twb_backend *backend, const twb_body *body, int count, b2Transform from) {
  b2BodyId id = body_of(body->handle);
  b2Transform to = b2Body_GetTransform(id);
  for (int i = 0; i < count; i++) {
    crossing search = {backend->shapes.items[i], 1};
    if (part_of(search.shape)->sensor || b2Shape_GetType(search.shape) == b2_chainSegmentShape) continue;
    b2Vec2 middle = middle_of(search.shape);
    b2Vec2 start = b2TransformPoint(from, middle), way = b2Sub(b2TransformPoint(to, middle), start);
    b2World_CastRay(backend->world, start, way, (b2QueryFilter){IS_QUERY, IS_SOLID}, found_ground, &search);
    if (search.fraction == 1) continue;
    float back = fminf(1, 1 - search.fraction + FAST * body->thickness / b2Length(way));
    to.p = b2MulSub(to.p, back, way);
    b2Body_SetTransform(id, to.p, to.q);
  }
}

bool twb_review_step(twb_backend *backend, const twb_body *body, float depth) {
  bool lifts = backend->lift_travel >= 0;
  if (!body->one_way.placed) return true;
  tw_pose start = body->one_way.now;
  b2Transform from = {vec(start.x, start.y), {(float)start.cos, (float)start.sin}};
  float travel = b2Distance(from.p, b2Body_GetPosition(body_of(body->handle)));
  if (depth + travel + fmaxf(backend->lift_travel, 0) < FAST * body->thickness) return true;
  int count = twb_list_shapes(backend, body_of(body->handle));
  if (lifts) land_on_lifts(backend, body, count, from);
  keep_above_ground(backend, body, count, from);
  return count >= 0;
}
