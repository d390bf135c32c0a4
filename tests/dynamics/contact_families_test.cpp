// Families of scenes with a few free bodies, each against its closed form.

#include "dynamics/trial.hpp"

namespace graze::test {
namespace {

TEST(ContactFamily, ACubeFallsThroughASlotThatItFits) {
  draw([](Trial& t) {
    const double s = t.size(0.01, 1);
    const double room = s * t.one_of({0.0005, 0.002, 0.02});
    t.add_ground();
    for (const double side : {-1, 1})
      t.fix(t.block({s, 2 * s, s}), {side * (s + room / 2), 0, s / 2});
    const auto cube = t.add(
        t.cube(s), {room * t.random.uniform(-0.25, 0.25), 0, s * t.random.uniform(1.501, 2.1)});
    t.run(1.5);
    EXPECT_NEAR(t.at(cube).z(), s / 2, 0.002 * s);
  });
}

TEST(ContactFamily, APegFallsThroughItsSleeve) {
  draw([](Trial& t) {
    const double r = t.size(0.002, 0.2);
    const double room = r * t.one_of({0.005, 0.05});
    const double inner = (r + room) / std::cos(pi / 64);
    t.add_ground();
    t.fix(solid_of(lathe({{inner, 0}, {3 * r, 0}, {3 * r, 3 * r}, {inner, 3 * r}, {inner, 0}}, 64)),
          Vec3::Zero());
    const TriangleMesh faceted = prism(r, 4 * r, 48);
    const auto peg =
        t.add(t.one_of<Shape>({Model(faceted), ConvexHull(faceted.vertices), Cylinder(r, 4 * r)}),
              {room * t.random.uniform(-0.4, 0.4), 0, r * t.random.uniform(5.05, 6)});
    t.run(1.5);
    EXPECT_NEAR(t.at(peg).z(), 2 * r, 0.01 * r);
  });
}

TEST(ContactFamily, FlushTilesAreOneFloor) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.02, 0.5);
        const double tile = s * t.random.uniform(1.5, 4);
        const double speed = std::sqrt(gravity * s) * t.random.uniform(0.5, 3);
        const bool rolls = t.random.integer(0, 3) == 0;
        const double slowing = rolls ? 0 : t.one_of({0.0, speed * speed / (16 * tile)});
        const double friction = rolls ? 0.5 : slowing / gravity;
        for (int k = 0; k < 9; ++k)
          t.fix(t.block({tile, 2 * tile, s}), {k * tile, 0, -s / 2}, friction);
        const auto mover = t.add(rolls ? Sphere(s / 2) : t.cube(s),
                                 turned_at({0, 0, s / 2}, t.one_of({0.0, 0.4}), Vec3::UnitZ()),
                                 {.velocity = {speed, 0, 0},
                                  .angular_velocity = {0, rolls ? 2 * speed / s : 0, 0},
                                  .friction = friction});
        double highest = 0;
        t.run(6 * tile / speed, [&] { highest = std::max(highest, t.at(mover).z()); });
        EXPECT_NEAR(t.at(mover).x(), t.time() * (speed - slowing * t.time() / 2), 0.03 * tile);
        EXPECT_NEAR(highest, s / 2, 0.003 * s);
      },
      8);
}

TEST(ContactFamily, ACoinBearsAFallingCrate) {
  draw([](Trial& t) {
    const double r = t.size(0.005, 0.05);
    const double thick = r / 6;
    t.fix(t.block({200 * r, 200 * r, r}), {0, 0, -r / 2});
    const auto coin = t.add(t.one_of<Shape>({Model(prism(r, thick, 48)), Cylinder(r, thick)}),
                            {0, 0, thick / 2}, {.mass = 0.007});
    const auto crate = t.add(t.cube(25 * r), {0, 0, thick + r * t.random.uniform(13.5, 20)},
                             {.mass = t.size(7, 700)});
    double lowest = r;
    t.run(1, [&] { lowest = std::min(lowest, t.at(coin).z()); });
    EXPECT_NEAR(lowest, thick / 2, 0.05 * thick);
    EXPECT_NEAR(t.at(crate).z(), thick + 12.5 * r, 0.1 * thick);
  });
}

