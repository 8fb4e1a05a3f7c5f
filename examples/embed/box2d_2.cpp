// physics.h on Box2D 2.4, which has only a C++ interface.
#include "physics.h"

#if !__has_include(<box2d/id.h>) // a header that only Box2D 3 has

#include <box2d/box2d.h>
#include <vector>

static b2World *world;
static b2Body *crate;

void physics_open(point crate_at) {
  world = new b2World({0, 30});
  b2BodyDef def;
  def.type = b2_dynamicBody;
  def.position = {crate_at.x, crate_at.y};
  crate = world->CreateBody(&def);
  b2PolygonShape box;
  box.SetAsBox(0.4F, 0.4F);
  crate->CreateFixture(&box, 1);
}

void physics_close(void) {
  delete world;
}

void physics_step(float dt) {
  world->Step(dt, 8, 3);
}

point physics_crate(void) {
  return {crate->GetPosition().x, crate->GetPosition().y};
}

uint64_t physics_add_chain(point origin, const point *points, int count, float friction) {
  std::vector<b2Vec2> vertices(count);
  for (int i = 0; i < count; i++) vertices[i] = {points[i].x, points[i].y};
  b2ChainShape chain;
  chain.CreateChain(&vertices[1], count - 2, vertices.front(), vertices.back());
  b2BodyDef def;
  def.position = {origin.x, origin.y};
  b2Body *body = world->CreateBody(&def);
  body->CreateFixture(&chain, 0)->SetFriction(friction);
  return reinterpret_cast<uintptr_t>(body);
}

void physics_remove(uint64_t body) {
  world->DestroyBody(reinterpret_cast<b2Body *>(body)); // NOLINT(performance-no-int-to-ptr)
}

void physics_wake(point low, point high) {
  struct : b2QueryCallback {
    bool ReportFixture(b2Fixture *fixture) override {
      fixture->GetBody()->SetAwake(true);
      return true;
    }
  } waker;
  world->QueryAABB(&waker, {{low.x, low.y}, {high.x, high.y}});
}

#endif
