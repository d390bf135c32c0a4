// Fine meshes are searched only as closely as the allowed overlap needs. The exact queries judge.

#include <set>

#include "dynamics/contact/lift.hpp"
#include "dynamics/trial.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

TEST(FineMesh, PartsThatAreThrownIntoABinNeverOverlapByMoreThanIsAllowed) {
  draw(
      [](Trial& t) {
        const double size = t.size(0.02, 0.5);
        const double allowed = size / 200;
        t.add_ground();
        t.fix(Model(samples::bowl(3 * size, 0.1 * size, 24)), {0, 0, 3 * size});
        const std::array<Shape, 3> parts{Model(samples::knot(size, 200, 16)),
                                         Model(samples::torus(0.7 * size, 0.1 * size, 96, 24)),
                                         Model(samples::box({size, size, size / 5}, 16))};
        for (int i = 0; i < 9; ++i) {
          const Pose pose = moved_to({0, 0, (3 + 2.4 * i) * size}) * t.random.pose(0);
          t.add(parts[i % 3], pose,
                {.angular_velocity = {0, 5 * std::sqrt(gravity / size), 0},
                 .allowed_overlap = allowed});
        }
        t.run(12 * std::sqrt(size / gravity), [&] { ASSERT_LE(worst_overlap(t.world), allowed); });
        EXPECT_GE(t.world.scene().contacts({allowed}).size(), 6U);
      },
      2);
}

TEST(FineMesh, APileHasTheSameBitsOnEveryInstructionSet) {
  std::set<std::vector<double>> outcomes;
  on_each_vector_target([&] {
    Trial t(1);
    t.fix(Model(samples::bowl(0.2, 0.01, 24)), {0, 0, 0.2});
    const std::array<Shape, 2> parts{Model(samples::knot(0.06, 100, 10)),
                                     Model(samples::torus(0.05, 0.01))};
    for (int i = 0; i < 6; ++i)
      t.add(parts[i % 2], moved_to({0, 0, 0.1 + 0.15 * i}) * t.random.pose(0));
    t.run(0.6);
    outcomes.insert(state_of(t.world));
  });
  EXPECT_EQ(outcomes.size(), 1U);
}

TEST(FineMesh, ABallRollsDownASlopeTooGentleForACoarseOne) {
  draw(
      [](Trial& t) {
        const double radius = t.size(0.02, 0.2);
        const double slope = 0.04;
        t.set_gravity(gravity * Vec3(std::sin(slope), 0, -std::cos(slope)));
        t.fix(t.one_of<Shape>(
                  {HalfSpace(Vec3::UnitZ(), radius / 2), Box(40 * radius, 9 * radius, radius)}),
              {0, 0, -radius / 2});
        const auto ball = t.add(Model(samples::sphere(radius, 64)), {0, 0, radius});
        const double acceleration = 5.0 / 7 * gravity * std::sin(slope);
        t.run(std::sqrt(4 * radius / acceleration));
        EXPECT_NEAR(t.at(ball).x(), acceleration * t.time() * t.time() / 2, 0.12 * radius);
      },
      4);
}

TEST(FineMesh, AHeavyWeightHangsFromFineRings) {
  draw(
      [](Trial& t) {
        const double r = t.size(0.02, 0.5);
        const Model ring = solid_of(samples::torus(r, 0.2 * r, 48, 16));
        World::Handle last;
        for (int k = 0; k < 4; ++k) {
          const Pose pose = turned_at({0, 0, -1.55 * r * k}, k * pi / 2, Vec3::UnitZ()) *
                            turned_at(Vec3::Zero(), pi / 2, Vec3::UnitX());
          last = t.add(
              ring, pose,
              {.type = k == 0 ? BodyType::fixed : BodyType::dynamic, .mass = k == 3 ? 1000 : 1});
        }
        t.run(10 * std::sqrt(r / gravity), [&] { ASSERT_GT(t.at(last).z(), -4.82 * r); });
        EXPECT_LT(t.at(last).z(), -4.7 * r);
      },
      7);
}