TEST(ContactFamily, AWallOutlastsAKinematicRam) {
  draw([](Trial& t) {
    const double s = t.size(0.02, 0.5);
    const double thick = s * t.random.uniform(0.05, 0.5);
    t.fix(t.block({40 * s, 40 * s, thick}), {0, 0, -thick / 2});
    const auto cube = t.add(t.cube(s), {0, 0, s / 2}, {.mass = 1});
    t.add(Box(4 * s, 4 * s, 2 * s), {0, 0, 2.1 * s},
          {.type = BodyType::kinematic, .velocity = {0, 0, -s / 2}});
    t.run(1, [&] {
      ASSERT_NEAR(t.at(cube).z(), s / 2, 0.01 * s);
      for (const BodyContact& contact : t.world.contacts())
        ASSERT_LT(contact.force.norm(), 1e4 * gravity);
    });
    EXPECT_LT(t.velocity(cube).norm(), 0.1 * s);
  });
}

TEST(ContactFamily, AFacetedWheelLosesOnlyWhatItsEdgesTake) {
  draw([](Trial& t) {
    const double r = t.size(0.02, 0.5);
    const int sides = t.one_of({128, 256, 512});
    const double speed = std::sqrt(gravity * r) * t.random.uniform(0.14, 0.5);
    const TriangleMesh mesh = prism(r, 2 * r, sides);
    t.fix(t.one_of<Shape>({HalfSpace(Vec3::UnitZ(), r / 2), t.block({30 * r, 9 * r, r})}),
          {0, 0, -r / 2});
    const auto wheel = t.add(t.one_of<Shape>({Model(mesh), ConvexHull(mesh.vertices)}),
                             turned_at({0, 0, r * std::cos(pi / sides)}, pi / 2, Vec3::UnitX()),
                             {.velocity = {speed, 0, 0}, .angular_velocity = {0, speed / r, 0}});
    t.run(6 * r / speed);
    const double decay = 2 * pi / sides / (3 * r);
    const double way = std::log1p(decay * speed * t.time()) / decay;
    EXPECT_NEAR(t.at(wheel).x() / way, 1, 0.06) << sides << " sides";
  });
}

TEST(ContactFamily, ABlowPassesAlongARowOfBalls) {
  draw([](Trial& t) {
    t.set_gravity(Vec3::Zero());
    const double r = t.size(0.01, 0.5);
    const int count = t.random.integer(3, 12);
    const double speed = r * t.random.uniform(10, 40);
    for (int k = 0; k < count; ++k) {
      t.add(Sphere(r), {k == 0 ? -r : 2 * r * k, 0, 0},
            {.velocity = {k == 0 ? speed : 0, 0, 0}, .friction = 0, .restitution = 1});
    }
    t.run(0.5);
    for (const World::Handle ball : t.world.bodies())
      EXPECT_NEAR(t.velocity(ball).x(), ball == t.world.bodies().back() ? speed : 0, 1e-4 * speed);
  });
}

TEST(ContactFamily, AnElasticBrickKeepsItsEnergy) {
  draw([](Trial& t) {
    const double s = t.size(0.05, 1);
    const double pace = std::sqrt(gravity / s);
    t.fix(t.one_of<Shape>({HalfSpace(Vec3::UnitZ(), s / 2), t.block({30 * s, 30 * s, s})}),
          {0, 0, -s / 2}, 0);
    t.add(t.block({s, 0.7 * s, 0.4 * s}), {0, 0, 4 * s},
          {.angular_velocity = t.random.point(pace / 2), .restitution = 1});
    const double before = Totals(t.world).energy;
    t.run(100 / pace);
    EXPECT_NEAR(Totals(t.world).energy / before, 1, 0.005);
  });
}

