// The generalised winding number of an open mesh is that of the sealed mesh less that of its caps.
// So the two disagree about a point just where the caps alone wind around it by more than a half.

#include <cmath>
#include <map>

#include "mesh/seal/rim.hpp"

namespace graze::detail {
namespace {

// A flip must move at least this volume, and mend the winding number in it by this much.
constexpr double least_flipped_volume = 0x1p-24, least_flip_gain = 0x1p-6;
// Each trial takes a pass over the span.
constexpr std::size_t most_solid_angles = 1 << 20, most_flip_passes = 16;

double winding_of_span(std::span<const Point> vertices, std::span<const IndexTriangle> span,
                       const Point& point) {
  double sum = 0;
  for (const auto& [a, b, c] : span)
    sum += winding_share(vertices[a] - point, vertices[b] - point, vertices[c] - point);
  return sum;
}

}  // namespace

// A flip adds or removes a tetrahedron. The winding number is harmonic in there, so its middle
// stands for it.
void relax_span(std::span<const Point> vertices, std::span<IndexTriangle> span, double bulge) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> owners;
  const auto own_edges = [&](std::size_t t) {
    for (int i = 0; i < 3; ++i) owners[{span[t][i], span[t][(i + 1) % 3]}] = t;
  };
  std::size_t spare_trials = most_solid_angles / span.size();
  const auto flip = [&](std::size_t t, int edge) {
    const std::uint32_t a = span[t][edge], b = span[t][(edge + 1) % 3], c = span[t][(edge + 2) % 3];
    const auto across = owners.find({b, a});
    if (a > b || across == owners.end() || spare_trials == 0) return false;
    const std::size_t other = across->second;
    const std::uint32_t d = span[other][0] ^ span[other][1] ^ span[other][2] ^ a ^ b;
    const auto arm = [&](std::uint32_t vertex) { return vertices[vertex] - vertices[a]; };
    const double volume = dot(arm(d), cross(arm(b), arm(c))) / 6;
    if (std::abs(volume) < least_flipped_volume) return false;

    --spare_trials;
    const Point middle = vertices[a] + (arm(b) + arm(c) + arm(d)) / 4;
    const double winding = winding_of_span(vertices, span, middle) - bulge;
    if (std::abs(winding + std::copysign(1.0, volume)) > std::abs(winding) - least_flip_gain)
      return false;
    owners.erase(across);
    owners.erase({a, b});
    span[t] = {c, a, d};
    span[other] = {d, b, c};
    own_edges(t);
    own_edges(other);
    return true;
  };

  for (std::size_t t = 0; t < span.size(); ++t) own_edges(t);
  bool has_changed = true;
  for (std::size_t pass = 0; pass < most_flip_passes && std::exchange(has_changed, false); ++pass) {
    for (std::size_t t = 0; t < span.size(); ++t) {
      for (int edge = 0; edge < 3; ++edge) has_changed = flip(t, edge) || has_changed;
    }
  }
}

}  // namespace graze::detail
