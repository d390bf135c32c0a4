// Meshes that are not quite closed, against the closed meshes that they were made from.

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>

#include "graze/io.hpp"
#include "mesh/seal/rim.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

/// Gives each run of triangles its own vertices, and moves each by up to `crack` on every axis.
TriangleMesh cracked(const TriangleMesh& mesh, std::size_t run, double crack, Random& random) {
  TriangleMesh result{{}, mesh.triangles};
  std::map<std::uint32_t, std::uint32_t> own;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (t % run == 0) own.clear();
    for (std::uint32_t& vertex : result.triangles[t]) {
      const auto [entry, is_new] = own.try_emplace(vertex, result.vertices.size());
      if (is_new) result.vertices.emplace_back(mesh.vertices[vertex] + random.point(crack));
      vertex = entry->second;
    }
  }
  return result;
}

/// Cuts every `step`th triangle in two, and leaves its neighbour whole.
TriangleMesh with_t_junctions(TriangleMesh mesh, std::size_t step) {
  for (std::size_t t = 0, count = mesh.triangles.size(); t < count; t += step) {
    const auto [a, b, c] = mesh.triangles[t];
    const auto cut = static_cast<std::uint32_t>(mesh.vertices.size());
    const Vec3 on_edge = 0.3 * mesh.vertices[a] + 0.7 * mesh.vertices[b];
    mesh.vertices.push_back(on_edge);
    mesh.triangles[t] = {a, cut, c};
    mesh.triangles.push_back({cut, b, c});
  }
  return mesh;
}

TriangleMesh with_repeats(TriangleMesh mesh, std::size_t step) {
  for (std::size_t t = 0, count = mesh.triangles.size(); t < count; t += step) {
    const auto [a, b, c] = mesh.triangles[t];
    mesh.triangles.push_back(t % 2 == 0 ? std::array{b, c, a} : std::array{c, b, a});
  }
  return mesh;
}

TriangleMesh without(TriangleMesh mesh, const std::function<bool(const Vec3& middle)>& is_gone) {
  std::erase_if(mesh.triangles, [&](const auto& t) {
    return is_gone((mesh.vertices[t[0]] + mesh.vertices[t[1]] + mesh.vertices[t[2]]) / 3);
  });
  return mesh;
}

/// Farther than `blur` from the whole mesh's surface, both have the same inside.
void expect_same_inside(const TriangleMesh& faulty, const TriangleMesh& whole, double blur) {
  const MeshSummary summary = summarize(faulty);
  ASSERT_FALSE(summary.closed);
  ASSERT_TRUE(summary.has_inside);
  const Model sealed = solid_of(faulty), solid = solid_of(whole), surface(whole);
  Random random(5);
  int inside = 0, wrong = 0;
  for (int i = 0; i < 600; ++i) {
    const Vec3 point = (summary.min + summary.max) / 2 +
                       random.point(0.55).cwiseProduct(summary.max - summary.min);
    if (closest_point(surface, origin, point).distance <= blur) continue;
    const Pose pose = random.pose((summary.max - summary.min).norm());
    inside += contains(solid, origin, point) ? 1 : 0;
    wrong += contains(sealed, pose, pose * point) != contains(solid, origin, point) ? 1 : 0;
  }
  EXPECT_GT(inside, 10);
  EXPECT_EQ(wrong, 0);
  EXPECT_NEAR(mass_properties(Model(faulty)).mass / mass_properties(solid).mass, 1, 0.01);
}

TEST(Seal, ClosesEachKindOfFault) {
  Random random(1);
  for (const TriangleMesh& whole : {samples::box({4, 2, 1}, 4), samples::torus(1, 0.35, 32, 12),
                                    samples::gear(), samples::piston()}) {
    const MeshSummary summary = summarize(whole);
    const double size = (summary.max - summary.min).norm(), crack = 7e-4 * size;
    SCOPED_TRACE(whole.triangles.size());
    expect_same_inside(cracked(whole, 1, 1e-12, random), whole, 1e-9);
    expect_same_inside(cracked(whole, 32, crack, random), whole, 4 * crack);
    expect_same_inside(with_t_junctions(whole, 5), whole, 1e-9);
    expect_same_inside(with_repeats(whole, 7), whole, 1e-9);
    expect_same_inside(without(whole, [&](const Vec3&) { return random.integer(0, 49) == 0; }),
                       whole, 0.01 * size);
    const TriangleMesh faulty = turned_over(with_t_junctions(whole, 11), 2, 3);
    expect_same_inside(with_repeats(cracked(faulty, 50, crack / 4, random), 13), whole, 2 * crack);
  }
}

TEST(Seal, JoinsFacesThatAreCutDifferentlyAndFaceEitherWay) {
  Random random(2);
  TriangleMesh faces;
  for (int face = 0; face < 6; ++face) {
    const double side = face < 3 ? 1 : -1;
    TriangleMesh one = without(cube_mesh(2, Vec3::Zero(), face + 1),
                               [&](const Vec3& middle) { return side * middle[face % 3] < 0.999; });
    one = transformed(one, 1, random.point(0.002));
    faces = together(faces, face % 2 == 0 ? turned_over(one) : one);
  }
  for (const double scale : {1e-30, 1.0, 1e30}) {
    const TriangleMesh mesh = transformed(faces, scale, Vec3(100 * scale, 0, 0));
    expect_same_inside(mesh, cube_mesh(2 * scale, Vec3(100 * scale, 0, 0)), 0.01 * scale);
  }
}

