/* Joints on Box2D 2.4. */
#include "common.hpp"

#include <cmath>

namespace {

b2Joint *joint_of(twb_handle handle) {
  return static_cast<b2Joint *>(handle.pointer);
}

struct builder {
  b2Body *body, *other;
  const twb_joint_def &from;

  template <class Def> b2Joint *create(Def &def) const {
    def.bodyA = other;
    def.bodyB = body;
    def.collideConnected = from.collide;
    return body->GetWorld()->CreateJoint(&def);
  }

  template <class Def> b2Joint *anchored(Def &def) const {
    def.localAnchorA.Set(from.other_anchor.x, from.other_anchor.y);
    def.localAnchorB.Set(from.anchor.x, from.anchor.y);
    return create(def);
  }

  template <class Def> Def sprung() const {
    Def def;
    def.stiffness = from.stiffness;
    def.damping = from.damping;
    return def;
  }

  template <class Def> b2Joint *sliding(Def &def) const {
    def.localAxisA.Set(from.axis.x, from.axis.y);
    def.enableLimit = from.limited;
    def.lowerTranslation = from.lower;
    def.upperTranslation = from.upper;
    return anchored(def);
  }

  /* Box2D 2.4 counts whole turns. */
  float reference() const {
    float turns = std::round((body->GetAngle() - other->GetAngle() - from.reference) / (2 * b2_pi));
    return from.reference + 2 * b2_pi * turns;
  }

  b2Joint *distance() const {
    auto def = sprung<b2DistanceJointDef>();
    def.length = from.length;
    def.minLength = from.rope || from.hertz > 0 ? 0 : from.length;
    def.maxLength = from.hertz > 0 ? FLT_MAX : from.length;
    return anchored(def);
  }

  b2Joint *revolute() const {
    b2RevoluteJointDef def;
    def.referenceAngle = reference();
    def.enableLimit = from.limited;
    def.lowerAngle = from.lower;
    def.upperAngle = from.upper;
    return anchored(def);
  }

  b2Joint *prismatic() const {
    b2PrismaticJointDef def;
    def.referenceAngle = reference();
    return sliding(def);
  }

  b2Joint *weld() const {
    auto def = sprung<b2WeldJointDef>();
    def.referenceAngle = reference();
    return anchored(def);
  }

  b2Joint *wheel() const {
    auto def = sprung<b2WheelJointDef>();
    return sliding(def);
  }

  /* It grips the body at its first target. */
  b2Joint *mouse() const {
    auto def = sprung<b2MouseJointDef>();
    def.target = body->GetWorldPoint({from.anchor.x, from.anchor.y});
    def.maxForce = from.max_force;
    b2Joint *joint = create(def);
    twb_set_target({joint}, from.other_anchor);
    return joint;
  }
};

template <class Joint> Joint *with_motor(twb_handle handle, float speed, float force) {
  auto *joint = static_cast<Joint *>(joint_of(handle));
  joint->EnableMotor(force > 0);
  joint->SetMotorSpeed(speed);
  return joint;
}

} // namespace

twb_handle twb_add_joint(twb_backend *, twb_handle body, twb_handle other, const twb_joint_def *def) {
  b2Joint *(builder::*const build[])() const = {&builder::distance, &builder::revolute, &builder::prismatic,
                                                &builder::weld,     &builder::wheel,    &builder::mouse};
  return {(builder{body_of(body), body_of(other), *def}.*build[def->type])()};
}

/* Box2D looks for the contacts that a joint has kept away only once a fixture moves or is filtered again. */
void twb_remove_joint(twb_handle joint) {
  b2Body *body = joint_of(joint)->GetBodyB();
  body->GetWorld()->DestroyJoint(joint_of(joint));
  for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext())
    fixture->Refilter();
}

void twb_set_motor(twb_handle joint, twb_joint_type type, float speed, float force) {
  if (type == TWB_REVOLUTE) with_motor<b2RevoluteJoint>(joint, speed, force)->SetMaxMotorTorque(force);
  if (type == TWB_PRISMATIC) with_motor<b2PrismaticJoint>(joint, speed, force)->SetMaxMotorForce(force);
  if (type == TWB_WHEEL) with_motor<b2WheelJoint>(joint, speed, force)->SetMaxMotorTorque(force);
}

void twb_set_target(twb_handle joint, twb_vec target) {
  static_cast<b2MouseJoint *>(joint_of(joint))->SetTarget({target.x, target.y});
}

tw_point twb_joint_force(twb_handle joint, double dt) {
  return point(joint_of(joint)->GetReactionForce(static_cast<float>(1 / dt)));
}

/* Box2D 2.4 has no sub-steps. */
void twb_inspect_joints(twb_backend *, const twb_body *, double) {}

int twb_split_steps(twb_backend *, bool, double) {
  return 1;
}

/* Only a change of type clears a static body's velocity. Disabling drops the contacts, with their impulses.
 */
void twb_put_back(twb_backend *, twb_handle body, double x, double y, double angle) {
  b2Body *thrown = body_of(body);
  thrown->SetEnabled(false);
  twb_set_pose(body, x, y, angle);
  if (thrown->GetType() == b2_staticBody) {
    thrown->SetType(b2_kinematicBody);
    thrown->SetType(b2_staticBody);
  }
  twb_set_velocity(body, {0, 0, 0});
  thrown->SetEnabled(true);
  thrown->SetAwake(true);
}
