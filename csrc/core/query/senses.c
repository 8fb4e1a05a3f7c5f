/* In this file the box is centred on the origin, and y points to its feet. */
#include "senses.h"

#include <string.h>

/* In metres. A side ends INSET short of the corners, so that a floor is no wall and a wall is no floor. A
 * one-way platform holds feet that are no more than SUNK below its top. */
#define INSET 0.006
#define SUNK 0.02
#define OVERHANG 0.2 /* the downward part of a normal beyond which a wall is a ceiling */

/* Besides the senses: the highest faces that are not too steep, which the senses' own slots leave out until
 * the search is over, and the highest one-way slope above the feet. */
enum { GENTLE_GROUND = TW_SENSES, GENTLE_AHEAD, RAMP_AHEAD, SLOTS };

typedef struct search {
  tw_query query; /* first, so that its visitor finds the rest */
  const tw_senses_def *def;
  tw_point centre, half;
  tw_sensed best[SLOTS];
  double best_x[SLOTS];

  const tw_facet *facet; /* the one being tested, and it again in this file's frame */
  tw_convex shape;
  tw_point normal;
} search;

/* The points within `half` of `middle`, across `out`. Their ends are rounded by `radius`. */
typedef struct side {
  tw_point middle, out;
  double half, radius;
  double behind, beyond; /* the gaps that count are from -behind to beyond */
} side;

typedef struct meeting {
  double gap;
  tw_point point, normal;
  bool on_tip; /* whether an end of the face meets the side between its own ends */
} meeting;

static bool meet_round(const search *s, const side *own, tw_point across, meeting *met) {
  tw_point start = tw_along(own->middle, own->out, -own->behind - own->radius);
  tw_point move = tw_along((tw_point){0, 0}, own->out, own->behind + own->beyond);
  double straight = own->half - own->radius;
  const tw_point ends[] = {tw_along(start, across, -straight), tw_along(start, across, straight)};
  tw_convex mover = {ends, straight > s->query.slack ? 2 : 1, own->radius};
  tw_impact impact;
  if (!tw_convex_cast(&mover, move, &s->shape, s->query.slack, &impact) || impact.depth > 0) return false;
  tw_point point = tw_convex_contact(&mover, start, move, &s->shape, s->query.slack, &impact);
  *met = (meeting){impact.fraction * (own->behind + own->beyond) - own->behind, point, impact.normal, false};
  return true;
}

static inline bool meet(const search *s, side own, meeting *met) {
  tw_point across = {own.out.y, -own.out.x};
  if (own.radius > 0 || s->shape.radius > 0) return meet_round(s, &own, across, met);
  tw_point a = tw_minus(s->shape.points[0], own.middle), b = tw_minus(s->shape.points[1], own.middle);
  bool a_nearer = tw_inner(a, own.out) <= tw_inner(b, own.out);
  tw_point nearer = a_nearer ? a : b, further = a_nearer ? b : a;
  double from = tw_inner(nearer, across), to = tw_inner(further, across);
  if (tw_lesser(from, to) > own.half || tw_greater(from, to) < -own.half) return false;
  double at = tw_greater(-own.half, tw_lesser(from, own.half));
  if (at != from) nearer = tw_along(nearer, tw_minus(further, nearer), (at - from) / (to - from));
  *met = (meeting){tw_inner(nearer, own.out), tw_along(own.middle, nearer, 1), s->normal, at == from};
  return met->gap >= -own.behind && met->gap <= own.beyond;
}

/* Of two faces that are equally near, the left one counts. */
static bool is_better(const search *s, int slot, double gap, double x) {
  double lead = s->best[slot].gap - gap;
  return lead > s->query.slack || (lead >= -s->query.slack && x < s->best_x[slot]);
}

static void keep(search *s, int slot, const meeting *met) {
  if (!is_better(s, slot, met->gap, met->point.x)) return;
  const tw_query *query = &s->query;
  double down = s->def->down;
  tw_point point = {s->centre.x + met->point.x, s->centre.y + met->point.y * down};
  if (query->local != &query->probe) point = tw_move_into(query->pose, point);
  s->best_x[slot] = met->point.x;
  s->best[slot] = (tw_sensed){met->gap,
                              {met->normal.x, met->normal.y * down},
                              query->id,
                              tw_facet_owner(s->facet, point),
                              s->facet->one_way};
}

static inline void test_feet(search *s, double x, int any, int gentle) {
  const tw_senses_def *def = s->def;
  double inset = tw_lesser(INSET * def->meter, s->half.x / 2),
         behind = tw_lesser(def->reach.y, 2 * s->half.y);
  side feet = {{x, s->half.y}, {0, 1},      s->half.x - inset, tw_greater(def->radius - inset, 0),
               behind,         def->reach.y};
  meeting met;
  if (any == TW_MIDDLE) feet.half = feet.radius = 0;
  if (!meet(s, feet, &met)) return;
  bool is_gentle = -met.normal.y >= def->flattest && (s->shape.radius > 0 || -s->normal.y >= def->flattest);
  if (met.on_tip && feet.half > 0) met.normal = (tw_point){0, -1};
  if (s->facet->one_way && met.gap < -SUNK * def->meter) {
    if (any == TW_AHEAD && is_gentle && s->normal.x != 0) keep(s, RAMP_AHEAD, &met);
    return;
  }
  keep(s, is_gentle ? gentle : any, &met);
}

