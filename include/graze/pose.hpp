#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <cstddef>
#include <ranges>
#include <span>

namespace graze {

/// A point or a direction, in any one unit of length.
using Vec3 = Eigen::Vector3d;

/// Places a shape in the world. The rotation is used as given, and may be accurate only to float
/// precision: a query refuses it if it mirrors or an entry of `R'R - I` exceeds 1e-5. As always in
/// Eigen, `Pose()` is not initialised: start from `Pose::Identity()`.
using Pose = Eigen::Isometry3d;

/// A pose as a field of a struct. It converts to and from `Pose`, but its alignment does not
/// depend on the compiler's flags.
using StoredPose = Eigen::Transform<double, 3, Eigen::Isometry, Eigen::DontAlign>;

/// The largest magnitude of a coordinate, size or translation that Graze accepts.
inline constexpr double max_coordinate = 1e60;

/// The least that a shape may measure along its longest side, unless it is a point.
inline constexpr double min_size = 1e-60;

/// A view of one shape's poses in a batch query: a vector, array or span with a pose for each
/// query, or a single pose that serves all of them.
class BatchPoses {
 public:
  /// Views the pose or the list, which must outlive it.
  BatchPoses(const Pose& pose) : poses_(&pose, 1), is_single_(true) {}

  template <std::ranges::contiguous_range Range>
  requires std::same_as<std::ranges::range_value_t<Range>, Pose> BatchPoses(const Range& poses)
      : poses_(poses) {}

  /// Whether one pose serves all queries. A list of one does not.
  bool is_single() const { return is_single_; }
  /// The number of poses viewed.
  std::size_t size() const { return poses_.size(); }
  /// The pose for a query. The index is not checked.
  const Pose& operator[](std::size_t query) const { return poses_[is_single_ ? 0 : query]; }

 private:
  std::span<const Pose> poses_;
  bool is_single_ = false;
};

}  // namespace graze
