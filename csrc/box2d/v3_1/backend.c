/* The backend for Box2D 3.1. */
#include "common.h"

#include <string.h>

#define TOP_SPIN 1000.0f
#define TOUCHING 0.0201f /* a manifold may hold a second point that is still far away */

static const b2BodyType BODY_TYPES[] = {b2_staticBody, b2_kinematicBody, b2_dynamicBody};
static const tw_allocator heap = {NULL, NULL};

static b2Vec2 normal_of(b2ShapeId segment) {
  b2Segment ends = b2Shape_GetChainSegment(segment).segment;
  return b2RotateVector(transform_of(segment).q, b2RightPerp(b2Normalize(b2Sub(ends.point2, ends.point1))));
}

/* A chain always comes first, in contacts and in continuous collision. A body that is too slow for the latter
 * is seen only once it has sunk in, by up to a quarter of its size. A continuous hit at the very end of a
 * segment comes with an empty manifold, and so with no normal. */
bool twb_accepts(b2ShapeId first, b2ShapeId second, b2Vec2 normal, double depth) {
  const twb_part *part = part_of(first);
  if (b2Shape_GetType(first) != b2_chainSegmentShape)
    return !(part->one_way || part_of(second)->one_way) ||
           twb_convex_holds(part, part_of(second), point(normal), depth);
  if (!part->ground && !part->one_way) return true;
  b2ChainSegment link = b2Shape_GetChainSegment(first);
  b2Transform at = transform_of(first);
  if (normal.x == 0 && normal.y == 0) normal = normal_of(first);
  return twb_holds_sunk(part, part_of(second), point(transform_of(second).p),
                        face_at(at, link.segment.point1, link.segment.point2),
                        face_at(at, link.ghost1, link.ghost2), point(normal), depth);
}

static float depth_of(const b2Manifold *manifold) {
  float depth = 0;
  for (int i = 0; i < manifold->pointCount; i++) depth = b2MaxFloat(depth, -manifold->points[i].separation);
  return depth;
}

static bool pre_solve(b2ShapeId first, b2ShapeId second, b2Manifold *manifold, void *context) {
  (void)context;
  b2Vec2 normal = manifold->pointCount > 0 ? manifold->normal : b2Vec2_zero;
  return twb_accepts(first, second, normal, depth_of(manifold));
}

static bool stands_aside(b2ShapeId shape, b2ShapeId other) {
  return twb_stands_aside(part_of(shape), b2Shape_GetType(shape) == b2_chainSegmentShape, part_of(other));
}

static bool may_pair(b2ShapeId first, b2ShapeId second, void *context) {
  (void)context;
  return !stands_aside(first, second) && !stands_aside(second, first);
}

void twb_version(int *major, int *minor, int *revision) {
  b2Version version = b2GetVersion();
  *major = version.major;
  *minor = version.minor;
  *revision = version.revision;
}

twb_backend *twb_open(double gravity_x, double gravity_y) {
  twb_backend *backend = tw_alloc_zeroed(&heap, 1, sizeof *backend);
  if (!backend) return NULL;
  b2WorldDef def = b2DefaultWorldDef();
  def.gravity = vec(gravity_x, gravity_y);
  backend->world = b2CreateWorld(&def);
  if (B2_IS_NULL(backend->world)) {
    tw_free(&heap, backend);
    return NULL;
  }
  b2World_SetPreSolveCallback(backend->world, pre_solve, NULL);
  return backend;
}

void twb_close(twb_backend *backend) {
  b2DestroyWorld(backend->world);
  tw_free(&heap, backend->contacts.items);
  tw_free(&heap, backend->shapes.items);
  tw_free(&heap, backend);
}

void twb_set_gravity(twb_backend *backend, double x, double y) {
  b2World_SetGravity(backend->world, vec(x, y));
}

twb_handle twb_add_body(twb_backend *backend, const twb_body_def *def) {
  b2BodyDef body = b2DefaultBodyDef();
  body.type = BODY_TYPES[def->type];
  body.position = vec(def->x, def->y);
  body.rotation = rotation(def->angle);
  body.allowFastRotation = !def->restrained;
  return (twb_handle){.bits = b2StoreBodyId(b2CreateBody(backend->world, &body))};
}

