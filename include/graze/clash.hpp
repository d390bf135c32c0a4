#pragma once

// Whether two parts of an assembly fit together. docs/clash.md defines the verdicts.

#include <optional>

#include "graze/aabb.hpp"
#include "graze/pose.hpp"
#include "graze/shape.hpp"

namespace graze {

/// A pair gets the first that applies. All but `touching` are clashes.
enum class Verdict {
  duplicate,    ///< The same surface in the same place, within the tolerance.
  contained,    ///< One part lies wholly inside the other, whose wall it may touch.
  penetrating,  ///< A point of one lies more than the tolerance inside the other.
  touching,     ///< They meet, or the gap is within the tolerance.
  too_close,    ///< A wider gap that is less than the clearance.
};

/// The enumerator's name, such as "too_close". Throws `Error` for a value that is none of them.
const char* name_of(Verdict verdict);

/// Every length is finite and not negative.
struct ClashOptions {
  /// A gap or an overlap up to this is a touch. By default the `DefaultTolerance` of the two parts,
  /// plus `extra_rounding`.
  std::optional<double> tolerance{};
  double clearance = 0;  ///< The least gap between parts that do not touch.
  /// What files coarser than floats may have added to the overlap.
  double extra_rounding = 0;
};

/// What `check_clash` found.
struct Clash {
  Verdict verdict = Verdict::touching;  ///< It may be `touching`, which is no clash.
  /// The signed distance. For a snug fit, which no short move frees, minus the interference.
  double distance = 0;
  Vec3 point = Vec3::Zero();  ///< The deepest point, or midway across the gap.
  bool a_is_inner = false;    ///< For `contained`: whether `a` lies in `b`, and not `b` in `a`.
  /// How far the deepest point of one part lies inside the other, or for two surfaces how far one
  /// sticks through the other. It is 0 for parts that do not overlap.
  double interference = 0;
};

/// The verdict on two parts, even `touching`, or none if they are well apart. A `Model` has an
/// inside only if it is solid; `check_assembly` sees to that for many parts.
/// Throws `Error` for a bad pose, or a length that is negative or not finite.
std::optional<Clash> check_clash(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                                 const ClashOptions& options = {});

/// A tolerance that suits an assembly's size, and covers the rounding of its files to floats.
class DefaultTolerance {
 public:
  /// Half-spaces add nothing. Throws `Error` for a bad pose.
  void add(ShapeRef part, const Pose& pose);

  /// 1e-6 of the diagonal of `bounds()`, plus 2^-22 of the farthest that a part's bounds reach
  /// from the world's origin or its own.
  double value() const;

  /// A box around the parts.
  const Aabb<3>& bounds() const { return bounds_; }

 private:
  Aabb<3> bounds_;
  double reach_ = 0;
};

}  // namespace graze
