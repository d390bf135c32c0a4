#pragma once

#include <string>
#include <vector>

#include "common/crossing.hpp"
#include "common/mesh_file.hpp"
#include "graze/collision.hpp"

namespace graze::cli {

/// Which mesh has a piece inside the other, if they are solids whose surfaces do not meet.
enum class Inner { neither, a, b };

/// Where two meshes meet, with A in place and B at `pose_b`. The pairs are exact; the places are
/// for people, and carry rounding errors. The files must outlive it.
struct Meeting {
  Meeting(const MeshFile& file_a, const MeshFile& file_b, const Pose& pose);

  bool intersects() const { return !pairs.empty() || inner != Inner::neither; }

  Crossing crossing() const { return {a.model, Pose::Identity(), b.model, pose_b}; }

  /// The middle of what a pair's triangles share.
  Vec3 shared_point(const TrianglePair& pair) const;

  /// Whether they meet, in a sentence.
  std::string verdict() const;

  /// Where they meet, or else where each lies, in a sentence.
  std::string whereabouts() const;

  const MeshFile& a;
  const MeshFile& b;
  Pose pose_b;
  std::vector<TrianglePair> pairs;
  Inner inner;
  Bounds region;  ///< Of everything that the surfaces share.
};

}  // namespace graze::cli