TEST(ContactFamily, ACubeThatLandsFlatBouncesWithoutTurning) {
  draw([](Trial& t) {
    const double s = t.size(0.05, 1);
    t.add_ground();
    const auto cube = t.add(Box(s, s, s), {0, 0, 2.5 * s}, {.restitution = 0.8});
    t.run(3 * std::sqrt(s / gravity));
    EXPECT_GT(t.velocity(cube).z(), 0);
    EXPECT_LT(t.spin(cube).norm(), 1e-4 * std::sqrt(gravity / s));
  });
}

TEST(ContactFamily, ARattlingPelletCostsNoOtherBodyItsTime) {
  draw(
      [](Trial& t) {
        t.set_gravity(Vec3::Zero());
        const auto pellet =
            t.add(Sphere(0.01), Vec3::Zero(),
                  {.velocity = {t.size(1e7, 1e9), 0, 0}, .friction = 0, .restitution = 1});
        for (const double side : {-1, 1}) t.fix(Box(0.1, 9, 9), {0.1 * side, 0, 0});
        const auto other = t.add(Sphere(0.5), {0, 50, 0}, {.velocity = {1, 0, 0}});
        t.run(time_step);
        EXPECT_NEAR(t.at(other).x(), time_step, 1e-12);
        EXPECT_NEAR(t.at(pellet).x(), 0, 0.041);
      },
      1);
}

TEST(ContactFamily, AHeavilyPressedPartHoldsOrSlidesAsCoulombSays) {
  draw([](Trial& t) {
    const double s = t.size(0.002, 0.02);
    const double friction = t.random.uniform(0.1, 0.4);
    const double share = t.one_of({0.8, 1.1});
    const double load = gravity * (share < 1 ? t.size(1e3, 1e5) : t.size(10, 100));
    const double grip = friction * (load + gravity);
    t.add_ground(friction);
    const auto part = t.add(t.cube(s), {0, 0, s / 2},
                            {.mass = 1, .friction = friction, .force = {share * grip, 0, -load}});
    t.run(0.5);
    const double way = std::max(share - 1, 0.0) * grip * t.time() * t.time() / 2;
    EXPECT_NEAR(t.at(part).x(), way, 0.01 * (way + s));
    EXPECT_NEAR(t.at(part).z(), s / 2, 0.005 * s);
  });
}

TEST(ContactFamily, RollingAndSpinningFrictionStopABall) {
  draw([](Trial& t) {
    const double r = t.size(0.005, 0.2);
    const double speed = 2 * std::sqrt(gravity * r);
    const double arm = r * t.random.uniform(0.02, 0.1);
    const double slowing = 5.0 / 7 * gravity * arm / r;
    t.add_ground();
    const auto rolls = t.add(Sphere(r), {0, 0, r},
                             {.velocity = {speed, 0, 0},
                              .angular_velocity = {0, speed / r, 0},
                              .rolling_friction = arm});
    const double braking = 2.5 * gravity * arm / (r * r);
    const double spin = 3 * braking * speed / slowing;
    const auto spins = t.add(Sphere(r), {0, 9 * r, r},
                             {.angular_velocity = {0, 0, spin}, .spinning_friction = arm});
    t.run(1.5 * speed / slowing);
    EXPECT_NEAR(t.at(rolls).x() * 2 * slowing / (speed * speed), 1, 0.01);
    EXPECT_NEAR(t.spin(spins).z(), spin - braking * t.time(), 0.001 * spin);
  });
}

TEST(ContactFamily, ABlockHoldsOrSlidesOnASlope) {
  draw([](Trial& t) {
    const double s = t.size(0.01, 1);
    const double tilt = t.random.uniform(0.15, 0.5);
    const double friction = std::tan(tilt) * t.one_of({0.7, 1.02});
    t.set_gravity(gravity * Vec3(std::sin(tilt), 0, -std::cos(tilt)));
    t.add_ground(friction);
    const auto block = t.add(t.block({2 * s, 2 * s, s}), {0, 0, s / 2}, {.friction = friction});
    t.run(1.5);
    const double way = std::max(std::sin(tilt) - friction * std::cos(tilt), 0.0) * gravity *
                       t.time() * t.time() / 2;
    EXPECT_NEAR(t.at(block).x(), way, 0.002 * (way + s));
  });
}

