#pragma once

#include <optional>
#include <vector>

#include "graze/probe.hpp"
#include "harness/ray_cases.hpp"

namespace graze::bench {

template <class Library>
class RayCaster {
 public:
  explicit RayCaster(const StoredMesh& mesh) : model_(Library::input(mesh)) {}

  double distance(const StoredRay& ray) const {
    const auto [x, y, z] = ray.origin;
    const auto [dx, dy, dz] = ray.direction;
    const std::optional<RayHit> hit = cast_ray(model_, pose_, {{x, y, z}, {dx, dy, dz}});
    return hit ? hit->distance : 0;
  }

 private:
  Model model_;
  Pose pose_ = Pose::Identity();
};

template <class Library>
void add_ray_cases(std::vector<Case>& cases) {
  cases.push_back({"rays", "Graze", "", WorkloadKind::mesh, ray_trial<RayCaster<Library>>});
}

}  // namespace graze::bench
