#include "dynamics/contact/seams.hpp"

#include "base/public_types.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// Normals with more than this cosine are those of one plane.
constexpr double coplanar = 1 - 1e-9;
// In flush steps: the radius of a ball that tells a slope of 10 degrees from such a step.
constexpr double probe_steps = 128;

class Seam {
 public:
  Seam(BodyPair& pair, std::uint32_t slot, std::span<const SolverBody> bodies)
      : pair_(pair),
        a_(bodies[pair.slot_a]),
        b_(bodies[pair.slot_b]),
        carries_b_(slot == pair.slot_b),
        step_(tuning::near * pair.tolerance) {}

  /// `up` points into the body that is carried.
  void smooth(const Point& on_plane, const Point& up) {
    for_each_patch(pair_.points, [&](std::span<ManifoldPoint> patch) {
      const auto lies_in_plane = [&](const ManifoldPoint& point) {
        return std::abs(dot(up, on_floor(point) - on_plane)) <= step_;
      };
      const auto faces_up = [&](const ManifoldPoint& point) {
        return sign() * dot(point.normal, up) > coplanar;
      };
      if (std::ranges::all_of(patch, faces_up) || !std::ranges::all_of(patch, lies_in_plane))
        return;
      for (ManifoldPoint& point : patch) take_normal_above(point, up);
    });
  }

 private:
  double sign() const { return carries_b_ ? 1 : -1; }

  Point on_floor(const ManifoldPoint& point) const {
    return carries_b_ ? a_.now.center + carried(a_.now, point.anchor_a)
                      : b_.now.center + point.arm_b;
  }

  void take_normal_above(ManifoldPoint& point, const Point& up) {
    const auto nearest_on = [](const SolverBody& body, const Point& to) {
      return to_point(
          closest_point(body.body->shape, body.body->pose_at(body.now), to_vec3(to)).point);
    };
    const Point above = on_floor(point) + (2 * step_) * up;
    const Point nearest = nearest_on(carries_b_ ? a_ : b_, above);
    if (length(above - nearest) < step_) return;
    // An edge that lies across a rim is in the plane too, but it reaches below the rim's tangent.
    const Point normal = normalised(above - nearest);
    const Point below = on_floor(point) - (probe_steps * step_) * normal;
    if (length(below - nearest_on(carries_b_ ? b_ : a_, below)) < (probe_steps - 2) * step_) return;
    point.local_normal = uncarried(a_.now, sign() * normal);
    pair_.is_at_seam = true;
    pair_.follow(a_, b_);
  }

  BodyPair& pair_;
  const SolverBody& a_;
  const SolverBody& b_;
  bool carries_b_;
  double step_;
};

}  // namespace

void smooth_seam(BodyPair& pair, const BodyPair& carrier, std::uint32_t slot,
                 std::span<const SolverBody> bodies) {
  const SolverBody& b = bodies[carrier.slot_b];
  std::uint32_t patch = no_index;
  for (const ManifoldPoint& point : carrier.points) {
    if (point.patch == patch ||
        std::min(point.found_gap, point.gap) > tuning::near * carrier.tolerance)
      continue;
    patch = point.patch;
    const bool carries_b = slot == carrier.slot_b;
    const Point on_b = b.now.center + point.arm_b;
    Seam(pair, slot, bodies)
        .smooth(carries_b ? on_b - point.gap * point.normal : on_b,
                carries_b ? point.normal : -point.normal);
  }
}

}  // namespace graze::detail
