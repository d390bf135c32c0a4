#include <algorithm>

#include "graze/error.hpp"
#include "graze/probe.hpp"
#include "io/mesh/readers.hpp"
#include "io/sensor/readers.hpp"
#include "targets.hpp"

namespace graze::fuzz {
namespace {

template <class Use>
void check_sensed(const Use& use) {
  try {
    use();
  } catch (const Error& error) {
    require_plain_message(error.what());
  }
}

void check_points(std::vector<detail::Point> (*read)(std::string_view), std::string_view bytes) {
  check_sensed([&] {
    std::vector<Vec3> points;
    for (const auto& [x, y, z] : read(bytes)) points.emplace_back(x, y, z);
    const PointCloud cloud(points);
    const auto last =
        std::find_if(points.rbegin(), points.rend(), [](const Vec3& p) { return p.allFinite(); });
    require(contains(cloud, Pose::Identity(), *last), "a cloud holds its points");
    require(contains(Voxels::from_points(0.1, points), Pose::Identity(), *last),
            "voxels hold their points");
  });
}

}  // namespace

void check_pcd(std::string_view bytes) { check_points(detail::read_pcd, bytes); }
void check_xyz(std::string_view bytes) { check_points(detail::read_xyz, bytes); }
void check_ply_points(std::string_view bytes) { check_points(detail::read_ply_points, bytes); }

void check_octomap(std::string_view bytes) {
  check_sensed([&] {
    const Voxels map = detail::read_octomap(bytes);
    for (const Voxels::Cube& cube : map.cubes())
      require(map.is_filled(cube.cell), "a cube is filled");
  });
}

}  // namespace graze::fuzz
