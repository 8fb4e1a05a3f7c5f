// The generated maps. Each is the same on every run and system.
#include "bench.hpp"

#include <algorithm>
#include <stdexcept>

namespace {

struct Random {
  uint64_t state = 2024;

  int between(int low, int high) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return low + int((state >> 33) % uint64_t(high - low + 1));
  }
};

template <typename Rule> Map from_rule(int size, Rule is_solid) {
  Map map{size, size, std::vector<uint8_t>(size_t(size) * size)};
  for (int row = 0; row < size; row++)
    for (int col = 0; col < size; col++) map.cells[size_t(row) * size + col] = is_solid(col, row);
  return map;
}

Map noise(int size, int percent) {
  Random random;
  return from_rule(size, [&](int, int) { return random.between(0, 99) < percent; });
}

Map cave(int size) {
  Map map = noise(size, 45);
  for (int pass = 0; pass < 5; pass++) {
    map = from_rule(size, [&](int col, int row) {
      int empty = 0;
      for (int y = std::max(row - 1, 0); y <= std::min(row + 1, size - 1); y++)
        for (int x = std::max(col - 1, 0); x <= std::min(col + 1, size - 1); x++)
          empty += !map.cells[size_t(y) * size + x];
      return 9 - empty >= 5;
    });
  }
  return map;
}

void fill(Map &map, int col, int row, int width, int height) {
  for (int y = row; y < std::min(row + height, map.height); y++)
    for (int x = col; x < std::min(col + width, map.width); x++) map.cells[size_t(y) * map.width + x] = 1;
}

Map platforms(int size) {
  const int band = 32;
  Random random;
  Map map = from_rule(
      size, [&](int col, int row) { return std::min(col, row) == 0 || std::max(col, row) == size - 1; });
  for (int top = 0; top < size; top += band) {
    for (int col = 0, length = 0, height = 4; col < size; col += length) {
      length = random.between(4, 16);
      height = std::clamp(height + random.between(-2, 2), 1, 10);
      if (random.between(1, 8) != 1) fill(map, col, top + band - height, length, height);
    }
    for (int i = 0; i < size / 8; i++) {
      int col = random.between(0, size - 1), row = top + random.between(2, 19), width = random.between(3, 10);
      fill(map, col, row, width, random.between(1, 2));
    }
  }
  return map;
}

Map spiral(int size) {
  return from_rule(size, [&](int col, int row) {
    int ring = std::min({col, row, size - 1 - col, size - 1 - row});
    return (ring % 2 == 0) != (col == ring && row == ring + 1);
  });
}

// Slopes a tenth of the cells that have an empty side, each towards such a side.
Map sloped(Map map) {
  Random random;
  for (int row = 0; row < map.height; row++) {
    for (int col = 0; col < map.width; col++) {
      bool up = !map.solid(col, row - 1), down = !map.solid(col, row + 1);
      bool left = !map.solid(col - 1, row), right = !map.solid(col + 1, row);
      if (!map.solid(col, row) || !(up || down || left || right) || random.between(1, 10) != 1) continue;
      int missing = up || !down ? (left ? 0 : 1) : (left ? 3 : 2);
      map.cells[size_t(row) * map.width + col] = uint8_t(FIRST_SLOPE + missing);
    }
  }
  return map;
}

} // namespace

Map make_map(const std::string &name, int size) {
  if (name == "cave") return cave(size);
  if (name == "platforms") return platforms(size);
  if (name == "sloped cave") return sloped(cave(size));
  if (name == "sloped platforms") return sloped(platforms(size));
  if (name == "noise") return noise(size, 50);
  if (name == "checker") return from_rule(size, [](int col, int row) { return (col + row) % 2 == 0; });
  if (name == "solid") return from_rule(size, [](int, int) { return true; });
  if (name == "spiral") return spiral(size);
  throw std::invalid_argument("no map is called " + name);
}