TEST(ContactFamily, NothingPassesThroughAThinPlate) {
  draw([](Trial& t) {
    const double s = t.size(0.005, 0.2);
    t.fix(t.block({1e4 * s, 1e4 * s, s / 20}), {0, 0, -s / 40});
    const auto bullet = t.add(
        t.one_of<Shape>({Sphere(s / 2), t.cube(s), Model(prism(s / 4, 2 * s, 16))}),
        moved_to({0, 0, 30 * s}) * t.random.pose(0), {.velocity = {0, 0, -s * t.size(500, 5000)}});
    t.run(0.25, [&] { ASSERT_GT(t.at(bullet).z(), 0); });
  });
}

TEST(ContactFamily, ANearMissChangesNothing) {
  draw(
      [](Trial& t) {
        t.set_gravity(Vec3::Zero());
        const double s = t.size(0.01, 1);
        const double speed = s * t.size(3, 1000);
        t.fix(t.one_of<Shape>({Sphere(s / 2), t.cube(s)}),
              {4 * s, s * (1 + t.size(1e-3, 0.05)), 0});
        const auto passer = t.add(t.one_of<Shape>({Sphere(s / 2), t.cube(s)}), Vec3::Zero(),
                                  {.velocity = {speed, 0, 0}, .restitution = t.one_of({0.0, 0.8})});
        t.run(8 * s / speed);
        EXPECT_LT((t.velocity(passer) - Vec3(speed, 0, 0)).norm(), 1e-9 * speed);
        EXPECT_LT((t.at(passer) - Vec3(speed * t.time(), 0, 0)).norm(), 0.02 * s);
      },
      12);
}

TEST(ContactFamily, ALadderStandsOnlyWhereItsFootGrips) {
  draw([](Trial& t) {
    const double length = t.size(0.1, 5);
    const double thick = length / 200;
    const double lean = t.random.uniform(0.3, 0.8);
    const bool stands = t.random.integer(0, 1) == 1;
    const double friction = std::tan(lean) / 2 * (stands ? 1.06 : 0.9);
    t.fix(t.block({9 * length, length, length}), {0, 0, -length / 2}, friction);
    t.fix(t.block({length, length, 4 * length}), {length / 2, 0, 2 * length}, 0);
    const Vec3 middle(-(length * std::sin(lean) + thick * std::cos(lean)) / 2, 0,
                      (length * std::cos(lean) + thick * std::sin(lean)) / 2);
    const auto ladder = t.add(t.block({thick, length / 4, length}),
                              turned_at(middle, lean, Vec3::UnitY()), {.friction = friction});
    t.run(12 * std::sqrt(length / gravity));
    EXPECT_NEAR(t.at(ladder).z(), stands ? middle.z() : thick / 2, thick / 10);
  });
}

TEST(ContactFamily, AWeightedBallRocksForEver) {
  draw([](Trial& t) {
    const double r = t.size(0.05, 1);
    const double tilt = t.random.uniform(0.5, 1.2);
    t.add_ground(2);
    t.add(
        t.one_of<Shape>({Sphere(r), Capsule(r, r), Cylinder(r, r)}),
        turned_at({0, 0, r}, tilt, Vec3::UnitY()) * turned_at(Vec3::Zero(), pi / 2, Vec3::UnitX()),
        {.mass = 1, .center_of_mass = Vec3(0, -r / 2, 0), .friction = 2});
    const double lowest = gravity * r / 2;
    const double before = Totals(t.world).energy - lowest;
    t.run(40 * std::sqrt(r / gravity));
    EXPECT_NEAR((Totals(t.world).energy - lowest) / before, 1, 0.05);
  });
}

