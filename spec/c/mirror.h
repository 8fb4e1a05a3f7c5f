/* An engine that only remembers its pieces, and the rules that they must keep. Written without the core's
 * helpers. */
#ifndef SPEC_MIRROR_H
#define SPEC_MIRROR_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tileweld.h"

#define REQUIRE(condition) ((condition) ? (void)0 : mirror_fail(#condition, __FILE__, __LINE__))

static inline _Noreturn void mirror_fail(const char *condition, const char *file, int line) {
  (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  abort();
}

typedef struct mirror_piece {
  tw_change change; /* with its own copy of the points, in the world */
  bool present;
} mirror_piece;

typedef struct mirror {
  mirror_piece *pieces;
  size_t count;
} mirror;

static inline void mirror_add(mirror *m, const tw_change *change) {
  if (change->piece >= m->count) {
    size_t count = 2 * (size_t)change->piece + 1;
    mirror_piece *grown = realloc(m->pieces, count * sizeof *grown);
    REQUIRE(grown);
    memset(grown + m->count, 0, (count - m->count) * sizeof *grown);
    *m = (mirror){grown, count};
  }
  REQUIRE(!m->pieces[change->piece].present);
  tw_point *points = malloc(change->count * sizeof *points);
  REQUIRE(points);
  for (size_t i = 0; i < change->count; i++)
    points[i] = (tw_point){change->origin.x + change->points[i].x, change->origin.y + change->points[i].y};
  m->pieces[change->piece] = (mirror_piece){*change, true};
  m->pieces[change->piece].change.points = points;
}

static inline void mirror_remove(mirror *m, size_t id) {
  REQUIRE(id < m->count && m->pieces[id].present);
  free((void *)m->pieces[id].change.points);
  m->pieces[id].present = false;
}

static inline tw_status mirror_drain(mirror *m, tw_terrain *terrain) {
  for (;; tw_terrain_change_done(terrain)) {
    tw_change change;
    tw_status status = tw_terrain_next_change(terrain, &change);
    if (status != TW_OK || change.type == TW_NO_CHANGE) return status;
    if (change.type == TW_ADD_CHAIN || change.type == TW_ADD_POLYGON) mirror_add(m, &change);
    if (change.type == TW_REMOVE_PIECE) mirror_remove(m, change.piece);
  }
}

static inline void mirror_free(mirror *m) {
  for (size_t i = 0; i < m->count; i++)
    if (m->pieces[i].present) mirror_remove(m, i);
  free(m->pieces);
}

static inline uint64_t mirror_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0xD6E8FEB86659FD93u;
  return hash ^ hash >> 29;
}

/* Rounded well below the lattice, since two chunks reach a common point by different sums. */
static inline uint64_t mirror_hash(uint64_t hash, tw_point point) {
  return mirror_mix(mirror_mix(hash + 1, (uint64_t)llround(point.x * 403200)),
                    (uint64_t)llround(point.y * 403200));
}

/* Of every segment with its ghosts, and every polygon, in any order. */
static inline uint64_t mirror_digest(const mirror *m) {
  uint64_t sum = 0;
  for (size_t i = 0; i < m->count; i++) {
    const tw_change *piece = &m->pieces[i].change;
    size_t width = piece->type == TW_ADD_CHAIN ? 4 : piece->count;
    for (size_t first = 0; m->pieces[i].present && first + width <= piece->count; first++) {
      uint64_t hash = piece->material;
      for (size_t j = 0; j < width; j++) hash = mirror_hash(hash, piece->points[first + j]);
      sum += hash;
    }
  }
  return sum;
}

static inline double mirror_turn(tw_point a, tw_point b, tw_point c) {
  return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

/* No segment is short, polygons are convex, and with `closed` every chain ends where another starts. */
static inline void mirror_check(const mirror *m, double shortest, bool closed) {
  uint64_t balance = 0;
  for (size_t i = 0; i < m->count; i++) {
    if (!m->pieces[i].present) continue;
    const tw_point *points = m->pieces[i].change.points;
    size_t count = m->pieces[i].change.count;
    bool chain = m->pieces[i].change.type == TW_ADD_CHAIN;
    REQUIRE(chain ? count >= 4 : count == 3 || count == 4);
    for (size_t j = 0; j + chain < count; j++) {
      tw_point a = points[j], b = points[(j + 1) % count];
      double length = hypot(b.x - a.x, b.y - a.y);
      REQUIRE(length > 0 && length >= shortest - 1e-9);
      REQUIRE(chain || mirror_turn(a, b, points[(j + 2) % count]) > 0);
    }
    if (chain) balance += mirror_hash(0, points[1]) - mirror_hash(0, points[count - 2]);
  }
  REQUIRE(!closed || balance == 0);
}

#endif
