#include "figure.h"

#include <math.h>

#include "state.h"

tw_status tw_check_shapes(const tw_terrain *terrain, const tw_shape *shapes, size_t count) {
  size_t vertices = 0;
  for (size_t i = 0; i < count; i++) {
    if (shapes[i].material >= terrain->surfaces.count) return TW_BAD_ARGUMENT;
    TW_TRY(tw_check_shape(&shapes[i]));
    vertices += shapes[i].count;
    if (vertices > TW_MAX_CELL_EDGES) return TW_TOO_COMPLEX;
  }
  return TW_OK;
}

/* Turns about the frame's centre by 60 degrees for TW_FLIP_D and 120 for TW_FLIP_R, after mirroring. */
static tw_point flip_hexagonal(tw_point point, tw_box frame, tw_cell flips) {
  static const double COSINE[] = {1, 0.5, -0.5, -1}, SINE[] = {0, 0.8660254037844386, 0.8660254037844386, 0};
  tw_point centre = {(frame.x1 + frame.x2) / 2, (frame.y1 + frame.y2) / 2};
  tw_point mirrored = {(flips & TW_FLIP_H ? -1 : 1) * (point.x - centre.x),
                       (flips & TW_FLIP_V ? -1 : 1) * (point.y - centre.y)};
  int turn = (flips & TW_FLIP_D ? 1 : 0) + (flips & TW_FLIP_R ? 2 : 0);
  return tw_move_out_of((tw_pose){centre.x, centre.y, COSINE[turn], SINE[turn]}, mirrored);
}

static tw_point flip_square(tw_point point, const tw_tile_def *def, tw_cell flips) {
  tw_point size = {def->frame.x2 - def->frame.x1, def->frame.y2 - def->frame.y1};
  tw_point in = {point.x - def->frame.x1, point.y - def->frame.y1};
  if (flips & TW_FLIP_D && def->stretch) {
    in = (tw_point){in.y / size.y * size.x, in.x / size.x * size.y};
  } else if (flips & TW_FLIP_D) {
    in = (tw_point){in.y, in.x};
    size = (tw_point){size.y, size.x};
  }
  if (flips & TW_FLIP_H) in.x = size.x - in.x;
  if (flips & TW_FLIP_V) in.y = size.y - in.y;
  return (tw_point){def->frame.x1 + in.x, def->frame.y2 - size.y + in.y};
}

static double twice_area(const tw_far *points, size_t count) {
  double area = 0;
  for (size_t i = 1; i + 1 < count; i++) {
    tw_point a = {(double)(points[i].x - points[0].x), (double)(points[i].y - points[0].y)};
    tw_point b = {(double)(points[i + 1].x - points[0].x), (double)(points[i + 1].y - points[0].y)};
    area += a.x * b.y - a.y * b.x;
  }
  return area;
}

static int64_t weld_coordinate(int64_t value, int64_t pitch, int32_t weld) {
  int64_t border = tw_round_div(value, pitch) * pitch;
  return tw_abs(value - border) <= weld ? border : value;
}

tw_far tw_weld_to_borders(tw_far *points, size_t count, bool open, tw_far pitch, tw_vec weld) {
  tw_far welded[TW_MAX_VERTICES], moved = {0, 0};
  for (size_t i = 0; i < count; i++) {
    welded[i].x = weld_coordinate(points[i].x, pitch.x, weld.x);
    welded[i].y = weld_coordinate(points[i].y, pitch.y, weld.y);
    moved.x = tw_max(moved.x, tw_abs(welded[i].x - points[i].x));
    moved.y = tw_max(moved.y, tw_abs(welded[i].y - points[i].y));
  }
  if (moved.x == 0 && moved.y == 0) return moved;
  if (!open && twice_area(welded, count) * 4 <= twice_area(points, count)) return (tw_far){0, 0};
  for (size_t i = 0; i < count; i++) points[i] = welded[i];
  return moved;
}

static void reverse(tw_far *points, size_t count) {
  for (size_t i = 0; i < count / 2; i++) {
    tw_far point = points[i];
    points[i] = points[count - 1 - i];
    points[count - 1 - i] = point;
  }
}

