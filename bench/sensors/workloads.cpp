// Stores the input of `scripts/bench --sensors`:
// bench_sensor_workloads FOLDER SEED MESHES ROBOTS VISUAL_MESHES SENSORS

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "graze/graze.hpp"
#include "graze/io.hpp"
#include "harness/program.hpp"
#include "robots/workloads.hpp"
#include "samples.hpp"
#include "sensors/checker.hpp"
#include "support/random.hpp"
#include "workloads/poses.hpp"
#include "workloads/stored.hpp"

namespace graze::bench {
namespace {

namespace fs = std::filesystem;
using test::Random;

constexpr double frame_voxel_size = 0.01;
constexpr int query_count = 2000;

template <class Item>
const Item& any_of(const std::vector<Item>& items, Random& random) {
  return items[random.integer(0, static_cast<int>(items.size()) - 1)];
}

/// The normal of the plane that most points lie in, on the side of the camera.
Vec3 up_from_table(const std::vector<Vec3>& points, Random& random) {
  Vec3 best = Vec3::UnitZ();
  int most = 0;
  for (int trial = 0; trial < 50; ++trial) {
    const Vec3 &a = any_of(points, random), &b = any_of(points, random),
               &c = any_of(points, random);
    const Vec3 normal = (b - a).cross(c - a).normalized();
    int count = 0;
    for (std::size_t i = 0; i < points.size(); i += 100)
      count += std::abs(normal.dot(points[i] - a)) < frame_voxel_size ? 1 : 0;
    if (count > most) best = normal.dot(a) < 0 ? normal : -normal;
    most = std::max(most, count);
  }
  return best;
}

/// Stands the robot upright on one of the cubes, such that about half of its configurations
/// collide.
Workload robot_among(const std::string& name, const Voxels& voxels, const Vec3& up, Workload arm,
                     Random& random) {
  const Robot robot = robot_of(arm);
  const std::vector<Voxels::Cube> cubes = voxels.cubes();
  const std::size_t width = arm.robot.query_width;
  int least_miss = std::numeric_limits<int>::max();
  for (int place = 0; place < 200; ++place) {
    const auto& [cell, side] = any_of(cubes, random);
    Pose base(Eigen::Quaterniond::FromTwoVectors(Vec3::UnitZ(), up));
    base.translation() =
        voxels.size() * (Vec3(cell[0], cell[1], cell[2]) + side * (up + Vec3::Constant(0.5)));
    const Pose sensed = base.inverse();
    const RobotChecker checker = checker_before(robot, voxels, sensed);
    int colliding = 0;
    for (std::size_t i = 0; i < 100; ++i)
      colliding += checker.is_free(Values(&arm.robot.queries[i * width], width)) ? 0 : 1;
    if (std::abs(colliding - 50) < least_miss) arm.poses_a = arm.poses_b = {stored(sensed)};
    least_miss = std::min(least_miss, std::abs(colliding - 50));
  }
  arm.name = name;
  arm.sensed.size = voxels.size();
  for (const auto& [cell, side] : cubes)
    arm.sensed.cubes.push_back({cell[0], cell[1], cell[2], side});
  return arm;
}

void add_sensed(const fs::path& sensors, const fs::path& robots, std::uint64_t seed,
                std::vector<Workload>& all) {
  if (!exists(sensors)) return say_skipped("The depth frame and the map", sensors);
  std::vector<Vec3> points = load_points(sensors / "kinect_table.pcd");
  Workload frame{WorkloadKind::depth_frame, "frame", {}, {}, {}};
  frame.sensed.size = frame_voxel_size;
  for (const Vec3& p : points) frame.sensed.points.push_back({p.x(), p.y(), p.z()});
  all.push_back(frame);
  const fs::path panda = robots / "panda_problems" / "panda.urdf";
  if (!exists(panda)) return say_skipped("The robot", panda);

  Random random(seed);
  Workload arm = stored_robot("", load_robot(panda));
  arm.kind = WorkloadKind::robot_and_voxels;
  StoredRobot& robot = arm.robot;
  robot.pairs.clear();
  robot.query_width = robot.lower.size();
  robot.queries_per_scene = arm.query_count = query_count;
  for (std::size_t i = 0; i < query_count * robot.query_width; ++i)
    robot.queries.push_back(
        random.uniform(robot.lower[i % robot.query_width], robot.upper[i % robot.query_width]));
  std::erase_if(points, [](const Vec3& p) { return !p.allFinite(); });
  const Vec3 up = up_from_table(points, random);
  Workload on_table =
      robot_among("frame-voxels", Voxels::from_points(frame_voxel_size, points), up, arm, random);
  all.push_back(on_table);
  on_table.kind = WorkloadKind::robot_and_cloud;
  on_table.name = "frame-points";
  on_table.sensed.points = frame.sensed.points;
  all.push_back(on_table);
  all.push_back(
      robot_among("geb079", load_voxels(sensors / "geb079.bt"), Vec3::UnitZ(), arm, random));
}

/// Hills that are metres high, with bumps down to a few cells wide.
double ground_height(double x, double y) {
  double height = 0;
  for (int octave = 0; octave < 8; ++octave) {
    const double rate = 0.1 * (1 << octave);
    height +=
        0.15 / rate * std::sin(rate * (x + 0.3 * y) + octave) * std::cos(rate * (y - 0.2 * x));
  }
  return height;
}

/// Each shape comes down, and stops up to 10% of its radius before or after it touches.
void add_height_fields(std::uint64_t seed, std::vector<Workload>& all) {
  constexpr std::size_t samples = 2000;
  constexpr double size = 100, radius = 0.42;
  Workload ground{WorkloadKind::height_field, "", {}, {}, {}};
  ground.sensed.size = size;
  const auto place = [](std::size_t i) {
    return size * (static_cast<double>(i) / (samples - 1) - 0.5);
  };
  for (std::size_t i = 0; i < samples * samples; ++i)
    ground.sensed.heights.push_back(ground_height(place(i % samples), place(i / samples)));
  const HeightField field(size, size, samples, ground.sensed.heights);

  Random random(seed);
  std::vector<Vec3> corners(256);
  for (Vec3& corner : corners) corner = random.direction().cwiseProduct(Vec3(radius, 0.3, 0.2));
  const TriangleMesh rock = tessellate(ConvexHull(corners));
  const std::vector<std::pair<const char*, Shape>> shapes{
      {"box", Box(0.6, 0.5, 0.3)}, {"capsule", Capsule(0.12, 0.6)}, {"mesh", Model(rock)}};
  for (const auto& [name, shape] : shapes) {
    Workload& workload = all.emplace_back(ground);
    workload.name = name;
    const bool is_mesh = shape.type() == ShapeType::model;
    workload.solids = {is_mesh ? StoredSolid{SolidType::hull, {}, stored(rock)}
                               : stored_primitive(shape)};
    if (is_mesh) workload.meshes = {stored(rock)};
    for (int i = 0; i < query_count; ++i) {
      Pose pose = random.pose(0.48 * size), below = pose;
      pose.translation().z() = 10;
      below.translation().z() = -10;
      const double time =
          time_of_impact(field, {Pose::Identity(), Pose::Identity()}, shape, {pose, below})
              .value()
              .time;
      pose.translation().z() =
          10 - 20 * time + (i % 2 == 0 ? 0.1 : -0.1) * random.uniform(0, radius);
      workload.poses_a.push_back(stored(Pose::Identity()));
      workload.poses_b.push_back(stored(pose));
    }
  }
}

TriangleMesh of_unit_radius(TriangleMesh mesh) {
  const MeshSummary summary = summarize(mesh);
  for (Vec3& vertex : mesh.vertices) vertex -= (summary.min + summary.max) / 2;
  const double radius = radius_of(mesh);
  for (Vec3& vertex : mesh.vertices) vertex /= radius;
  return mesh;
}

/// Along an arc, so that its two ends are turned by 45 degrees against each other.
TriangleMesh bent(TriangleMesh mesh) {
  const MeshSummary summary = summarize(mesh);
  Eigen::Index along = 0;
  const double arc_radius = (summary.max - summary.min).maxCoeff(&along) / (std::numbers::pi / 4);
  const Eigen::Index across = (along + 1) % 3;
  for (Vec3& vertex : mesh.vertices) {
    const double angle = vertex[along] / arc_radius, arm = arc_radius - vertex[across];
    vertex[along] = arm * std::sin(angle);
    vertex[across] = arc_radius - arm * std::cos(angle);
  }
  return mesh;
}

void add_bent_meshes(const fs::path& folder, std::uint64_t seed, std::vector<Workload>& all) {
  const TriangleMesh other = of_unit_radius(samples::knot());
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (file.extension() != ".obj" && file.extension() != ".stl" && file.extension() != ".ply")
      continue;
    const TriangleMesh rest = Model(of_unit_radius(load_mesh(file))).mesh(), moved = bent(rest);
    Workload& workload = all.emplace_back(
        Workload{WorkloadKind::bent_mesh, file.stem(), {stored(rest), stored(other)}, {}, {}});
    workload.sensed.points = stored(moved).vertices;
    for (const Pose& pose : poses_near_contact(moved, other, query_count, seed)) {
      workload.poses_a.push_back(stored(Pose::Identity()));
      workload.poses_b.push_back(stored(pose));
    }
  }
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  return exit_status_of([&] {
    if (argc != 7)
      throw std::runtime_error("expected FOLDER SEED MESHES ROBOTS VISUAL_MESHES SENSORS");
    const std::uint64_t seed = std::stoull(argv[2]);
    std::vector<Workload> workloads;
    add_sensed(argv[6], argv[4], seed, workloads);
    add_height_fields(seed, workloads);
    add_bent_meshes(argv[3], seed, workloads);
    WorkloadStore(argv[1]).write(workloads);
    return 0;
  });
}
