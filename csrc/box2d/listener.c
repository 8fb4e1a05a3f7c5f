/* What the backends report, passed on to the core's rules. */
#include "engine.h"

#include "../core/moving/moving.h"

bool twb_may_meet(const twb_part *a, const twb_part *b) {
  return a->body != b->body && a->category & b->mask && b->category & a->mask;
}

static bool is_dynamic(const twb_part *part) {
  return part->body && part->body->type == TWB_DYNAMIC;
}

bool twb_stands_aside(const twb_part *part, bool chain, const twb_part *other) {
  return part->ground && part->body &&
         tw_stands_aside((tw_party){true, is_dynamic(part), chain, part->one_way},
                         (tw_party){.terrain = other->ground != NULL, .dynamic = is_dynamic(other)}, false);
}

bool twb_holds(const twb_part *platform, const twb_part *visitor, tw_face face, tw_point normal) {
  tw_one_way *body = &visitor->body->one_way;
  if (!platform->body) return tw_one_way_accepts(body, face, normal, platform->y_up);
  return tw_one_way_accepts_on(body, &platform->body->one_way, twb_pose(platform->body->handle), face, normal,
                               platform->y_up);
}

static tw_convex_party party_of(const twb_part *part) {
  if (!part->body) return (tw_convex_party){0};
  return (tw_convex_party){&part->body->one_way, twb_pose(part->body->handle),
                           part->outline,        part->outline_count,
                           is_dynamic(part),     part->y_up};
}

bool twb_convex_holds(const twb_part *a, const twb_part *b, tw_point normal, double depth) {
  tw_convex_party first = party_of(a), second = party_of(b);
  return tw_convex_pair_holds(&first, &second, normal, depth);
}

bool twb_holds_sunk(const twb_part *ground, const twb_part *visitor, tw_point reached, tw_face face,
                    tw_face ghosts, tw_point normal, double depth) {
  tw_one_way *body = &visitor->body->one_way;
  bool y_up = ground->y_up;
  bool holds = ground->one_way ? twb_holds(ground, visitor, face, normal)
                               : !tw_one_way_clears(body, reached, face, ghosts, normal, y_up);
  if (holds) tw_one_way_sink(body, face, normal, depth, y_up);
  return holds;
}

static void set_frame(const tw_touches *touches, tw_terrain *terrain, tw_pose at) {
  tw_terrain_set_pose(terrain, (tw_pose){at.x * touches->meter, at.y * touches->meter, at.cos, at.sin});
}

static tw_point middle_of(tw_face points) {
  return (tw_point){(points.a.x + points.b.x) / 2, (points.a.y + points.b.y) / 2};
}

void twb_track(tw_touches *touches, const twb_contact *contact, tw_terrain *terrain) {
  tw_face points = contact->points;
  if (!contact->on_terrain) {
    tw_touches_pair(touches, contact->shape, contact->other, middle_of(points), contact->normal,
                    contact->speed);
    return;
  }
  if (contact->moving) set_frame(touches, terrain, contact->frame);
  tw_meeting meeting = {contact->shape, contact->other, terrain,       contact->material,
                        points.a,       points.b,       contact->speed};
  tw_touches_contact(touches, &meeting, contact->normal);
}

/* A point's speed along a line, as the step began. */
static double speed_of(const twb_body *body, tw_point point, tw_point along) {
  if (!body) return 0;
  tw_pose at = body->one_way.now;
  double x = point.x - (at.x + at.cos * body->centre.x - at.sin * body->centre.y);
  double y = point.y - (at.y + at.sin * body->centre.x + at.cos * body->centre.y);
  return (body->motion.x - body->motion.turn * y) * along.x +
         (body->motion.y + body->motion.turn * x) * along.y;
}

/* Of two terrains, the second is the visitor if it can be. Chains come first, so of two dynamic ones each
 * visits the other. */
void twb_on_contact(twb_listener *listener, const twb_part *a, const twb_part *b, tw_face points,
                    tw_point normal) {
  if (b->ground && !(a->ground && is_dynamic(b))) {
    const twb_part *ground = b;
    b = a;
    a = ground;
    normal = (tw_point){-normal.x, -normal.y};
  }
  tw_point middle = middle_of(points);
  twb_contact contact = {.shape = b->id,
                         .other = a->id,
                         .material = a->material,
                         .on_terrain = a->ground != NULL,
                         .moving = a->ground && a->body,
                         .points = points,
                         .normal = normal,
                         .speed = speed_of(a->body, middle, normal) - speed_of(b->body, middle, normal)};
  if (a->ground && a->body) contact.frame = listener->stepped ? a->ground->start : twb_pose(a->body->handle);
  twb_engine *engine = listener->postponing;
  if (!engine)
    twb_track(listener->touches, &contact, a->ground ? a->ground->terrain : NULL);
  else if (!TW_PUSH(&engine->allocator, engine->backlog, contact))
    twb_on_no_memory(listener);
}

/* The middle of what two ranges share, each given by its ends in either order. */
static double shared_middle(double a1, double a2, double b1, double b2) {
  double low_a = a1 < a2 ? a1 : a2, low_b = b1 < b2 ? b1 : b2;
  double high_a = a1 + a2 - low_a, high_b = b1 + b2 - low_b;
  return ((low_a > low_b ? low_a : low_b) + (high_a < high_b ? high_a : high_b)) / 2;
}

void twb_on_overlap(twb_listener *listener, const twb_extent *a, const twb_extent *b) {
  bool first = a->part->ground && (!b->part->ground || a->part->sensor);
  const twb_extent *ground = first ? a : b, *shape = first ? b : a;
  if (shape->part->ground && (shape->segment || !is_dynamic(shape->part))) return;
  if (ground->part->ground) {
    const twb_part *part = ground->part;
    tw_terrain *terrain = part->ground->terrain;
    if (part->body) set_frame(listener->touches, terrain, twb_pose(part->body->handle));
    tw_meeting meeting = {shape->part->id, part->id, terrain, part->material, ground->a, ground->b, 0};
    tw_overlap overlap = {ground->segment,
                          shape->part->body->id,
                          shape->part->sensor,
                          {shape->a.x, shape->a.y, shape->b.x, shape->b.y}};
    tw_touches_overlap(listener->touches, &meeting, &overlap);
  } else {
    tw_point middle = {shared_middle(a->a.x, a->b.x, b->a.x, b->b.x),
                       shared_middle(a->a.y, a->b.y, b->a.y, b->b.y)};
    tw_touches_pair(listener->touches, a->part->id, b->part->id, middle, (tw_point){0, 0}, 0);
  }
}

void twb_on_no_memory(twb_listener *listener) {
  listener->touches->status = TW_NO_MEMORY;
}
