// Families of mechanisms, each against its closed form.

#include "dynamics/trial.hpp"

namespace graze::test {
namespace {

/// Along x, and hinged about y at its end.
struct LevelRod {
  LevelRod(Trial& t, double rod_length)
      : length(rod_length),
        mass(t.size(0.01, 100)),
        inertia(mass * length * length * (1.0 / 3 + 1.0 / 4800)),
        torque(mass * gravity * length / 2),
        body(t.add(Box(length, length / 20, length / 20), {length / 2, 0, 0}, {.mass = mass})) {}

  JointHandle hinge(Trial& t, JointOptions options = {}) const {
    options.type = JointType::hinge;
    options.axis = Vec3::UnitY();
    return t.join({}, body, options);
  }

  double length, mass, inertia, torque;
  World::Handle body;
};

double gap_of(const World& world, JointHandle joint) {
  const JointState state = world.state(joint);
  return (state.anchor_b - state.anchor_a).norm();
}

TEST(JointFamily, APendulumKeepsItsPeriodAndItsEnergy) {
  draw([](Trial& t) {
    const LevelRod rod(t, t.size(0.3, 3));
    const JointHandle hinge = rod.hinge(t);
    const double period = 4 * 1.8540747 * std::sqrt(rod.inertia / rod.torque);
    t.run(2.25 * period);
    const double spin = std::sqrt(2 * rod.torque / rod.inertia);
    EXPECT_NEAR(t.world.state(hinge).position, pi / 2 + spin * (t.time() - 2.25 * period), 0.02);
    t.run(20 * period);
    EXPECT_NEAR(Totals(t.world).energy, 0, 0.005 * rod.torque);
  });
}

TEST(JointFamily, DampingSlowsARotorWhateverItsDriveMayExert) {
  draw([](Trial& t) {
    t.set_gravity(Vec3::Zero());
    const double radius = t.size(0.01, 1);
    const World::Handle ball = t.add(Sphere(radius), Vec3::Zero(), {.angular_velocity = {0, 0, 4}});
    const double inertia = t.world.mass_properties(ball).inertia(2, 2);
    const double rate = t.size(0.5, 2);
    JointOptions options{.type = t.one_of({JointType::hinge, JointType::ball}),
                         .damping = rate * inertia};
    if (options.type == JointType::hinge)
      options.drive = Drive{.damping = inertia, .max_force = 1e-6 * inertia};
    t.join({}, ball, options);
    t.run(1);
    EXPECT_NEAR(t.spin(ball).z(), 4 * std::exp(-rate), 0.02);
  });
}

TEST(JointFamily, ARodSinksOnAgainstGreatDamping) {
  draw([](Trial& t) {
    const LevelRod rod(t, t.size(0.1, 2));
    const JointHandle hinge = rod.hinge(t, {.damping = rod.torque / 1e-4});
    t.run(3);
    EXPECT_NEAR(t.world.state(hinge).position, 3e-4, 3e-5);
  });
}

TEST(JointFamily, ASprungRodDroopsAndItsHingeBearsIt) {
  draw([](Trial& t) {
    const LevelRod rod(t, t.size(0.02, 1));
    const double droop = t.size(1e-5, 0.3);
    const double stiffness = rod.torque * std::cos(droop) / droop;
    const JointHandle hinge =
        rod.hinge(t, {.drive = Drive{.stiffness = stiffness,
                                     .damping = 2 * std::sqrt(stiffness * rod.inertia)}});
    t.run(3);
    const JointState state = t.world.state(hinge);
    EXPECT_NEAR(state.position, droop, 0.01 * droop);
    EXPECT_LT((t.inward(state.force) - Vec3(0, 0, rod.mass * gravity)).norm(),
              0.005 * rod.mass * gravity);
    EXPECT_LT((t.inward(state.torque) + Vec3(0, stiffness * droop, 0)).norm(), 0.005 * rod.torque);
  });
}

TEST(JointFamily, AnUndampedSpringKeepsItsSwing) {
  draw([](Trial& t) {
    const double mass = t.size(0.01, 100);
    const double rate = t.size(2, 12);
    const auto bob = t.add(Sphere(0.05), {0, 0, -1}, {.mass = mass});
    const Drive spring{.position = 1, .stiffness = mass * rate * rate};
    const JointHandle joint =
        t.join({}, bob, {.type = JointType::distance, .anchor_b = Vec3(0, 0, -1), .drive = spring});
    t.run(20 / rate);
    const double sag = gravity / (rate * rate);
    EXPECT_NEAR(t.world.state(joint).position, 1 + sag * (1 - std::cos(rate * t.time())),
                0.01 * sag);
  });
}

TEST(JointFamily, ARodStaysOnItsLimit) {
  draw([](Trial& t) {
    const double limit = t.random.uniform(0.2, 1.2);
    const JointHandle hinge =
        LevelRod(t, t.size(0.02, 2)).hinge(t, {.limits = JointLimits{-0.1, limit}});
    t.run(2, [&] { ASSERT_LT(t.world.state(hinge).position, limit + 0.001); });
    EXPECT_NEAR(t.world.state(hinge).position, limit, 0.001);
  });
}

TEST(JointFamily, FrictionHoldsARodOrSlowsIt) {
  draw([](Trial& t) {
    const LevelRod rod(t, t.size(0.3, 3));
    const double share = t.one_of({0.6, 1.02});
    const JointType type = t.one_of({JointType::hinge, JointType::ball});
    t.join({}, rod.body, {.type = type, .axis = Vec3::UnitY(), .friction = share * rod.torque});
    t.run(0.3 * std::sqrt(rod.inertia / rod.torque));
    const double spin = rod.torque * t.time() / rod.inertia;
    EXPECT_NEAR(t.spin(rod.body).y(), std::max(1 - share, 0.0) * spin, 0.002 * spin);
  });
}

TEST(JointFamily, AMotorAtItsLimitSpeedsUpTwoGears) {
  draw([](Trial& t) {
    const double s = t.size(0.02, 1);
    const double ratio = t.one_of({-3.0, -0.5, 2.0});
    const double gaining = t.random.uniform(2, 10);
    const std::array masses{t.size(0.1, 10), t.size(0.1, 10)};
    const double torque = gaining * (masses[0] + ratio * ratio * masses[1]) * s * s / 6;
    const JointHandle motor =
        t.join({}, t.add(Box(s, s, s / 4), Vec3::Zero(), {.mass = masses[0]}),
               {.type = JointType::hinge,
                .drive = Drive{.velocity = 100, .damping = torque, .max_force = torque}});
    const JointHandle driven = t.join(
        {}, t.add(Box(s, s, s / 4), {3 * s, 0, 0}, {.mass = masses[1]}),
        {.type = JointType::hinge, .anchor = {3 * s, 0, 0}, .follows = Follows{motor, ratio}});
    t.run(3);
    const double angle = gaining * t.time() * t.time() / 2;
    EXPECT_NEAR(t.world.state(motor).position, angle, 0.001 * angle);
    EXPECT_NEAR(t.world.state(driven).position, ratio * t.world.state(motor).position, 1e-4);
  });
}

TEST(JointFamily, FingersHoldACubeOnlyIfTheyPressHardEnough) {
  draw([](Trial& t) {
    t.stay_awake();
    const double s = t.size(0.02, 0.2);
    const double mass = t.size(0.02, 5);
    const double friction = t.random.uniform(0.3, 1);
    const double hold = t.one_of({0.7, 1.1});
    const double force = hold * mass * gravity / (2 * friction);
    const auto cube = t.add(t.cube(s), Vec3::Zero(), {.mass = mass, .friction = friction});
    for (const double side : {-1, 1}) {
      const Vec3 place(0.75 * s * side, 0, 0);
      t.join(
          {},
          t.add(t.block({s / 2, 2 * s, 40 * s}), place, {.mass = mass / 5, .friction = friction}),
          {.type = JointType::slider,
           .anchor = place,
           .axis = {-side, 0, 0},
           .drive = Drive{.position = s, .stiffness = 100 * force / s, .max_force = force}});
    }
    t.run(hold > 1 ? 2 : std::sqrt(100 * s / gravity));
    const double fall = std::max(1 - hold, 0.0) * gravity * t.time() * t.time() / 2;
    EXPECT_NEAR(-t.at(cube).z(), fall, 0.02 * fall + 0.005 * s);
  });
}

TEST(JointFamily, ACrankDrivesItsPistonThroughARedundantLoop) {
  draw([](Trial& t) {
    const double r = t.size(0.01, 0.5);
    const double spin = t.random.uniform(5, 20);
    const double rod = r * t.random.uniform(2.5, 5);
    const double w = r / 10;
    const auto crank = t.add(Box(r, w, w), {r / 2, 0, 0}, {.mass = 1});
    const auto link = t.add(Box(rod, w, w), {r + rod / 2, 0, 2 * w}, {.mass = 1});
    const auto piston = t.add(Box(r, r, w), {r + rod, 0, 4 * w}, {.mass = t.size(0.5, 20)});
    const JointHandle shaft = t.join(
        {}, crank,
        {.type = JointType::hinge, .drive = Drive{.velocity = spin, .damping = 1e5 * r * r}});
    t.join(crank, link, {.type = JointType::hinge, .anchor = {r, 0, w}});
    t.join(link, piston, {.type = JointType::hinge, .anchor = {r + rod, 0, 3 * w}});
    t.join({}, piston,
           {.type = JointType::slider, .anchor = {r + rod, 0, 4 * w}, .axis = Vec3::UnitX()});
    t.run(2);
    const double angle = t.world.state(shaft).position;
    EXPECT_NEAR(angle, spin * t.time(), 0.005 * angle);
    EXPECT_NEAR(t.at(piston).x(),
                r * std::cos(angle) + std::sqrt(rod * rod - std::pow(r * std::sin(angle), 2)),
                0.001 * r);
  });
}

TEST(JointFamily, AParallelogramStaysOneThroughItsDeadCentres) {
  draw(
      [](Trial& t) {
        const double r = t.size(0.05, 1);
        const double apart = r * t.random.uniform(1.5, 4);
        const double spin = t.size(1, 15);
        const double step = t.one_of({time_step, time_step, 0.002, 0.03});
        const auto crank_at = [&](double x) {
          return t.add(Box(r / 25, r / 25, r), {x, 0, -r / 2}, {.mass = 1});
        };
        const std::array cranks{crank_at(0), crank_at(apart)};
        const auto bar =
            t.add(Box(apart, r / 25, r / 25), {apart / 2, r / 10, -r}, {.mass = t.size(0.5, 10)});
        const auto hinge = [&](std::optional<World::Handle> a, World::Handle b, const Vec3& anchor,
                               const std::optional<Drive>& drive = {}) {
          return t.join(
              a, b,
              {.type = JointType::hinge, .anchor = anchor, .axis = Vec3::UnitY(), .drive = drive});
        };
        const JointHandle driven =
            hinge({}, cranks[0], {0, 0, 0}, Drive{.velocity = spin, .damping = 1e5 * r});
        const JointHandle idle = hinge({}, cranks[1], {apart, 0, 0});
        hinge(cranks[0], bar, {0, 0, -r});
        hinge(cranks[1], bar, {apart, 0, -r});
        while (spin * t.time() < 6 * pi) {
          t.world.step(step);
          ASSERT_NEAR(t.world.state(idle).position, t.world.state(driven).position, 0.02)
              << spin << " " << step << " " << r;
        }
        EXPECT_NEAR(t.world.state(driven).position, spin * t.time(), 0.05);
      },
      12);
}

TEST(JointFamily, APistonPassesThePivotOfACrankAsLongAsItsRod) {
  draw(
      [](Trial& t) {
        const double r = t.size(0.05, 1);
        const double spin = t.size(2, 100);
        const double w = r / 15;
        const auto crank = t.add(Box(r, w, w), {r / 2, 0, 0}, {.mask = 0});
        const auto rod = t.add(Box(r, w, w), {1.5 * r, 0, 0}, {.mask = 0});
        const auto piston = t.add(Box(3 * w, 3 * w, 3 * w), {2 * r, 0, 0}, {.mask = 0});
        const JointHandle shaft =
            t.join({}, crank,
                   {.type = JointType::hinge,
                    .axis = Vec3::UnitY(),
                    .drive = Drive{.velocity = spin, .damping = 1e6 * std::pow(r, 4)}});
        t.join(crank, rod, {.type = JointType::hinge, .anchor = {r, 0, 0}, .axis = Vec3::UnitY()});
        t.join(rod, piston,
               {.type = JointType::hinge, .anchor = {2 * r, 0, 0}, .axis = Vec3::UnitY()});
        t.join({}, piston,
               {.type = JointType::slider, .anchor = {2 * r, 0, 0}, .axis = Vec3::UnitX()});
        t.run(30 / spin);
        const double angle = t.world.state(shaft).position;
        EXPECT_NEAR(angle, spin * t.time(), 0.3);
        EXPECT_NEAR(t.at(piston).x(), 2 * r * std::cos(angle), 0.01 * r);
      },
      12);
}

TEST(JointFamily, AnOverlapBesideAHingeDoesNotThrowItsBodyRound) {
  draw([](Trial& t) {
    t.set_gravity(Vec3::Zero());
    const double r = t.size(0.05, 1);
    t.fix(Sphere(0.1 * r), {0.002 * r, 0, -0.12 * r});
    const auto arm = t.add(Capsule(0.05 * r, r), turned_at({r / 2, 0, 0}, pi / 2, Vec3::UnitY()));
    const JointHandle hinge = t.join(
        {}, arm, {.type = JointType::hinge, .axis = Vec3::UnitY(), .limits = JointLimits{-2, 2}});
    double last = 0;
    t.run(0.1, [&] {
      const double angle = t.world.state(hinge).position;
      ASSERT_LT(std::abs(angle - std::exchange(last, angle)), 0.1);
    });
  });
}

TEST(JointFamily, LightLinksDoNotStretchUnderASwingingWeight) {
  draw(
      [](Trial& t) {
        const double link = t.size(0.05, 0.5);
        const double reach = 21 * link;
        const double speed = 0.3 * std::sqrt(gravity * reach);
        const double weight_mass = t.size(1e3, 1e5);
        std::optional<World::Handle> last;
        for (int k = 0; k <= 20; ++k) {
          const double depth = k < 20 ? link * (k + 0.5) : reach;
          const auto body = t.add(
              k < 20 ? Shape(Box(link / 5, link / 5, 0.9 * link)) : Sphere(link), {0, 0, -depth},
              {.velocity = {speed * depth / reach, 0, 0},
               .angular_velocity = {0, -speed / reach, 0},
               .mass = k < 20 ? 1 : weight_mass});
          t.join(last, body, {.type = JointType::ball, .anchor = {0, 0, -k * link}});
          last = body;
        }
        double highest = -reach;
        t.run(7 * std::sqrt(reach / gravity), [&] {
          ASSERT_LT(t.at(*last).norm(), 1.0005 * reach);
          highest = std::max(highest, t.at(*last).z());
        });
        EXPECT_NEAR((reach + highest) * 2 * gravity / (speed * speed), 1, 0.03);
      },
      2);
}

TEST(JointFamily, AFreeChainKeepsItsMomentaAndItsEnergy) {
  draw([](Trial& t) {
    t.set_gravity(Vec3::Zero());
    const double s = t.size(0.02, 2);
    std::optional<World::Handle> last;
    for (int k = 0; k < 5; ++k) {
      const auto body = t.add(Box(s, 0.3 * s, 0.2 * s), {k * s, 0, 0},
                              {.velocity = t.random.point(s),
                               .angular_velocity = t.random.point(2),
                               .mass = t.size(0.3, 3),
                               .mask = 0});
      const JointType type = t.one_of({JointType::fixed, JointType::hinge, JointType::ball});
      if (last)
        t.join(last, body,
               {.type = type, .anchor = {(k - 0.5) * s, 0, 0}, .axis = t.random.direction()});
      last = body;
    }
    const Totals start(t.world);
    t.run(time_step);
    const double energy = Totals(t.world).energy;
    t.run(5);
    const Totals end(t.world);
    EXPECT_LT((end.momentum - start.momentum).norm(), 1e-6 * s);
    EXPECT_LT((end.angular_momentum - start.angular_momentum).norm(), 1e-3 * s * s);
    EXPECT_NEAR(end.energy / energy, 1, 0.005);
    for (const JointHandle joint : t.world.joints()) EXPECT_LT(gap_of(t.world, joint), 5e-4 * s);
  });
}

TEST(JointFamily, ASmallBobAndAnUnbalancedRotorKeepTheirEnergy) {
  draw([](Trial& t) {
    const double length = t.size(0.1, 1);
    const auto bob = t.add(Sphere(length / 10), {length, 0, 0}, {.mass = 1});
    t.join({}, bob, {.type = JointType::hinge, .axis = Vec3::UnitY()});
    t.run(40 * std::sqrt(length / gravity));
    EXPECT_NEAR(Totals(t.world).energy, 0, 0.01 * gravity * length);
    t.world.remove(bob);

    const double spin = t.size(10, 100);
    const auto rotor = t.add(Box(Vec3(4, 0.4, 0.4) * length), {length, 0, 0},
                             {.velocity = {0, spin * length, 0}, .angular_velocity = {0, 0, spin}});
    t.join({}, rotor, {.type = JointType::hinge});
    t.run(100 / spin);
    EXPECT_NEAR(t.spin(rotor).z(), spin, 0.01 * spin);
  });
}

/// Of the energy, over this time.
double worst_drift(Trial& t, double seconds, double unit) {
  const double first = Totals(t.world).energy;
  double worst = 0;
  t.run(seconds, [&] { worst = std::max(worst, std::abs(Totals(t.world).energy - first)); });
  return worst / unit;
}

TEST(JointFamily, AChainThatWhipsAboutKeepsItsEnergy) {
  draw([](Trial& t) {
    const double pitch = t.size(0.05, 0.2);
    std::optional<World::Handle> last;
    for (int i = 0; i < 20; ++i) {
      const auto link = t.add(Capsule(pitch / 5, 0.6 * pitch),
                              turned_at({(i + 0.5) * pitch, 0, 0}, pi / 2, Vec3::UnitY()),
                              {.mass = 1, .mask = 0});
      t.join(last, link, {.type = JointType::ball, .anchor = {i * pitch, 0, 0}});
      last = link;
    }
    EXPECT_LT(worst_drift(t, 50 * std::sqrt(pitch / gravity), 200 * gravity * pitch), 0.04);
  });
}

TEST(JointFamily, BoxesThatTumbleOnRodsKeepTheirEnergy) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.2, 0.6);
        std::optional<World::Handle> last;
        for (int i = 0; i < 2; ++i) {
          const Pose pose = moved_to({(i + 1) * s, 0, 0}) * t.random.pose(0);
          const auto box = t.add(Box(s * Vec3(0.4, 0.3, 0.2)), pose, {.mass = 1, .mask = 0});
          t.join(last, box,
                 {.type = JointType::distance,
                  .anchor = {i * s, 0, 0.2 * i * s},
                  .anchor_b = pose * Vec3(0.2 * s, 0.15 * s, 0.1 * s)});
          last = box;
        }
        EXPECT_LT(worst_drift(t, 60 * std::sqrt(s / gravity), 3 * gravity * s), 0.1);
      },
      8);
}

