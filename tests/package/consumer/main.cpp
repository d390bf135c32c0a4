// A user's program, which the tests compile with flags such as -ffast-math and -march=native. It
// passes poses, meshes and errors across the library's boundary, and runs the headers' own code.

#include <bit>
#include <cstdint>
#include <cstdio>
#include <graze/graze.hpp>
#include <graze/io.hpp>
#include <vector>

namespace {

using graze::ErrorCode;
using graze::Pose;
using graze::Vec3;

// Eigen aligns some types by the compiler's flags, which would move the fields of these.
template <class... Types>
constexpr bool have_fixed_layout = ((alignof(Types) <= alignof(double)) && ...);
static_assert(
    have_fixed_layout<graze::Aabb2, graze::Aabb3, graze::Ball2, graze::BodyContact,
                      graze::BodyOptions, graze::Clash, graze::Compound::Part, graze::Contact,
                      graze::ContactEvent, graze::Impact, graze::MassProperties, graze::MeshSummary,
                      graze::ModelOptions, graze::Motion, graze::Obb2, graze::Obb3, graze::Ray,
                      graze::RayHit, graze::Separation, graze::TreeBox, graze::WorldOptions>);

// Out of the optimiser's sight, as a number from a file would be.
double from_bits(std::uint64_t bits) {
  const volatile std::uint64_t hidden = bits;
  return std::bit_cast<double>(std::uint64_t{hidden});
}
double next_up(double positive) { return from_bits(std::bit_cast<std::uint64_t>(positive) + 1); }
double not_a_number() { return from_bits(0x7ff8000000000000); }
double infinity() { return from_bits(0x7ff0000000000000); }

Pose raised_by(double height) { return Pose(Eigen::Translation3d(0, 0, height)); }

template <class Call>
bool throws(ErrorCode code, const Call& call) {
  try {
    call();
  } catch (const graze::Error& error) {
    return error.code() == code;
  }
  return false;
}

bool touching_is_exact(double s) {
  const graze::Model floor({{{-s, -s, s}, {s, -s, s}, {0, s, s}}, {{0, 1, 2}}});
  const graze::Model spike({{{0, 0, 0}, {s, 0, s}, {0, s, s}}, {{0, 1, 2}}});
  const std::vector<Pose> poses{raised_by(s / 2), raised_by(s), raised_by(next_up(s))};
  const std::vector<bool> expected{true, true, false};
  return graze::intersects_batch(floor, raised_by(0), spike, poses) == expected &&
         graze::intersects_batch(graze::Box(s, s, s), raised_by(0), graze::Box(s, s, s), poses) ==
             expected &&
         graze::distance(floor, raised_by(0), spike, poses[2]).distance > 0;
}

// Linking with -ffast-math makes the processor take the least gap for zero.
bool subnormal_gaps_count() {
  const double gap = from_bits(1);
  const auto sheet_at = [](double z) {
    return graze::Model({{{-1, -1, z}, {1, -1, z}, {0, 1, z}}, {{0, 1, 2}}});
  };
  const graze::Model sheet = sheet_at(0), raised = sheet_at(gap);
  const graze::ConvexHull hull({{0, 0, gap}, {1, 0, 1}, {0, 1, 1}, {0, 0, 1}});
  const Pose still = raised_by(0);
  graze::Scene scene;
  scene.add(sheet, still);
  scene.add(sheet, raised_by(gap));
  const auto flushes = [] { return from_bits(1) == 0; };
  const bool flushed = flushes();
  return !graze::intersects(sheet, still, raised, still) &&
         graze::intersects(sheet, raised_by(gap), raised, still) &&
         graze::intersecting_triangles(sheet, still, sheet, raised_by(gap)).empty() &&
         !graze::intersects(sheet, still, hull, still) && !scene.any_collision() &&
         !graze::contains(sheet, still, {0, 0, gap}) &&
         !graze::cast_ray(sheet, still, {{0, 0, gap}, Vec3::UnitZ()}) && flushes() == flushed;
}

bool library_refuses(double bad, const graze::Model& model) {
  const Vec3 point(0, bad, 0);
  const auto pose = [&] { graze::intersects(model, raised_by(0), model, raised_by(bad)); };
  const auto mesh = [&] { graze::Model({{point, Vec3::UnitX(), Vec3::UnitY()}, {{0, 1, 2}}}); };
  const auto ray = [&] { graze::cast_ray(model, raised_by(0), {Vec3::Zero(), point}); };
  return throws(ErrorCode::invalid_pose, pose) && throws(ErrorCode::invalid_mesh, mesh) &&
         throws(ErrorCode::invalid_argument, ray) &&
         throws(ErrorCode::invalid_shape, [&] { return graze::Sphere(bad); });
}

bool headers_refuse(double bad) {
  const Vec3 point(0, bad, 0);
  const graze::Aabb3 box(Vec3::Zero(), Vec3::Ones());
  return throws(ErrorCode::invalid_shape, [&] { return graze::Aabb3(point, point); }) &&
         throws(ErrorCode::invalid_shape, [&] { return graze::Ball3(point, 1); }) &&
         throws(ErrorCode::invalid_argument, [&] { return box.contains(point); }) &&
         throws(ErrorCode::invalid_argument, [&] { return box.inflated(bad); });
}

bool boxes_keep_their_promises() {
  using Span = graze::Aabb<1>;
  const Span all(-infinity(), infinity()), unit(0, 1);
  graze::AabbTree<1> tree;
  tree.add_all({{all, 0}, {unit, 1}, {Span(next_up(1), 2), 2}, {Span(), 3}});
  bool escapes = true;
  for (int i = 1; i < 100; ++i) {
    const Span wall(-9, 0.0137 * i), stuck(-0.37, 9);
    // The sum is stored, so that it is rounded as a caller's position would be.
    const volatile double move = stuck.escape_from(wall)[0];
    escapes = escapes && !stuck.translated(Span::Vector(double{move})).overlaps_strictly(wall);
  }
  return escapes && !all.is_bounded() && unit.is_bounded() && Span().merged(unit) == unit &&
         tree.overlapping_pairs().size() == 2 && graze::iou(unit, unit) == 1;
}

// Each pose is aligned no better than this program's flags promise.
bool poses_need_no_more_alignment(const graze::Model& model) {
  struct alignas(128) {
    char padding = 0;
    Pose poses[2] = {raised_by(0), raised_by(9)};
  } placed;
  const Pose &low = placed.poses[0], &high = placed.poses[1];
  const graze::Sphere ball(1);

  graze::Scene scene;
  const graze::Scene::Handle bodies[] = {scene.add(model, high), scene.add(ball, low)};
  scene.move(bodies[0], low);
  const bool met = scene.any_collision() && scene.any_collision(ball, low);
  scene.move_all(bodies, placed.poses);
  graze::World world;
  const graze::World::Handle body = world.add(ball, {.pose = low});
  world.set_pose(body, high);
  graze::DefaultTolerance tolerance;
  tolerance.add(model, high);

  return met && !scene.any_collision() && world.pose(body).translation().z() == 9 &&
         graze::time_of_impact(model, low, ball, graze::Motion(high, low)) &&
         graze::Motion::from_velocities(high, Vec3::UnitZ(), Vec3::Zero()).at(1)(2, 3) == 10 &&
         graze::signed_distance_batch(model, low, ball, placed.poses)[0].distance < 0 &&
         !graze::contacts(model, high, ball, high).empty() &&
         !graze::check_clash(model, low, ball, high) && graze::contains(ball, high, {0, 0, 9}) &&
         graze::fit_obb(model.mesh()).transformed(high).center().z() > 8;
}

bool report(const char* claim, bool holds) {
  std::printf("%s: %s\n", claim, holds ? "yes" : "NO");
  return holds;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test, as it should.
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const graze::Model model(graze::load_mesh(argv[1]));
  bool passed = report("the mesh is closed", graze::summarize(model.mesh()).closed);
  passed &= report("it meets itself everywhere",
                   graze::intersecting_triangles(model, raised_by(0), model, raised_by(0)).size() >
                       model.triangle_count());
  passed &= report("a missing file is refused",
                   throws(ErrorCode::unreadable_file, [] { graze::load_mesh("missing.obj"); }));
  for (const double scale : {1e-55, 1.0, 1e50}) {
    passed &= report("touching is exact", touching_is_exact(scale));
  }
  passed &= report("subnormal gaps count", subnormal_gaps_count());
  for (const double bad : {not_a_number(), infinity()}) {
    passed &= report("the library refuses what is not finite", library_refuses(bad, model));
    passed &= report("the headers refuse what is not finite", headers_refuse(bad));
  }
  passed &= report("boxes keep their promises", boxes_keep_their_promises());
  passed &= report("poses need no more alignment", poses_need_no_more_alignment(model));
  return passed ? 0 : 1;
}
