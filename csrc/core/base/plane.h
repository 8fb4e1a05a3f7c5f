/* Vectors, and the poses that take them from one frame to another. */
#ifndef TW_PLANE_H
#define TW_PLANE_H

#include <math.h>

#include "../tileweld.h"

static inline tw_point tw_minus(tw_point a, tw_point b) {
  return (tw_point){a.x - b.x, a.y - b.y};
}

static inline tw_point tw_along(tw_point from, tw_point direction, double amount) {
  return (tw_point){from.x + direction.x * amount, from.y + direction.y * amount};
}

static inline double tw_inner(tw_point a, tw_point b) {
  return a.x * b.x + a.y * b.y;
}

static inline double tw_outer(tw_point a, tw_point b) {
  return a.x * b.y - a.y * b.x;
}

static inline double tw_distance(tw_point a, tw_point b) {
  return sqrt(tw_inner(tw_minus(a, b), tw_minus(a, b)));
}

/* The unit normal on the open side of an edge that runs along `edge`. */
static inline tw_point tw_outward(tw_point edge) {
  double length = sqrt(tw_inner(edge, edge));
  return (tw_point){edge.y / length, -edge.x / length};
}

/* Unlike fmin and fmax, these are one instruction each. */
static inline double tw_lesser(double a, double b) {
  return a < b ? a : b;
}

static inline double tw_greater(double a, double b) {
  return a > b ? a : b;
}

/* Where a frame lies in the world. */
typedef struct tw_pose {
  double x, y, cos, sin;
} tw_pose;

static inline tw_pose tw_pose_at(tw_point at, double angle) {
  tw_pose pose = {at.x, at.y, 1, 0};
  if (angle != 0) pose.cos = cos(angle), pose.sin = sin(angle);
  return pose;
}

/* A direction, and then a position, from the frame to the world and back. */
static inline tw_point tw_turn_out_of(tw_pose pose, tw_point vector) {
  return (tw_point){pose.cos * vector.x - pose.sin * vector.y, pose.sin * vector.x + pose.cos * vector.y};
}

static inline tw_point tw_turn_into(tw_pose pose, tw_point vector) {
  pose.sin = -pose.sin;
  return tw_turn_out_of(pose, vector);
}

static inline tw_point tw_move_out_of(tw_pose pose, tw_point point) {
  return tw_along((tw_point){pose.x, pose.y}, tw_turn_out_of(pose, point), 1);
}

static inline tw_point tw_move_into(tw_pose pose, tw_point point) {
  return tw_turn_into(pose, tw_minus(point, (tw_point){pose.x, pose.y}));
}

/* The box in the world around a box of the frame. */
static inline tw_box tw_box_out_of(tw_pose pose, tw_box box) {
  tw_point centre = {(box.x1 + box.x2) / 2, (box.y1 + box.y2) / 2};
  tw_point half = {fabs(box.x2 - centre.x), fabs(box.y2 - centre.y)}, at = tw_move_out_of(pose, centre);
  double across = fabs(pose.cos) * half.x + fabs(pose.sin) * half.y;
  double down = fabs(pose.sin) * half.x + fabs(pose.cos) * half.y;
  return (tw_box){at.x - across, at.y - down, at.x + across, at.y + down};
}

/* The cosine between a notched wall and its ghost: see trace/pieces.c. */
#define TW_NOTCH_LEAN (1.0 / 64)

static inline tw_box tw_box_into(tw_pose pose, tw_box box) {
  tw_point origin = tw_move_into(pose, (tw_point){0, 0});
  return tw_box_out_of((tw_pose){origin.x, origin.y, pose.cos, -pose.sin}, box);
}

#endif
