#include <algorithm>
#include <array>

#include "base/public_types.hpp"
#include "graze/clash.hpp"
#include "graze/error.hpp"
#include "query/clash/lengths.hpp"
#include "query/clash/relations.hpp"
#include "query/composite/parts_against.hpp"
#include "query/separation.hpp"

namespace graze {
namespace detail::clash {
namespace {

Vec3 midway(const ConvexSeparation& gap) { return to_vec3(0.5 * (gap.point_a + gap.point_b)); }

/// The verdict on two parts whose gap is within the tolerance.
class Judge {
 public:
  Judge(const Part& a, const Part& b, double tolerance, double rounding)
      : a_(a),
        b_(b),
        tolerance_(std::max(tolerance, resolution(a, b))),
        rounding_(std::clamp(rounding, resolution(a, b), tolerance_)) {}

  Clash judge(const ConvexSeparation& gap) const {
    const Vec3 middle = midway(gap);
    if (have_same_surface(a_, b_, tolerance_) || are_damaged_copies(a_, b_, tolerance_)) {
      return overlap(Verdict::duplicate, {to_point(middle), 0});
    }
    if (gap.distance > 0) return {Verdict::touching, gap.distance, middle};
    if (const double flat = flat_overlap(a_, b_); flat <= rounding_) {
      const double depth = flat > resolution(a_, b_) ? flat : 0;
      return {Verdict::touching, 0 - depth, middle, false, depth};
    }
    if (!a_.is_solid() && !b_.is_solid()) return judge_surfaces(middle);

    const auto a_in_b = deepest_point(a_, b_, rounding_ / 2, tolerance_);
    if (is_contained(a_, b_, depth_of(a_in_b))) return overlap(Verdict::contained, *a_in_b, true);
    const auto b_in_a = deepest_point(b_, a_, rounding_ / 2, tolerance_);
    if (is_contained(b_, a_, depth_of(b_in_a))) return overlap(Verdict::contained, *b_in_a);
    const auto& deepest = depth_of(a_in_b) >= depth_of(b_in_a) ? a_in_b : b_in_a;
    if (!deepest) return {Verdict::touching, 0, middle};
    if (deepest->distance > tolerance_) return overlap(Verdict::penetrating, *deepest);
    return {Verdict::touching, touching_gap(deepest->distance), to_vec3(deepest->point), false,
            deepest->distance};
  }

 private:
  double signed_gap() const { return signed_separation(a_, b_).separation.distance + 0.0; }

  /// A verdict needs only some point that is deep enough, so the deepest is sought afterwards.
  Clash overlap(Verdict verdict, const FarPoint& known, bool a_is_inner = false) const {
    const FarPoint deepest = deepest_of_either(a_, b_, known, rounding_ / 2);
    return {verdict, signed_gap(), to_vec3(deepest.point), a_is_inner, deepest.distance};
  }