void twb_remove_body(twb_backend *backend, twb_handle body) {
  (void)backend;
  b2DestroyBody(body_of(body));
}

static b2Filter filter_of(const twb_part *part) {
  if (part->sensor) return (b2Filter){IS_SENSOR, IS_QUERY, 0};
  return (b2Filter){part->category | IS_SOLID, part->mask | IS_QUERY, 0};
}

static b2SurfaceMaterial material_of(const twb_part *part) {
  return (b2SurfaceMaterial){
      .friction = part->friction, .restitution = part->restitution, .tangentSpeed = part->belt_speed};
}

/* Box2D does not expect chains on a dynamic body. It would take the body for infinitely thin, and sweep it in
 * every step, and it cannot sweep a chain as a bullet. So the body is measured just before its first chain,
 * when it has its hull, and never again. Its user data says that this has happened. */
static void prepare_for_chains(b2BodyId body, twb_part *part) {
  if (b2Body_GetUserData(body)) return;
  b2World_SetCustomFilterCallback(b2Body_GetWorld(body), may_pair, NULL);
  b2Body_ApplyMassFromShapes(body);
  b2Body_SetBullet(body, false);
  b2Body_SetUserData(body, part->body);
}

static twb_handle add_chain(b2BodyId body, const twb_geometry *geometry, twb_part *part) {
  if (part->ground && part->body) prepare_for_chains(body, part);
  b2SurfaceMaterial material = material_of(part);
  b2ChainDef def = b2DefaultChainDef();
  def.userData = part;
  def.points = (const b2Vec2 *)geometry->points;
  def.count = geometry->count;
  def.materials = &material;
  def.filter = filter_of(part);
  return (twb_handle){.bits = b2StoreChainId(b2CreateChain(body, &def))};
}

/* The fields are set directly, because b2ComputeHull would weld points 2 cm apart. */
static b2Polygon make_polygon(const twb_geometry *geometry) {
  b2Polygon polygon = {.count = geometry->count, .centroid = {geometry->centroid.x, geometry->centroid.y}};
  for (int i = 0; i < geometry->count; i++) {
    twb_vec a = geometry->points[i], b = geometry->points[(i + 1) % geometry->count];
    polygon.vertices[i] = (b2Vec2){a.x, a.y};
    polygon.normals[i] = b2Normalize((b2Vec2){b.y - a.y, a.x - b.x});
  }
  return polygon;
}

twb_handle twb_add_shape(twb_handle body, const twb_geometry *geometry, twb_part *part) {
  if (geometry->kind == TWB_CHAIN) return add_chain(body_of(body), geometry, part);
  b2BodyType type = b2Body_GetType(body_of(body));
  b2ShapeDef def = b2DefaultShapeDef();
  def.userData = part;
  def.material = material_of(part);
  def.density = 0;
  def.filter = filter_of(part);
  def.enablePreSolveEvents = type == b2_dynamicBody;
  def.updateBodyMass = false;
  if (geometry->kind == TWB_POLYGON) {
    b2Polygon polygon = make_polygon(geometry);
    return (twb_handle){.bits = b2StoreShapeId(b2CreatePolygonShape(body_of(body), &def, &polygon))};
  }
  if (geometry->kind == TWB_CAPSULE) {
    const twb_vec *ends = geometry->points;
    b2Capsule capsule = {{ends[0].x, ends[0].y}, {ends[1].x, ends[1].y}, geometry->radius};
    return (twb_handle){.bits = b2StoreShapeId(b2CreateCapsuleShape(body_of(body), &def, &capsule))};
  }
  b2Circle circle = {{geometry->points[0].x, geometry->points[0].y}, geometry->radius};
  return (twb_handle){.bits = b2StoreShapeId(b2CreateCircleShape(body_of(body), &def, &circle))};
}

void twb_remove_shape(twb_handle shape, twb_kind kind) {
  if (kind == TWB_CHAIN)
    b2DestroyChain(b2LoadChainId(shape.bits));
  else
    b2DestroyShape(b2LoadShapeId(shape.bits), false);
}