TEST(ContactFamily, ASlidingBallEndsUpRollingAtFiveSevenths) {
  draw([](Trial& t) {
    const double r = t.size(0.005, 0.5);
    const double speed = std::sqrt(gravity * r) * t.random.uniform(1, 4);
    t.fix(t.block({200 * r, 9 * r, r}), {0, 0, -r / 2});
    const auto ball = t.add(Sphere(r), {0, 0, r}, {.velocity = {speed, 0, 0}});
    t.run(speed / gravity);
    EXPECT_NEAR(t.velocity(ball).x(), speed * 5 / 7, 0.001 * speed);
    EXPECT_NEAR(t.spin(ball).y() * r, speed * 5 / 7, 0.001 * speed);
  });
}

TEST(ContactFamily, ABlockPushesAFreeWedgeAside) {
  draw([](Trial& t) {
    const double s = t.size(0.05, 2);
    const double slope = t.random.uniform(0.3, 0.7);
    const double ratio = t.size(0.01, 100);
    const double rise = 20 * s * std::tan(slope);
    t.add_ground(0);
    std::vector<Vec3> corners;
    for (const double y : {-2 * s, 2 * s})
      corners.insert(corners.end(), {{-10 * s, y, 0}, {10 * s, y, 0}, {-10 * s, y, rise}});
    const auto wedge = t.add(ConvexHull(corners), Vec3::Zero(), {.mass = ratio, .friction = 0});
    const Vec3 normal(std::sin(slope), 0, std::cos(slope));
    t.add(t.block({2 * s, s, s / 2}),
          turned_at(Vec3(0, 0, rise / 2) + normal * s / 4, slope, Vec3::UnitY()),
          {.mass = 1, .friction = 0});
    t.run(std::sqrt(2 * s / gravity));
    const double speed =
        t.time() * gravity * normal.x() * normal.z() / (ratio + normal.x() * normal.x());
    EXPECT_NEAR(t.velocity(wedge).x(), -speed, 0.005 * speed);
  });
}

TEST(ContactFamily, WhatSticksToATurntableStaysInItsPlace) {
  draw([](Trial& t) {
    const double r = t.size(0.05, 2);
    const double spin = std::sqrt(0.2 * gravity / r);
    const auto table =
        t.add(t.one_of<Shape>({Cylinder(2 * r, r), t.block({4 * r, 4 * r, r})}), {0, 0, -r / 2},
              {.type = BodyType::kinematic, .angular_velocity = {0, 0, spin}});
    const Vec3 place(r, 0, r / 8);
    const auto cube = t.add(t.cube(r / 4), place,
                            {.velocity = {0, spin * r, 0}, .angular_velocity = {0, 0, spin}});
    t.run(30 / spin);
    EXPECT_LT((t.pose(table).linear().transpose() * t.at(cube) - place).norm(), 0.002 * r);
  });
}

TEST(ContactFamily, ABallDoesNotSleepOnTheGentlestSlope) {
  draw([](Trial& t) {
    const double r = t.size(0.01, 1);
    const double slope = t.size(1e-5, 1e-3);
    t.set_gravity(gravity * Vec3(slope, 0, -1));
    t.add_ground();
    const auto ball = t.add(Sphere(r), {0, 0, r});
    t.run(5);
    EXPECT_NEAR(t.velocity(ball).x() / (5.0 / 7 * gravity * slope * t.time()), 1, 0.02);
  });
}

TEST(ContactFamily, AFinelyFacetedBodyComesToRest) {
  draw(
      [](Trial& t) {
        const double r = t.size(0.05, 0.5);
        t.add_ground();
        const auto knot =
            t.add(Model(samples::knot(r, 150, 24)), moved_to({0, 0, 1.3 * r}) * t.random.pose(0));
        t.run(100 * std::sqrt(r / gravity));
        EXPECT_TRUE(t.world.is_asleep(knot));
      },
      2);
}

