/* The backend for Box2D 2.4. */
#include "common.hpp"

#include <cstring>
#include <initializer_list>
#include <new>

namespace {

const int VELOCITY_ITERATIONS = 8, POSITION_ITERATIONS = 3;
const b2BodyType BODY_TYPES[] = {b2_staticBody, b2_kinematicBody, b2_dynamicBody};

b2Fixture *fixture_of(twb_handle handle) {
  return static_cast<b2Fixture *>(handle.pointer);
}

const twb_part *part_of(b2Fixture *fixture) {
  return reinterpret_cast<const twb_part *>(fixture->GetUserData().pointer);
}

tw_face segment_of(const b2Fixture *fixture, int child) {
  const b2Vec2 *vertices = static_cast<const b2ChainShape *>(fixture->GetShape())->m_vertices;
  const b2Transform &transform = fixture->GetBody()->GetTransform();
  return {point(b2Mul(transform, vertices[child])), point(b2Mul(transform, vertices[child + 1]))};
}

void report_contact(twb_listener *listener, b2Contact *contact, const b2WorldManifold &manifold) {
  tw_face points = {point(manifold.points[0]),
                    point(manifold.points[contact->GetManifold()->pointCount - 1])};
  twb_on_contact(listener, part_of(contact->GetFixtureA()), part_of(contact->GetFixtureB()), points,
                 point(manifold.normal));
}

twb_extent extent_of(b2Fixture *fixture, int child) {
  if (fixture->GetType() == b2Shape::e_chain) {
    tw_face ends = segment_of(fixture, child);
    return {part_of(fixture), true, ends.a, ends.b};
  }
  b2AABB box;
  fixture->GetShape()->ComputeAABB(&box, fixture->GetBody()->GetTransform(), child);
  float skin = fixture->GetType() == b2Shape::e_polygon ? b2_polygonRadius : 0;
  return {part_of(fixture), false, point(box.lowerBound + b2Vec2(skin, skin)),
          point(box.upperBound - b2Vec2(skin, skin))};
}

twb_handle attach(twb_handle body, const b2Shape &shape, twb_part *part) {
  b2FixtureDef def;
  def.shape = &shape;
  def.userData.pointer = reinterpret_cast<uintptr_t>(part);
  def.friction = part->friction;
  def.restitution = part->restitution;
  def.isSensor = part->sensor;
  def.filter.categoryBits = part->category;
  def.filter.maskBits = part->mask;
  return {body_of(body)->CreateFixture(&def)};
}

/* The fields are set directly, because Set would weld the points again and assert on what is left. */
twb_handle attach_polygon(twb_handle body, const twb_geometry *geometry, twb_part *part) {
  b2PolygonShape polygon;
  polygon.m_count = geometry->count;
  polygon.m_centroid.Set(geometry->centroid.x, geometry->centroid.y);
  for (int i = 0; i < geometry->count; i++) {
    twb_vec a = geometry->points[i], b = geometry->points[(i + 1) % geometry->count];
    polygon.m_vertices[i].Set(a.x, a.y);
    polygon.m_normals[i].Set(b.y - a.y, a.x - b.x);
    polygon.m_normals[i].Normalize();
  }
  return attach(body, polygon, part);
}

/* Two circles and a box that share one part. The box leaves room for its skin, so that its sides are flush.
 */
twb_handle attach_capsule(twb_handle body, const twb_geometry *geometry, twb_part *part) {
  b2Vec2 a(geometry->points[0].x, geometry->points[0].y), b(geometry->points[1].x, geometry->points[1].y);
  b2PolygonShape box;
  box.SetAsBox((b - a).Length() / 2, b2Max(geometry->radius - b2_polygonRadius, geometry->radius / 2),
               0.5f * (a + b), b2Atan2(b.y - a.y, b.x - a.x));
  b2CircleShape circle;
  circle.m_radius = geometry->radius;
  for (b2Vec2 end : {a, b}) {
    circle.m_p = end;
    attach(body, circle, part);
  }
  return attach(body, box, part);
}

/* A body lists its newest fixture first, so a capsule's circles follow its box. */
int fixtures_in(twb_kind kind) {
  return kind == TWB_CAPSULE ? 3 : 1;
}

/* The fixture copies the shape, so the shape can borrow the points. */
twb_handle attach_chain(twb_handle body, const twb_geometry *geometry, twb_part *part) {
  b2Vec2 *points = reinterpret_cast<b2Vec2 *>(geometry->points);
  b2ChainShape chain;
  chain.m_prevVertex = points[0];
  chain.m_vertices = points + 1;
  chain.m_count = geometry->count - 2;
  chain.m_nextVertex = points[geometry->count - 1];
  twb_handle fixture = attach(body, chain, part);
  chain.m_vertices = nullptr;
  return fixture;
}

/* Contacts are reported as they are solved: by the end of the step a bounce has left its point behind. */
struct solver_listener : b2ContactListener {
  twb_listener *listener = nullptr;
  float dt = 0;
  int64_t unpaired = 0; /* points of the shapes added since Box2D last looked for new contacts */