// It leaves at a cosine of 2/3, and from there on keeps its speed across.
TEST(FineMesh, ABallSlidesOffAnotherWhereItShould) {
  draw(
      [](Trial& t) {
        const double r = t.size(0.02, 0.2);
        const double start = 0.3;
        t.fix(Model(samples::sphere(2 * r, 64)), Vec3::Zero(), 0);
        const auto ball = t.add(Model(samples::sphere(r, 48)),
                                3 * r * Vec3(std::sin(start), 0, std::cos(start)), {.friction = 0});
        t.run(8 * std::sqrt(r / gravity));
        const double cosine = 2 * std::cos(start) / 3;
        const double across = cosine * std::sqrt(3 * r * gravity * cosine);
        EXPECT_NEAR(t.velocity(ball).head<2>().norm(), across, 0.03 * across);
      },
      2);
}

TEST(FineMesh, ABallRollsToAndFroInABowl) {
  draw(
      [](Trial& t) {
        const double r = t.size(0.03, 0.2);
        const double swing = 0.4;
        t.fix(Model(samples::bowl(4.2 * r, 0.2 * r, 256)), Vec3::Zero(), 1);
        const auto ball =
            t.add(Model(samples::sphere(r, 48)), 3 * r * Vec3(std::sin(swing), 0, -std::cos(swing)),
                  {.friction = 1});
        const double period =
            2 * pi * std::sqrt(7 * 3 * r / (5 * gravity)) * (1 + swing * swing / 16);
        t.run(1.75 * period);
        EXPECT_NEAR(t.at(ball).x(), 0, 0.3 * r);
        t.run(0.25 * period);
        EXPECT_NEAR(t.at(ball).x(), 3 * r * std::sin(swing) - 0.07 * r, 0.08 * r);
      },
      2);
}

void add_key(TriangleMesh& mesh, const Vec3& place, const Vec3& sides) {
  const TriangleMesh key = samples::box(sides);
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const Vec3& vertex : key.vertices) mesh.vertices.emplace_back(vertex + place);
  for (const auto& [a, b, c] : key.triangles)
    mesh.triangles.push_back({first + a, first + b, first + c});
}

// In a step it goes several times as far as the two are thick.
TEST(FineMesh, TheThinFinOfASlidingBallStrikesAThinPost) {
  draw(
      [](Trial& t) {
        const double r = 0.05;
        TriangleMesh floor = samples::box({20 * r, 6 * r, r}, 40);
        TriangleMesh finned = samples::sphere(r, 32);
        add_key(floor, {0, 1.3 * r, r}, {0.02 * r, 0.1 * r, 1.2 * r});
        add_key(finned, {0, 1.1 * r, 0}, {0.02 * r, 0.6 * r, 0.1 * r});
        t.fix(solid_of(floor), {0, 0, -r / 2}, 0);
        const double speed = t.random.uniform(0.6, 1.2);
        const auto ball = t.add(solid_of(finned), {-t.random.uniform(2, 3) * r, 0, r},
                                {.velocity = {speed, 0, 0}, .friction = 0});
        t.run(4 * r / speed);
        EXPECT_GT(t.spin(ball).z(), 0.2 * speed / r);
      },
      6);
}