static tw_status place_path(const tw_terrain *terrain, const tw_tile_def *def, const tw_shape *shape,
                            tw_placement placement, tw_path *path) {
  for (size_t i = 0; i < shape->count; i++) {
    tw_point point = {shape->points[i].x - placement.origin.x, shape->points[i].y - placement.origin.y};
    if (placement.flips && placement.hexagonal) point = flip_hexagonal(point, def->frame, placement.flips);
    if (placement.flips && !placement.hexagonal) point = flip_square(point, def, placement.flips);
    TW_TRY(tw_to_units(terrain, point, &path->points[i]));
  }
  if (!path->open && twice_area(path->points, path->count) < 0) reverse(path->points, path->count);
  return TW_OK;
}

static tw_span path_box(const tw_terrain *terrain, const tw_path *path) {
  tw_span box = {path->points[0], path->points[0]};
  for (size_t i = 1; i < path->count; i++) {
    box.low = (tw_far){tw_min(box.low.x, path->points[i].x), tw_min(box.low.y, path->points[i].y)};
    box.high = (tw_far){tw_max(box.high.x, path->points[i].x), tw_max(box.high.y, path->points[i].y)};
  }
  /* A line that welds onto a border has a face in the cell on each side of it. */
  return path->open ? tw_span_grow(box, tw_max(terrain->weld.x, terrain->weld.y) + 1) : box;
}

static tw_status fill_figure(const tw_terrain *terrain, const tw_tile_def *def, tw_placement placement,
                             double *welded, tw_figure *figure) {
  tw_far *points = (tw_far *)(figure->paths + def->count);
  for (size_t i = 0; i < def->count; i++) {
    const tw_shape *shape = &def->shapes[i];
    tw_path *path = &figure->paths[i];
    *path = (tw_path){points, shape->count, shape->material, shape->open};
    points += shape->count;
    TW_TRY(place_path(terrain, def, shape, placement, path));
    if (placement.pitch.x > 0 && placement.pitch.y > 0) {
      tw_far moved =
          tw_weld_to_borders(path->points, path->count, path->open, placement.pitch, terrain->weld);
      if (tw_max(moved.x, moved.y) > TW_LEAST_WELD)
        *welded = fmax(*welded, fmax((double)moved.x * terrain->scale.x, (double)moved.y * terrain->scale.y));
    }
    figure->box = tw_span_join(figure->box, path_box(terrain, path));
  }
  return TW_OK;
}

tw_status tw_figure_new(tw_terrain *terrain, const tw_tile_def *def, tw_placement placement, double *welded,
                        tw_figure **figure) {
  size_t size = sizeof(tw_figure);
  for (size_t i = 0; i < def->count; i++) size += sizeof(tw_path) + def->shapes[i].count * sizeof(tw_far);
  tw_figure *made = tw_alloc(&terrain->allocator, 1, size);
  if (!made) return TW_NO_MEMORY;
  *made = (tw_figure){.serial = terrain->serials++, .paths = (tw_path *)(made + 1), .count = def->count};
  tw_status status = fill_figure(terrain, def, placement, welded, made);
  if (status != TW_OK) {
    tw_free(&terrain->allocator, made);
    return status;
  }
  if (made->count > 0 && !tw_figure_is_square(terrain, made)) terrain->shaped = true;
  *figure = made;
  return TW_OK;
}

void tw_figure_free(const tw_allocator *allocator, tw_figure *figure) {
  if (figure) tw_free(allocator, figure->alone);
  tw_free(allocator, figure);
}

bool tw_figure_is_square(const tw_terrain *terrain, const tw_figure *figure) {
  if (figure->count != 1) return false;
  const tw_path *path = &figure->paths[0];
  return !path->open && tw_role_of(terrain, path->material) != TW_ONE_WAY &&
         tw_span_holds((tw_span){{0, 0}, {TW_UNIT, TW_UNIT}}, figure->box) &&
         twice_area(path->points, path->count) == 2.0 * TW_UNIT * TW_UNIT;
}
