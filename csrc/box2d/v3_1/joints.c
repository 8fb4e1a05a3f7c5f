/* Joints on Box2D 3.1. */
#include "common.h"

enum { MOST_JOINTS = 64 }; /* of one body, that are looked at */

static b2JointId joint_of(twb_handle handle) {
  return b2LoadJointId(handle.bits);
}

/* Every kind of definition has these fields, and no type in common. */
#define JOIN(def, from, ends)                                                                                \
  ((def).bodyIdA = (ends).other, (def).bodyIdB = (ends).body, (def).collideConnected = (from)->collide,      \
   (def).localAnchorA = vec((from)->other_anchor.x, (from)->other_anchor.y),                                 \
   (def).localAnchorB = vec((from)->anchor.x, (from)->anchor.y))

typedef struct joint_ends {
  b2WorldId world;
  b2BodyId body, other;
} joint_ends;

/* A rope is a spring of no strength with a limit. */
static b2JointId add_distance(joint_ends ends, const twb_joint_def *from) {
  b2DistanceJointDef def = b2DefaultDistanceJointDef();
  JOIN(def, from, ends);
  def.length = def.maxLength = from->length;
  def.enableSpring = from->rope || from->hertz > 0;
  def.enableLimit = from->rope;
  def.hertz = from->hertz;
  def.dampingRatio = from->damping_ratio;
  return b2CreateDistanceJoint(ends.world, &def);
}

static b2JointId add_revolute(joint_ends ends, const twb_joint_def *from) {
  b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
  JOIN(def, from, ends);
  def.referenceAngle = from->reference;
  def.enableLimit = from->limited;
  def.lowerAngle = from->lower;
  def.upperAngle = from->upper;
  return b2CreateRevoluteJoint(ends.world, &def);
}

static b2JointId add_prismatic(joint_ends ends, const twb_joint_def *from) {
  b2PrismaticJointDef def = b2DefaultPrismaticJointDef();
  JOIN(def, from, ends);
  def.localAxisA = vec(from->axis.x, from->axis.y);
  def.referenceAngle = from->reference;
  def.enableLimit = from->limited;
  def.lowerTranslation = from->lower;
  def.upperTranslation = from->upper;
  return b2CreatePrismaticJoint(ends.world, &def);
}

static b2JointId add_weld(joint_ends ends, const twb_joint_def *from) {
  b2WeldJointDef def = b2DefaultWeldJointDef();
  JOIN(def, from, ends);
  def.referenceAngle = from->reference;
  def.angularHertz = from->hertz;
  def.angularDampingRatio = from->damping_ratio;
  return b2CreateWeldJoint(ends.world, &def);
}

static b2JointId add_wheel(joint_ends ends, const twb_joint_def *from) {
  b2WheelJointDef def = b2DefaultWheelJointDef();
  JOIN(def, from, ends);
  def.localAxisA = b2Normalize(vec(from->axis.x, from->axis.y));
  def.enableSpring = from->hertz > 0;
  def.hertz = from->hertz;
  def.dampingRatio = from->damping_ratio;
  def.enableLimit = from->limited;
  def.lowerTranslation = from->lower;
  def.upperTranslation = from->upper;
  return b2CreateWheelJoint(ends.world, &def);
}

/* It grips the body at its first target. */
static b2JointId add_mouse(joint_ends ends, const twb_joint_def *from) {
  b2MouseJointDef def = b2DefaultMouseJointDef();
  def.bodyIdA = ends.other;
  def.bodyIdB = ends.body;
  def.target = b2Body_GetWorldPoint(ends.body, vec(from->anchor.x, from->anchor.y));
  def.hertz = from->hertz;
  def.dampingRatio = from->damping_ratio;
  def.maxForce = from->max_force;
  b2JointId joint = b2CreateMouseJoint(ends.world, &def);
  b2MouseJoint_SetTarget(joint, vec(from->other_anchor.x, from->other_anchor.y));
  return joint;
}

twb_handle twb_add_joint(twb_backend *backend, twb_handle body, twb_handle other, const twb_joint_def *def) {
  static b2JointId (*const add[])(joint_ends, const twb_joint_def *) = {
      add_distance, add_revolute, add_prismatic, add_weld, add_wheel, add_mouse};
  joint_ends ends = {backend->world, body_of(body), body_of(other)};
  return (twb_handle){.bits = b2StoreJointId(add[def->type](ends, def))};
}

void twb_remove_joint(twb_handle joint) {
  b2Joint_SetCollideConnected(joint_of(joint), true); /* or the two would not meet until one had moved */
  b2DestroyJoint(joint_of(joint));
}