  /// Neither has an inside, so what counts is how far one sticks through the other. That is less
  /// than the way out where they hold each other, as a tube in a tube does.
  Clash judge_surfaces(const Vec3& middle) const {
    const double distance = signed_gap();
    FarPoint deepest{to_point(middle), 0 - distance};
    if (deepest.distance > tolerance_) {
      const auto crossing = deepest_crossing(a_, b_);
      if (crossing && crossing->distance < deepest.distance) deepest = *crossing;
    }
    const bool is_deep = deepest.distance > tolerance_;
    return {is_deep ? Verdict::penetrating : Verdict::touching,
            is_deep ? distance : 0 - deepest.distance, to_vec3(deepest.point), false,
            deepest.distance};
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

/// Whether it is a composite that is endless, or may hold a point cloud.
bool fits_no_mesh(const ShapeView& shape) {
  return shape.composite() != nullptr &&
         (!local_bounds(shape) || (holds_sampled(shape) && grid_of(shape) == nullptr));
}

/// A composite is judged as one mesh, which falls short of its curved members and has no room for a
/// half-space. So those members are also judged by themselves, and may make the result worse.
class MemberJudge {
 public:
  MemberJudge(const ShapeView& a, const ShapeView& b, double tolerance, double rounding)
      : a_is_whole_(a.composite() == nullptr),
        b_is_whole_(b.composite() == nullptr),
        judges_all_(fits_no_mesh(a) || fits_no_mesh(b)),
        tolerance_(tolerance),
        rounding_(rounding) {}

  bool has_members() const { return !a_is_whole_ || !b_is_whole_; }
  /// Whether the pair cannot be judged as a whole.
  bool judges_all() const { return judges_all_; }

  void worsen(Clash& result, const Operand& a, const Operand& b) const {
    if (!shapes_meet(a, b)) return;
    if (a.shape.composite() != nullptr) {
      for_each_member(a, b, [&](const Operand& member) { worsen(result, member, b); });
    } else if (b.shape.composite() != nullptr) {
      for_each_member(b, a, [&](const Operand& member) { worsen(result, a, member); });
    } else {
      const Part part_a(a), part_b(b);
      if (!judges_all_ && !part_a.is_curved() && !part_b.is_curved()) return;
      const Judge judge(part_a, part_b, tolerance_, rounding_);
      merge(result, judge.judge(separation(a, b, {}).separation));
    }
  }

 private:
  void merge(Clash& result, Clash found) const {
    // What is the same as a member, or lies in one, lies in the composite.
    if (found.verdict == Verdict::duplicate) found.a_is_inner = a_is_whole_;
    if (found.verdict <= Verdict::contained) {
      const bool is_inner_whole = found.a_is_inner ? a_is_whole_ : b_is_whole_;
      found.verdict = is_inner_whole ? Verdict::contained : Verdict::penetrating;
    }
    if (found.verdict < result.verdict) {
      result.verdict = found.verdict;
      result.a_is_inner = found.verdict == Verdict::contained && found.a_is_inner;
    }
    if (found.interference > result.interference) {
      result.interference = found.interference;
      result.point = found.point;
      if (result.verdict == Verdict::touching) result.distance = found.distance;
    }
  }

  bool a_is_whole_, b_is_whole_, judges_all_;
  double tolerance_, rounding_;
};

Clash judge_near_pair(const Operand& a, const Operand& b, const ConvexSeparation& gap,
                      double tolerance, double rounding) {
  const MemberJudge members(a.shape, b.shape, tolerance, rounding);
  Clash clash{Verdict::touching, gap.distance, midway(gap)};
  if (!members.judges_all()) clash = Judge(Part(a), Part(b), tolerance, rounding).judge(gap);
  if (!members.has_members()) return clash;
  const bool was_touching = clash.verdict == Verdict::touching;
  members.worsen(clash, a, b);
  if (was_touching && clash.verdict != Verdict::touching) {
    clash.distance = signed_separation(a, b).separation.distance;
  }
  return clash;
}

}  // namespace
}  // namespace detail::clash

std::optional<Clash> check_clash(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                                 const ClashOptions& options) {
  using namespace detail::clash;
  const detail::KeptSubnormals kept;
  const detail::Operand first(a, pose_a, "pose_a"), second(b, pose_b, "pose_b");
  DefaultTolerance of_floats;
  of_floats.add(a, pose_a);
  of_floats.add(b, pose_b);
  const double rounding =
      of_floats.value() + checked_length(options.extra_rounding, "the extra rounding");
  const double tolerance = checked_length(options.tolerance.value_or(rounding), "the tolerance");
  const double clearance = checked_length(options.clearance, "the clearance");

  const detail::ConvexSeparation gap =
      detail::separation(first, second, {{std::max(tolerance, clearance), 0}}).separation;
  if (gap.distance <= tolerance) return judge_near_pair(first, second, gap, tolerance, rounding);
  if (gap.distance >= clearance) return std::nullopt;
  return Clash{Verdict::too_close, gap.distance, midway(gap)};
}

const char* name_of(Verdict verdict) {
  constexpr std::array names{"duplicate", "contained", "penetrating", "touching", "too_close"};
  const auto index = static_cast<std::size_t>(verdict);
  if (index >= names.size()) throw Error(ErrorCode::invalid_argument, "the value is no verdict");
  return names[index];
}

}  // namespace graze
