/* Box2D 2 shares an overlap out among all who take part in it, so a kinematic body would press what it
 * crushes through the ground. It passes over such a body instead: once they overlap, if that is wedged, and
 * just before, if it has no way to slide out. */
#include "common.hpp"

namespace {

const float DEEPEST = 0.03f;
const float SQUARE_ON = 0.9f, WEDGED = 0.5f; /* cosines between a push and what stands against it */
const int LONGEST_ROW = 4;                   /* of other bodies between the crushed one and the ground */

/* Whether something static stands against a push on a body, directly or behind a row of others. */
bool is_blocked(b2Body *body, b2Vec2 push, float least, int row) {
  for (b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next) {
    if (!is_solid(edge->contact) || !edge->contact->IsEnabled()) continue;
    b2WorldManifold manifold;
    edge->contact->GetWorldManifold(&manifold);
    b2Vec2 towards = edge->contact->GetFixtureA()->GetBody() == body ? manifold.normal : -manifold.normal;
    if (b2Dot(towards, push) <= least) continue;
    b2BodyType type = edge->other->GetType();
    if (type == b2_staticBody) return true;
    if (type == b2_dynamicBody && row > 0 && is_blocked(edge->other, push, least, row - 1)) return true;
  }
  return false;
}

} // namespace

bool twb_crushes(b2Contact *contact, const b2WorldManifold &manifold, float dt) {
  b2Body *a = contact->GetFixtureA()->GetBody(), *b = contact->GetFixtureB()->GetBody();
  bool first = a->GetType() == b2_kinematicBody;
  if (!first && b->GetType() != b2_kinematicBody) return false;
  b2Body *crusher = first ? a : b, *body = first ? b : a;
  b2Vec2 push = first ? manifold.normal : -manifold.normal;
  int last = contact->GetManifold()->pointCount - 1;
  float room = DEEPEST + b2Min(manifold.separations[0], manifold.separations[last]);
  if (room < 0) return is_blocked(body, push, WEDGED, LONGEST_ROW);
  return b2Dot(crusher->GetLinearVelocityFromWorldPoint(manifold.points[0]), push) * dt > room &&
         is_blocked(body, push, SQUARE_ON, LONGEST_ROW);
}
