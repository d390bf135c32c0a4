// Many bodies that lean on each other.

#include "dynamics/trial.hpp"

namespace graze::test {
namespace {

/// Runs, and returns how far any body has then gone.
double shift_after(Trial& t, double seconds) {
  std::vector<Vec3> starts;
  const auto center_of = [&](World::Handle body) {
    return Vec3(t.pose(body) * t.world.mass_properties(body).center);
  };
  for (const World::Handle body : t.world.bodies()) starts.push_back(center_of(body));
  t.run(seconds);
  double most = 0;
  for (const World::Handle body : t.world.bodies())
    most = std::max(most, (center_of(body) - starts[body.index()]).norm());
  return most;
}

TEST(Structure, ATowerStandsStill) {
  draw([](Trial& t) {
    t.stay_awake();
    const double s = t.size(0.05, 1);
    const Shape cube = t.cube(s);
    t.add_ground();
    const int count = t.random.integer(20, 45);
    for (int k = 0; k < count; ++k)
      t.add(cube, s * Vec3(t.random.uniform(-0.01, 0.01), t.random.uniform(-0.01, 0.01), k + 0.5));
    EXPECT_LT(shift_after(t, 4), 0.01 * s);
    EXPECT_LT(t.velocity(t.world.bodies().back()).norm(), 1e-3 * std::sqrt(gravity * s));
  });
}

TEST(Structure, ATowerStandsOnABroadHeap) {
  draw(
      [](Trial& t) {
        t.stay_awake();
        const double s = t.size(0.05, 1);
        const Box cube(s, s, s);
        t.add_ground();
        for (int level = 0; level < 4; ++level) {
          const int side = 10 - level;
          for (int k = 0; k < side * side; ++k) {
            const int row = k / side;
            t.add(cube, s * Vec3(1.02 * (k % side + level / 2.0), 1.02 * (row + level / 2.0),
                                 level + 0.5));
          }
        }
        for (int k = 0; k < 25; ++k)
          t.add(cube, s * Vec3(4.59 + t.random.uniform(-0.01, 0.01), 4.59, k + 4.5));
        EXPECT_LT(shift_after(t, 15 * std::sqrt(s / gravity)), 0.01 * s);
      },
      1);
}

/// A semicircle needs a thickness of 0.1075 of its middle radius (Milankovitch, 1907).
TEST(Structure, AnArchStandsOnlyIfItIsThickEnough) {
  for (const double thickness : {0.12, 0.09}) {
    draw(
        [&](Trial& t) {
          t.stay_awake();
          const double r = t.size(0.1, 10);
          const int count = t.one_of({15, 20, 41});
          t.add_ground(1);
          for (int k = 0; k < count; ++k) {
            std::vector<Vec3> corners;
            for (int corner = 0; corner < 8; ++corner) {
              const double angle = pi * (k + corner % 2) / count;
              const double radius = r * (1 + thickness * (corner / 2 % 2 == 0 ? -0.5 : 0.5));
              corners.emplace_back(radius * std::cos(angle), corner < 4 ? -r / 4 : r / 4,
                                   radius * std::sin(angle));
            }
            t.add(ConvexHull(corners), Vec3::Zero(), {.friction = 1});
          }
          const double shift = shift_after(t, 8 * std::sqrt(r / gravity));
          EXPECT_TRUE(thickness > 0.1075 ? shift < 0.001 * r : shift > 0.5 * r)
              << thickness << " " << shift / r << " of " << count;
        },
        2);
  }
}

TEST(Structure, AHouseOfCardsStands) {
  draw(
      [](Trial& t) {
        t.stay_awake();
        const double tall = t.size(0.05, 1);
        const double thick = tall / 200;
        const double lean = 0.4;
        const Shape card = t.block({thick, 0.7 * tall, tall});
        const double half = tall * std::sin(lean) + thick * std::cos(lean);
        const double storey = tall * std::cos(lean) + thick * std::sin(lean);
        const double bay = 2.3 * half;
        const BodyOptions paper{.friction = 0.8};
        t.add_ground(0.8);
        constexpr int storeys = 3;
        for (int level = 0; level < storeys; ++level) {
          const double floor = level * (storey + thick);
          for (int k = 0; k < storeys - level; ++k) {
            const double x = bay * (k + level / 2.0);
            for (const double side : {-1, 1})
              t.add(card,
                    turned_at({x + side * half / 2, 0, floor + storey / 2}, -side * lean,
                              Vec3::UnitY()),
                    paper);
          }
          if (level + 1 == storeys) break;
          const double span = bay * (storeys - level - 1);
          t.add(t.block({span + half, 0.7 * tall, thick}),
                {bay * level / 2 + span / 2, 0, floor + storey + thick / 2}, paper);
        }
        EXPECT_LT(shift_after(t, 3), 0.005 * tall);
      },
      2);
}

TEST(Structure, DominoesAllFall) {
  draw(
      [](Trial& t) {
        const double tall = t.size(0.02, 1);
        const Shape domino = t.block({tall / 7, tall / 2, tall});
        t.add_ground(1);
        for (int k = 0; k < 12; ++k)
          t.add(domino, {0.6 * tall * k, 0, tall / 2}, {.friction = 0.2});
        t.run(1);
        ASSERT_TRUE(t.world.is_asleep(t.world.bodies().back()) || tall > 0.5);
        const World::Handle first = t.world.bodies()[1];
        const double push = 0.2 * t.world.mass_properties(first).mass * std::sqrt(gravity * tall);
        t.world.apply_impulse(first, t.outward({push, 0, 0}), t.outward({0, 0, 0.9 * tall}));
        t.run(30 * std::sqrt(tall / gravity));
        for (const World::Handle body : t.world.bodies()) EXPECT_LT(t.at(body).z(), 0.25 * tall);
      },
      2);
}

TEST(Structure, AChainOfRingsBearsAThousandTimesItsWeight) {
  draw(
      [](Trial& t) {
        t.stay_awake();
        const double r = t.size(0.02, 0.5);
        const Model ring = solid_of(samples::torus(r, 0.2 * r, 16, 8));
        World::Handle last;
        for (int k = 0; k < 6; ++k) {
          const Pose pose = turned_at({0, 0, -1.5 * r * k}, k * pi / 2, Vec3::UnitZ()) *
                            turned_at(Vec3::Zero(), pi / 2, Vec3::UnitX());
          last = t.add(
              ring, pose,
              {.type = k == 0 ? BodyType::fixed : BodyType::dynamic, .mass = k == 5 ? 1000 : 1});
        }
        t.run(10 * std::sqrt(r / gravity), [&] { ASSERT_GT(t.at(last).z(), -8.02 * r); });
        EXPECT_LT(t.at(last).z(), -7.7 * r);
      },
      1);
}

TEST(Structure, AHeapBearsAHeavyLid) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.02, 1);
        t.add_ground();
        for (int k = 0; k < 48; ++k) {
          const int layer = k / 16;
          t.add(Box(s, s, s),
                s * Vec3(1.01 * (k % 4) + 0.3 * (layer % 2), 1.01 * (k / 4 % 4) + 0.3 * (layer % 2),
                         layer + 0.5),
                {.mass = 1});
        }
        const auto lid = t.add(Box(5 * s, 5 * s, s), s * Vec3(1.6, 1.6, 3.8), {.mass = 1e4});
        t.run(6 * std::sqrt(s / gravity), [&] { ASSERT_GT(t.at(lid).z(), 3.48 * s); });
        EXPECT_NEAR(t.at(lid).z(), 3.5 * s, 0.01 * s);
        EXPECT_LT(t.velocity(lid).norm(), 0.02 * std::sqrt(gravity * s));
      },
      1);
}

TEST(Structure, ADeckOfCardsLiesFlushAndSleeps) {
  draw(
      [](Trial& t) {
        const double thick = 0.0003;
        const Shape card = t.block({0.089, 0.064, thick});
        t.fix(t.block({1, 1, 0.002}), {0, 0, -0.001});
        World::Handle top;
        for (int k = 0; k < 20; ++k) top = t.add(card, {0, 0, thick * (1.5 * k + 1)});
        t.run(1);
        EXPECT_NEAR(t.at(top).z(), 19.5 * thick, 0.2 * thick);
        EXPECT_TRUE(t.world.is_asleep(top));
      },
      2);
}

}  // namespace
}  // namespace graze::test
