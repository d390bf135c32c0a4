#pragma once

#include "dynamics/body/rigid_body.hpp"
#include "query/contacts/supports.hpp"

namespace graze::detail {

/// What a pair of fine meshes keeps between searches. They are searched only along a path.
struct MeshTrack {
  /// How far from the `path` the points of `b` will be after this time.
  double straying(double duration) const {
    const Velocity end = offset + duration * passing;
    const auto along_path = [&](const Velocity& way) {
      return dot(way.linear, path.linear) + lever * lever * dot(way.angular, path.angular);
    };
    const double whole = along_path(path);
    const double share = whole > 0 ? std::clamp(along_path(end) / whole, 0.0, 1.0) : 0;
    return (end + -share * path).speed_within(lever);
  }

  // Of `b`, seen from `a`.
  Velocity passing;  // Its velocity.
  Velocity offset;   // How far it has come since the last search,
  Velocity path;     // and how far it was expected to.
  double lever = 0;
  double most_depth = 0;    // To which a sunk feature surely knows its side.
  bool is_tracked = false;  // The points were not sought, and so only a check shows them to be all.
  bool is_checked = false;  // Along the `path`.
  int searches_due = 0;     // Before it may be tracked again.
  int tracks_due = 0;       // Before its distance is worth finding again.
  std::vector<SurfacePlace> places;  // Where the points are sought, while the pair glides.
  SupportHints hints;
};

}  // namespace graze::detail
