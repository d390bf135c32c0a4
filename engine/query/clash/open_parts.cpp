#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "query/clash/relations.hpp"
#include "query/contacts/pair_contacts.hpp"

namespace graze::detail::clash {
namespace {

/// Whether nine tenths of the source's area lie within `level` of the target, going by points that
/// are spread evenly over it.
bool is_mostly_on(const Surface& source, const Surface& target, double level) {
  constexpr int samples = 256, most_misses = samples / 10;
  const IndexedMesh& mesh = source.model().data.mesh;
  std::vector<double> running_area(source.model().data.given_triangles());
  double area = 0;
  for (std::uint32_t i = 0; i < running_area.size(); ++i) {
    const auto [a, b, c] = mesh.triangle(i);
    running_area[i] = area += length(cross(b - a, c - a));
  }
  if (area == 0) return false;

  int misses = 0;
  for (int i = 0; i < samples && misses <= most_misses; ++i) {
    const auto place = std::ranges::lower_bound(running_area, (i + 0.5) / samples * area);
    const auto [a, b, c] =
        source.triangle(static_cast<std::uint32_t>(place - running_area.begin()));
    // The multiples of two irrational numbers fill a square evenly, and the root makes it a
    // triangle.
    const double along = std::sqrt(std::fmod((i + 0.5) * std::numbers::phi, 1.0));
    const double across = std::fmod((i + 0.5) * std::numbers::sqrt2, 1.0);
    if (!target.nearest(a + along * (b - a + across * (c - b)), level, level)) ++misses;
  }
  return misses <= most_misses;
}

}  // namespace

bool are_damaged_copies(const Part& a, const Part& b, double level) {
  if (!a.is_open() && !b.is_open()) return false;
  if (a.is_half_space() || b.is_half_space()) return false;
  const Surface first = a.surface(a.bounds.center), second = b.surface(a.bounds.center);
  return is_mostly_on(first, second, level) && is_mostly_on(second, first, level);
}

std::optional<FarPoint> deepest_crossing(const Part& a, const Part& b) {
  const Lengths lengths = lengths_of(a, b, 0);
  Candidates candidates;
  add_candidates(a, b, lengths, candidates);
  const std::vector<Contact> found = patches_of(candidates, lengths);
  if (found.empty()) return std::nullopt;
  const Contact& deepest = *std::ranges::max_element(found, {}, &Contact::depth);
  return FarPoint{to_point(deepest.point), std::max(deepest.depth, 0.0)};
}

}  // namespace graze::detail::clash
