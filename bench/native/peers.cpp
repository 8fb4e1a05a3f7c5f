// The peers. Their input is prepared outside the timing, and they keep their output buffers between runs.
#include "bench.hpp"

#include <clipper.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace {

// A rectangle for each run of full cells, and a triangle for each slope.
std::vector<Outline> row_runs(const Map &map) {
  std::vector<Outline> shapes;
  for (int row = 0; row < map.height; row++) {
    const uint8_t *cells = &map.cells[size_t(row) * map.width];
    for (int col = 0, end = 1; col < map.width; col = end++) {
      if (cells[col] >= FIRST_SLOPE) shapes.push_back(slope(cells[col] - FIRST_SLOPE, col, row));
      if (cells[col] != FULL) continue;
      while (end < map.width && cells[end] == FULL) end++;
      double left = col, right = end, top = row;
      shapes.push_back({left, top, right, top, right, top + 1, left, top + 1});
    }
  }
  return shapes;
}

cv::Mat image_of(const Map &map) {
  cv::setNumThreads(0);
  return {map.height, map.width, CV_8U, const_cast<uint8_t *>(map.cells.data())};
}

// Whether a scan, which makes a label for each cell with nothing to its left or above, stays within 16 bits.
bool labels_fit_16_bits(const Map &map) {
  size_t labels = 0;
  for (int row = 0; row < map.height; row++)
    for (int col = 0; col < map.width; col++)
      labels += map.solid(col, row) && !map.solid(col - 1, row) && !map.solid(col, row - 1);
  return labels < 65535;
}

Job components(const Map &map, int connectivity, int algorithm, int type) {
  cv::Mat image = image_of(map);
  auto labels = std::make_shared<cv::Mat>(image.size(), type);
  auto run = [=] { return cv::connectedComponents(image, *labels, connectivity, type, algorithm); };
  return {run, [=] {
            std::vector<uint32_t> sizes(run() - 1);
            for (int label : cv::Mat_<int>(*labels))
              if (label > 0) sizes[label - 1]++;
            return describe_sizes(sizes);
          }};
}

Job contours(const Map &map, int mode) {
  cv::Mat image = image_of(map);
  auto found = std::make_shared<std::vector<std::vector<cv::Point>>>();
  auto hierarchy = std::make_shared<std::vector<cv::Vec4i>>();
  return {[=] { cv::findContours(image, *found, *hierarchy, mode, cv::CHAIN_APPROX_SIMPLE); },
          [=] { return std::to_string(found->size()) + " contours"; }};
}

struct Rect {
  int col, row, width, height;
};

bool all_solid(const uint8_t *cells, int count) {
  for (int i = 0; i < count; i++)
    if (!cells[i]) return false;
  return true;
}

// Clears the cells as it covers them, which spares a second array.
void mesh_greedily(uint8_t *cells, int width, int height, std::vector<Rect> &rects) {
  rects.clear();
  for (int row = 0; row < height; row++, cells += width) {
    for (int col = 0; col < width; col++) {
      if (!cells[col]) continue;
      int end = col + 1, bottom = row + 1;
      while (end < width && cells[end]) end++;
      for (uint8_t *below = cells + width + col; bottom < height && all_solid(below, end - col);
           below += width, bottom++)
        std::memset(below, 0, end - col);
      rects.push_back({col, row, end - col, bottom - row});
      col = end;
    }
  }
}

Job mesher(const Map &map) {
  auto scratch = std::make_shared<std::vector<uint8_t>>();
  auto rects = std::make_shared<std::vector<Rect>>();
  return {[=, &map] {
            *scratch = map.cells;
            mesh_greedily(scratch->data(), map.width, map.height, *rects);
          },
          [=] { return describe_rectangles(rects->data(), rects->size()); }};
}

Job clipper_job(const std::vector<Outline> &shapes) {
  auto input = std::make_shared<ClipperLib::Paths>(), output = std::make_shared<ClipperLib::Paths>();
  for (const Outline &points : shapes) {
    input->emplace_back();
    for (size_t i = 0; i < points.size(); i += 2)
      input->back().emplace_back(std::llround(points[i]), std::llround(points[i + 1]));
  }
  return {[=] {
            ClipperLib::Clipper clipper;
            clipper.AddPaths(*input, ClipperLib::ptSubject, true);
            clipper.Execute(ClipperLib::ctUnion, *output, ClipperLib::pftNonZero);
          },
          [=] {
            std::vector<Outline> outlines(output->size());
            for (size_t i = 0; i < outlines.size(); i++)
              for (ClipperLib::IntPoint point : (*output)[i])
                outlines[i].insert(outlines[i].end(), {double(point.X), double(point.Y)});
            return describe_outlines(outlines);
          }};
}

} // namespace

std::string describe_sizes(std::vector<uint32_t> sizes) {
  std::sort(sizes.begin(), sizes.end());
  uint64_t sum = 0;
  for (uint32_t size : sizes) sum = fold(sum, {size});
  return std::to_string(sizes.size()) + " groups, checksum of sizes " + std::to_string(sum);
}

// Area and first moments do not depend on where outlines start, or on how they are split where they touch.
// With whole coordinates the sums are exact.
std::string describe_outlines(const std::vector<Outline> &outlines) {
  int64_t area = 0, moment_x = 0, moment_y = 0;
  for (const Outline &points : outlines) {
    for (size_t i = 0, next = 2; i < points.size(); i += 2, next = (i + 2) % points.size()) {
      int64_t cross = std::llround(points[i] * points[next + 1] - points[next] * points[i + 1]);
      area += cross;
      moment_x += cross * std::llround(points[i] + points[next]);
      moment_y += cross * std::llround(points[i + 1] + points[next + 1]);
    }
  }
  return "twice the area " + std::to_string(area) + ", moments " + std::to_string(moment_x) + " and " +
         std::to_string(moment_y);
}

std::string peer_versions() {
  return "OpenCV " CV_VERSION ", Clipper " CLIPPER_VERSION;
}

std::vector<Job> peer_jobs(const std::string &name, const Map &map) {
  if (name == "RETR_CCOMP") return {contours(map, cv::RETR_CCOMP)};
  if (name == "RETR_LIST") return {contours(map, cv::RETR_LIST)};
  if (name == "Clipper") return {clipper_job(row_runs(map))};
  if (name == "mesher") return {mesher(map)};
  if (name != "components 4" && name != "components 8")
    throw std::invalid_argument("no peer is called " + name);
  std::vector<Job> jobs;
  for (int algorithm : {cv::CCL_SAUF, cv::CCL_BBDT, cv::CCL_SPAGHETTI}) {
    jobs.push_back(components(map, name.back() - '0', algorithm, CV_32S));
    if (labels_fit_16_bits(map)) jobs.push_back(components(map, name.back() - '0', algorithm, CV_16U));
  }
  return jobs;
}