TEST(Seal, ClosesSoupsWhateverTheWidthOfTheirCracks) {
  const TriangleMesh cube = samples::box({1, 1, 1}, 4);
  Random random(2);
  for (const Vec3& shift : {Vec3(3, 0, 0), Vec3(0.43, 0.31, 0.17), Vec3(0.5, 0.3, 0)}) {
    const TriangleMesh both = together(cube, transformed(cube, 1, shift));
    const double volume = 2 - (1 - shift.array()).max(0).prod();
    for (double crack = 1e-8; crack < 1e-3; crack *= 1.25) {
      const Model soup = solid_of(cracked(both, 1, crack, random));
      EXPECT_NEAR(mass_properties(soup, 1).mass, volume, 0.01 * volume)
          << "cracks of " << crack << ", shifted by " << shift.transpose();
    }
  }
}

TEST(Seal, KeepsCavitiesAndPassesOverPartitions) {
  const TriangleMesh hollow = together(cube_mesh(2, Vec3::Zero(), 3), turned_over(cube_mesh(1)));
  expect_same_inside(with_t_junctions(hollow, 4), hollow, 1e-9);

  const TriangleMesh open_ended =
      without(cube_mesh(2, {2, 0, 0}), [](const Vec3& middle) { return middle.x() < 1.001; });
  expect_same_inside(together(cube_mesh(2), open_ended),
                     transformed(samples::box({4, 2, 2}), 1, {1, 0, 0}), 1e-9);
}

TEST(Seal, ClosesOpenShellsThatCoverEachOther) {
  const TriangleMesh ball = samples::sphere(1, 12);
  const TriangleMesh lower = without(ball, [](const Vec3& p) { return p.z() > 0.2; });
  const TriangleMesh upper = without(ball, [](const Vec3& p) { return p.z() < -0.2; });
  const Pose turn(Eigen::AngleAxisd(0.1, Vec3::UnitZ()));
  TriangleMesh lid = upper;
  for (Vec3& vertex : lid.vertices) vertex = 1.001 * (turn * vertex);
  expect_same_inside(together(lower, lid), ball, 0.02);
}

TEST(Seal, ClosesACoverWhoseRimRestsOnABody) {
  const auto dome_above_cube = [](double gap) {
    TriangleMesh dome = without(samples::sphere(0.6, 8), [](const Vec3& p) { return p.z() < 0; });
    for (Vec3& vertex : dome.vertices) vertex.z() += 1 + gap;
    return solid_of(together(cube_mesh(2), dome));
  };
  EXPECT_TRUE(contains(dome_above_cube(0.005), origin, {0.1, 0.2, 1.3}));
  EXPECT_FALSE(contains(dome_above_cube(0.1), origin, {0.1, 0.2, 1.3}));
}

TEST(Seal, SpansABentHoleNearWhereTheWindingNumberIsAHalf) {
  const TriangleMesh slotted = without(samples::sphere(1, 24), [](const Vec3& p) {
    return std::abs(p.y() - 0.3 * std::sin(4 * p.x())) < 0.2 && p.z() > -0.5;
  });
  const Model sealed = solid_of(slotted);
  Random random(6);
  int wrong = 0;
  for (int i = 0; i < 1500; ++i) {
    const Vec3 point = random.point(1);
    double winding = 0;
    for (const auto& corners : slotted.triangles) {
      const auto arm = [&](int k) {
        return detail::to_point(slotted.vertices[corners[k]] - point);
      };
      winding += detail::winding_share(arm(0), arm(1), arm(2));
    }
    if (std::abs(winding - 0.5) > 0.1 && contains(sealed, origin, point) != (winding > 0.5))
      ++wrong;
  }
  EXPECT_LE(wrong, 2);
}

TEST(Seal, RefusesWhatEnclosesNothing) {
  const auto above = [](double z) { return [z](const Vec3& middle) { return middle.z() > z; }; };
  const TriangleMesh rod = tessellate(Cylinder(1, 8));
  for (const TriangleMesh& mesh :
       {without(cube_mesh(2), above(-0.999)), without(samples::sphere(1, 8), above(0)),
        without(cube_mesh(2), above(0.999)), without(rod, above(3.999)),
        without(rod, [](const Vec3& middle) { return std::abs(middle.z()) > 3.999; })}) {
    EXPECT_FALSE(summarize(mesh).has_inside);
    EXPECT_THAT([&] { solid_of(mesh); }, throws_error(ErrorCode::invalid_mesh, "encloses"));
  }
}

