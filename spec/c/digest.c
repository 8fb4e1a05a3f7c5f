/* Prints a digest of the geometry of seeded grids, and of paths and sight among them, which must be the same
 * on every CPU. */
#include "sample.h"

#include "script.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { HEIGHT = 70, MOST_WIDTH = 200 };

static tw_status digest_sample(int32_t width, uint32_t kinds, uint32_t spread, uint64_t *digest) {
  tw_cell cells[MOST_WIDTH * HEIGHT];
  fill_sample(cells, (size_t)width * HEIGHT, (uint64_t)width + kinds, kinds, spread);
  tw_grid *grid;
  TW_TRY(tw_grid_from_rows(NULL, (tw_rect){-(int32_t)kinds, -3, width, HEIGHT}, cells, &grid));
  const uint32_t only[] = {spread, 0};
  const tw_selection selections[] = {{0}, {only, 1, false}, {only, 2, false}, {NULL, 0, true}};
  tw_status status = TW_OK;
  for (size_t i = 0; i < sizeof selections / sizeof *selections && status == TW_OK; i++)
    status = digest_geometry(grid, &selections[i], digest);
  tw_grid_free(grid);
  return status;
}

static void digest_real(uint64_t *digest, double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  *digest = tw_mix(*digest + 1, bits);
}

/* Frees the route, and counts it if it has a turn. */
static void digest_route(uint64_t *digest, tw_route *route, int *turning) {
  digest_real(digest, route->outcome);
  digest_real(digest, route->length);
  for (size_t i = 0; i < route->count; i++) {
    digest_real(digest, route->points[i].x);
    digest_real(digest, route->points[i].y);
  }
  *turning += route->count > 2;
  tw_route_free(route);
}

enum { SIDE = 40, ROCK = 1, SLOPE, MUD, JOURNEYS = 40 };

typedef struct cave {
  uint64_t random;
  tw_grid *grid;
  tw_terrain *terrain;
  tw_navigator *navigator;
} cave;

static tw_status build_cave(cave *c, double radius) {
  static const tw_point SQUARE[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  tw_cell cells[SIDE * SIDE];
  for (int i = 0; i < SIDE * SIDE; i++) {
    uint32_t tile = next_random(&c->random) % 14;
    cells[i] = tile <= MUD ? tile : 0;
  }
  tw_terrain_def def = tw_default_terrain_def(1, 1, 1);
  tw_material rock = tw_default_material();
  tw_shape square = {SQUARE, 4, false, 0}, slope = {SQUARE + 1, 3, false, 0};
  uint32_t id = 0;
  TW_TRY(tw_grid_from_rows(NULL, (tw_rect){0, 0, SIDE, SIDE}, cells, &c->grid));
  TW_TRY(tw_terrain_new(NULL, &def, &c->terrain));
  TW_TRY(tw_terrain_add_material(c->terrain, &rock, &id));
  TW_TRY(tw_terrain_add_sheet(c->terrain, &(tw_sheet_def){0}, &id));
  TW_TRY(tw_terrain_define(c->terrain, id, ROCK, &(tw_tile_def){.shapes = &square, .count = 1}, NULL));
  TW_TRY(tw_terrain_define(c->terrain, id, SLOPE, &(tw_tile_def){.shapes = &slope, .count = 1}, NULL));
  TW_TRY(tw_terrain_load(c->terrain, id, c->grid, 0, 0));
  TW_TRY(tw_navigator_new(c->terrain, radius, NULL, &c->navigator));
  tw_cost mud = {.type = TW_CELL_OWNER, .id = id, .tile = MUD, .factor = 2.7};
  return tw_navigator_set_costs(c->navigator, &mud, 1);
}

static tw_point place_in(cave *c) {
  double x = next_random(&c->random) % (SIDE * 97) / 97.0;
  return (tw_point){x, next_random(&c->random) % (SIDE * 97) / 97.0};
}

/* How many answers of each kind were more than a refusal or a straight line. */
typedef struct tally {
  int steps, paths, readings, polygons;
} tally;

static tw_status digest_journey(cave *c, bool diagonal, uint64_t *digest, tally *found) {
  tw_point start = place_in(c), goal = place_in(c), way;
  tw_corner from = {(int32_t)start.x, (int32_t)start.y}, to = {(int32_t)goal.x, (int32_t)goal.y};
  tw_route route = {0};
  TW_TRY(tw_grid_path(c->grid, NULL, diagonal, from, to, &route));
  digest_route(digest, &route, &found->steps);
  TW_TRY(tw_navigator_path(c->navigator, start, goal, &route));
  digest_route(digest, &route, &found->paths);
  TW_TRY(tw_terrain_visible(c->terrain, start, 11.3, NULL, &route));
  digest_route(digest, &route, &found->polygons);
  tw_field *field = NULL;
  TW_TRY(tw_navigator_field(c->navigator, goal, 25, &field));
  for (int i = 0; field && i < 20; i++) {
    double cost;
    if (!tw_field_read(field, place_in(c), &cost, &way)) continue;
    digest_real(digest, cost);
    digest_real(digest, way.x);
    digest_real(digest, way.y);
    found->readings++;
  }
  tw_field_free(field);
  return TW_OK;
}

/* False on an error, or if too little was found for the digest to say anything. */
static bool digest_cave(uint64_t seed, double radius, uint64_t *digest) {
  cave c = {.random = seed};
  tally found = {0};
  tw_status status = build_cave(&c, radius);
  for (int i = 0; i < JOURNEYS && status == TW_OK; i++) status = digest_journey(&c, i % 2, digest, &found);
  tw_navigator_free(c.navigator);
  tw_terrain_free(c.terrain);
  tw_grid_free(c.grid);
  return status == TW_OK &&
         tw_min(tw_min(found.steps, found.paths), tw_min(found.readings, found.polygons)) >= JOURNEYS / 4;
}

int main(void) {
  const int32_t widths[] = {1, 63, 64, 65, 128, MOST_WIDTH};
  uint64_t digest = 0;
  for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
    if (digest_sample(widths[i], 255, 1, &digest) != TW_OK) return 1;
    if (digest_sample(widths[i], 64, 1000, &digest) != TW_OK) return 1;
    if (digest_sample(widths[i], 5000, 7, &digest) != TW_OK) return 1;
  }
  for (uint64_t seed = 1; seed <= 50; seed++) {
    uint8_t bytes[900];
    script_bytes(seed, bytes, sizeof bytes);
    digest = tw_mix(digest, script_run(bytes, sizeof bytes, NULL, true));
  }
  if (!digest_cave(1, 0, &digest) || !digest_cave(2, 0.3, &digest) || !digest_cave(3, 0.55, &digest))
    return 1;
  printf("%016" PRIx64 "\n", digest);
  return 0;
}
