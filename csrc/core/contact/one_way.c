#include "one_way.h"

#include <math.h>

#define FEET_MARGIN 0.02 /* how far under a face the feet may be */
#define UPWARD 0.7       /* a normal's upward part, just under that of a 45 degree slope */
#define SQUARE_ON 0.99   /* the cosine within which a normal is a steeper face's own */
#define SAME_LINE 0.01
#define STANDING 0.05 /* a drop passes the faces that were this close under the feet */
#define RISE 0.005    /* feet that gain more than this in a step are on their way through */
#define FLUSH 0.002   /* a wall no higher than this above the floor is level with it */
#define DROP_DEPTH 0.25
#define DROP_STEPS 8
#define FOOTING_STEPS 4
#define CREEP 1e-5 /* a body that soft contacts hold up still settles by this much in a step */

/* A face with y pointing up and `a` on the left. */
typedef struct ledge {
  tw_point a, b, normal;
  double up; /* what turns the world's y into this one */
} ledge;

static ledge make_ledge(tw_face face, double up) {
  tw_point a = {face.a.x, face.a.y * up}, b = {face.b.x, face.b.y * up};
  ledge made = {a.x < b.x ? a : b, a.x < b.x ? b : a, {0, 1}, up};
  double dx = made.b.x - made.a.x, dy = made.b.y - made.a.y, length = sqrt(dx * dx + dy * dy);
  if (length > 0) made.normal = (tw_point){-dy / length, dx / length};
  return made;
}

static double height_over(const ledge *face, tw_point point) {
  return (point.x - face->a.x) * face->normal.x + (point.y - face->a.y) * face->normal.y;
}

static double height_at(const ledge *face, double x) {
  if (x <= face->a.x) return face->a.y;
  if (x >= face->b.x) return face->b.y;
  return face->a.y + (face->b.y - face->a.y) * (x - face->a.x) / (face->b.x - face->a.x);
}

/* fmin and fmax are calls into the C library, which is too slow for each vertex of each contact. */
static double lower(double a, double b) {
  return a < b ? a : b;
}

static double higher(double a, double b) {
  return a > b ? a : b;
}

/* How far a body's feet and its centre are above a face. */
typedef struct heights {
  double feet, centre;
} heights;

/* A box on the upper end of a slope hangs below the slope's line, so the feet count as above if they clear
 * either the line or the highest point under the body.
 *
 *      +---+
 *      +-.-+
 *       /       */
static heights measure(const tw_one_way *body, tw_pose pose, const ledge *face) {
  tw_box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
  double over_line = INFINITY;
  for (size_t i = 0; i < body->count; i++) {
    tw_disc disc = body->outline[i];
    tw_point at = {pose.x + pose.cos * disc.x - pose.sin * disc.y,
                   (pose.y + pose.sin * disc.x + pose.cos * disc.y) * face->up};
    over_line = lower(over_line, height_over(face, at) - disc.radius);
    box = (tw_box){lower(box.x1, at.x - disc.radius), lower(box.y1, at.y - disc.radius),
                   higher(box.x2, at.x + disc.radius), higher(box.y2, at.y + disc.radius)};
  }
  double top = higher(height_at(face, box.x1), height_at(face, box.x2));
  tw_point centre = {(box.x1 + box.x2) / 2, (box.y1 + box.y2) / 2};
  return (heights){higher(over_line, box.y1 - top), higher(height_over(face, centre), centre.y - top)};
}

static bool is_held(const tw_held *held, const ledge *face) {
  for (int i = 0; i < held->count; i++) {
    ledge old = make_ledge(held->faces[i], face->up);
    if (fabs(height_over(face, old.a)) < SAME_LINE && fabs(height_over(face, old.b)) < SAME_LINE) return true;
  }
  return false;
}

/* Slow steps and weak gravity need more than the usual steps, so a drop lasts while the body is on its way.
 */