// They slip off each other within the substep in which they strike.
TEST(FineMesh, ABlowThatTurnsThinPartsAsideAlsoChangesTheirVelocities) {
  const std::array<Shape, 2> parts{solid_of(samples::torus(0.03, 0.0015, 48, 12)),
                                   solid_of(samples::bowl(0.03, 0.001, 16))};
  draw(
      [&](Trial& t) {
        t.set_gravity(Vec3::Zero());
        const double speed = t.size(0.5, 8);
        t.add(parts[t.random.integer(0, 1)], t.random.pose(0.005),
              {.velocity = {speed, 0, 0}, .mass = 0.1});
        const auto struck =
            t.add(parts[0], moved_to({0.08, 0, 0}) * t.random.pose(0.005), {.mass = 0.1});
        const Totals before(t.world);
        Vec3 place = t.at(struck);
        Vec3 velocity = Vec3::Zero();
        t.run(0.2 / speed, [&] {
          const Vec3 aside = t.at(struck) - place - t.time_step * velocity;
          EXPECT_LT(aside.norm(), 2e-4 + 2 * t.time_step * (t.velocity(struck) - velocity).norm());
          place = t.at(struck);
          velocity = t.velocity(struck);
        });
        const Totals after(t.world);
        EXPECT_LT((after.momentum - before.momentum).norm(), 1e-4 * before.momentum.norm());
        EXPECT_LT(after.energy, 1.001 * before.energy);
      },
      60);
}

TEST(FineMesh, APartSlidesOverTheFlushBoxesOfACompoundAndStopsAtItsWall) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.02, 0.2);
        std::vector<Compound::Part> parts{{Box(s, 4 * s, 4 * s), moved_to({6 * s, 0, s})}};
        for (int i = 0; i < 7; ++i)
          parts.push_back({Box(s, 4 * s, s), moved_to({i * s, 0, -s / 2})});
        t.fix(Compound(parts), Vec3::Zero(), 0);
        const double speed = std::sqrt(gravity * s);
        const auto part = t.add(t.one_of<Shape>({solid_of(samples::box({s, s, s}, 8)),
                                                 solid_of(samples::sphere(s / 2, 16))}),
                                {0, 0, s / 2}, {.velocity = {speed, 0, 0}, .friction = 0});
        t.run(4 * s / speed);
        EXPECT_NEAR(t.velocity(part).x(), speed, 0.02 * speed);
        t.run(2 * s / speed, [&] { ASSERT_LT(worst_overlap(t.world), s / 150); });
        EXPECT_NEAR(t.at(part).x(), 5 * s, 0.1 * s);
      },
      60);
}

