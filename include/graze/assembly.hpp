#pragma once

// The clash check of a whole assembly, as `graze clash` runs it. docs/clash.md describes it.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "graze/aabb.hpp"
#include "graze/clash.hpp"
#include "graze/scene.hpp"
#include "graze/shape.hpp"

namespace graze {

/// One part of an assembly.
struct ClashPart {
  Shape shape;  ///< A mesh that encloses something counts as solid, however it was built.
  StoredPose pose = StoredPose::Identity();  ///< In the assembly's frame.
  /// A set of bits. Two parts are checked only if the group of each has a bit in the other's mask.
  std::uint32_t group = 1;
  std::uint32_t mask = all_groups;  ///< The groups that this part is checked against.
};

/// Every length is finite and not negative.
struct AssemblyOptions {
  /// A gap or an overlap up to this is a touch. By default it is the `DefaultTolerance` of all the
  /// parts, and more if the coordinates of a mesh were rounded to a few digits.
  std::optional<double> tolerance{};
  double clearance = 0;  ///< The least gap between parts that do not touch.
  /// Is told once how many pairs are near enough to need a check.
  std::function<void(std::size_t)> on_start{};
  std::function<void()> on_pair{};  ///< Is called as each of those ends, on any thread.
};

/// What `check_assembly` found.
struct ClashReport {
  /// Two parts that clash or touch.
  struct Pair {
    std::size_t a, b;  ///< Indices of parts. In a `contained` pair, `a` is the inner one.
    Clash clash;       ///< As from `check_clash`.
  };

  /// The clashes by falling interference, and then the touching pairs likewise.
  std::vector<Pair> pairs;
  std::vector<std::size_t> surfaces;  ///< The parts that are meshes with no inside, in order.
  double tolerance = 0;               ///< The one that was used.
  Aabb<3> bounds;                     ///< A box around the parts, but for half-spaces.
};

/// Checks all the pairs, on TBB's threads. Throws `Error` for a bad pose or length.
ClashReport check_assembly(std::span<const ClashPart> parts, const AssemblyOptions& options = {});

/// How bad a clash that is known and intended may be. By default there is no limit.
struct ClashAllowance {
  /// Whether `clash` is no worse than this, to within `tolerance` and 1% of each length.
  bool covers(const Clash& clash, double tolerance) const;

  Verdict verdict = Verdict::duplicate;  ///< It covers this verdict and the later ones.
  double interference = std::numeric_limits<double>::infinity();  ///< The most that it covers.
  double gap = 0;  ///< The least that it covers in a pair that is `too_close`.
};

}  // namespace graze
