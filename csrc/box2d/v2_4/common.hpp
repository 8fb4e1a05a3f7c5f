/* What the files of the backend for Box2D 2.4 share. */
#ifndef TWB_V2_4_COMMON_HPP
#define TWB_V2_4_COMMON_HPP

#include "../backend.h"

#include <box2d/box2d.h>

inline b2Body *body_of(twb_handle handle) {
  return static_cast<b2Body *>(handle.pointer);
}

inline b2Vec2 vec(double x, double y) {
  return {static_cast<float>(x), static_cast<float>(y)};
}

inline tw_point point(b2Vec2 v) {
  return {v.x, v.y};
}

inline bool is_solid(const b2Contact *contact) {
  return contact->IsTouching() && !contact->GetFixtureA()->IsSensor() && !contact->GetFixtureB()->IsSensor();
}

/* Whether a contact that holds must be disabled in this step all the same. */
bool twb_crushes(b2Contact *contact, const b2WorldManifold &manifold, float dt);

#endif
