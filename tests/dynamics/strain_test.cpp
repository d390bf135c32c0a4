// Tight fits and heavy loads on light parts, where rigid rows all but contradict each other.

#include "dynamics/trial.hpp"

namespace graze::test {
namespace {

/// Runs a scene that nothing drives. Its energy may never rise by more than `slack`.
void run_undriven(Trial& t, double seconds, double slack) {
  double least = Totals(t.world).energy;
  t.run(seconds, [&] {
    const double energy = Totals(t.world).energy;
    ASSERT_LT(energy, least + slack) << "at " << t.time();
    least = std::min(least, energy);
  });
}

/// Sixteen planks that hang between two posts. Returns the lowest place.
Vec3 hang_bridge(Trial& t, double span) {
  const bool has_hinges = t.random.integer(0, 1) == 1;
  const int planks = 16;
  std::optional<World::Handle> last;
  Vec3 end = Vec3::Zero();
  Vec3 middle = end;
  const auto tie = [&](const std::optional<World::Handle>& a, World::Handle b) {
    for (const double side : {-span, span}) {
      t.join(a, b,
             {.type = has_hinges ? JointType::hinge : JointType::ball,
              .anchor = end + side * Vec3::UnitY(),
              .axis = Vec3::UnitY()});
    }
  };
  for (int i = 0; i < planks; ++i) {
    const double slope = 0.3 * (1 - 2.0 * i / (planks - 1));
    const Vec3 along = span * Vec3(std::cos(slope), 0, -std::sin(slope));
    const auto plank = t.add(Box(Vec3(0.95, 2.5, 0.1) * span),
                             turned_at(end + along / 2, slope, Vec3::UnitY()), {.mass = 3});
    tie(last, plank);
    last = plank;
    end += along;
    if (i + 1 == planks / 2) middle = end;
  }
  tie(std::nullopt, *last);
  return middle;
}

TEST(Strain, ACrateComesToRestOnABridgeOfPlanks) {
  draw(
      [](Trial& t) {
        const double span = t.size(0.2, 0.6);
        const Vec3 middle = hang_bridge(t, span);
        const auto crate = t.add(Box(Vec3(1.5, 1.5, 1) * span),
                                 middle + span * Vec3(0.25, 0.25, 1.3), {.mass = 80});
        run_undriven(t, 20 * std::sqrt(span / gravity), 0.15 * 80 * gravity * span);
        EXPECT_NEAR(t.at(crate).z(), middle.z() + span / 2, span / 2);
        EXPECT_LT(t.velocity(crate).norm(), 0.1 * std::sqrt(gravity * span));
      },
      2);
}

TEST(Strain, ABridgeThatSnapsTautDoesNotThrowItsLoadBack) {
  draw(
      [](Trial& t) {
        const double span = t.size(0.2, 0.6);
        const Vec3 middle = hang_bridge(t, span);
        const double height = t.size(2, 6) * span;
        t.add(Box(Vec3(1.5, 1.5, 1) * span), middle + span * Vec3(0.25, 0.25, 0.8),
              {.velocity = {0, 0, -std::sqrt(2 * gravity * height)}, .mass = 80});
        run_undriven(t, std::sqrt(span / gravity), 0.05 * 80 * gravity * height);
      },
      12);
}

TEST(Strain, ATonneFallsOnAFewGramsAndNeitherSinksNorLeaps) {
  draw(
      [](Trial& t) {
        const double size = t.size(0.05, 0.2);
        t.add_ground();
        const bool is_bowl = t.random.integer(0, 1) == 1;
        t.add(is_bowl ? Model(samples::bowl(size, size / 40, 24))
                      : Model(samples::knot(size, 200, 16)),
              turned_at({0, 0, 1.05 * size}, 0.1, Vec3::UnitX()), {.mass = 0.005});
        t.add(Model(samples::box(Vec3::Constant(size), 8)),
              moved_to({0, 0, 3 * size}) * t.random.pose(0), {.mass = 1000});
        for (int i = 0; i < 12; ++i) {
          run_undriven(t, std::sqrt(size / gravity) / 2, 0.02 * 1000 * gravity * size);
          ASSERT_LT(worst_overlap(t.world), size / 100);
        }
      },
      8);
}

TEST(Strain, FreeMeshesThatStrikeEachOtherKeepTheirMomentum) {
  draw(
      [](Trial& t) {
        const double size = t.size(0.02, 0.2);
        const double speed = t.size(10, 400) * size;
        t.set_gravity(Vec3::Zero());
        t.add(Model(samples::knot(size, 200, 16)), t.random.pose(0),
              {.velocity = {speed, 0, 0}, .mass = 1});
        t.add(Model(samples::torus(size, size / 8, 48, 12)),
              moved_to({2.5 * size, 0, 0}) * t.random.pose(0), {.mass = 1});
        t.run(4 * size / speed);
        EXPECT_LT((t.inward(Totals(t.world).momentum) - Vec3(speed, 0, 0)).norm(), 1e-3 * speed);
      },
      40);
}

TEST(Strain, TheBallsOfABearingCircleAtTheRateOfItsCage) {
  draw(
      [](Trial& t) {
        const double shaft = t.size(0.005, 0.1);
        const double ball = shaft / 3;
        const double race = (shaft + 2 * ball) * 1.0005;
        const double spin = 0.3 * std::sqrt(gravity / shaft);
        t.set_gravity({0, -gravity, 0});
        t.fix(Model(lathe({{race, -shaft},
                           {2 * race, -shaft},
                           {2 * race, shaft},
                           {race, shaft},
                           {race, -shaft}},
                          256)),
              Vec3::Zero());
        const double mass = 1e4 * std::pow(shaft, 3);
        t.add(Cylinder(shaft, 1.5 * shaft), Vec3::Zero(),
              {.angular_velocity = {0, 0, spin},
               .mass = mass,
               .inertia = 1e3 * mass * shaft * shaft * Eigen::Matrix3d::Identity()});
        // A cage keeps the balls apart, and floats between the races.
        const auto cage = t.world.add(
            {.mass = 500 * std::pow(ball, 3),
             .inertia = 500 * std::pow(ball, 3) * shaft * shaft * Eigen::Matrix3d::Identity()});
        std::vector<World::Handle> balls;
        for (int i = 0; i < 8; ++i) {
          const Vec3 place =
              (shaft + ball) * 1.0002 * Vec3(std::cos(i * pi / 4), std::sin(i * pi / 4), 0);
          balls.push_back(t.add(Sphere(ball), place));
          t.join(cage, balls.back(), {.type = JointType::ball, .anchor = place});
        }
        t.run(2 / spin, [&] {
          for (const World::Handle body : balls) {
            ASSERT_NEAR(t.at(body).norm(), shaft + ball, ball / 10);
            ASSERT_LT(t.velocity(body).norm(), spin * shaft);
          }
        });
        const double turned = std::atan2(t.at(balls[0]).y(), t.at(balls[0]).x());
        EXPECT_NEAR(turned / (spin * t.time()), shaft / (2 * (shaft + ball)), 0.06);
      },
      2);
}

TEST(Strain, AHeavyBobSwingsOnLightPartsThatRopesJoin) {
  draw(
      [](Trial& t) {
        const double pitch = t.size(0.05, 0.3);
        const bool has_beads = t.random.integer(0, 1) == 1;
        const double rope = has_beads ? pitch : pitch / 5;
        const double mass = t.size(10, 100);
        const int count = 10;
        std::optional<World::Handle> last;
        for (int i = 0; i < count; ++i) {
          const bool is_bob = i + 1 == count;
          const Shape shape = is_bob || has_beads ? Shape(Sphere(pitch / (is_bob ? 2 : 10)))
                                                  : Box(Vec3(0.8, 0.1, 0.1) * pitch);
          const auto part =
              t.add(shape, {pitch * (i + 0.5), 0, 0}, {.mass = is_bob ? mass : 0.01, .mask = 0});
          t.join(last, part,
                 {.type = JointType::distance,
                  .anchor = {pitch * i - rope / 2, 0, 0},
                  .anchor_b = Vec3(pitch * i + rope / 2, 0, 0),
                  .limits = JointLimits{0, rope}});
          last = part;
        }
        const double swing = mass * gravity * count * pitch;
        run_undriven(t, 3.7 * std::sqrt(count * pitch / gravity), 0.02 * swing);
        EXPECT_GT(Totals(t.world).energy, -0.15 * swing);
        EXPECT_NEAR(t.at(*last).x(), -count * pitch, 0.1 * count * pitch);
      },
      2);
}

TEST(Strain, AHeavyBobWhipsALightLinkRoundAndGainsNothing) {
  draw([](Trial& t) {
    const double s = t.size(0.3, 2);
    const Vec3 elbow = s * Vec3(0.19, -1.15, -0.32);
    const auto link = t.add(Sphere(s / 20), s * Vec3(-0.28, 0.13, 0.75), {.mass = 1, .mask = 0});
    const auto bob = t.add(Sphere(s / 4), s * Vec3(0.95, -1.71, -1.11), {.mass = 1000});
    t.join({}, link, {.type = JointType::ball});
    t.join(link, bob, {.type = JointType::ball, .anchor = elbow});
    const double energy = Totals(t.world).energy;
    const double swing = 1000 * gravity * 2 * s;
    t.run(15 * std::sqrt(s / gravity),
          [&] { ASSERT_LT(Totals(t.world).energy, energy + 0.04 * swing); });
    EXPECT_GT(Totals(t.world).energy, energy - 0.1 * swing);
  });
}

TEST(Strain, JointsThatLockEachOtherSwingAsAWeld) {
  draw([](Trial& t) {
    const double s = t.size(0.02, 2);
    const auto light = t.add(Sphere(s / 4), s * Vec3(0.5, 0.2, 0.4), {.mass = 1});
    const auto heavy =
        t.add(Box(Vec3(0.4, 0.5, 0.3) * s), s * Vec3(1.2, -0.5, -0.3), {.mass = 1000});
    t.join({}, light, {.type = JointType::ball});
    const JointHandle hinge = t.join(
        light, heavy,
        {.type = JointType::hinge, .anchor = s * Vec3(0.8, 0, 0.1), .axis = {0.7, 1.3, -0.4}});
    t.join(light, heavy,
           {.type = JointType::slider, .anchor = s * Vec3(0.7, 0.1, 0), .axis = {1, 0.1, 1}});
    const double energy = Totals(t.world).energy;
    t.run(20 * std::sqrt(s / gravity), [&] {
      ASSERT_NEAR(Totals(t.world).energy, energy, 0.02 * 1000 * gravity * s);
      ASSERT_LT(t.world.state(hinge).force.norm(), 200 * 1000 * gravity);
    });
  });
}

TEST(Strain, AnActuatorDrivesALightWedgeUnderAHeavyLoad) {
  draw([](Trial& t) {
    const double s = t.size(0.05, 0.5);
    const double speed = t.one_of({-0.2, 0.2}) * s;
    const auto slab = [&](double half, double bottom, double top, bool is_top_sloped) {
      std::vector<Vec3> corners;
      for (const double x : {-half, half}) {
        for (const double y : {-half, half}) {
          corners.emplace_back(s * Vec3(x, y, bottom - (is_top_sloped ? 0 : x / 10)));
          corners.emplace_back(s * Vec3(x, y, top - (is_top_sloped ? x / 10 : 0)));
        }
      }
      return ConvexHull(corners);
    };
    t.add_ground(0.3);
    const auto wedge = t.add(slab(1, 0, 0.2, true), Vec3::Zero(), {.mass = 0.1, .friction = 0.3});
    const auto load = t.add(slab(0.5, 0.2, 0.6, false), Vec3::Zero(),
                            {.mass = t.size(100, 1000), .friction = 0.3});
    t.join({}, load, {.type = JointType::slider, .anchor = {0, 0, 0.4 * s}});
    t.join({}, wedge,
           {.type = JointType::distance,
            .anchor = s * Vec3(-10, 0, 0.05),
            .anchor_b = s * Vec3(-1, 0, 0.05),
            .drive = Drive{.velocity = speed, .damping = 1e8}});
    t.run(0.5);
    EXPECT_NEAR(t.at(wedge).x(), speed * t.time(), 0.007 * s) << "that is the allowed overlap";
    EXPECT_NEAR(t.at(load).z(), speed * t.time() / 10, 0.004 * s);
  });
}

TEST(Strain, AMotorWithTorqueToSpareTurnsLightGearsUnderLoad) {
  draw(
      [](Trial& t) {
        const double module = t.size(3e-4, 1e-3);
        const double load = 2.5e8 * std::pow(module, 3);
        const Model gear = solid_of(samples::gear({.tooth_module = module, .width = 4 * module}));
        const Vec3 axle(18 * module, 0, 0);
        const auto pinion = t.add(gear, Vec3::Zero(), {.friction = 0});
        const auto wheel = t.add(gear, turned_at(axle, pi / 18, Vec3::UnitZ()),
                                 {.friction = 0, .torque = {0, 0, load}});
        t.join({}, pinion,
               {.type = JointType::hinge,
                .drive = Drive{.velocity = 300, .damping = 1e4, .max_force = 3 * load}});
        const JointHandle driven = t.join({}, wheel, {.type = JointType::hinge, .anchor = axle});
        t.run(0.05);
        EXPECT_NEAR(t.world.state(driven).position, -300 * t.time(), 0.75);
      },
      2);
}

TEST(Strain, AFastGyroscopePrecessesAndDoesNotNod) {
  draw(
      [](Trial& t) {
        const double radius = t.size(0.02, 0.05);
        const double spin = t.size(2000, 4000);
        const double rate = gravity * radius / (radius * radius / 2 * spin);
        const BodyOptions ring{.angular_velocity = t.outward({0, 0, rate}),
                               .mass = 0.05,
                               .inertia = 0.01 * radius * radius * Eigen::Matrix3d::Identity()};
        const auto outer = t.world.add(ring);
        const auto inner = t.world.add(ring);
        const auto rotor = t.add(
            Cylinder(radius, radius / 4), turned_at({radius, 0, 0}, pi / 2, Vec3::UnitY()),
            {.velocity = {0, rate * radius, 0}, .angular_velocity = {spin, 0, rate}, .mass = 1});
        t.join({}, outer, {.type = JointType::hinge, .axis = Vec3::UnitZ()});
        t.join(outer, inner, {.type = JointType::hinge, .axis = Vec3::UnitY()});
        t.join(inner, rotor, {.type = JointType::hinge, .axis = Vec3::UnitX()});
        t.run(3, [&] { ASSERT_NEAR(t.at(rotor).z(), 0, radius / 1000); });
        EXPECT_NEAR(std::atan2(t.at(rotor).y(), t.at(rotor).x()), 3 * rate, 0.06 * rate);
      },
      1);
}

}  // namespace
}  // namespace graze::test