void twb_set_motor(twb_handle joint, twb_joint_type type, float speed, float force) {
  b2JointId id = joint_of(joint);
  if (type == TWB_REVOLUTE) {
    b2RevoluteJoint_EnableMotor(id, force > 0);
    b2RevoluteJoint_SetMotorSpeed(id, speed);
    b2RevoluteJoint_SetMaxMotorTorque(id, force);
  } else if (type == TWB_PRISMATIC) {
    b2PrismaticJoint_EnableMotor(id, force > 0);
    b2PrismaticJoint_SetMotorSpeed(id, speed);
    b2PrismaticJoint_SetMaxMotorForce(id, force);
  } else if (type == TWB_WHEEL) {
    b2WheelJoint_EnableMotor(id, force > 0);
    b2WheelJoint_SetMotorSpeed(id, speed);
    b2WheelJoint_SetMaxMotorTorque(id, force);
  }
}

void twb_set_target(twb_handle joint, twb_vec target) {
  b2MouseJoint_SetTarget(joint_of(joint), vec(target.x, target.y));
}

tw_point twb_joint_force(twb_handle joint, double dt) {
  (void)dt;
  return point(b2Joint_GetConstraintForce(joint_of(joint)));
}

bool twb_are_joined(b2BodyId a, b2BodyId b) {
  b2JointId joints[MOST_JOINTS];
  b2BodyId fewer = b2Body_GetJointCount(a) <= b2Body_GetJointCount(b) ? a : b,
           more = B2_ID_EQUALS(fewer, a) ? b : a;
  for (int i = b2Body_GetJoints(fewer, joints, MOST_JOINTS) - 1; i >= 0; i--) {
    b2BodyId first = b2Joint_GetBodyA(joints[i]), second = b2Joint_GetBodyB(joints[i]);
    if ((B2_ID_EQUALS(first, more) || B2_ID_EQUALS(second, more)) && !b2Joint_GetCollideConnected(joints[i]))
      return true;
  }
  return false;
}

/* Box2D 3.1 works out how a joint's arms give way once for all sub-steps. If an arm turns far meanwhile, each
 * sub-step overshoots more than the last. A step that may do so is taken whole, without sub-steps. */
void twb_inspect_joints(twb_backend *backend, const twb_body *body, double dt) {
  const double FAR_TURN = 0.6, FAR_WAY = 1;
  b2JointId joints[MOST_JOINTS];
  b2BodyId id = body_of(body->handle);
  if (b2Body_GetRotationalInertia(id) == 0) return;
  double push = hypot(body->force.x, body->force.y) / b2Body_GetMass(id) +
                b2Length(b2World_GetGravity(backend->world)) * fabsf(b2Body_GetGravityScale(id));
  double spin = fabs(body->motion.turn) + fabs(body->force.turn) / b2Body_GetRotationalInertia(id) * dt;
  backend->strained |= backend->ran_away || spin * dt > FAR_TURN;
  for (int i = b2Body_GetJoints(id, joints, MOST_JOINTS) - 1; i >= 0 && !backend->strained; i--) {
    b2Vec2 a = b2Body_GetLocalPointVelocity(b2Joint_GetBodyA(joints[i]), b2Joint_GetLocalAnchorA(joints[i]));
    b2Vec2 b = b2Body_GetLocalPointVelocity(b2Joint_GetBodyB(joints[i]), b2Joint_GetLocalAnchorB(joints[i]));
    backend->strained =
        b2Joint_GetLinearSeparation(joints[i]) + (b2Distance(a, b) + push * dt) * dt > FAR_WAY;
  }
}

/* Box2D 3.1 keeps only the last sub-step's impulses, and a jerk can be over by then. It also starts from them
 * unscaled, which jolts a chain if the next is longer or shorter. So the parts are about equally long. */
int twb_split_steps(twb_backend *backend, bool split, double dt) {
  const double PARTS_A_SECOND = 60 * SUB_STEPS, MOST_PARTS = 4 * SUB_STEPS;
  backend->split = split;
  return split ? (int)fmax(1, fmin(round(dt * PARTS_A_SECOND), MOST_PARTS)) : 1;
}

void twb_put_back(twb_backend *backend, twb_handle body, double x, double y, double angle) {
  if (b2Body_GetType(body_of(body)) == b2_staticBody) return; /* which never move */
  twb_set_pose(body, x, y, angle);
  twb_set_awake(body, true);
  twb_set_velocity(body, (twb_motion){0, 0, 0});
  backend->ran_away = true;
}