TEST(FineMesh, CupsWhoseTrianglesAreAHairApartNestAsWholeOnesDo) {
  const TriangleMesh cup =
      lathe({{0, 0}, {0.025, 0}, {0.035, 0.09}, {0.0347, 0.09}, {0.0247, 0.0003}, {0, 0.0003}}, 64);
  Trial t(1);
  TriangleMesh soup;
  for (const auto& triangle : cup.triangles) {
    const auto first = static_cast<std::uint32_t>(soup.vertices.size());
    for (const std::uint32_t corner : triangle)
      soup.vertices.emplace_back(cup.vertices[corner] + 2e-6 * t.random.direction());
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  const Model model(soup);
  const std::size_t alone = model.bytes();
  t.add_ground();
  std::array<World::Handle, 4> cups;
  for (int i = 0; i < 4; ++i)
    cups[i] = t.add(model, turned_at({0, 0, 0.001 + 0.02 * i}, i, Vec3::UnitZ()));
  EXPECT_LE(model.bytes(), 3 * alone) << "it has no caps";
  t.run(0.5);
  for (int i = 1; i < 4; ++i) EXPECT_NEAR((t.at(cups[i]) - t.at(cups[i - 1])).z(), 0.0028, 0.0004);
}

TEST(FineMesh, WhatIsPreparedTakesAtMostTwiceTheMemoryOfTheModel) {
  TriangleMesh holed = samples::knot(1, 200, 16);
  holed.triangles.resize(holed.triangles.size() - 4);
  for (const TriangleMesh& mesh : {samples::sphere(1, 32), samples::bolt(), holed}) {
    for (const BodyType type : {BodyType::dynamic, BodyType::fixed}) {
      const Model model(mesh);
      const std::size_t alone = model.bytes();
      World().add(model, {.type = type});
      EXPECT_GT(model.bytes(), alone);
      EXPECT_LE(model.bytes(), 3 * alone);
    }
  }
}

// The two share their trees.
TEST(FineMesh, TheSolidOfABodyIsNotTheModelThatItWasMadeOf) {
  const TriangleMesh mesh = samples::sphere(1);
  Model model(mesh);
  World world;
  world.add(model);
  world.add(model, {.pose = moved_to({1.9, 0, 0})});
  const Shape filled = world.scene().shape(world.scene().contacts().at(0).a.handle);
  const Model pip(samples::sphere(0.1));
  QueryCache cache;
  for (int i = 0; i < 3; ++i) EXPECT_GT(distance(model, origin, pip, origin, cache).distance, 0.8);
  EXPECT_EQ(distance(filled, origin, pip, origin, cache).distance, 0);
  model.refit(transformed(mesh, 2).vertices);
  EXPECT_TRUE(intersects(model, origin, pip, moved_to({2, 0, 0})));
  EXPECT_FALSE(intersects(filled, origin, pip, moved_to({2, 0, 0})));
}

TEST(FineMesh, ALiftIsFoundForContactsThatTheirMeanNormalWouldNotOpen) {
  std::vector<detail::Point> normals(20, {0, 0, 1});
  const auto lift = [&] {
    return detail::lift_for([&](const auto& visit) {
      for (const detail::Point& normal : normals) visit(normal, 1);
    });
  };
  normals[0] = {1, 0, 0};
  ASSERT_TRUE(lift());
  EXPECT_GT(std::min(lift()->x, lift()->z), 0.999);
  normals[1] = {-1, 0, 0};
  EXPECT_FALSE(lift());
}

/// A cone in a socket of its own shape, with a key on each that may come to meet.
struct Seat {
  Seat(Trial& t, bool has_keys) {
    std::vector<std::array<double, 2>> plug{{0, 0}};
    std::vector<std::array<double, 2>> socket{{0, -0.2 * r}, {1.6 * r, -0.2 * r}, {1.6 * r, r}};
    for (int i = 0; i <= 16; ++i) {
      plug.push_back({r * (0.5 + i / 16.0), r * i / 16});
      socket.push_back({r * (1.5 - i * 1.1 / 16), r * (1 - i * 1.1 / 16)});
    }
    plug.push_back({0, r});
    socket.push_back({0, -0.1 * r});
    TriangleMesh inner = lathe(plug, 256);
    TriangleMesh outer = lathe(socket, 256);
    if (has_keys) {
      add_key(inner, {1.45 * r, 0, 1.1 * r}, {0.4 * r, 0.02 * r, 0.1 * r});
      add_key(outer, {0, 1.58 * r, 1.1 * r}, {0.02 * r, 0.05 * r, 0.1 * r});
    }
    t.fix(solid_of(outer), Vec3::Zero(), 0);
    body = t.add(solid_of(inner), {0, 0, 1e-4 * r}, {.angular_velocity = {0, 0, 8}, .friction = 0});
  }

  static constexpr double r = 0.05;
  World::Handle body;
};

TEST(FineMesh, AConeSpinsOnInItsSeat) {
  Trial t(1);
  const Seat seat(t, false);
  t.run(0.4, [&] { ASSERT_LT(t.at(seat.body).norm(), 1e-3 * Seat::r); });
  EXPECT_NEAR(t.spin(seat.body).z(), 8, 0.5) << "only the facets brake it";
}

TEST(FineMesh, AThinKeyStopsAConeThatSpinsInItsSeat) {
  Trial t(1);
  const Seat seat(t, true);
  t.run(0.3, [&] { ASSERT_GT(t.pose(seat.body).linear()(0, 0), 0) << "it is past the key"; });
  EXPECT_LT(t.spin(seat.body).z(), 4);
}

}  // namespace
}  // namespace graze::test
