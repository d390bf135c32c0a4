#include <tbb/task_arena.h>

#include <stdexcept>

#include "distance/graze_meshes.hpp"
#include "graze/graze.hpp"
#include "graze/vector_limit.hpp"
#include "harness/pose_trial.hpp"
#include "robots/kinematics.hpp"
#include "sensors/cases.hpp"
#include "sensors/checker.hpp"

namespace graze::bench {
namespace {

std::vector<Vec3> points_of(const StoredSensed& sensed) {
  std::vector<Vec3> points;
  points.reserve(sensed.points.size());
  for (const auto& point : sensed.points) points.emplace_back(point.data());
  return points;
}

/// A cloud's balls are as wide as the voxels' cells.
Shape sensed_shape(const StoredSensed& sensed) {
  if (!sensed.points.empty()) return PointCloud(points_of(sensed), sensed.size / 2);
  std::vector<Voxels::Cube> cubes;
  cubes.reserve(sensed.cubes.size());
  for (const auto& [i, j, k, side] : sensed.cubes) cubes.push_back({{i, j, k}, side});
  return Voxels::from_cubes(sensed.size, cubes);
}

class GrazeArm {
 public:
  explicit GrazeArm(const Workload& workload)
      : sensed_(sensed_shape(workload.sensed)),
        pose_(GrazeConvex::placement(workload.poses_a.at(0))),
        checker_(checker_before(robot_of(workload), sensed_, pose_)) {
    if (const auto* cloud = sensed_.get_if<PointCloud>()) confirm(*cloud, workload);
  }

  bool meets(Values configuration) const { return !checker_.is_free(configuration); }

 private:
  /// No peer has balls, so the first answers are checked point by point.
  void confirm(const PointCloud& cloud, const Workload& workload) const {
    const std::vector<Vec3> points = cloud.points();
    const Sphere ball(cloud.radius());
    const StoredRobot& robot = workload.robot;
    Kinematics kinematics(robot);
    for (std::size_t query = 0; query < 10; ++query) {
      const Values configuration(&robot.queries[query * robot.query_width], robot.query_width);
      bool expected = false;
      kinematics.place_parts(configuration, [&](std::size_t i, const Pose& in_world) {
        if (expected || robot.parts[i].link == 0) return;
        const Shape link = part_shape(workload, robot.parts[i], true);
        const Pose pose = pose_.inverse() * in_world;
        const Aabb3 box = bounding_box(link, pose).inflated(cloud.radius());
        expected = std::ranges::any_of(points, [&](const Vec3& point) {
          return point.allFinite() && box.contains(point) &&
                 intersects(ball, Pose(Eigen::Translation3d(point)), link, pose);
        });
      });
      if (meets(configuration) != expected) throw std::runtime_error("the cloud missed a point");
    }
  }

  Shape sensed_;
  Pose pose_;
  RobotChecker checker_;
};

HeightField field_of(const StoredSensed& sensed) {
  const auto columns = static_cast<std::size_t>(std::sqrt(sensed.heights.size()));
  return {sensed.size, sensed.size, columns, sensed.heights};
}

Trial meeting_trial(const Workload& workload, const Shape& a, const Shape& b) {
  return pose_trial<GrazeConvex>(workload, GrazeCollider{a, b});
}

Trial field_trial(const Workload& workload) {
  return meeting_trial(workload, field_of(workload.sensed),
                       workload.meshes.empty() ? GrazeConvex::solid(workload.solids[0])
                                               : graze_mesh(workload.meshes[0]));
}

/// A mesh at rest, and its vertices once it is bent.
struct Bend {
  explicit Bend(const Workload& workload)
      : model(*graze_mesh(workload.meshes[0]).get_if<Model>()),
        rest(model.mesh()),
        bent{points_of(workload.sensed), rest.triangles} {}

  Model model;
  TriangleMesh rest, bent;
};

Trial refit_trial(const Workload& workload) {
  const auto bend = std::make_shared<Bend>(workload);
  const auto pass = [bend] {
    bend->model.refit(bend->bent.vertices);
    bend->model.refit(bend->rest.vertices);
  };
  return {2 * bend->rest.triangles.size(), pass, {}, {}};
}

Trial rebuild_trial(const Workload& workload) {
  const auto bend = std::make_shared<Bend>(workload);
  return {bend->bent.triangles.size(), [bend] { bend->model = Model(bend->bent); }, {}, {}};
}

template <bool is_refitted>
Trial bent_trial(const Workload& workload) {
  const Bend bend(workload);
  return meeting_trial(workload,
                       is_refitted ? bend.model.refitted(bend.bent.vertices) : Model(bend.bent),
                       graze_mesh(workload.meshes[1]));
}

std::vector<Case> sensor_cases() {
  using Kind = WorkloadKind;
  const auto cloud_of = [](const Workload& workload) {
    return [points = points_of(workload.sensed)] { return PointCloud(points); };
  };
  return {{"cloud_build", "Graze", "", Kind::depth_frame,
           [=](const Workload& load) { return build_trial(load, cloud_of(load)); }},
          {"cloud_memory", "Graze", "", Kind::depth_frame,
           [=](const Workload& load) {
             return memory_trial(finite_points(load.sensed).size(), cloud_of(load));
           }},
          {"voxel_build", "Graze", "", Kind::depth_frame,
           [](const Workload& load) {
             return build_trial(load, [size = load.sensed.size, points = points_of(load.sensed)] {
               return Voxels::from_points(size, points);
             });
           }},
          {"robot_voxels", "Graze", "", Kind::robot_and_voxels, arm_trial<GrazeArm>},
          {"robot_cloud", "Graze", "", Kind::robot_and_cloud, arm_trial<GrazeArm>},
          {"field_intersects", "Graze", "", Kind::height_field, field_trial},
          {"field_memory", "Graze", "", Kind::height_field,
           [](const Workload& load) {
             return memory_trial(load.sensed.heights.size(),
                                 [&load] { return field_of(load.sensed); });
           }},
          {"refit", "refitted", "", Kind::bent_mesh, refit_trial},
          {"refit", "built", "", Kind::bent_mesh, rebuild_trial},
          {"bent_intersects", "refitted", "", Kind::bent_mesh, bent_trial<true>},
          {"bent_intersects", "built", "", Kind::bent_mesh, bent_trial<false>}};
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  apply_vector_limit();
  const std::string library =
      "Graze " + std::string(graze::version()) + " (" + std::string(graze::vector_target()) + ")";
  return tbb::task_arena(1).execute([&] { return run_cases(argc, argv, library, sensor_cases()); });
}
