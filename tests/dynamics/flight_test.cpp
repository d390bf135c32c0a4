// Mechanisms that touch nothing are solved as trees. Joints that may break never are, and so the
// same mechanism with those is the judge.

#include "dynamics/trial.hpp"

namespace graze::test {
namespace {

JointOptions random_joint(Trial& t, const Vec3& anchor, double size) {
  using enum JointType;
  JointOptions joint{.type = t.one_of({ball, ball, hinge, hinge, slider, fixed}),
                     .anchor = anchor,
                     .axis = t.random.pose(0).linear().col(0)};
  if (joint.type != hinge && joint.type != slider) return joint;
  const double reach = joint.type == hinge ? 1 : size;
  const double force = gravity * (joint.type == hinge ? size : 1);
  const double time = std::sqrt(size / gravity);
  joint.damping = t.one_of({0.0, 1.0}) * force * time / reach;
  if (t.random.integer(0, 1) == 1) joint.limits = {-reach / 4, reach / 4};
  if (t.random.integer(0, 1) == 1) {
    joint.drive = {.position = reach / 5,
                   .stiffness = t.size(1, 1000) * force / reach,
                   .damping = force * time / reach,
                   .max_force = t.size(1, 100) * force};
  }
  return joint;
}

/// Bodies of several kinds, each joined to an earlier one, and either way round.
void grow_tree(Trial& t, double size, double break_force) {
  std::vector<World::Handle> bodies;
  for (int i = 0; i < 8; ++i) {
    const std::optional<World::Handle> parent =
        i == 0 ? std::nullopt : std::optional(bodies[t.random.integer(0, i - 1)]);
    const Pose turn = t.random.pose(0);
    const Vec3 anchor = (parent ? t.at(*parent) : Vec3::Zero()) + size * turn.linear().col(0);
    const auto shape =
        t.one_of<Shape>({Box(size * Vec3(1, 0.6, 0.3)), Capsule(size / 4, size), Sphere(size / 2)});
    bodies.push_back(t.add(shape, moved_to(anchor + size * turn.linear().col(1)) * t.random.pose(0),
                           {.angular_velocity = std::sqrt(gravity / size) * turn.linear().col(2),
                            .mass = t.size(0.3, 3),
                            .angular_damping = t.one_of({0.0, 0.0, 1.0}),
                            .mask = 0}));
    JointOptions joint = random_joint(t, anchor, size);
    joint.break_force = break_force;
    if (t.random.integer(0, 1) == 1) {
      t.join(parent, bodies.back(), joint);
    } else if (parent) {
      t.join(bodies.back(), *parent, joint);
    }
  }
}

TEST(Flight, ATreeMovesAndBearsAsItsRowsSay) {
  draw(
      [](Trial& t) {
        Trial judge = t;
        const double size = judge.size(0.02, 2);
        const double time = std::sqrt(t.size(0.02, 2) / gravity);
        grow_tree(t, size, std::numeric_limits<double>::infinity());
        grow_tree(judge, size, 1e30);
        const std::vector joints = t.world.joints();
        const std::vector judged = judge.world.joints();
        for (int step = 0; step < 100; ++step) {
          for (std::size_t i = 0; i < joints.size(); ++i) {
            if (t.world.options(joints[i]).type != JointType::hinge) continue;
            t.world.apply_force(joints[i], gravity * size / 8);
            judge.world.apply_force(judged[i], gravity * size / 8);
          }
          for (Trial* own : {&t, &judge}) own->world.step(time / 100);
        }
        for (std::size_t i = 0; i < joints.size(); ++i) {
          const JointState found = t.world.state(joints[i]);
          const JointState right = judge.world.state(judged[i]);
          EXPECT_LT((found.anchor_b - right.anchor_b).norm(), 1e-3 * size);
          EXPECT_NEAR(found.position, right.position, 1e-3 * std::max(size, 1.0));
          EXPECT_LT((found.force - right.force).norm(), 0.02 * (gravity + right.force.norm()));
          EXPECT_LT((found.torque - right.torque).norm(),
                    0.02 * (gravity * size + right.torque.norm()));
        }
      },
      24);
}

TEST(Flight, EndsWhereALinkMeetsAThinBar) {
  draw([](Trial& t) {
    const double size = t.size(0.02, 1);
    t.fix(Capsule(size / 50, 4 * size), {0, size, 0});
    t.set_gravity(Vec3::Zero());
    const double spin = t.size(1, 300);
    const auto link = t.add(Box(size * Vec3(2, 0.05, 0.05)), {size, 0, 0},
                            {.velocity = {0, spin * size, 0}, .angular_velocity = {0, 0, spin}});
    const JointHandle hinge =
        t.join(std::nullopt, link, {.type = JointType::hinge, .axis = Vec3::UnitZ()});
    t.run(3 / spin + t.time_step);
    EXPECT_NEAR(t.world.state(hinge).position, pi / 2 - std::asin(0.045), 0.005);
  });
}

}  // namespace
}  // namespace graze::test
