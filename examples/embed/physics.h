/* The game's own physics: a Box2D world with one crate in it. Lengths are metres, and y points down. */
#ifndef PHYSICS_H
#define PHYSICS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct point {
  float x, y;
} point;

void physics_open(point crate_at);
void physics_close(void);
void physics_step(float dt);
point physics_crate(void);

/* Makes a static body with one open chain, whose first and last points are its ghosts. Never returns 0. */
uint64_t physics_add_chain(point origin, const point *points, int count, float friction);
void physics_remove(uint64_t body);
void physics_wake(point low, point high);

#ifdef __cplusplus
}
#endif

#endif