TEST(JointFamily, ThreeCoupledCranksSwingAsOne) {
  draw([](Trial& t) {
    const double r = t.size(0.05, 1);
    const auto rod = t.add(Box(4 * r, r / 25, r / 25), {2 * r, 0, -r}, {.mass = 5, .mask = 0});
    std::vector<JointHandle> shafts;
    for (int k = 0; k < 3; ++k) {
      const auto crank = t.add(Box(r / 25, r / 25, r), {2 * r * k, 0, -r / 2}, {.mass = 1});
      shafts.push_back(
          t.join({}, crank,
                 {.type = JointType::hinge, .anchor = {2 * r * k, 0, 0}, .axis = Vec3::UnitY()}));
      t.join(crank, rod,
             {.type = JointType::hinge, .anchor = {2 * r * k, 0, -r}, .axis = Vec3::UnitY()});
    }
    t.world.apply_impulse(rod, t.outward({6 * std::sqrt(gravity * r), 0, 0}));
    t.run(time_step);
    const double energy = Totals(t.world).energy;
    t.run(20 * std::sqrt(r / gravity));
    EXPECT_NEAR(t.world.state(shafts[2]).position, t.world.state(shafts[0]).position, 1e-3);
    EXPECT_NEAR(Totals(t.world).energy, energy, 0.05 * gravity * r);
  });
}

