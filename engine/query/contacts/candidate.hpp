#pragma once

// Possible contact points, before they are grouped and thinned out.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/direction.hpp"
#include "convex/face.hpp"
#include "graze/contacts.hpp"
#include "graze/query.hpp"

namespace graze::detail {

/// Up to this `MeshFeatures::Rise`, a feature is the farthest point of its surface but for
/// rounding.
inline constexpr double level_rise = 2e-5;
/// Up to this one, a small turn would make it so.
inline constexpr double gentle_rise = 0.35;

/// Cosines of 5 and 15 degrees: lowest points this alike share a patch, and others may join one.
inline constexpr double same_patch = 0.9962;
inline constexpr double near_patch = 0.966;

/// Which corner, edge or face of a shape takes part.
enum class FeatureKind : std::uint64_t { vertex, edge, face, convex, curve };

inline std::uint64_t joint_name(std::uint64_t seed, std::uint64_t value) {
  std::uint64_t hash = (seed ^ (seed >> 29)) * 0xbf58476d1ce4e5b9 + value + 1;
  hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 31);
}

inline std::uint64_t feature_name(FeatureKind kind, std::uint64_t index = 0) {
  return joint_name(static_cast<std::uint64_t>(kind), index);
}

struct Candidate {
  Point point;   // Midway.
  Point normal;  // From a towards b.
  double gap;    // Negative for an overlap.
  std::array<std::uint64_t, 2> features;
  /// The gap is least here, among the points nearby. Only such a point starts a patch.
  bool is_lowest;
  std::array<std::uint32_t, 2> triangles{no_index, no_index};
  std::array<std::uint32_t, 2> parts{no_index, no_index};
  std::array<std::uint8_t, 2> corners{};  // Of two meshes' triangles, one bit each: the features.
};

using Candidates = std::vector<Candidate>;

inline Candidate between(const Point& on_a, const Point& on_b, const Point& normal,
                         const std::array<std::uint64_t, 2>& features, bool is_lowest) {
  return {0.5 * (on_a + on_b), normal, dot(normal, on_b - on_a), features, is_lowest};
}

/// The one contact that a distance query vouches for.
inline Candidate witness(const ConvexSeparation& found) {
  const std::uint64_t curve = feature_name(FeatureKind::curve);
  return {
      0.5 * (found.point_a + found.point_b), found.normal, found.distance, {curve, curve}, true};
}

inline void swap_sides(Candidate& candidate) {
  candidate.normal = Point{} - candidate.normal;
  std::swap(candidate.features[0], candidate.features[1]);
  std::swap(candidate.triangles[0], candidate.triangles[1]);
  std::swap(candidate.parts[0], candidate.parts[1]);
  std::swap(candidate.corners[0], candidate.corners[1]);
}

inline void name_part(Candidate& candidate, int side, std::uint32_t part) {
  candidate.parts[side] = part;
  candidate.features[side] = joint_name(candidate.features[side], part);
}

/// Infinite if none is lowest.
inline double least_gap_of_lowest(std::span<const Candidate> candidates) {
  double least = infinity;
  for (const Candidate& c : candidates) least = c.is_lowest ? std::min(least, c.gap) : least;
  return least;
}

/// Erases the candidates from `first` on that pass the test.
template <class Test>
void erase_from(Candidates& found, std::size_t first, const Test& test) {
  const auto start = found.begin() + static_cast<std::ptrdiff_t>(first);
  found.erase(std::remove_if(start, found.end(), test), found.end());
}

/// What a search for contacts takes from the pair of shapes.
struct Lengths {
  bool is_within_margin(double gap) const { return gap <= margin + noise; }
  Lengths with_margin(double other) const { return {other, size, larger_size, noise, grain}; }

  double margin;
  double size;         // Of the smaller shape.
  double larger_size;  // The same as `size` if the larger shape is unbounded.
  double noise;        // Shorter lengths are rounding.
  double grain;        // How uneven a flat face can be, if its shape was once stored in floats.
};

/// Groups candidates by their normals, and keeps the four that span each group.
std::vector<Contact> patches_of(const Candidates& candidates, const Lengths& lengths);

}  // namespace graze::detail
