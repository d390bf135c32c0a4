#include "study/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "samples.hpp"

namespace graze::study {
namespace {

// Over the corners, the middles of the edges and faces, and the centre.
double greatest_distance(const TreeBox& box, const CurvedSurface& surface) {
  double greatest = 0;
  for (const double x : {-1, 0, 1}) {
    for (const double y : {-1, 0, 1}) {
      for (const double z : {-1, 0, 1}) {
        const Vec3 offset = box.axes * box.half_size.cwiseProduct(Vec3(x, y, z));
        greatest = std::max(greatest, surface.distance(box.center + offset));
      }
    }
  }
  return greatest;
}

struct LevelTotals {
  double boxes = 0, triangles = 0, diagonal = 0, distance = 0;
};

}  // namespace

double exponent(const std::vector<Sample>& samples) {
  double mean = 0;
  for (const Sample& sample : samples) mean += std::log(sample.x) / samples.size();
  double covariance = 0, variance = 0;
  for (const Sample& sample : samples) {
    const double offset = std::log(sample.x) - mean;
    covariance += offset * std::log(sample.y);
    variance += offset * offset;
  }
  return covariance / variance;
}

CurvedSurface curved_sphere(int divisions) {
  return {samples::sphere(1, divisions), [](const Vec3& p) { return std::abs(p.norm() - 1); }};
}

CurvedSurface curved_torus(int divisions) {
  return {samples::torus(2, 1, 4 * divisions, divisions), [](const Vec3& p) {
            return std::abs(std::hypot(std::hypot(p.x(), p.y()) - 2, p.z()) - 1);
          }};
}

std::vector<Sample> distance_by_size(const CurvedSurface& surface, TreeKind kind) {
  const auto boxes =
      with_tree(surface.mesh, kind, [](const auto& tree) { return tree_boxes(tree); });
  std::map<std::uint32_t, LevelTotals> levels;
  for (const TreeBox& box : boxes) {
    LevelTotals& totals = levels[box.level];
    totals.boxes += 1;
    totals.triangles += box.triangles;
    totals.diagonal += 2 * box.half_size.norm();
    totals.distance += greatest_distance(box, surface);
  }
  std::vector<Sample> means;
  for (const auto& [level, totals] : levels) {
    const Sample mean{totals.diagonal / totals.boxes, totals.distance / totals.boxes};
    // The deepest levels hold only the few places where the tree is deepest, not a fair sample.
    const bool covers_most = 2 * totals.triangles >= boxes.front().triangles;
    if (covers_most && mean.x <= 1.5 && totals.triangles >= 4 * totals.boxes) means.push_back(mean);
  }
  return means;
}

}  // namespace graze::study