void twb_set_mass(twb_handle body, double mass, tw_point centre, double inertia) {
  /* For its extent, which decides when it counts as fast. */
  if (!b2Body_GetUserData(body_of(body))) b2Body_ApplyMassFromShapes(body_of(body));
  b2Body_SetMassData(body_of(body), (b2MassData){(float)mass, vec(centre.x, centre.y), (float)inertia});
}

tw_pose twb_pose(twb_handle body) {
  b2Transform transform = b2Body_GetTransform(body_of(body));
  return (tw_pose){transform.p.x, transform.p.y, transform.q.c, transform.q.s};
}

void twb_set_pose(twb_handle body, double x, double y, double angle) {
  b2Body_SetTransform(body_of(body), vec(x, y), rotation(angle));
}

twb_motion twb_velocity(twb_handle body) {
  b2Vec2 linear = b2Body_GetLinearVelocity(body_of(body));
  return (twb_motion){linear.x, linear.y, b2Body_GetAngularVelocity(body_of(body))};
}

void twb_set_velocity(twb_handle body, twb_motion velocity) {
  b2Body_SetLinearVelocity(body_of(body), vec(velocity.x, velocity.y));
  b2Body_SetAngularVelocity(body_of(body), (float)velocity.turn);
}

void twb_apply_force(twb_handle body, twb_motion force) {
  b2Body_ApplyForceToCenter(body_of(body), vec(force.x, force.y), true);
  b2Body_ApplyTorque(body_of(body), (float)force.turn, true);
}

void twb_set_property(twb_handle body, const char *name, float value) {
  if (!strcmp(name, "gravity_scale")) b2Body_SetGravityScale(body_of(body), value);
  if (!strcmp(name, "linear_damping")) b2Body_SetLinearDamping(body_of(body), fabsf(value));
  if (!strcmp(name, "angular_damping")) b2Body_SetAngularDamping(body_of(body), fabsf(value));
  if (!strcmp(name, "bullet") && !b2Body_GetUserData(body_of(body)))
    b2Body_SetBullet(body_of(body), value != 0);
  if (!strcmp(name, "can_sleep")) b2Body_EnableSleep(body_of(body), value != 0);
}

bool twb_is_awake(twb_handle body) {
  return b2Body_IsAwake(body_of(body));
}

void twb_set_awake(twb_handle body, bool awake) {
  b2Body_SetAwake(body_of(body), awake);
}

void twb_before_step(twb_handle body, twb_listener *listener) {
  (void)body;
  (void)listener;
}

void twb_step(twb_backend *backend, double dt, double lift_speed, twb_listener *listener) {
  (void)listener;
  backend->dt = (float)dt;
  backend->lift_travel = lift_speed < 0 ? -1 : (float)(lift_speed * dt);
  b2World_EnableWarmStarting(backend->world, !backend->ran_away);
  backend->ran_away = false;
  b2World_Step(backend->world, (float)dt, backend->strained || backend->split ? 1 : SUB_STEPS);
  backend->strained = false;
}

static bool came_earlier(const twb_part *part, const twb_body *body) {
  return part->body && part->body->type == TWB_DYNAMIC && part->body->slot < body->slot;
}

/* Of two dynamic bodies, the first in the engine's list reports what they share. */
static void report_contact(twb_listener *listener, const twb_body *body, const b2ContactData *contact) {
  const b2Manifold *manifold = &contact->manifold;
  if (manifold->pointCount == 0) return;
  const b2ManifoldPoint *a = &manifold->points[0], *b = &manifold->points[manifold->pointCount - 1];
  if (a->separation > TOUCHING) a = b;
  if (b->separation > TOUCHING) b = a;
  if (a->separation > TOUCHING) return;
  const twb_part *first = part_of(contact->shapeIdA), *second = part_of(contact->shapeIdB);
  if (came_earlier(first, body) || came_earlier(second, body)) return;
  twb_on_contact(listener, first, second, (tw_face){point(a->point), point(b->point)},
                 point(manifold->normal));
}

/* Box2D limits speeds before it applies restitution, and starts a step from the last one's impulses. With a
 * restitution above 1, a wedged body's grow by that factor in every step until they overflow. So the limit is
 * applied again, and the next step starts from nothing. */
