#pragma once

// Finds the few contacts that hold two meshes apart, by branch and bound.
//
// The second mesh is about to take a short path, from which it may stray by a margin. A contact
// keeps the meshes from closing along its normal. So two boxes that are further apart along that
// normal than the contact is, at both ends of the path, cannot meet either, and are never opened.
// Straying includes tilting, so a patch keeps the points that would be lowest under each of six
// tilts. The cost then follows the number of patches, and not the path or the triangles.
//
// On a hollow surface, boxes rise above the plane of a contact. They are judged along their own
// thin axes, and are passed over unless one lies where the other's normals point.
// It takes the same steps on every instruction set.

#include <array>
#include <span>
#include <vector>

#include "tree/proximity/feature_sieve.hpp"

namespace graze::detail {

/// A gap may close by this share of the margin more than a patch's, for each radian between their
/// normals. Bodies that are free to slide the whole margin across a patch seldom do.
inline constexpr float slope_by_margin = 0.5F;

/// What is known of a patch, in the world frame.
struct SupportBounds {
  static constexpr std::size_t count = 6;

  /// How much each tilt narrows the gap at a point.
  std::array<double, count> drops_at(const Point& point) const {
    const double first = dot(tilts[0], point - origin);
    const double second = dot(tilts[1], point - origin);
    return {first, -first, second, -second, first - second, second - first};
  }

  Point origin;
  Point normal;                // From the first tree towards the second.
  std::array<Point, 2> tilts;  // Across the normal, 60 degrees apart, and as long as the angle.
  double least_gap;            // Of those that were found.
  // The same less each drop: at the start of the path, halfway, and at its end.
  std::array<std::array<double, count>, 3> least_tilted;
  bool is_changed = true;  // Since the walk last read it.
};

/// A box of each tree. Of a leaf, just one triangle may be meant.
struct BoxPlaces {
  // The default would call `memcmp`.
  bool operator==(const BoxPlaces& other) const {
    return boxes[0] == other.boxes[0] && boxes[1] == other.boxes[1] && lanes[0] == other.lanes[0] &&
           lanes[1] == other.lanes[1];
  }

  std::array<BoxIndex, 2> boxes;
  std::array<std::uint8_t, 2> lanes;
};

class SupportSink : public HitSink {
 public:
  /// Returns whether any of the `patches` has changed.
  virtual bool take_features(std::span<FeaturePair> features, const BoxPlaces& leaves) = 0;

  std::vector<SupportBounds> patches;
  std::size_t steps = 0;  // The pairs of boxes that were opened.

 protected:
  ~SupportSink() = default;
};

struct SupportTask {
  SieveTask sieve;  // With no list. Its `most_gap` is the margin.
  Placement end;    // Of the second tree's path.
  /// Leaves to begin with, such as those of the last contacts.
  std::span<const BoxPlaces> seeds;
  bool stays_at_seeds;
  double tilt;
  /// By how much a point that is passed over may undercut a patch's least gap, and its tilted ones.
  double level_slack, tilt_slack;
  double most_beside;  // How far a sunk feature may lie beside the one that it faces.
};

/// Gives the sink the features and the crossing triangles of all leaves that its patches leave in
/// doubt.
void walk_supports(const SupportTask& task, SupportSink& sink);

}  // namespace graze::detail
