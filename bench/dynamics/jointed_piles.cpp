#include "dynamics/jointed_piles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dynamics/graze_types.hpp"
#include "graze/mass.hpp"

namespace graze::bench {
namespace {

/// A capsule, by the ends of its segment.
struct Limb {
  Vec3 from, to;
  double radius;
};

/// Adds one tree of limbs to a pile. Points and directions are in the tree's own frame.
class TreeBuilder {
 public:
  TreeBuilder(Pile& pile, const Pose& place) : pile_(pile), place_(place) {}

  /// Like the next two, it returns the index of the new body.
  std::size_t add(const Limb& limb) {
    constexpr double density = 1000;
    const Vec3 along = place_.linear() * (limb.to - limb.from);
    const Vec3 across = Vec3::UnitZ().cross(along).normalized();
    const Pose pose = Eigen::Translation3d(place_ * ((limb.from + limb.to) / 2)) *
                      Eigen::AngleAxisd(std::acos(along.normalized().z()), across);
    const Capsule capsule(limb.radius, along.norm());
    pile_.bodies.push_back(
        {shape_index(capsule), body_pose(pose), mass_properties(capsule, density).mass});
    return pile_.bodies.size() - 1;
  }

  /// The cone is centred on the limb.
  std::size_t add_on_ball(std::size_t parent, const Limb& limb, const Vec3& anchor,
                          double limit = PileJoint::no_limit) {
    return join({PileJoint::Type::ball, parent, add(limb), limit}, anchor, limb.to - limb.from);
  }

  std::size_t add_on_hinge(std::size_t parent, const Limb& limb, const Vec3& anchor,
                           const Vec3& axis, double limit) {
    return join({PileJoint::Type::hinge, parent, add(limb), limit}, anchor, axis);
  }

 private:
  std::size_t join(PileJoint joint, const Vec3& anchor, const Vec3& axis) {
    Vec3::Map(joint.anchor.data()) = place_ * anchor;
    Vec3::Map(joint.axis.data()) = place_.linear() * axis.normalized();
    return pile_.joints.emplace_back(joint).b;
  }

  /// Capsules that differ only by rounding share a shape.
  std::size_t shape_index(const Capsule& capsule) {
    const auto found = std::ranges::find_if(pile_.shapes, [&](const PileShape& shape) {
      const auto& sizes = shape.primitive.sizes;
      return sizes[0] == capsule.radius() && std::abs(sizes[1] - capsule.length()) < 1e-9;
    });
    if (found != pile_.shapes.end()) return found - pile_.shapes.begin();
    pile_.shapes.push_back(
        {.primitive = {SolidType::capsule, {capsule.radius(), capsule.length()}}});
    return pile_.shapes.size() - 1;
  }

  Pile& pile_;
  const Pose& place_;
};

/// It is 1.7 tall along y, faces z, and holds its arms out along x.
void add_ragdoll(Pile& pile, const Pose& place) {
  constexpr double waist = 0.5, neck = 0.7, shoulder = 1.4, hip = 1, elbow = 2.4, knee = 2.4;
  TreeBuilder doll(pile, place);
  const std::size_t pelvis = doll.add({{-0.07, 0, 0}, {0.07, 0, 0}, 0.1});
  const std::size_t chest =
      doll.add_on_ball(pelvis, {{0, 0.2, 0}, {0, 0.4, 0}, 0.13}, {0, 0.1, 0}, waist);
  doll.add_on_ball(chest, {{0, 0.66, 0}, {0, 0.7, 0}, 0.1}, {0, 0.55, 0}, neck);
  for (const double side : {-1, 1}) {
    const auto on_arm = [side](double x) { return Vec3(side * x, 0.45, 0); };
    const auto on_leg = [side](double y) { return Vec3(side * 0.1, -y, 0); };
    const std::size_t arm =
        doll.add_on_ball(chest, {on_arm(0.22), on_arm(0.42), 0.05}, on_arm(0.17), shoulder);
    doll.add_on_hinge(arm, {on_arm(0.51), on_arm(0.74), 0.04}, on_arm(0.47), {0, -side, 0}, elbow);
    const std::size_t thigh =
        doll.add_on_ball(pelvis, {on_leg(0.17), on_leg(0.43), 0.07}, on_leg(0.1), hip);
    doll.add_on_hinge(thigh, {on_leg(0.55), on_leg(0.87), 0.05}, on_leg(0.5), {1, 0, 0}, knee);
  }
}

}  // namespace

Pile hanging_chains(int count, int links) {
  constexpr double pitch = 0.1, radius = 0.02;
  constexpr int chains_in_a_row = 10;
  const double spacing = 2.5 * pitch * links;
  Pile pile;
  for (int i = 0; i < count; ++i) {
    const int column = i % chains_in_a_row, row = i / chains_in_a_row;
    const Pose place(Eigen::Translation3d(spacing * column, spacing * row, 0));
    TreeBuilder chain(pile, place);
    std::size_t last = PileJoint::world;
    for (int link = 0; link < links; ++link) {
      const double x = pitch * link;
      last = chain.add_on_ball(last, {{x + radius, 0, 0}, {x + pitch - radius, 0, 0}, radius},
                               {x, 0, 0});
    }
  }
  return pile;
}

// Each layer is shifted against the last, so that all fall into one heap. Every other doll lies
// face down. Multiples of the golden angle spread evenly round a circle.
Pile falling_ragdolls(int count) {
  constexpr int side = 3;
  constexpr double spacing = 1.9, layer_height = 0.4, layer_shift = 0.5, golden_angle = 2.4;
  const auto in_row = [](int index) { return spacing * (index % side - (side - 1) / 2.0); };
  Pile pile;
  pile.shapes.push_back({.form = PileShape::Form::half_space, .normal = {0, 0, 1}});
  pile.bodies.emplace_back();
  for (int i = 0; i < count; ++i) {
    const int layer = i / (side * side);
    const Eigen::Translation3d position(
        in_row(i) + layer_shift * std::cos(golden_angle * layer),
        in_row(i / side) + layer_shift * std::sin(golden_angle * layer),
        layer_height * (layer + 1));
    add_ragdoll(pile, position * Eigen::AngleAxisd(golden_angle * i, Vec3::UnitZ()) *
                          Eigen::AngleAxisd(std::numbers::pi * (i % 2), Vec3::UnitY()));
  }
  return pile;
}

}  // namespace graze::bench
