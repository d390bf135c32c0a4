#include <algorithm>
#include <array>
#include <string>

#include "base/public_types.hpp"
#include "graze/clash.hpp"
#include "graze/distance.hpp"
#include "graze/error.hpp"
#include "query/clash/relations.hpp"
#include "shape/composite/composite.hpp"

namespace graze {
namespace detail::clash {
namespace {

double checked_length(double value, const char* name) {
  if (value >= 0 && value <= max_coordinate) return value;
  throw Error(ErrorCode::invalid_argument,
              std::string(name) + (value < 0 ? " is negative" : " is too large or not a number"));
}

double depth_of(const std::optional<FarPoint>& deepest) { return deepest ? deepest->distance : 0; }

/// The verdict on two parts whose gap is within the tolerance.
class Judge {
 public:
  Judge(const Part& a, const Part& b, double tolerance, double rounding)
      : a_(a),
        b_(b),
        tolerance_(std::max(tolerance, resolution(a, b))),
        rounding_(std::clamp(rounding, resolution(a, b), tolerance_)) {}

  Clash judge(const Separation& gap) const {
    const Vec3 middle = (gap.point_a + gap.point_b) / 2;
    if (have_same_surface(a_, b_, tolerance_)) return {Verdict::duplicate, signed_gap(), middle};
    if (gap.distance > 0) return {Verdict::touching, gap.distance, middle};
    if (const double overlap = flat_overlap(a_, b_); overlap <= rounding_) {
      return {Verdict::touching, overlap > resolution(a_, b_) ? -overlap : 0, middle};
    }
    if (!a_.is_solid() && !b_.is_solid()) {
      const double distance = signed_gap();
      return {-distance > tolerance_ ? Verdict::penetrating : Verdict::touching, distance, middle};
    }

    const auto a_in_b = deepest_point(a_, b_, rounding_ / 2, tolerance_);
    if (is_contained(a_, b_, depth_of(a_in_b))) {
      return {Verdict::contained, signed_gap(), to_vec3(a_in_b->point), true};
    }
    const auto b_in_a = deepest_point(b_, a_, rounding_ / 2, tolerance_);
    if (is_contained(b_, a_, depth_of(b_in_a))) {
      return {Verdict::contained, signed_gap(), to_vec3(b_in_a->point), false};
    }
    const auto& deepest = depth_of(a_in_b) >= depth_of(b_in_a) ? a_in_b : b_in_a;
    if (!deepest) return {Verdict::touching, 0, middle};
    const Vec3 point = to_vec3(deepest->point);
    if (deepest->distance > tolerance_) return {Verdict::penetrating, signed_gap(), point};
    return {Verdict::touching, touching_gap(deepest->distance), point};
  }

 private:
  double signed_gap() const {
    return signed_distance(a_.shape, a_.pose, b_.shape, b_.pose).distance + 0.0;
  }

  double touching_gap(double interference) const {
    // An overlap that rounding explains is not worth a search for the way out.
    if (interference <= rounding_) return -interference;
    const double distance = signed_gap();
    return -distance <= tolerance_ ? distance : -interference;
  }

  /// A part must reach deeper into the other than it may stand out of it, or a sheet that lies on a
  /// face would count. The finer levels serve parts that are small beside the tolerance.
  bool is_contained(const Part& inner, const Part& outer, double depth) const {
    const double finest = inner.is_solid() ? resolution(a_, b_) : rounding_;
    for (const double level : {tolerance_, rounding_, finest}) {
      if (depth > level) return lies_within(inner, outer, level);
    }
    return false;
  }

  const Part& a_;
  const Part& b_;
  double tolerance_;
  double rounding_;  // What the files may have added to the overlap; at most the tolerance.
};

}  // namespace
}  // namespace detail::clash

std::optional<Clash> check_clash(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                                 const ClashOptions& options) {
  using namespace detail::clash;
  const Part part_a(a, pose_a, "pose_a"), part_b(b, pose_b, "pose_b");
  DefaultTolerance of_floats;
  of_floats.add(a, pose_a);
  of_floats.add(b, pose_b);
  const double rounding =
      of_floats.value() + checked_length(options.extra_rounding, "the extra rounding");
  const double tolerance = checked_length(options.tolerance.value_or(rounding), "the tolerance");
  const double clearance = checked_length(options.clearance, "the clearance");

  const Separation gap = distance(a, pose_a, b, pose_b, {.cutoff = std::max(tolerance, clearance)});
  if (gap.distance <= tolerance) return Judge(part_a, part_b, tolerance, rounding).judge(gap);
  if (gap.distance >= clearance) return std::nullopt;
  return Clash{Verdict::too_close, gap.distance, (gap.point_a + gap.point_b) / 2};
}

const char* name_of(Verdict verdict) {
  constexpr std::array names{"duplicate", "contained", "penetrating", "touching", "too_close"};
  const auto index = static_cast<std::size_t>(verdict);
  if (index >= names.size()) throw Error(ErrorCode::invalid_argument, "the value is no verdict");
  return names[index];
}

void DefaultTolerance::add(ShapeRef part, const Pose& pose) {
  using namespace detail;
  for_each_leaf({part, pose, "the pose"}, [&](const Operand& leaf) {
    const std::optional<Bounds> own = local_bounds(leaf.shape);
    if (!own) return;
    for (const Vec3& corner : Aabb<3>(to_vec3(own->min), to_vec3(own->max)).corners()) {
      const Point placed = leaf.placement.to_world(to_point(corner));
      bounds_ = bounds_.merged({to_vec3(placed), to_vec3(placed)});
      reach_ = std::max({reach_, length(to_point(corner)), length(placed)});
    }
  });
}

double DefaultTolerance::value() const {
  return 1e-6 * detail::length(detail::to_point(bounds_.size())) + 0x1p-22 * reach_;
}

}  // namespace graze
