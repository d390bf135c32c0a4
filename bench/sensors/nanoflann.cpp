#include <nanoflann.hpp>

#include "sensors/cases.hpp"

namespace graze::bench {
namespace {

/// A k-d tree with its own copy of the points, in floats.
class KdCloud {
 public:
  using Points = std::vector<std::array<float, 3>>;

  KdCloud(Points points, std::size_t leaf_size)
      : points_(std::move(points)), tree_(3, *this, {leaf_size}) {}

  std::size_t kdtree_get_point_count() const { return points_.size(); }
  float kdtree_get_pt(std::size_t index, std::size_t axis) const { return points_[index][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }

 private:
  Points points_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, KdCloud>, KdCloud, 3>
      tree_;
};

auto kd_builder(const Workload& workload, std::size_t leaf_size) {
  KdCloud::Points points;
  for (const auto& [x, y, z] : finite_points(workload.sensed))
    points.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  return [=] { return std::make_unique<KdCloud>(points, leaf_size); };
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  std::vector<Case> cases;
  // Its default, and the largest that its authors advise.
  for (const std::size_t leaf : {10, 50}) {
    const std::string setting = "leaves of " + std::to_string(leaf);
    cases.push_back(
        {"cloud_build", "nanoflann", setting, WorkloadKind::depth_frame,
         [=](const Workload& load) { return build_trial(load, kd_builder(load, leaf)); }});
    cases.push_back({"cloud_memory", "nanoflann", setting, WorkloadKind::depth_frame,
                     [=](const Workload& load) {
                       return memory_trial(finite_points(load.sensed).size(),
                                           kd_builder(load, leaf));
                     }});
  }
  return run_cases(argc, argv, "nanoflann", cases);
}