TEST(JointFamily, AHingeBearsADoorThatIsFlushWithTheFloor) {
  draw([](Trial& t) {
    const double wide = t.size(0.1, 2);
    t.add_ground();
    const auto door =
        t.add(t.block({wide, wide / 25, 2 * wide}), {wide / 2, 0, wide}, {.mass = 20});
    const JointHandle hinge =
        t.join({}, door,
               {.type = JointType::hinge,
                .drive = Drive{.velocity = 0.5, .damping = 1e3, .max_force = 20 * wide}});
    t.run(2);
    EXPECT_NEAR(t.world.state(hinge).velocity, 0.5, 0.01);
  });
}

TEST(JointFamily, AWallStopsTheStiffestDrive) {
  draw([](Trial& t) {
    t.fix(t.cube(1), {1, 0, 0});
    const auto ram = t.add(t.cube(0.2), Vec3::Zero(), {.mass = 1});
    const JointHandle slider = t.join({}, ram,
                                      {.type = JointType::slider,
                                       .axis = Vec3::UnitX(),
                                       .drive = Drive{.stiffness = t.size(1e6, 1e12)}});
    t.run(1, [&] { t.world.set_target(slider, t.time()); });
    EXPECT_NEAR(t.at(ram).x(), 0.4, 0.001);
  });
}

