#include "touches.h"

#include "../moving/moving.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#define INSET 0.015     /* a span's ends move in by this, so that a body flush with a cell is not on it */
#define SKIN 0.025      /* how far apart an engine lets overlapping shapes be */
#define SHALLOW 0.002   /* a body resting against a region sinks in less than this */
#define SHORT_SPAN 0.02 /* not worth halving */
#define MAX_HALVINGS 20
#define UPRIGHT 0.7

/* key[TW_KEY_WHAT] is a layer and tile, or one of these with an id. */
#define OBJECT (UINT64_C(1) << 31)
#define REGION (UINT64_C(1) << 30)

/* key[TW_KEY_WHERE], except in a region, where it tells regions apart. */
enum { SENSED, FACING_LEFT, FACING_RIGHT, FACING_LESS_Y, FACING_MORE_Y };

static int compare_keys(const tw_touch *a, const tw_touch *b, int words) {
  for (int i = 0; i < words; i++)
    if (a->key[i] != b->key[i]) return a->key[i] < b->key[i] ? -1 : 1;
  return 0;
}

static int compare_touches(const void *first, const void *second) {
  const tw_touch *a = first, *b = second;
  int by_key = compare_keys(a, b, TW_KEY_WORDS);
  return by_key ? by_key : (a->order > b->order) - (a->order < b->order);
}

/* The first index in a sorted list that is not below these words of the key. */
static size_t lower_bound(const tw_touch_list *list, const tw_touch *wanted, int words) {
  size_t from = 0, to = list->count;
  while (from < to) {
    size_t middle = from + (to - from) / 2;
    if (compare_keys(&list->items[middle], wanted, words) < 0)
      from = middle + 1;
    else
      to = middle;
  }
  return from;
}

static void add(tw_touches *touches, tw_touch *touch) {
  touch->order = touches->now.count;
  if (!TW_PUSH(&touches->allocator, touches->now, *touch)) touches->status = TW_NO_MEMORY;
}

void tw_touches_start(tw_touches *touches) {
  touches->now.count = 0;
  touches->status = TW_OK;
}

void tw_touches_forget(tw_touches *touches) {
  touches->before.count = 0;
}

void tw_touches_pair(tw_touches *touches, uint64_t shape, uint64_t other, tw_point point, tw_point normal,
                     double speed) {
  tw_touch touch = {.shape = shape, .other = other, .point = point, .normal = normal};
  if (shape > other)
    touch = (tw_touch){.shape = other, .other = shape, .point = point, .normal = {-normal.x, -normal.y}};
  touch.speed = speed;
  touch.key[TW_KEY_WHO] = touch.shape;
  touch.key[TW_KEY_OTHER] = touch.other;
  add(touches, &touch);
}

/* ---- Spans over solid terrain ---- */

typedef struct span {
  tw_touches *touches;
  const tw_meeting *meeting;
  tw_point normal;
  uint64_t side;
} span;

typedef struct sample {
  tw_point point;
  tw_owner owner;
} sample;

