#include "query.h"

#include <stdlib.h>

#define ROUNDING 0x1p-44 /* of the largest coordinate; about 250 times that of one operation */
#define NO_MOVE 1e-100
#define UPWARD 0.7 /* as in the one-way rule */

static tw_convex area_of(const tw_probe *probe) {
  return (tw_convex){probe->points, probe->count, probe->radius};
}

static double inverse_of(double length) {
  return fabs(length) > NO_MOVE ? 1 / length : 0;
}

static void measure(tw_probe *probe, double slack) {
  tw_convex area = {probe->points, probe->count, probe->radius + 2 * slack};
  probe->box = tw_convex_box(&area);
  probe->inverse = (tw_point){inverse_of(probe->move.x), inverse_of(probe->move.y)};
}

bool tw_query_begin(tw_query *query) {
  tw_probe *probe = &query->probe;
  double length = fabs(probe->move.x) + fabs(probe->move.y), furthest = 0;
  tw_point sum = {0, 0};
  for (int i = 0; i < probe->count; i++) {
    furthest = tw_greater(furthest, fabs(probe->points[i].x) + fabs(probe->points[i].y));
    sum = tw_along(sum, probe->points[i], 1);
  }
  probe->centre = (tw_point){sum.x / probe->count, sum.y / probe->count};
  query->slack = (furthest + probe->radius + length) * ROUNDING;
  query->tie = 4 * query->slack * inverse_of(length);
  query->limit = 1;
  query->met = false;
  query->status = isfinite(query->slack + sum.x + sum.y) ? TW_OK : TW_NOT_FINITE;
  query->id = 0;
  query->local = probe;
  measure(probe, query->slack);
  return query->status == TW_OK && (!tw_query_moves(query) || length > tw_greater(query->slack, NO_MOVE));
}

void tw_query_enter(tw_query *query, tw_pose pose) {
  const tw_probe *probe = query->local = &query->probe;
  if (pose.x == 0 && pose.y == 0 && pose.cos == 1 && pose.sin == 0) return;
  tw_probe *moved = &query->moved;
  moved->count = probe->count;
  moved->radius = probe->radius;
  for (int i = 0; i < probe->count; i++) moved->points[i] = tw_move_into(pose, probe->points[i]);
  moved->centre = tw_move_into(pose, probe->centre);
  moved->move = tw_turn_into(pose, probe->move);
  measure(moved, query->slack);
  query->pose = pose;
  query->local = moved;
}

/* ---- Meeting one thing ---- */

/* Which side of the ray an end lies on depends on that point alone, so no ray slips between two faces. */
static bool ray_hits_face(const tw_query *query, tw_face face, tw_hit *hit) {
  tw_point from = query->local->centre, move = query->local->move, edge = tw_minus(face.b, face.a);
  tw_point a = tw_minus(face.a, from), b = tw_minus(face.b, from);
  double descent = tw_outer(edge, move), height = tw_outer(edge, a);
  if (descent <= 0 || height < 0 || tw_outer(move, a) < 0 || tw_outer(move, b) > 0) return false;
  hit->fraction = height / descent;
  if (hit->fraction > tw_lesser(1, query->limit)) return false;
  hit->point = tw_along(from, move, hit->fraction);
  hit->normal = tw_outward(edge);
  return true;
}

static bool settle(const tw_query *query, const tw_convex *shape, const tw_impact *impact, tw_hit *hit) {
  const tw_probe *probe = query->local;
  tw_convex area = area_of(probe);
  if (impact->fraction > query->limit) return false;
  hit->fraction = impact->fraction;
  hit->normal = impact->normal;
  hit->point = tw_is_ray(probe)
                   ? tw_along(probe->centre, probe->move, impact->fraction)
                   : tw_convex_contact(&area, probe->centre, probe->move, shape, query->slack, impact);
  return true;
}

bool tw_faces_up(const tw_query *query, tw_point normal, tw_point up) {
  if (query->local != &query->probe) normal = tw_turn_out_of(query->pose, normal);
  return tw_inner(normal, up) > UPWARD;
}

/* Whether the area lies across the face's line, and not just a little sunk in it. */
static bool straddles(const tw_query *query, tw_point on_line, tw_point normal) {
  const tw_probe *probe = query->local;
  for (int i = 0; i < probe->count; i++)
    if (tw_inner(tw_minus(probe->points[i], on_line), normal) - probe->radius < -query->skin) return true;
  return false;
}

/* An area meets only faces that it moves against, so that one which has sunk into a floor slides over the
 * joints. An open line has no face at its ends, so there the face on the centre's side stands in. */
bool tw_hits_face(const tw_query *query, tw_face face, tw_backing backing, tw_hit *hit) {
  const tw_probe *probe = query->local;
  if (tw_is_ray(probe)) return ray_hits_face(query, face, hit);
  const tw_point ends[] = {face.a, face.b};
  tw_convex segment = {ends, 2, 0}, area = area_of(probe);
  if (!tw_probe_nears(probe, tw_convex_box(&segment), query->limit)) return false;
  tw_point normal = tw_outward(tw_minus(face.b, face.a));
  bool against = tw_inner(normal, probe->move) < -query->slack;
  bool behind = tw_inner(tw_minus(probe->centre, face.a), normal) < 0;
  if (backing == TW_TWO_SIDED ? behind || !(against || straddles(query, face.a, normal)) : !against)
    return false;
  tw_impact impact;
  if (!tw_convex_cast(&area, probe->move, &segment, query->slack, &impact)) return false;
  if (impact.depth > 0 && behind) return false;
  if (backing == TW_ONE_SIDED && (impact.depth > query->skin || tw_inner(impact.normal, normal) <= UPWARD))
    return false;
  return settle(query, &segment, &impact, hit);
}