  void PreSolve(b2Contact *contact, const b2Manifold *) override {
    b2WorldManifold manifold;
    contact->GetWorldManifold(&manifold);
    b2Fixture *first = contact->GetFixtureA(); /* a chain always comes first */
    const twb_part *a = part_of(first), *b = part_of(contact->GetFixtureB());
    contact->SetTangentSpeed(a->belt_speed + b->belt_speed);
    bool holds = first->GetType() == b2Shape::e_chain
                     ? !a->one_way || twb_holds(a, b, segment_of(first, contact->GetChildIndexA()),
                                                point(manifold.normal))
                     : !(a->one_way || b->one_way) || twb_convex_holds(a, b, point(manifold.normal), 0);
    if (holds) report_contact(listener, contact, manifold);
    if (!holds || twb_crushes(contact, manifold, dt)) contact->SetEnabled(false);
  }
};

struct pair_filter : b2ContactFilter {
  static bool stands_aside(b2Fixture *fixture, b2Fixture *other) {
    return twb_stands_aside(part_of(fixture), fixture->GetType() == b2Shape::e_chain, part_of(other));
  }

  bool ShouldCollide(b2Fixture *a, b2Fixture *b) override {
    return b2ContactFilter::ShouldCollide(a, b) && !stands_aside(a, b) && !stands_aside(b, a);
  }
};

struct waker : b2QueryCallback {
  bool ReportFixture(b2Fixture *fixture) override {
    if (fixture->GetBody()->GetType() == b2_dynamicBody) fixture->GetBody()->SetAwake(true);
    return true;
  }
};

solver_listener &solver_of(b2World *world) {
  return *static_cast<solver_listener *>(world->GetContactManager().m_contactListener);
}

/* Each segment that is removed searches the list of those added since the last step, which makes many edits
 * in a row quadratic. So once the list is long, do what the next step would do with it, and leave it empty.
 */
void find_new_contacts(b2World *world) {
  const int LONG_LIST = 128;
  if (solver_of(world).unpaired < LONG_LIST) return;
  solver_of(world).unpaired = 0;
  const_cast<b2ContactManager &>(world->GetContactManager()).FindNewContacts();
}

} // namespace

struct twb_backend {
  solver_listener solver;
  pair_filter filter;
  b2World world;

  explicit twb_backend(b2Vec2 gravity) : world(gravity) {
    world.SetContactListener(&solver);
    world.SetContactFilter(&filter);
  }
};

void twb_version(int *major, int *minor, int *revision) {
  *major = b2_version.major;
  *minor = b2_version.minor;
  *revision = b2Max(b2_version.revision, 1); /* 2.4.1 calls itself 2.4.0, which this does not build with */
}

twb_backend *twb_open(double gravity_x, double gravity_y) {
  return new (std::nothrow) twb_backend(vec(gravity_x, gravity_y));
}

void twb_close(twb_backend *backend) {
  delete backend;
}

void twb_set_gravity(twb_backend *backend, double x, double y) {
  backend->world.SetGravity(vec(x, y));
}

twb_handle twb_add_body(twb_backend *backend, const twb_body_def *def) {
  b2BodyDef body;
  body.type = BODY_TYPES[def->type];
  body.position = vec(def->x, def->y);
  body.angle = static_cast<float>(def->angle);
  return {backend->world.CreateBody(&body)};
}

void twb_remove_body(twb_backend *backend, twb_handle body) {
  find_new_contacts(&backend->world);
  backend->world.DestroyBody(body_of(body));
}

twb_handle twb_add_shape(twb_handle body, const twb_geometry *geometry, twb_part *part) {
  solver_of(body_of(body)->GetWorld()).unpaired += geometry->count;
  if (geometry->kind == TWB_CHAIN) return attach_chain(body, geometry, part);
  if (geometry->kind == TWB_POLYGON) return attach_polygon(body, geometry, part);
  if (geometry->kind == TWB_CAPSULE) return attach_capsule(body, geometry, part);
  b2CircleShape circle;
  circle.m_p.Set(geometry->points[0].x, geometry->points[0].y);
  circle.m_radius = geometry->radius;
  return attach(body, circle, part);
}

