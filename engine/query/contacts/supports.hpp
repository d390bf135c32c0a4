#pragma once

// The contacts of two meshes for a simulator, which accepts an error and asks again and again.

#include <optional>
#include <vector>

#include "graze/collision.hpp"
#include "graze/contacts.hpp"
#include "query/contacts/downhill.hpp"
#include "shape/operand.hpp"
#include "tree/proximity/support_walk.hpp"

namespace graze::detail {

struct SupportOptions {
  Placement end;      // Of the short path that `b` is expected to take, while `a` stands still.
  Point spin;         // About which it turns on the way.
  double travel;      // No point goes further along it.
  double margin;      // No point of `b` will stray further from it,
  double tilt;        // and `b` will turn from it by no more radians.
  double most_depth;  // Of an overlap that is sought. No more than the margin.
  /// How much deeper a point that is left out may be than those that are given: as the meshes are,
  /// and at the end of the path.
  double level_slack, tilt_slack;
};

/// Where a gap was least, at each end of a path.
struct Foothold {
  PointPair now, ahead;
};

/// Where one search of two meshes found its contacts, for the next to begin there.
struct SupportHints {
  static constexpr std::size_t most_footholds = 12;

  std::array<std::size_t, 2> trees{};
  std::vector<BoxPlaces> leaves;
  std::vector<Point> normals;  // Of its patches, in the frame of `a`. Empty if leaves are missing.
  std::size_t features = 0;    // How many the last whole search tested, as a measure of its time.
  std::size_t steps = 0;       // And how many pairs of boxes it opened.
  std::vector<Foothold> footholds;  // Empty if the contacts cannot be tracked.
};

/// Enough of the `contacts` to hold two meshes apart, without their triangles' indices. There is no
/// answer if they cross more deeply than was sought. Neither may lie wholly inside the other.
std::optional<std::vector<Contact>> find_supports(const Operand& a, const Operand& b,
                                                  const SupportOptions& options,
                                                  SupportHints& hints);

/// The same among the last search's leaves alone, for meshes that have moved a little since. There
/// is no answer if one of its patches has left them, or has turned.
std::optional<std::vector<Contact>> follow_supports(const Operand& a, const Operand& b,
                                                    const SupportOptions& options,
                                                    const SupportHints& hints);

/// The same by walking downhill from the footholds, so it finds no contact that is new. Each gives
/// its lowest point, and the one that will be lowest at the end of the path.
std::optional<std::vector<Contact>> track_supports(const Operand& a, const Operand& b,
                                                   const SupportOptions& options,
                                                   SupportHints& hints);

/// Adds the lowest place near two triangles that will come to cross, and returns whether that was
/// found. See `walk_downhill` for `room`.
bool add_foothold(const Operand& a, const Operand& b, const TrianglePair& triangles, double room,
                  SupportHints& hints);

/// A point of `a` and a normal there, in its own frame.
struct SurfacePlace {
  Point point, normal;
};

/// The deepest contact around each place that faces about its way, if there is one within the
/// margin. Its `id` is the place's index, and it is a patch of its own.
std::vector<Contact> sample_contacts(const Operand& a, const Operand& b,
                                     std::span<const SurfacePlace> places, double margin,
                                     double most_depth);

}  // namespace graze::detail