/* A capsule rolls over whatever is lower than the point where the steepest ground would touch it. */
static void test_wall(search *s, double out, int slot) {
  const tw_senses_def *def = s->def;
  double half = s->half.y - tw_greater(INSET * def->meter, def->radius * (1 - def->flattest));
  meeting met;
  if (meet(s, (side){{out * s->half.x, 0}, {out, 0}, half, 0, s->half.x, def->reach.x}, &met) &&
      -met.normal.y < def->flattest && met.normal.y < OVERHANG)
    keep(s, slot, &met);
}

static void test_head(search *s) {
  side head = {{0, -s->half.y}, {0, -1}, s->half.x - INSET * s->def->meter, 0, s->half.y, s->def->reach.y};
  meeting met;
  if (meet(s, head, &met)) keep(s, TW_HEAD, &met);
}

static void test_facet(tw_query *query, const tw_facet *facet) {
  search *s = (search *)query;
  const tw_senses_def *def = s->def;
  bool moved = query->local != &query->probe, is_round = facet->shape.radius > 0;
  tw_point points[TW_CONVEX_POINTS] = {{0, 0}},
           normal = moved ? tw_turn_out_of(query->pose, facet->normal) : facet->normal;
  for (int i = 0; i < facet->shape.count; i++) {
    tw_point point = moved ? tw_move_out_of(query->pose, facet->shape.points[i]) : facet->shape.points[i];
    points[i] = (tw_point){point.x - s->centre.x, (point.y - s->centre.y) * def->down};
  }
  s->facet = facet;
  s->shape = (tw_convex){points, facet->shape.count, facet->shape.radius};
  s->normal = (tw_point){normal.x, normal.y * def->down};
  if ((is_round || s->normal.y < 0) && !(facet->one_way && def->dropping)) {
    test_feet(s, 0, TW_GROUND, GENTLE_GROUND);
    test_feet(s, 0, TW_MIDDLE, TW_MIDDLE);
    test_feet(s, def->dx, TW_AHEAD, GENTLE_AHEAD);
  }
  if (facet->one_way) return;
  if (is_round || s->normal.x > 0) test_wall(s, -1, TW_LEFT_WALL);
  if (is_round || s->normal.x < 0) test_wall(s, 1, TW_RIGHT_WALL);
  if (is_round || s->normal.y >= OVERHANG) test_head(s);
}

/* A corner of the box may touch a steep slope while the rest of it stands on a floor. */
static void prefer_gentle(search *s, int slot, int gentle) {
  bool is_steep = -s->best[slot].normal.y * s->def->down < s->def->flattest;
  if (isfinite(s->best[gentle].gap) &&
      (is_steep || is_better(s, slot, s->best[gentle].gap, s->best_x[gentle])))
    s->best[slot] = s->best[gentle];
}

tw_status tw_sense_around(tw_space *space, const tw_senses_def *def, tw_point *centre,
                          tw_sensed sensed[TW_SENSES]) {
  const tw_pose *pose = tw_space_ignore(space, def->body);
  if (!pose) return TW_BAD_ARGUMENT;
  tw_box box = tw_box_out_of(*pose, def->box);
  search s;
  s.def = def;
  s.half = (tw_point){(box.x2 - box.x1) / 2, (box.y2 - box.y1) / 2};
  s.centre = *centre = (tw_point){box.x1 + s.half.x, box.y1 + s.half.y};
  for (int i = 0; i < SLOTS; i++) s.best[i] = (tw_sensed){.gap = INFINITY};

  tw_point reach = {tw_greater(def->reach.x, fabs(def->dx)), def->reach.y};
  s.query.quest = TW_FACES;
  s.query.filter = def->filter;
  s.query.finds = NULL;
  s.query.visit = test_facet;
  tw_probe_box(&s.query.probe,
               (tw_box){box.x1 - reach.x, box.y1 - reach.y, box.x2 + reach.x, box.y2 + reach.y});
  TW_TRY(tw_space_ask(space, &s.query));

  prefer_gentle(&s, TW_GROUND, GENTLE_GROUND);
  prefer_gentle(&s, TW_AHEAD, GENTLE_AHEAD);
  if (s.best[TW_GROUND].one_way && s.best[RAMP_AHEAD].gap < s.best[TW_AHEAD].gap)
    s.best[TW_AHEAD] = s.best[RAMP_AHEAD];
  memcpy(sensed, s.best, TW_SENSES * sizeof *sensed);
  return TW_OK;
}