TEST(JointFamily, ASlowServoDoesNotSleepShortOfItsTarget) {
  draw(
      [](Trial& t) {
        const double target = t.size(0.005, 0.05);
        const JointHandle hinge =
            t.join({}, t.add(Box(1, 0.1, 0.1), Vec3::Zero()),
                   {.type = JointType::hinge,
                    .drive = Drive{.position = target, .stiffness = 1e3, .damping = 1e4}});
        t.run(80);
        EXPECT_NEAR(t.world.state(hinge).position, target, 0.01 * target);
      },
      2);
}

TEST(JointFamily, AWeldedCantileverDoesNotSag) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.02, 1);
        std::optional<World::Handle> last;
        double moment = 0;
        for (int k = 0; k < 30; ++k) {
          const double mass = t.size(0.01, 100);
          const auto body = t.add(Box(s, s / 4, s / 4), {(k + 0.5) * s, 0, 0}, {.mass = mass});
          t.join(last, body, {.anchor = {k * s, 0, 0}});
          moment += mass * gravity * (k + 0.5) * s;
          last = body;
        }
        t.run(1);
        EXPECT_NEAR(t.at(*last).z(), 0, 0.002 * s);
        EXPECT_NEAR(t.inward(t.world.state(t.world.joints()[0]).torque).y(), -moment,
                    0.001 * moment);
      },
      2);
}

