// What the parts of the benchmark's native module share.
#ifndef BENCH_HPP
#define BENCH_HPP

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

// One byte a cell, row by row. 0 is empty, 1 is full, and the next four are slopes.
struct Map {
  int width, height;
  std::vector<uint8_t> cells;

  bool solid(int col, int row) const {
    return col >= 0 && row >= 0 && col < width && row < height && cells[size_t(row) * width + col];
  }
};

// Only `run` is timed. Two jobs agree if their answers are the same text.
struct Job {
  std::function<void()> run;
  std::function<std::string()> answer;
};

// A flat list of x, y.
using Outline = std::vector<double>;

enum { FULL = 1, FIRST_SLOPE, SLOPES = 4 };

// A cell without one of its corners, which are counted clockwise from the top left.
inline Outline slope(int missing, double col, double row) {
  Outline points = {col, row, col + 1, row, col + 1, row + 1, col, row + 1};
  points.erase(points.begin() + 2L * missing, points.begin() + 2L * missing + 2);
  return points;
}

// These throw std::invalid_argument for an unknown name. A job borrows its map.
Map make_map(const std::string &name, int size);
Job our_job(const std::string &name, const Map &map);
std::vector<Job> peer_jobs(const std::string &name, const Map &map); // one for each of its settings

std::string peer_versions();

struct Footprint {
  size_t grid;   // bytes that the stored grid holds
  size_t peak;   // the most that the work held beside it, result included
  size_t output; // runs, rectangles, or points
};

Footprint our_footprint(const std::string &name, const Map &map);

// A checksum that depends on order.
inline uint64_t fold(uint64_t sum, std::initializer_list<int64_t> numbers) {
  for (int64_t number : numbers) sum = sum * 1000003 + uint64_t(number);
  return sum;
}

// ---- Answers ----

std::string describe_sizes(std::vector<uint32_t> sizes);
std::string describe_outlines(const std::vector<Outline> &outlines);

template <typename Rect> std::string describe_rectangles(const Rect *rects, size_t count) {
  uint64_t sum = 0;
  for (size_t i = 0; i < count; i++)
    sum = fold(sum, {rects[i].col, rects[i].row, rects[i].width, rects[i].height});
  return std::to_string(count) + " rectangles, checksum " + std::to_string(sum);
}

#endif
