#include <vamp/collision/factory.hh>
#include <vamp/planning/validate.hh>
#include <vamp/robots/panda.hh>

#include "robots/rrt_connect.hpp"

namespace graze::bench {
namespace {

/// VAMP's Panda of 59 spheres, sampled 32 times a radian. As in its own benchmark, a cylinder
/// becomes a capsule, or a box where the gripper must come down on it.
class VampEdges {
 public:
  explicit VampEdges(const Workload& workload) {
    for (const std::vector<StoredObstacle>& obstacles : workload.robot.scenes) {
      const auto is_cylinder = [](const auto& one) {
        return one.solid.type == SolidType::cylinder;
      };
      const bool is_box_problem = std::ranges::count_if(obstacles, is_cylinder) == 1;
      vamp::collision::Environment<float> scene;
      for (const StoredObstacle& obstacle : obstacles) add(obstacle, is_box_problem, scene);
      scene.sort();
      scenes_.emplace_back(scene);
    }
  }

  bool is_free(std::size_t scene, const RrtConnect::State& from,
               const RrtConnect::State& to) const {
    return vamp::planning::validate_motion<Panda, rake, Panda::resolution>(
        Panda::Configuration(from.data(), false), Panda::Configuration(to.data(), false),
        scenes_[scene]);
  }

 private:
  using Panda = vamp::robots::Panda;
  static constexpr std::size_t rake = vamp::FloatVectorWidth;

  static void add(const StoredObstacle& obstacle, bool boxes_cylinders,
                  vamp::collision::Environment<float>& scene) {
    const Eigen::Matrix4f m = Eigen::Matrix4d(obstacle.pose.data()).cast<float>();
    Eigen::Vector3f half = Eigen::Vector3d(obstacle.solid.sizes.data()).cast<float>() / 2;
    const bool is_upright = std::abs(m(2, 2)) == 1;
    if (obstacle.solid.type == SolidType::cylinder) {
      half = {2 * half.x(), 2 * half.x(), half.y()};
      if (!boxes_cylinders) {
        const Eigen::Vector3f center = m.col(3).head<3>(), way = half.z() * m.col(2).head<3>();
        (is_upright ? scene.z_aligned_capsules : scene.capsules)
            .push_back(vamp::collision::factory::cylinder::endpoints::eigen(
                center - way, center + way, half.x()));
        return;
      }
    }
    (is_upright ? scene.z_aligned_cuboids : scene.cuboids)
        .emplace_back(m(0, 3), m(1, 3), m(2, 3), m(0, 0), m(1, 0), m(2, 0), m(0, 1), m(1, 1),
                      m(2, 1), m(0, 2), m(1, 2), m(2, 2), half.x(), half.y(), half.z());
  }

  std::vector<vamp::collision::Environment<vamp::FloatVector<rake>>> scenes_;
};

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  return run_cases(argc, argv, "VAMP", {plan_case<VampEdges>("VAMP")});
}