static bool drop_goes_on(const tw_one_way *body) {
  double fallen = fabs(body->now.y - body->drop_from.y), earlier = fabs(body->before.y - body->drop_from.y);
  return body->drop_steps > 0 || (fallen > earlier + CREEP && earlier < DROP_DEPTH);
}

void tw_one_way_step(tw_one_way *body, tw_pose pose) {
  body->before = body->placed ? body->now : pose;
  body->now = pose;
  body->placed = true;
  if (body->was_held || body->held_now.count > 0) body->held_before = body->held_now;
  body->was_held = body->held_now.count > 0;
  body->held_now.count = 0;
  body->sunk_before = body->sunk_now;
  body->sunk_now = 0;
  if (body->stood) body->footing = body->stood_on;
  body->footing_steps = body->stood ? FOOTING_STEPS : body->footing_steps - (body->footing_steps > 0);
  body->stood = false;
  body->rose_before = body->rose_now;
  body->rose_now = false;
  if (body->drop_steps > 0) body->drop_steps--;
  if (body->drop_asked) {
    body->drop_steps = DROP_STEPS;
    body->drop_from = pose;
  }
  body->dropping = (body->dropping || body->drop_asked) && drop_goes_on(body);
  body->drop_asked = false;
}

void tw_one_way_reset(tw_one_way *body) {
  *body = (tw_one_way){.outline = body->outline, .count = body->count, .drop_asked = body->drop_asked};
}

void tw_one_way_drop(tw_one_way *body) {
  body->drop_asked = true;
}

static bool was_above(const tw_one_way *body, const ledge *face) {
  return measure(body, body->before, face).feet + body->sunk_before >= -FEET_MARGIN;
}

/* A tumbling body can be under a face's line as it reaches it from the face next to it: where the surface
 * bends down, or where a hard landing has left it deep in that one. */
static bool came_from_next_to(const tw_one_way *body, const ledge *face) {
  if (body->footing_steps == 0) return false;
  ledge old = make_ledge(body->footing, face->up);
  bool follows = hypot(old.b.x - face->a.x, old.b.y - face->a.y) < SAME_LINE;
  if (!follows && hypot(old.a.x - face->b.x, old.a.y - face->b.y) >= SAME_LINE) return false;
  return body->sunk_before > FEET_MARGIN || height_over(&old, follows ? face->b : face->a) < -SAME_LINE;
}

static bool stood_on(const tw_one_way *body, const ledge *face) {
  return is_held(&body->held_before, face) || came_from_next_to(body, face);
}

static bool came_from_above(const tw_one_way *body, const ledge *face) {
  heights now = measure(body, body->now, face);
  return now.feet >= -FEET_MARGIN || (now.centre > 0 && stood_on(body, face)) || was_above(body, face);
}

static bool rises_through(const tw_one_way *body, const ledge *face) {
  double feet = measure(body, body->now, face).feet;
  return feet < STANDING && feet - measure(body, body->before, face).feet > RISE &&
         (body->rose_before || !was_above(body, face)) && !stood_on(body, face);
}

bool tw_one_way_accepts(tw_one_way *body, tw_face face, tw_point normal, bool y_up) {
  if (!body->placed || body->count == 0) return false;
  ledge top = make_ledge(face, y_up ? 1 : -1);
  normal.y *= top.up;
  if (!(normal.y > UPWARD || normal.x * top.normal.x + normal.y * top.normal.y > SQUARE_ON)) return false;
  if (body->dropping && measure(body, body->drop_from, &top).feet < STANDING) return false;
  if (!came_from_above(body, &top)) return false;
  if (rises_through(body, &top)) {
    body->rose_now = true;
    return false;
  }
  tw_held *held = &body->held_now;
  if (held->count < TW_HELD_FACES && !is_held(held, &top)) held->faces[held->count++] = face;
  return true;
}