TEST(ContactFamily, ATopPrecesses) {
  draw(
      [](Trial& t) {
        const double r = t.size(0.03, 0.3);
        const double spin = 25 * std::sqrt(gravity / r);
        const double tilt = t.random.uniform(0.2, 0.5);
        // A disc's inertia, a radius above the tip, and the slow root of its steady precession.
        const double axial = r * r / 2;
        const double across = r * r / 4 + r * r;
        const double rate = (axial * spin - std::sqrt(std::pow(axial * spin, 2) -
                                                      4 * across * gravity * r * std::cos(tilt))) /
                            (2 * across * std::cos(tilt));
        const Vec3 axis(std::sin(tilt), 0, std::cos(tilt));
        const Vec3 turning = spin * axis + rate * (Vec3::UnitZ() - std::cos(tilt) * axis);
        t.add_ground(1);
        const auto top = t.add(Model(lathe({{0, 0}, {r / 2, r}, {0, r}}, 12)),
                               turned_at(Vec3::Zero(), tilt, Vec3::UnitY()),
                               {.velocity = turning.cross(r * axis),
                                .angular_velocity = turning,
                                .mass = 1,
                                .center_of_mass = Vec3(0, 0, r),
                                .inertia = Vec3(axial / 2, axial / 2, axial).asDiagonal(),
                                .friction = 1});
        t.run(2.5 / rate);
        const Vec3 now = t.pose(top).linear().col(2);
        EXPECT_NEAR(std::atan2(now.y(), now.x()), rate * t.time(), 0.05);
        EXPECT_NEAR(std::acos(now.z()), tilt, 0.02);
      },
      2);
}

TEST(ContactFamily, ASlipperyWedgeIsNotDrivenThroughItsGap) {
  draw([](Trial& t) {
    const double s = t.size(0.01, 1);
    const double taper = t.size(0.01, 0.03);
    std::vector<Vec3> corners;
    for (const double side : {-1, 1}) {
      t.fix(HalfSpace({-side, 0, taper}, -s / std::hypot(1, taper)), Vec3::Zero(), 0);
      for (const double y : {-s, s}) {
        for (const double z : {-s, s}) corners.emplace_back(side * (s + taper * z), y, z);
      }
    }
    t.stay_awake();
    const auto wedge = t.add(ConvexHull(corners), Vec3::Zero(),
                             {.mass = 1, .friction = 0, .force = {0, 0, -1e5 * s}});
    t.run(0.1);
    const double height = t.at(wedge).z();
    t.run(1, [&] { ASSERT_NEAR(t.at(wedge).z(), height, 0.005 * s); });
  });
}

TEST(ContactFamily, ATorqueDrivesANutDownItsThread) {
  draw(
      [](Trial& t) {
        const double scale = t.size(0.003, 0.03);
        t.set_gravity(Vec3::Zero());
        t.fix(solid_of(transformed(samples::bolt(), scale)), Vec3::Zero(), 0.1);
        const double pitch = 0.25 * scale;
        const auto nut = t.add(
            solid_of(transformed(samples::nut(), scale)), {0, 0, 2 * pitch},
            {.density = 7800, .friction = 0.1, .torque = {0, 0, -1e9 * std::pow(scale, 5) * 3}});
        t.run(2 * time_step, [&] { ASSERT_LT(t.at(nut).head<2>().norm(), 0.03 * scale); });
        EXPECT_NEAR(t.at(nut).z(), 0, 0.01 * scale) << "it is tight on the head";
      },
      1);
}

TEST(ContactFamily, ATinyNutStaysOnItsBoltOnceItIsTight) {
  World world;
  world.add(solid_of(transformed(samples::bolt(), 0.003)),
            {.type = BodyType::fixed, .friction = 0.3});
  const World::Handle nut = world.add(
      solid_of(transformed(samples::nut(), 0.003)),
      {.pose = moved_to({0, 0, 0.003}), .mass = 1e-4, .friction = 0.3, .torque = {0, 0, -0.004}});
  for (int i = 0; i < 3; ++i) {
    world.step(time_step);
    EXPECT_LT(position(world, nut).norm(), 1e-4);
  }
  run(world, 0.5);
  EXPECT_TRUE(world.is_asleep(nut));
}

}  // namespace
}  // namespace graze::test
