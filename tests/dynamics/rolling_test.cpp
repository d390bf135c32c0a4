// Round and nearly round bodies, against what they must conserve.

#include "dynamics/trial.hpp"

namespace graze::test {
namespace {

Pose lying_at(const Vec3& place) { return turned_at(place, pi / 2, Vec3::UnitX()); }

BodyOptions rolling(double speed, double radius) {
  return {.velocity = {speed, 0, 0}, .angular_velocity = {0, speed / radius, 0}};
}

TEST(Rolling, AWheelLosesNoMoreThanItsEdgesTakeAndNeverGains) {
  draw(
      [](Trial& t) {
        const int sides = t.one_of({128, 256, 2048});
        const double radius = t.size(0.02, 0.2);
        const double speed = 0.4 * std::sqrt(gravity * radius);
        t.add_ground();
        const auto wheel =
            t.add(Model(prism(radius, radius, sides)),
                  lying_at({0, 0, radius * std::cos(pi / sides)}), rolling(speed, radius));
        t.run(40 * radius / speed);
        // Each edge takes a third of its angle squared.
        const double lost = 1 - std::exp(-t.at(wheel).x() / radius * (2 * pi / sides) / 3);
        EXPECT_GT(t.velocity(wheel).x(), (1 - 1.5 * lost) * speed)
            << sides << " sides, radius " << radius;
        EXPECT_LT(t.velocity(wheel).x(), 1.005 * speed);
      },
      6);
}

TEST(Rolling, ASmallWeightedBallKeepsItsSwingThoughItsPeriodSpansFewSteps) {
  draw([](Trial& t) {
    const double radius = t.size(0.01, 0.03);
    const double offset = 0.4 * radius;
    const double spin = 0.85 * std::sqrt(gravity / radius);
    t.add_ground(2);
    t.add(Sphere(radius), {0, 0, radius},
          {.velocity = {spin * (radius - offset), 0, 0},
           .angular_velocity = {0, spin, 0},
           .mass = 1,
           .center_of_mass = Vec3(0, 0, -offset),
           .friction = 2});
    const double lowest = gravity * (radius - offset);
    const double swing = Totals(t.world).energy - lowest;
    t.run(300 * std::sqrt(radius / gravity));
    EXPECT_NEAR(Totals(t.world).energy - lowest, swing, 0.025 * swing);
  });
}

TEST(Rolling, ABallWithUnequalInertiasKeepsItsEnergy) {
  draw([](Trial& t) {
    const double radius = t.size(0.02, 0.5);
    BodyOptions options = rolling(4 * std::sqrt(gravity * radius), radius);
    options.angular_velocity.z() = options.angular_velocity.y() / 2;
    options.mass = 1;
    options.inertia = Eigen::Matrix3d((radius * radius * Vec3(0.2, 0.3, 0.45)).asDiagonal());
    options.friction = 10;
    t.add_ground(10);
    t.add(Sphere(radius), moved_to({0, 0, radius}) * t.random.pose(0), options);
    const double energy = Totals(t.world).energy;
    t.run(20 * std::sqrt(radius / gravity));
    EXPECT_NEAR(Totals(t.world).energy, energy, 0.005 * energy);
  });
}

TEST(Rolling, ASlenderBlockLosesAtEachRockWhatHousnerSays) {
  draw(
      [](Trial& t) {
        const double height = t.size(0.1, 3);
        const double width = height / t.size(5, 15);
        const double slenderness = std::atan(width / height);
        const double reach = std::hypot(width, height) / 2;
        const Vec3 edge(width / 2, 0, 0);
        t.add_ground(2);
        const auto block = t.add(t.block({width, height / 2, height}),
                                 turned_at(edge, 0.85 * slenderness, Vec3::UnitY()) *
                                     moved_to({-width / 2, 0, height / 2}),
                                 {.mass = 1, .friction = 2});
        const auto swing = [&] { return Totals(t.world).energy - gravity * height / 2; };
        t.run(2 * t.time_step);  // A mesh first rises onto its skin.
        const double first = swing();
        while (t.at(block).x() > -width / 8 && t.time() < 20 * std::sqrt(reach / gravity))
          t.run(t.time_step);
        const double kept = std::pow(1 - 1.5 * std::pow(std::sin(slenderness), 2), 2);
        EXPECT_NEAR(swing() / first, kept, 0.025);
      },
      8);
}

TEST(Rolling, FacetedRollersCarryAHeavyPlankFreely) {
  draw([](Trial& t) {
    const double r = t.size(0.05, 0.3);
    const TriangleMesh roller = prism(r, 4 * r, 64);
    const double low = r * std::cos(pi / 64);
    t.add_ground(1);
    for (const double x : {-2 * r, 3 * r})
      t.add(t.one_of<Shape>({ConvexHull(roller.vertices), Model(roller)}), lying_at({x, 0, low}),
            {.mass = 1, .friction = 1});
    const double push = 0.06 * 100 * gravity;
    const auto plank = t.add(Box(Vec3(24, 4, 0.4) * r), {0, 0, 2 * low + 0.2 * r},
                             {.mass = 100, .friction = 1, .force = {push, 0, 0}});
    t.run(9 * std::sqrt(r / gravity));
    const double energy = 100.75 * t.velocity(plank).squaredNorm() / 2;
    EXPECT_NEAR(energy / (push * t.at(plank).x()), 0.9, 0.11) << "the edges take a little";
  });
}

TEST(Rolling, ABallOnIceLeavesAnotherWithTheEnergyOfItsFall) {
  draw([](Trial& t) {
    const double r = t.size(0.01, 0.1);
    t.fix(Sphere(5 * r), Vec3::Zero(), 0);
    const auto ball =
        t.add(Sphere(r), 6 * r * Vec3(std::sin(0.05), 0, std::cos(0.05)), {.mass = 1});
    const double energy = Totals(t.world).energy;
    t.run(13 * std::sqrt(r / gravity));
    EXPECT_NEAR(Totals(t.world).energy, energy, 0.02 * gravity * r);
    const double cosine = 2 * std::cos(0.05) / 3;
    EXPECT_NEAR(t.velocity(ball).x() / (cosine * std::sqrt(gravity * 6 * r * cosine)), 1, 0.02);
  });
}

TEST(Rolling, ACoinKeepsItsTiltAsItWobbles) {
  draw([](Trial& t) {
    const double radius = t.size(0.01, 0.2);
    const double tilt = t.random.uniform(0.3, 0.9);
    // Euler's disc: its centre stands still, and it turns about the line to the point of contact.
    const double spin = 2 * std::sqrt(gravity * std::sin(tilt) / radius);
    const Pose pose =
        turned_at({0, 0, radius * (std::sin(tilt) + 0.01 * std::cos(tilt))}, tilt, Vec3::UnitY());
    t.add_ground(1);
    const auto coin = t.add(Cylinder(radius, radius / 50), pose,
                            {.angular_velocity = -spin * pose.linear().col(0), .friction = 1});
    t.run(20 * std::sqrt(radius / gravity));
    EXPECT_NEAR(std::acos(t.pose(coin).linear()(2, 2)), tilt, 0.1 * tilt);
  });
}

TEST(Rolling, ACapsuleOnIceKeepsItsSpinAboutItsAxis) {
  draw([](Trial& t) {
    const double radius = t.size(0.01, 0.2);
    const double spin = std::sqrt(gravity / radius) * t.size(1, 10);
    const Pose pose = turned_at({0, 0, radius * (1 + std::cos(0.2))}, 0.2, Vec3::UnitX());
    t.add_ground(0);
    const auto top = t.add(Capsule(radius, 2 * radius), pose,
                           {.angular_velocity = spin * pose.linear().col(2), .friction = 0});
    const double energy = Totals(t.world).energy;
    t.run(50 * std::sqrt(radius / gravity));
    EXPECT_NEAR(t.spin(top).dot(t.pose(top).linear().col(2)), spin, 0.05 * spin);
    EXPECT_LT(Totals(t.world).energy, 1.002 * energy);
  });
}

TEST(Rolling, CapsulesThatTouchTipToTipRollStraight) {
  draw([](Trial& t) {
    const double radius = t.size(0.005, 0.05);
    t.add_ground();
    for (int i = 0; i < 6; ++i)
      t.add(Capsule(radius, 2 * radius), lying_at({0, 4 * radius * i, radius}), rolling(2, radius));
    t.run(2);
    for (int i = 0; i < 6; ++i)
      EXPECT_LT((t.at(t.world.bodies()[i + 1]) - Vec3(4, 4 * radius * i, radius)).norm(), radius);
  });
}

TEST(Rolling, ABallPaysForALowStep) {
  draw([](Trial& t) {
    const double radius = t.size(0.02, 0.2);
    const double height = radius * t.size(0.02, 0.06);
    const double speed = std::sqrt(gravity * radius);
    t.add_ground(2);
    t.fix(Box(40 * radius, 4 * radius, 2 * height), {(20 + t.size(1, 2)) * radius, 0, 0}, 2);
    const auto ball = t.add(Sphere(radius), {0, 0, radius}, rolling(speed, radius));
    t.run(8 * radius / speed);
    // The blow keeps the angular momentum about the edge, and the climb keeps the energy.
    const double struck = speed * (1 - height / radius / 1.4);
    const double left = std::sqrt(struck * struck - 2 * gravity * height / 1.4);
    EXPECT_NEAR(t.velocity(ball).x(), left, 0.8 * (speed - left));
  });
}

}  // namespace
}  // namespace graze::test