static tw_point between(tw_point a, tw_point b, double t) {
  return (tw_point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

static double distance(tw_point a, tw_point b) {
  return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

/* From metres in the world to the terrain's own units and frame. */
static tw_point in_terrain(const tw_touches *touches, const tw_terrain *terrain, tw_point point) {
  return tw_move_into(tw_terrain_pose(terrain),
                      (tw_point){point.x * touches->meter, point.y * touches->meter});
}

static sample sample_at(const span *over, tw_point point) {
  const tw_terrain *terrain = over->meeting->terrain;
  tw_point at = in_terrain(over->touches, terrain, point);
  tw_point normal = tw_turn_into(tw_terrain_pose(terrain), over->normal);
  return (sample){point, tw_terrain_owner(terrain, at, normal, over->meeting->material)};
}

static bool within(tw_owner a, tw_owner b, int cells) {
  if (a.type != b.type || a.id != b.id) return false;
  return a.type != TW_CELL_OWNER || (abs(a.col - b.col) <= cells && abs(a.row - b.row) <= cells);
}

static tw_touch touch_at(const span *over, sample at) {
  const tw_meeting *meeting = over->meeting;
  uint64_t what = at.owner.type == TW_OBJECT_OWNER
                      ? (uint64_t)at.owner.id << 32 | OBJECT
                      : (uint64_t)at.owner.layer << 32 | (at.owner.cell & TW_MAX_TILE);
  return (tw_touch){.key = {meeting->shape, meeting->terrain_id, what, over->side},
                    .shape = meeting->shape,
                    .other = meeting->terrain_id,
                    .point = at.point,
                    .normal = over->normal,
                    .speed = meeting->speed,
                    .owner = at.owner};
}

static bool lost_its_cell(const span *over, const tw_touch *touch) {
  const tw_touch_list *before = &over->touches->before;
  size_t at = lower_bound(before, touch, TW_KEY_WORDS);
  if (at == before->count || compare_keys(&before->items[at], touch, TW_KEY_WORDS)) return false;
  tw_owner old = before->items[at].owner;
  if (old.type != TW_CELL_OWNER || within(old, touch->owner, 0)) return false;
  return ((tw_terrain_get(over->meeting->terrain, old.layer, old.col, old.row) ^ old.cell) & TW_MAX_TILE) !=
         0;
}

static void add_sample(const span *over, sample at) {
  if (at.owner.type == TW_NO_OWNER) return;
  tw_touch touch = touch_at(over, at);
  const tw_touch_list *now = &over->touches->now;
  if (now->count > 0 && !compare_keys(&now->items[now->count - 1], &touch, TW_KEY_WORDS)) return;
  touch.renewed = lost_its_cell(over, &touch);
  add(over->touches, &touch);
}

/* One segment may run over many tiles, so halve the span until no cell can hide between two samples. */
static void add_between(const span *over, sample a, sample b, int halvings) {
  sample middle = sample_at(over, between(a.point, b.point, 0.5));
  add_sample(over, middle);
  if (halvings == MAX_HALVINGS || distance(a.point, b.point) < SHORT_SPAN) return;
  if (!within(a.owner, middle.owner, 1)) add_between(over, a, middle, halvings + 1);
  if (!within(middle.owner, b.owner, 1)) add_between(over, middle, b, halvings + 1);
}

static void add_span(const span *over, tw_point from, tw_point to, double inset) {
  double length = distance(from, to);
  if (length <= 2 * inset) {
    add_sample(over, sample_at(over, between(from, to, 0.5)));
    return;
  }
  sample a = sample_at(over, between(from, to, inset / length));
  sample b = sample_at(over, between(to, from, inset / length));
  if (within(a.owner, b.owner, 0)) {
    add_sample(over, (sample){between(from, to, 0.5), a.owner});
    return;
  }
  add_between(over, a, b, 0);
  add_sample(over, a);
  add_sample(over, b);
}

unsigned tw_touch_side(tw_point normal) {
  if (fabs(normal.y) > UPRIGHT) return normal.y < 0 ? FACING_LESS_Y : FACING_MORE_Y;
  return normal.x < 0 ? FACING_LEFT : normal.x > 0 ? FACING_RIGHT : SENSED;
}

void tw_touches_contact(tw_touches *touches, const tw_meeting *meeting, tw_point normal) {
  span over = {touches, meeting, normal, tw_touch_side(normal)};
  add_span(&over, meeting->a, meeting->b, INSET);
}

/* Narrows the part [from, to] of a segment to where one coordinate lies between `low` and `high`. */
static void clip(double a, double b, double low, double high, double *from, double *to) {
  if (a == b) return;
  double first = (low - SKIN - a) / (b - a), second = (high + SKIN - a) / (b - a);
  *from = fmax(*from, fmin(first, second));
  *to = fmin(*to, fmax(first, second));
}

static void sense_segment(tw_touches *touches, const tw_meeting *meeting, tw_box box) {
  tw_point a = meeting->a, b = meeting->b;
  double length = distance(a, b), from = 0, to = 1;
  clip(a.x, b.x, box.x1, box.x2, &from, &to);
  clip(a.y, b.y, box.y1, box.y2, &from, &to);
  if (!(length > 0 && from <= to)) return;
  span over = {touches, meeting, {(b.y - a.y) / length, (a.x - b.x) / length}, SENSED};
  add_span(&over, between(a, b, from), between(a, b, to), SKIN + INSET);
}

/* ---- Regions ---- */

static tw_box clamp_box(tw_box box, tw_point low, tw_point high) {
  return (tw_box){fmin(fmax(box.x1, low.x), high.x), fmin(fmax(box.y1, low.y), high.y),
                  fmin(fmax(box.x2, low.x), high.x), fmin(fmax(box.y2, low.y), high.y)};
}

static bool boxes_overlap(tw_box a, tw_box b) {
  return fmin(a.x2, b.x2) - fmax(a.x1, b.x1) > SHALLOW && fmin(a.y2, b.y2) - fmax(a.y1, b.y1) > SHALLOW;
}

/* The number of the region among these touches that `visit` is in, or 0. Sharing ground with an earlier touch
 * settles it without a search, and also when that touch's own cell has since been dug out. */
static uint64_t find_region(tw_touches *touches, tw_terrain *terrain, const tw_touch *visit,
                            const tw_touch_list *list, size_t from, size_t to) {
  for (size_t i = from; i < to; i++) {
    const tw_touch *known = &list->items[i];
    if (!compare_keys(known, visit, TW_KEY_WHERE) && boxes_overlap(known->box, visit->box))
      return known->key[TW_KEY_WHERE];
  }
  for (size_t i = from; i < to; i++) {
    const tw_touch *known = &list->items[i];
    if (compare_keys(known, visit, TW_KEY_WHERE)) continue;
    bool same = false;
    tw_status status =
        tw_terrain_same_region(terrain, visit->owner.material, in_terrain(touches, terrain, visit->point),
                               in_terrain(touches, terrain, known->point), &same);
    if (status == TW_NO_MEMORY) touches->status = status;
    if (same) return known->key[TW_KEY_WHERE];
  }
  return 0;
}

static uint64_t number_region(tw_touches *touches, tw_terrain *terrain, const tw_touch *visit) {
  const tw_touch_list *before = &touches->before;
  size_t from = lower_bound(before, visit, TW_KEY_WHERE), to = from;
  while (to < before->count && !compare_keys(&before->items[to], visit, TW_KEY_WHERE)) to++;
  uint64_t number = find_region(touches, terrain, visit, before, from, to);
  if (!number) number = find_region(touches, terrain, visit, &touches->now, 0, touches->now.count);
  return number ? number : ++touches->serials;
}

static void visit_region(const span *over, uint64_t body, tw_box shared) {
  if (!boxes_overlap(shared, shared)) return;
  sample at = sample_at(over, (tw_point){(shared.x1 + shared.x2) / 2, (shared.y1 + shared.y2) / 2});
  if (at.owner.type == TW_NO_OWNER) return;
  tw_touch visit = touch_at(over, at);
  visit.box = shared;
  visit.key[TW_KEY_WHO] = body;
  visit.key[TW_KEY_WHAT] = (uint64_t)over->meeting->material << 32 | REGION;
  visit.key[TW_KEY_WHERE] = number_region(over->touches, over->meeting->terrain, &visit);
  add(over->touches, &visit);
}

void tw_touches_overlap(tw_touches *touches, const tw_meeting *meeting, const tw_overlap *overlap) {
  const tw_material *material = tw_terrain_material(meeting->terrain, meeting->material);
  if (!material || (material->role == TW_SENSOR) == overlap->sensor) return;
  span over = {touches, meeting, {0, 0}, SENSED};
  tw_box shared = clamp_box(overlap->box, meeting->a, meeting->b);
  if (!overlap->sensor)
    visit_region(&over, overlap->body, shared);
  else if (overlap->segment)
    sense_segment(touches, meeting, overlap->box);
  else
    add_span(&over, (tw_point){shared.x1, shared.y1}, (tw_point){shared.x2, shared.y2}, INSET);
}

/* ---- Events ---- */

static bool is_repeat(const tw_touch_list *list, size_t at) {
  return at > 0 && !compare_keys(&list->items[at - 1], &list->items[at], TW_KEY_WORDS);
}

/* The first touch with this key in a sorted list, searching on from `at`. */
static const tw_touch *seek(const tw_touch_list *list, size_t *at, const tw_touch *wanted) {
  while (*at < list->count && compare_keys(&list->items[*at], wanted, TW_KEY_WORDS) < 0) ++*at;
  return *at < list->count && !compare_keys(&list->items[*at], wanted, TW_KEY_WORDS) ? &list->items[*at]
                                                                                     : NULL;
}

static bool add_event(tw_touches *touches, tw_touch touch, bool began) {
  touch.began = began;
  return TW_PUSH(&touches->allocator, touches->events, touch);
}

static bool list_events(tw_touches *touches) {
  tw_touch_list *now = &touches->now, *before = &touches->before;
  for (size_t i = 0, at = 0; i < now->count; i++) {
    if (is_repeat(now, i)) continue;
    const tw_touch *old = now->items[i].renewed ? NULL : seek(before, &at, &now->items[i]);
    now->items[i].serial = old ? old->serial : ++touches->serials;
    if (!old && !add_event(touches, now->items[i], true)) return false;
  }
  for (size_t i = 0, at = 0; i < before->count; i++) {
    assert(before->items);
    const tw_touch *current = seek(now, &at, &before->items[i]);
    if (is_repeat(before, i) || (current && !current->renewed)) continue;
    if (!add_event(touches, before->items[i], false)) return false;
  }
  return true;
}

tw_status tw_touches_finish(tw_touches *touches) {
  tw_touch_list now = touches->now;
  touches->events.count = 0;
  if (now.count > 1) qsort(now.items, now.count, sizeof *now.items, compare_touches);
  if (touches->status != TW_OK || !list_events(touches)) {
    touches->events.count = 0;
    return TW_NO_MEMORY;
  }
  touches->now = touches->before;
  touches->now.count = 0;
  touches->before = now;
  return TW_OK;
}

const tw_touch *tw_touches_at(const tw_touches *touches, size_t index) {
  return is_repeat(&touches->before, index) ? NULL : &touches->before.items[index];
}

void tw_touches_free(tw_touches *touches) {
  tw_free(&touches->allocator, touches->now.items);
  tw_free(&touches->allocator, touches->before.items);
  tw_free(&touches->allocator, touches->events.items);
  *touches = (tw_touches){.allocator = touches->allocator, .meter = touches->meter};
}
