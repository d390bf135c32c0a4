#pragma once

// A robot's links and joints, as a file `chain.json` gives them.

#include <Eigen/Geometry>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace robot {

using Transform = Eigen::Isometry3d;

/// The position of each joint that moves, in the order of the links.
using Configuration = std::vector<double>;

enum class Joint { fixed, revolute, prismatic };

struct Link {
  std::string name, mesh_file;
  int parent = -1;  ///< An earlier link, or -1 for a base.
  Transform pose_parent_joint = Transform::Identity();
  std::optional<Transform> pose_link_mesh;  ///< Most meshes are in their link's frame.
  Joint joint = Joint::fixed;
  Eigen::Vector3d axis = Eigen::Vector3d::UnitZ();
  double lower_limit = 0, upper_limit = 0;
};

class Chain {
 public:
  /// Throws `std::exception` if the text is not such a file.
  explicit Chain(const std::string& json);

  const std::vector<Link>& links() const { return links_; }

  /// Uniform within the joints' limits.
  std::vector<Configuration> random_configurations(std::size_t count, std::uint64_t seed) const;
  /// Gives each link's mesh its pose in the world.
  void place_meshes(const Configuration& configuration, std::span<Transform> poses) const;

 private:
  std::vector<Link> links_;
};

/// A robot that collides with itself is not checked against the obstacles.
enum class Verdict { free, self_collision, too_close };

}  // namespace robot
