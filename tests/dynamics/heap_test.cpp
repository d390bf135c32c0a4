// Heaps, which are solved only as closely as their allowed overlap needs.

#include <set>

#include "dynamics/trial.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

/// Drops bodies of about this size into a bin, in layers of nine.
template <class Add>
void fill_bin(Trial& t, double size, int count, const Add& add) {
  t.add_ground();
  for (const Vec3& side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 1, 0), Vec3(0, -1, 0)})
    t.fix(HalfSpace(side, -1.8 * size), Vec3::Zero());
  for (int i = 0; i < count; ++i) {
    const int row = i / 3 % 3;
    const int layer = i / 9;
    add(i, moved_to(1.15 * size * Vec3(i % 3 - 1, row - 1, layer + 1)) * t.random.pose(0));
  }
}

TEST(Heap, OfConvexBodiesKeepsItsOverlapsAndGainsNoEnergy) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.02, 2);
        const double allowed = s / 300;
        const std::array<Shape, 7> shapes{Sphere(0.3 * s),
                                          Capsule(0.06 * s, 0.9 * s),
                                          Box(Vec3(0.8, 0.5, 0.06) * s),
                                          Cylinder(0.3 * s, 0.6 * s),
                                          Capsule(0.25 * s, 0.5 * s),
                                          Cylinder(0.4 * s, 0.2 * s),
                                          Box(Vec3(0.9, 0.1, 0.1) * s)};
        fill_bin(t, s, 90, [&](int i, const Pose& pose) {
          t.add(shapes[i % shapes.size()], pose, {.allowed_overlap = allowed});
        });
        const double fall = std::sqrt(s / gravity);
        double weight = 0;
        for (const World::Handle body : t.world.bodies())
          weight += gravity * t.world.mass_properties(body).mass;
        t.time_step = fall / 32;
        double least = Totals(t.world).energy;
        t.run(10 * fall, [&] {
          ASSERT_LE(worst_overlap(t.world), allowed);
          const double energy = Totals(t.world).energy;
          ASSERT_LE(energy, least + weight * allowed);
          least = std::min(least, energy);
        });
        EXPECT_GE(t.world.scene().contacts({allowed}).size(), 100U);
      },
      2);
}

TEST(Heap, OfCapsulesThatLandInColumnsKeepsItsOverlaps) {
  draw([](Trial& t) {
    const double s = t.size(0.5, 2);
    const double allowed = s / 250;
    fill_bin(t, s, 90, [&](int /*i*/, const Pose& pose) {
      t.add(Capsule(s / 4, s / 2), pose,
            {.velocity = {0, 0, -2 * std::sqrt(gravity * s)}, .allowed_overlap = allowed});
    });
    t.run(4 * std::sqrt(s / gravity), [&] { ASSERT_LE(worst_overlap(t.world), allowed); });
  });
}

TEST(Heap, StopsAThinRodThatIsShotAtItsRungs) {
  draw([](Trial& t) {
    const double s = t.size(0.05, 2);
    const double radius = s / t.size(20, 200);
    t.set_gravity(Vec3::Zero());
    // The rungs of a ladder all but touch, and so are one heap.
    const int count = 40;
    const auto rung = [&](int i) { return Vec3(2.001 * radius * (i - count / 2.0), 0, 0); };
    for (int i = 0; i < count; ++i) t.add(Capsule(radius, s), rung(i), {.mass = 1e4});
    const double speed = t.size(3, 300) * radius / t.time_step;
    const double start = t.random.uniform(2, 3) * speed * t.time_step;
    const auto rod =
        t.add(Capsule(radius, 20 * radius), turned_at({0, -start, 0}, pi / 2, Vec3::UnitY()),
              {.velocity = {0, speed, 0}, .mass = 1e-2});
    t.run(6 * t.time_step, [&] { ASSERT_LT(t.at(rod).y(), -1.9 * radius); });
    EXPECT_LT(t.velocity(rod).norm(), 0.01 * speed);
  });
}

TEST(Heap, SinksIntoASoftPadByItsWeightOverTheStiffness) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.02, 1);
        const int side = 6;
        const double sag = s / t.size(20, 50);
        const double mass = 2 * side * side;
        const double stiffness = mass * gravity / sag;
        t.add(HalfSpace(Vec3::UnitZ(), 0), Vec3::Zero(),
              {.type = BodyType::fixed,
               .contact_stiffness = stiffness,
               .contact_damping = 2 * std::sqrt(stiffness * mass)});
        const auto tray =
            t.add(Box(2 * side * s, 2 * side * s, s), {0, 0, s / 2}, {.mass = mass / 2});
        for (int i = 0; i < side * side; ++i) {
          const int row = i / side;
          t.add(Box(s, s, s), s * Vec3(1.5 * (i % side - 2.5), 1.5 * (row - 2.5), 1.5),
                {.mass = 1});
        }
        t.run(8 * std::sqrt(s / gravity));
        EXPECT_NEAR(t.at(tray).z(), s / 2 - sag, 0.02 * sag);
      },
      2);
}

