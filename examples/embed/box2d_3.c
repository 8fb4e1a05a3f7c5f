/* physics.h on Box2D 3.1. */
#include "physics.h"

#if __has_include(<box2d/id.h>) /* a header that only Box2D 3 has */

#include <box2d/box2d.h>
#include <stddef.h>

static b2WorldId world;
static b2BodyId crate;

void physics_open(point crate_at) {
  b2WorldDef world_def = b2DefaultWorldDef();
  world_def.gravity = (b2Vec2){0, 30};
  world = b2CreateWorld(&world_def);
  b2BodyDef def = b2DefaultBodyDef();
  def.type = b2_dynamicBody;
  def.position = (b2Vec2){crate_at.x, crate_at.y};
  crate = b2CreateBody(world, &def);
  b2ShapeDef shape = b2DefaultShapeDef();
  b2Polygon box = b2MakeBox(0.4F, 0.4F);
  b2CreatePolygonShape(crate, &shape, &box);
}

void physics_close(void) {
  b2DestroyWorld(world);
}

void physics_step(float dt) {
  b2World_Step(world, dt, 4);
}

point physics_crate(void) {
  b2Vec2 at = b2Body_GetPosition(crate);
  return (point){at.x, at.y};
}

uint64_t physics_add_chain(point origin, const point *points, int count, float friction) {
  b2BodyDef def = b2DefaultBodyDef();
  def.position = (b2Vec2){origin.x, origin.y};
  b2BodyId body = b2CreateBody(world, &def);
  b2SurfaceMaterial material = {.friction = friction};
  b2ChainDef chain = b2DefaultChainDef();
  chain.points = (const b2Vec2 *)points; /* two floats, like ours */
  chain.count = count;
  chain.materials = &material;
  b2CreateChain(body, &chain);
  return b2StoreBodyId(body);
}

void physics_remove(uint64_t body) {
  b2DestroyBody(b2LoadBodyId(body));
}

static bool wake_shape(b2ShapeId shape, void *context) {
  (void)context;
  b2Body_SetAwake(b2Shape_GetBody(shape), true);
  return true;
}

void physics_wake(point low, point high) {
  b2AABB box = {{low.x, low.y}, {high.x, high.y}};
  b2World_OverlapAABB(world, box, b2DefaultQueryFilter(), wake_shape, NULL);
}

#endif