static void rein_in(twb_backend *backend, b2BodyId body) {
  b2Vec2 velocity = b2Body_GetLinearVelocity(body);
  float speed = b2Length(velocity), spin = b2Body_GetAngularVelocity(body);
  if (speed <= TOP_SPEED + 0.01f && fabsf(spin) <= TOP_SPIN) return;
  backend->ran_away = true;
  if (speed > TOP_SPEED) b2Body_SetLinearVelocity(body, b2MulSV(TOP_SPEED / speed, velocity));
  b2Body_SetAngularVelocity(body, b2ClampFloat(spin, -TOP_SPIN, TOP_SPIN));
}

/* Manifolds stay as the step found them, also while a body sleeps. */
void twb_after_step(twb_backend *backend, const twb_body *body, twb_listener *listener) {
  b2BodyId id = body_of(body->handle);
  int count = b2Body_GetContactCapacity(id);
  if (count == 0 && body->joints == 0 && backend->lift_travel < 0) return;
  if (count > 0 || body->joints > 0) rein_in(backend, id);
  if (!TW_RESERVE(&heap, backend->contacts, count)) {
    twb_on_no_memory(listener);
    return;
  }
  bool may_hit = count > 0 || backend->lift_travel >= 0;
  count = b2Body_GetContactData(id, backend->contacts.items, count);
  float depth = 0;
  for (int i = 0; i < count; i++) depth = b2MaxFloat(depth, depth_of(&backend->contacts.items[i].manifold));
  if (may_hit && !twb_review_step(backend, body, depth)) twb_on_no_memory(listener);
  for (int i = 0; i < count; i++) report_contact(listener, body, &backend->contacts.items[i]);
}

static twb_extent extent_of(b2ShapeId shape) {
  if (b2Shape_GetType(shape) == b2_chainSegmentShape) {
    tw_face ends = segment_of(shape);
    return (twb_extent){part_of(shape), true, ends.a, ends.b};
  }
  b2ShapeProxy proxy = proxy_at(shape, transform_of(shape));
  b2AABB box = b2MakeAABB(proxy.points, proxy.count, proxy.radius);
  return (twb_extent){part_of(shape), false, point(box.lowerBound), point(box.upperBound)};
}

typedef struct overlap_search {
  twb_listener *listener;
  b2ShapeId shape;
} overlap_search;

static bool found_overlap(b2ShapeId other, void *context) {
  const overlap_search *search = context;
  const twb_part *a = part_of(search->shape), *b = part_of(other);
  if (!twb_may_meet(a, b) || are_joined(search->shape, other)) return true;
  twb_extent first = extent_of(search->shape), second = extent_of(other);
  twb_on_overlap(search->listener, &first, &second);
  return true;
}

int twb_list_shapes(twb_backend *backend, b2BodyId body) {
  int count = b2Body_GetShapeCount(body);
  return TW_RESERVE(&heap, backend->shapes, count) ? b2Body_GetShapes(body, backend->shapes.items, count)
                                                   : -1;
}

void twb_find_overlaps(twb_backend *backend, twb_handle body, twb_listener *listener) {
  int count = twb_list_shapes(backend, body_of(body));
  if (count < 0) twb_on_no_memory(listener);
  for (int i = 0; i < count; i++) {
    overlap_search search = {listener, backend->shapes.items[i]};
    b2ShapeProxy proxy = proxy_at(search.shape, transform_of(search.shape));
    b2QueryFilter filter = {IS_QUERY, part_of(search.shape)->sensor ? IS_SOLID : IS_SENSOR};
    b2World_OverlapShape(backend->world, &proxy, filter, found_overlap, &search);
  }
}

static bool wake_shape(b2ShapeId shape, void *context) {
  (void)context;
  b2BodyId body = b2Shape_GetBody(shape);
  if (b2Body_GetType(body) == b2_dynamicBody) b2Body_SetAwake(body, true);
  return true;
}

void twb_wake_box(twb_backend *backend, tw_box box) {
  b2World_OverlapAABB(backend->world, (b2AABB){vec(box.x1, box.y1), vec(box.x2, box.y2)},
                      (b2QueryFilter){IS_QUERY, IS_SOLID | IS_SENSOR}, wake_shape, NULL);
}