/* Where a point goes that is carried along by a frame. */
static tw_point carry(tw_pose from, tw_pose to, tw_point point) {
  return tw_move_out_of(to, tw_move_into(from, point));
}

/* The rule is applied as someone on the platform sees it, with the body's past carried along. */
bool tw_one_way_accepts_on(tw_one_way *body, const tw_one_way *platform, tw_pose at, tw_face face,
                           tw_point normal, bool y_up) {
  if (!platform->placed) return tw_one_way_accepts(body, face, normal, y_up);
  tw_pose from = platform->before, to = platform->now;
  tw_one_way seen = *body;
  tw_point origin = carry(from, to, (tw_point){seen.before.x, seen.before.y});
  seen.before = (tw_pose){origin.x, origin.y, seen.before.cos, seen.before.sin};
  seen.drop_from = seen.now;
  for (int i = 0; i < seen.held_before.count; i++) {
    tw_face *held = &seen.held_before.faces[i];
    *held = (tw_face){carry(from, to, held->a), carry(from, to, held->b)};
  }
  bool holds =
      tw_one_way_accepts(&seen, (tw_face){carry(at, to, face.a), carry(at, to, face.b)}, normal, y_up);
  body->held_now = seen.held_now;
  body->rose_now = seen.rose_now;
  return holds;
}

void tw_one_way_sink(tw_one_way *body, tw_face face, tw_point normal, double depth, bool y_up) {
  if ((y_up ? normal.y : -normal.y) <= UPWARD) return;
  if (!body->stood || depth > body->sunk_now) body->stood_on = face;
  body->stood = true;
  body->sunk_now = fmax(body->sunk_now, depth);
}

static bool leads_to(const tw_held *held, const ledge *level) {
  for (int i = 0; i < held->count; i++) {
    ledge old = make_ledge(held->faces[i], level->up);
    if (fabs(height_over(&old, level->a)) < SAME_LINE) return true;
  }
  return false;
}

static bool is_notched(const ledge *wall, tw_point top, tw_point ghost) {
  double x = ghost.x - top.x, y = (ghost.y - top.y) * wall->up;
  double lean = fabs(x * wall->normal.y - y * wall->normal.x) / sqrt(x * x + y * y);
  return wall->normal.y <= UPWARD && fabs(lean - TW_NOTCH_LEAN) < TW_NOTCH_LEAN / 4;
}

/* How far a body on its way to `reached` has come down when it gets to `x`. */
static double descent_at(const tw_one_way *body, tw_point reached, double x, double up) {
  double way = reached.x - body->now.x, share = way == 0 ? 0 : (x - body->now.x) / way;
  return fmax(0, (body->now.y - reached.y) * up * fmin(fmax(share, 0), 1));
}

bool tw_one_way_clears(const tw_one_way *body, tw_point reached, tw_face wall, tw_face ghosts,
                       tw_point normal, bool y_up) {
  double up = y_up ? 1 : -1;
  if (!body->placed || body->count == 0 || body->dropping) return false;
  if (wall.a.y == wall.b.y && fabs(normal.y) > UPWARD) return false; /* but the end of a floor can catch */
  bool from_a = wall.a.y * up > wall.b.y * up;
  tw_point top = from_a ? wall.a : wall.b;
  ledge steep = make_ledge(wall, up);
  bool notched = is_notched(&steep, top, from_a ? ghosts.a : ghosts.b);
  if (!notched && fabs(normal.y) > UPWARD) return false;
  if (notched) top.y += FEET_MARGIN * up;
  ledge level = make_ledge((tw_face){top, top}, up);
  heights now = measure(body, body->now, &level);
  if (now.centre <= descent_at(body, reached, top.x, up)) return false;
  if (notched) return came_from_above(body, &level) || leads_to(&body->held_before, &level);
  return body->sunk_before > 0 && measure(body, body->before, &level).feet + body->sunk_before > -FLUSH &&
         now.feet + body->sunk_before > -FLUSH;
}