TEST(Seal, LeavesASheetBesideASolidAsASurface) {
  const TriangleMesh bowl = without(samples::sphere(1, 8), [](const Vec3& p) { return p.z() > 0; });
  const Model both = solid_of(together(bowl, cube_mesh(2, {5, 0, 0})));
  EXPECT_TRUE(contains(both, origin, {5, 0, 0}));
  EXPECT_FALSE(contains(both, origin, {0, 0, -0.5}));
  EXPECT_NEAR(cast_ray(both, origin, {{0.01, 0.02, 3}, {0, 0, -1}})->distance, 4, 0.02);
  EXPECT_NEAR(mass_properties(both).mass, 8 + mass_properties(Model(bowl)).mass, 1e-9);
}

TEST(Seal, StopsShapesAtAHoleAndShowsOnlyTheGivenTriangles) {
  const TriangleMesh mesh = without(cube_mesh(2, Vec3::Zero(), 5), [](const Vec3& middle) {
    return (middle - Vec3(0, 0, 1)).norm() < 0.2;
  });
  const Model sealed = solid_of(mesh), surface(mesh), probe(cube_mesh(0.1));
  EXPECT_EQ(sealed.triangle_count(), mesh.triangles.size());
  EXPECT_EQ(sealed.mesh().triangles.size(), mesh.triangles.size());
  EXPECT_TRUE(summarize(tessellate(sealed)).closed);

  const Pose over = moved_to({0, 0, 1.1}), through = moved_to({0, 0, 1.04});
  const Separation gap = distance(sealed, origin, probe, over);
  EXPECT_NEAR(gap.distance, 0.05, 1e-12);
  EXPECT_EQ(gap.triangle_a, no_index);
  EXPECT_EQ(cast_ray(sealed, origin, {{0, 0.1, 2}, {0, 0, -1}})->triangle, no_index);
  const auto impact = time_of_impact(probe, Motion(over, origin), sealed, origin);
  EXPECT_NEAR(impact.value().time, 0.05 / 1.1, 1e-6);
  EXPECT_EQ(impact->triangle_b, no_index);
  EXPECT_NEAR(signed_distance(sealed, origin, probe, through).distance, -0.01, 1e-8);
  EXPECT_EQ(contacts(sealed, origin, probe, through).at(0).triangle_a, no_index);

  Random random(3);
  for (int i = 0; i < 20; ++i) {
    const Pose pose = random.pose(0.5);
    EXPECT_EQ(intersecting_triangles(sealed, origin, sealed, pose),
              intersecting_triangles(surface, origin, surface, pose));
  }
}

TEST(Seal, ClosesAnySoupOrRefusesIt) {
  Random random(4);
  int sealed = 0;
  for (int round = 0; round < 300; ++round) {
    const TriangleMesh mesh = together(soup_of(degenerate_triangles(random, 1 + round % 60, 1, 0)),
                                       with_t_junctions(cube_mesh(2), 1 + round % 12));
    if (!summarize(mesh).has_inside) continue;
    ++sealed;
    // A ray from outside the bounds crosses a closed surface as often inwards as outwards.
    const Model solid = solid_of(mesh);
    for (int i = 0; i < 10; ++i) {
      const Pose pose = random.pose(0);
      const Vec3 point = random.point(1);
      ASSERT_EQ(contains(solid, pose, pose * point), contains(solid, origin, point)) << round;
    }
  }
  EXPECT_GT(sealed, 100);
}

TEST(Seal, FindsTheVolumeOfARealPart) {
  const std::filesystem::path folder = shared_data_dir() / "robots" / "so100";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no shared data";
  int found = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().filename() != "Base_Motor.stl") continue;
    ++found;
    EXPECT_NEAR(mass_properties(Model(load_mesh(entry.path()))).mass, 3.62e-5, 0.02e-5);
  }
  EXPECT_GT(found, 0);
}

TEST(Seal, TwoCoversWithBentRimsLeaveNoSpaceBetweenThem) {
  // The halves of a tennis ball, one a little smaller, with a gap between their rims.
  constexpr std::uint32_t around = 120, rings = 12;
  TriangleMesh ball;
  for (const double side : {1.0, -1.0}) {
    TriangleMesh half;
    for (std::uint32_t i = 0; i < around * (rings + 1); ++i) {
      const double turn = 2 * std::numbers::pi * (i % around) / around;
      const std::uint32_t ring = i / around;
      const double tilt = (1.55 + 0.7 * side * std::cos(2 * turn)) * ring / rings;
      half.vertices.emplace_back((side > 0 ? 1 : 0.93) *
                                 Vec3(std::sin(tilt) * std::cos(turn),
                                      side * std::sin(tilt) * std::sin(turn),
                                      side * std::cos(tilt)));
      const std::uint32_t next = ring * around + (i + 1) % around;
      if (ring < rings) half.triangles.push_back({i, i + around, next + around});
      if (ring < rings && ring > 0) half.triangles.push_back({i, next + around, next});
    }
    ball = together(ball, half);
  }
  const Model solid = solid_of(ball);
  Random random(7);
  int lost = 0;
  for (int i = 0; i < 4000; ++i) lost += contains(solid, origin, random.point(0.5)) ? 0 : 1;
  EXPECT_EQ(lost, 0);
}

}  // namespace
}  // namespace graze::test