void twb_remove_shape(twb_handle shape, twb_kind kind) {
  b2Body *body = fixture_of(shape)->GetBody();
  find_new_contacts(body->GetWorld());
  b2Fixture *fixture = fixture_of(shape);
  for (int i = 0; i < fixtures_in(kind); i++) {
    b2Fixture *next = fixture->GetNext();
    body->DestroyFixture(fixture);
    fixture = next;
  }
}

void twb_set_mass(twb_handle body, double mass, tw_point centre, double inertia) {
  double about_origin = inertia > 0 ? inertia + mass * (centre.x * centre.x + centre.y * centre.y) : 0;
  b2MassData data = {static_cast<float>(mass), vec(centre.x, centre.y), static_cast<float>(about_origin)};
  body_of(body)->SetMassData(&data);
}

tw_pose twb_pose(twb_handle body) {
  const b2Transform &transform = body_of(body)->GetTransform();
  return {transform.p.x, transform.p.y, transform.q.c, transform.q.s};
}

void twb_set_pose(twb_handle body, double x, double y, double angle) {
  body_of(body)->SetTransform(vec(x, y), static_cast<float>(angle));
}

twb_motion twb_velocity(twb_handle body) {
  b2Vec2 linear = body_of(body)->GetLinearVelocity();
  return {linear.x, linear.y, body_of(body)->GetAngularVelocity()};
}

void twb_set_velocity(twb_handle body, twb_motion velocity) {
  body_of(body)->SetLinearVelocity(vec(velocity.x, velocity.y));
  body_of(body)->SetAngularVelocity(static_cast<float>(velocity.turn));
}

void twb_apply_force(twb_handle body, twb_motion force) {
  body_of(body)->ApplyForceToCenter(vec(force.x, force.y), true);
  body_of(body)->ApplyTorque(static_cast<float>(force.turn), true);
}

void twb_set_property(twb_handle body, const char *name, float value) {
  if (!strcmp(name, "gravity_scale")) body_of(body)->SetGravityScale(value);
  if (!strcmp(name, "linear_damping")) body_of(body)->SetLinearDamping(b2Abs(value));
  if (!strcmp(name, "angular_damping")) body_of(body)->SetAngularDamping(b2Abs(value));
  if (!strcmp(name, "bullet")) body_of(body)->SetBullet(value != 0);
  if (!strcmp(name, "can_sleep")) body_of(body)->SetSleepingAllowed(value != 0);
}

bool twb_is_awake(twb_handle body) {
  return body_of(body)->IsAwake();
}

void twb_set_awake(twb_handle body, bool awake) {
  body_of(body)->SetAwake(awake);
}

/* The step will not look at a contact between two bodies at rest. */
void twb_before_step(twb_handle body, twb_listener *listener) {
  for (b2ContactEdge *edge = body_of(body)->GetContactList(); edge; edge = edge->next) {
    b2Contact *contact = edge->contact;
    bool resting = edge->other->GetType() == b2_staticBody || !edge->other->IsAwake();
    if (!resting || !is_solid(contact)) continue;
    b2WorldManifold manifold;
    contact->GetWorldManifold(&manifold);
    if (contact->IsEnabled() || twb_crushes(contact, manifold, 0))
      report_contact(listener, contact, manifold);
  }
}

void twb_step(twb_backend *backend, double dt, double, twb_listener *listener) {
  backend->solver.listener = listener;
  backend->solver.dt = static_cast<float>(dt);
  backend->world.Step(backend->solver.dt, VELOCITY_ITERATIONS, POSITION_ITERATIONS);
  backend->solver.listener = nullptr;
  backend->solver.unpaired = 0;
}

void twb_after_step(twb_backend *, const twb_body *, twb_listener *) {}

/* A contact's own flag is a step old, and is never set for a sleeper, so test each candidate afresh. */
void twb_find_overlaps(twb_backend *, twb_handle body, twb_listener *listener) {
  for (b2ContactEdge *edge = body_of(body)->GetContactList(); edge; edge = edge->next) {
    b2Fixture *a = edge->contact->GetFixtureA(), *b = edge->contact->GetFixtureB();
    int child_a = edge->contact->GetChildIndexA(), child_b = edge->contact->GetChildIndexB();
    if (a->IsSensor() == b->IsSensor() ||
        !b2TestOverlap(a->GetShape(), child_a, b->GetShape(), child_b, a->GetBody()->GetTransform(),
                       b->GetBody()->GetTransform()))
      continue;
    twb_extent first = extent_of(a, child_a), second = extent_of(b, child_b);
    twb_on_overlap(listener, &first, &second);
  }
}

void twb_wake_box(twb_backend *backend, tw_box box) {
  waker visitor;
  backend->world.QueryAABB(&visitor, {vec(box.x1, box.y1), vec(box.x2, box.y2)});
}