TEST(Heap, OfChainsKeepsItsJointsWhole) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.05, 2);
        const double allowed = s / 500;
        t.time_step = t.size(0.05, 0.4) * std::sqrt(s / gravity);
        const Capsule link(0.07 * s, 0.08 * s);
        fill_bin(t, s, 27, [&](int i, const Pose& pose) {
          std::optional<World::Handle> last;
          for (int k = 0; k < 4; ++k) {
            const World::Handle next = t.add(link, pose * moved_to({0, 0, (k - 1.5) * s / 4}),
                                             {.allowed_overlap = allowed});
            if (last) {
              t.join(last, next,
                     {.type = i % 2 == 0 ? JointType::ball : JointType::hinge,
                      .anchor = pose * Vec3(0, 0, (k - 2) * s / 4),
                      .axis = pose.linear().col(i % 2 == 0 ? 2 : 0),
                      .limits = JointLimits{-0.4, 0.4}});
            }
            last = next;
          }
        });
        t.run(10 * std::sqrt(s / gravity), [&] {
          ASSERT_LE(worst_overlap(t.world), allowed);
          for (const JointHandle joint : t.world.joints()) {
            const JointState state = t.world.state(joint);
            ASSERT_LE((state.anchor_b - state.anchor_a).norm(), allowed);
            ASSERT_LE(std::abs(state.position), 0.4 + allowed / link.radius());
          }
        });
        EXPECT_GE(t.world.scene().contacts({allowed}).size(), 100U);
      },
      2);
}

// The walls have no friction, so the floor alone changes the momentum along gravity.
TEST(Heap, ThatTumblesPressesOnItsFloorWithTheMomentumThatItLoses) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.02, 2);
        t.stay_awake();
        t.time_step = std::sqrt(s / gravity) / 32;
        const auto floor = t.add_ground();
        for (const Vec3& side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 1, 0), Vec3(0, -1, 0)})
          t.fix(HalfSpace(side, -1.8 * s), Vec3::Zero(), 0);
        const int count = 135;
        for (int i = 0; i < count; ++i) {
          const int row = i / 3 % 3;
          const int layer = i / 9;
          t.add(Capsule(0.3 * s, 0.3 * s),
                moved_to(s * Vec3(i % 3 - 1, row - 1, layer + 1)) * t.random.pose(0), {.mass = 1});
        }
        t.run(5 * std::sqrt(s / gravity));
        const double start = t.time();
        const double momentum = t.inward(Totals(t.world).momentum).z();
        double impulse = 0;
        t.run(6 * std::sqrt(s / gravity), [&] {
          for (const BodyContact& contact : t.world.contacts()) {
            if (contact.a == floor) impulse += t.inward(contact.force).z() * t.time_step;
          }
        });
        const double gained = t.inward(Totals(t.world).momentum).z() - momentum;
        EXPECT_NEAR(impulse, gained + count * gravity * (t.time() - start), 0.05 * impulse);
      },
      2);
}

TEST(Heap, OfFlushCubesBearsAHeavyBlow) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.02, 0.5);
        t.add_ground();
        for (int i = 0; i < 36; ++i) {
          const int row = i / 6 % 2;
          const int layer = i / 12;
          t.add(Box(s, s, s), s * Vec3(i % 6 - 2.5, row - 0.5, layer + 0.5), {.mass = 1});
        }
        const auto block = t.add(Box(6 * s, 2 * s, s), {0, 0, 3.9 * s}, {.mass = 1e4});
        t.run(4 * std::sqrt(s / gravity));
        EXPECT_LT((t.at(block) - Vec3(0, 0, 3.5 * s)).norm(), 0.02 * s);
        for (const World::Handle body : t.world.bodies())
          EXPECT_LT(t.velocity(body).norm(), 0.01 * std::sqrt(gravity * s));
      },
      2);
}

TEST(Heap, KeepsItsMomentumAndHasTheSameBitsOnEveryInstructionSet) {
  std::set<std::vector<double>> outcomes;
  on_each_vector_target([&] {
    World world = weightless();
    Random random(3);
    for (int i = 0; i < 64; ++i) {
      Pose pose = random.pose(0);
      const int row = i / 4 % 4;
      const int layer = i / 16;
      pose.translation() = Vec3(i % 4, row, layer);
      world.add(i % 2 == 0 ? Shape(Sphere(0.48)) : Capsule(0.3, 0.36),
                {.pose = pose, .velocity = Vec3(3, 4, 5) - 2 * pose.translation()});
    }
    const Totals before(world);
    run(world, 0.3);
    const Totals after(world);
    EXPECT_LT((after.momentum - before.momentum).norm(), 1e-12 * before.momentum.norm());
    EXPECT_LT(after.energy, 0.8 * before.energy);
    outcomes.insert(state_of(world));
  });
  EXPECT_EQ(outcomes.size(), 1U);
}

}  // namespace
}  // namespace graze::test
