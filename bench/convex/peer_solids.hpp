#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// FCL and Coal give their primitives the same constructors. `make_hull` takes points and
/// triangles.
template <class Base, class Sphere, class Capsule, class Box, class Cylinder, class Cone,
          class Ellipsoid>
std::shared_ptr<Base> peer_solid(const StoredSolid& stored, const auto& make_hull) {
  const auto [x, y, z] = stored.sizes;
  switch (stored.type) {
    case SolidType::sphere:
      return std::make_shared<Sphere>(x);
    case SolidType::capsule:
      return std::make_shared<Capsule>(x, y);
    case SolidType::box:
      return std::make_shared<Box>(x, y, z);
    case SolidType::cylinder:
      return std::make_shared<Cylinder>(x, y);
    case SolidType::cone:
      return std::make_shared<Cone>(x, y);
    case SolidType::ellipsoid:
      return std::make_shared<Ellipsoid>(x, y, z);
    case SolidType::hull:
      break;
  }
  auto points = std::make_shared<std::vector<Eigen::Vector3d>>();
  for (const auto& vertex : stored.hull.vertices) points->emplace_back(vertex.data());
  return make_hull(points, stored.hull.triangles);
}

}  // namespace graze::bench