bool tw_hits_convex(const tw_query *query, const tw_convex *shape, tw_point up, tw_hit *hit) {
  const tw_probe *probe = query->local;
  tw_convex area = area_of(probe), centre = {&probe->centre, 1, 0};
  tw_impact impact;
  tw_point out;
  if (!tw_convex_cast(&area, probe->move, shape, tw_is_ray(probe) ? -query->slack : query->slack, &impact))
    return false;
  if (impact.depth > 0 && tw_convex_gap(&centre, shape, &out) < 0) return false;
  if ((up.x != 0 || up.y != 0) && (impact.depth > query->skin || !tw_faces_up(query, impact.normal, up)))
    return false;
  return settle(query, shape, &impact, hit);
}

bool tw_overlaps_convex(const tw_query *query, const tw_convex *shape) {
  tw_convex area = area_of(query->local);
  tw_point normal;
  if (!tw_probe_nears(query->local, tw_convex_box(shape), query->limit)) return false;
  double gap = tw_convex_gap(&area, shape, &normal);
  return query->quest == TW_TOUCHES ? gap <= query->slack : gap < -query->slack;
}

double tw_nearest_on(const tw_query *query, const tw_convex *shape, tw_hit *hit) {
  tw_convex centre = {&query->local->centre, 1, 0};
  double distance = tw_greater(0, tw_convex_gap(&centre, shape, &hit->normal));
  if (distance == 0) hit->normal = (tw_point){0, 0};
  hit->fraction = 0;
  hit->point = tw_along(query->local->centre, hit->normal, -distance);
  return distance;
}

/* ---- Keeping hits ---- */

static int order(double a, double b) {
  return (a > b) - (a < b);
}

/* Between hits at one fraction. Nothing here depends on the order in which they were met. */
static bool wins_tie(const tw_query *query, const tw_found *a, const tw_found *b) {
  if (fabs(a->off - b->off) > 4 * query->slack) return a->off < b->off;
  if (fabs(a->lean - b->lean) > 4 * query->slack) return a->lean < b->lean;
  return a->id != b->id ? a->id < b->id : a->place > b->place;
}

void tw_query_offer(tw_query *query, const tw_hit *hit, uint32_t sort, uint64_t place) {
  const tw_probe *probe = query->local;
  tw_point off = tw_minus(hit->point, tw_along(probe->centre, probe->move, hit->fraction));
  tw_found found = {*hit, query->id, sort, sqrt(tw_inner(off, off)), tw_inner(hit->normal, probe->move),
                    place};
  if (probe != &query->probe) {
    tw_pose pose = query->pose;
    found.hit.point = tw_is_ray(probe) ? tw_along(query->probe.centre, query->probe.move, hit->fraction)
                                       : tw_move_out_of(pose, hit->point);
    found.hit.normal = tw_turn_out_of(pose, hit->normal);
  }
  if (query->quest != TW_FIRST_HIT && !query->finds) {
    query->met = true;
    query->limit = -1;
  } else if (query->quest != TW_FIRST_HIT) {
    if (!tw_query_moves(query)) found.place = query->finds->list.count;
    if (!TW_PUSH(&query->finds->allocator, query->finds->list, found)) query->status = TW_NO_MEMORY;
  } else if (!query->met || hit->fraction < query->first.hit.fraction - query->tie ||
             wins_tie(query, &found, &query->first)) {
    query->first = found;
    query->met = true;
    query->limit = tw_lesser(query->limit, hit->fraction + query->tie);
  }
}

static int compare_finds(const void *left, const void *right) {
  const tw_found *a = left, *b = right;
  if (a->hit.fraction != b->hit.fraction) return order(a->hit.fraction, b->hit.fraction);
  if (a->id != b->id) return a->id < b->id ? -1 : 1;
  if (a->sort != b->sort) return a->sort < b->sort ? -1 : 1;
  return a->place != b->place ? (a->place < b->place ? -1 : 1) : order(a->lean, b->lean);
}

/* A ray through the point where two faces meet has hit both, and an area may overlap much of one chain. */
static void merge_twins(const tw_query *query, tw_finds *finds) {
  tw_found *items = finds->list.items;
  size_t kept = 0;
  for (size_t i = 0; i < finds->list.count; i++) {
    tw_found *twin = NULL;
    for (size_t j = kept; j-- > 0 && items[i].hit.fraction - items[j].hit.fraction <= query->tie;) {
      bool may_merge = tw_query_moves(query) || items[i].sort == TW_ONE_SHAPE;
      if (may_merge && items[j].id == items[i].id && items[j].sort == items[i].sort) twin = &items[j];
      if (twin || !tw_query_moves(query)) break;
    }
    if (!twin) items[kept++] = items[i];
    if (twin && wins_tie(query, &items[i], twin)) *twin = items[i];
  }
  finds->list.count = kept;
}

tw_status tw_query_end(tw_query *query) {
  tw_finds *finds = query->finds;
  if (query->quest == TW_FIRST_HIT || !finds || finds->list.count == 0) return query->status;
  qsort(finds->list.items, finds->list.count, sizeof(tw_found), compare_finds);
  merge_twins(query, finds);
  return query->status;
}

void tw_finds_free(tw_finds *finds) {
  tw_free(&finds->allocator, finds->list.items);
  *finds = (tw_finds){0};
}