TEST(JointFamily, AChainThatIsStretchedStraightStaysStill) {
  draw([](Trial& t) {
    const double length = t.size(0.1, 1);
    const int links = t.random.integer(2, 6);
    std::optional<World::Handle> last;
    for (int i = 0; i <= links; ++i) {
      const JointOptions hinge{
          .type = JointType::hinge, .anchor = {length * i, 0, 0}, .axis = Vec3::UnitY()};
      if (i == links) {
        t.join(std::nullopt, *last, hinge);
        break;
      }
      const auto link = t.add(Box(length, length / 25, length / 25), {length * (i + 0.5), 0, 0});
      t.join(last, link, hinge);
      last = link;
    }
    t.run(30 * std::sqrt(length / gravity), [&] {
      ASSERT_NEAR(t.at(*last).z(), 0, length / 100) << links << " links of " << length;
    });
    EXPECT_LT(t.velocity(*last).norm(), 0.01 * std::sqrt(gravity * length));
    EXPECT_TRUE(links > 2 || t.world.is_asleep(*last));
  });
}

TEST(JointFamily, ARopeIsSlackUntilItIsTaut) {
  draw([](Trial& t) {
    const double length = t.size(0.2, 5);
    const auto bob = t.add(Sphere(length / 20), {0, 0, -length / 2}, {.mass = 2});
    const JointHandle rope = t.join({}, bob,
                                    {.type = JointType::distance,
                                     .anchor_b = Vec3(0, 0, -length / 2),
                                     .limits = JointLimits{0, length}});
    t.run(0.8 * std::sqrt(length / gravity));
    EXPECT_NEAR(t.velocity(bob).z(), -gravity * t.time(), 1e-9);
    t.run(1);
    EXPECT_NEAR(t.at(bob).z(), -length, 1e-4 * length);
    EXPECT_NEAR(t.inward(t.world.state(rope).force).z(), 2 * gravity, 0.01);
  });
}

TEST(JointFamily, ABallJointStaysWithinItsCone) {
  draw([](Trial& t) {
    const LevelRod rod(t, t.size(0.1, 2));
    const double cone = t.random.uniform(0.2, 1.2);
    const JointHandle ball =
        t.join({}, rod.body,
               {.type = JointType::ball, .axis = Vec3::UnitX(), .limits = JointLimits{0, cone}});
    t.world.apply_impulse(rod.body, t.outward({0, rod.mass * std::sqrt(gravity * rod.length), 0}));
    double widest = 0;
    t.run(2, [&] { widest = std::max(widest, std::acos(t.at(rod.body).normalized().x())); });
    EXPECT_NEAR(widest, cone, 0.002);
    EXPECT_NEAR(t.world.state(ball).position, std::acos(t.at(rod.body).normalized().x()), 0.001);
  });
}

}  // namespace
}  // namespace graze::test
