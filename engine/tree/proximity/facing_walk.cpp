#include "tree/proximity/facing_walk.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "base/direction.hpp"
#include "tree/proximity/tree_boxes.hpp"

namespace graze::detail {
namespace {

constexpr double right_angle = std::numbers::pi / 2;
// Covers the rounding of boxes and normals, and a pose that is only float-accurate.
constexpr double facing_margin = 1e-3;
constexpr std::size_t facing_batch = 1024;

class FacingWalk {
 public:
  FacingWalk(const FacingTree& a, const FacingTree& b, double reach, double slack,
             FunctionRef<void(std::span<const NearLeaves>)> take)
      : a_(a), b_(b), reach_(reach), slack_(slack), take_(take) {}

  void run() {
    visit(0, 0);
    if (!batch_.empty()) take_(batch_);
  }

 private:
  /// Whether a cone has a direction within an angle of a unit vector. The angle is at most a right
  /// one, and comes as its cosine and sine.
  static bool allows(const FacingTree::Entry& entry, bool is_two_sided, const Point& direction,
                     double cosine, double sine) {
    const double along = dot(entry.cone.axis, direction);
    return entry.cone.angle >= right_angle ||
           (is_two_sided ? std::abs(along) : along) >=
               entry.cosine * cosine - entry.sine * sine - facing_margin;
  }

  bool may_face(const FacingTree::Entry& a, const FacingTree::Entry& b, double distance) const {
    if (b.cone.angle < right_angle &&
        !allows(a, a_.is_two_sided || b_.is_two_sided, -b.cone.axis, b.cosine, b.sine))
      return false;
    const double sine = (a.radius + b.radius + slack_) / distance;
    if (!(sine < 1)) return true;
    const double cosine = std::sqrt(1 - sine * sine);
    const Point direction = (b.center - a.center) / distance;
    return allows(a, a_.is_two_sided, direction, cosine, sine) &&
           allows(b, b_.is_two_sided, -direction, cosine, sine);
  }

  void visit(BoxIndex i, BoxIndex j) {
    const FacingTree::Entry& a = a_.entries[i];
    const FacingTree::Entry& b = b_.entries[j];
    const double distance = length(b.center - a.center);
    const double least = distance - (a.radius + b.radius + slack_);
    if (least > reach_ || !may_face(a, b, distance)) return;
    const Child in_a = child_at(a_.tree, i);
    const Child in_b = child_at(b_.tree, j);
    if (!in_a.is_leaf() && (in_b.is_leaf() || a.radius > b.radius))
      return for_each_box_in(a_.tree, in_a, [&](BoxIndex inner) { visit(inner, j); });
    if (!in_b.is_leaf())
      return for_each_box_in(b_.tree, in_b, [&](BoxIndex inner) { visit(i, inner); });
    batch_.push_back({{leaf_at(a_.tree, i), leaf_at(b_.tree, j)}, least});
    if (batch_.size() < facing_batch) return;
    take_(batch_);
    batch_.clear();
  }

  const FacingTree& a_;
  const FacingTree& b_;
  double reach_, slack_;
  FunctionRef<void(std::span<const NearLeaves>)> take_;
  std::vector<NearLeaves> batch_;
};

}  // namespace

NormalCone joined(const NormalCone& a, NormalCone b, bool is_two_sided) {
  if (std::max(a.angle, b.angle) >= right_angle) return any_normal;
  if (is_two_sided && dot(a.axis, b.axis) < 0) b.axis = -b.axis;
  const double apart = std::atan2(length(cross(a.axis, b.axis)), dot(a.axis, b.axis));
  if (apart + b.angle <= a.angle) return a;
  if (apart + a.angle <= b.angle) return b;
  const double angle = (apart + a.angle + b.angle) / 2;
  if (angle >= right_angle) return any_normal;
  if (apart < facing_margin) return {a.axis, apart + b.angle};
  const double turn = angle - a.angle;
  return {normalised(std::sin(apart - turn) * a.axis + std::sin(turn) * b.axis), angle};
}

FacingTree::FacingTree(const PlacedTree& placed, std::span<const NormalCone> cones, bool two_sided)
    : tree(placed.tree),
      is_two_sided(two_sided),
      entries(lane_count * (tree.obb_nodes.size() + tree.aabb_nodes.size())) {
  enclose(0, placed.placement, cones);
}

const FacingTree::Entry& FacingTree::enclose(BoxIndex index, const Placement& placement,
                                             std::span<const NormalCone> cones) {
  std::optional<NormalCone> all;
  const auto include = [&](const NormalCone& cone) {
    all = all ? joined(*all, cone, is_two_sided) : cone;
  };
  const Child child = child_at(tree, index);
  if (child.is_leaf()) {
    for (std::uint32_t lane = 0; lane < child.triangle_count(); ++lane) {
      const NormalCone& cone = cones[tree.packets[child.packet()].triangle[lane]];
      include({normalised(placement.rotated(cone.axis)), cone.angle});
    }
  } else {
    for_each_box_in(tree, child,
                    [&](BoxIndex inner) { include(enclose(inner, placement, cones).cone); });
  }
  const FloatBox box = box_at(tree, index);
  const auto scaled = [&](const Float3& v) { return tree.frame.scale * Point{v[0], v[1], v[2]}; };
  return entries[index] = {placement.to_world(tree.frame.origin + scaled(box.center)),
                           (1 + facing_margin) * length(scaled(box.half)), *all,
                           std::cos(all->angle), std::sin(all->angle)};
}

void walk_facing_leaves(const FacingTree& a, const FacingTree& b, double reach, double slack,
                        FunctionRef<void(std::span<const NearLeaves>)> take) {
  FacingWalk(a, b, reach, slack, take).run();
}

}  // namespace graze::detail
