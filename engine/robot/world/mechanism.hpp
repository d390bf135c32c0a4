#pragma once

// A robot as bodies and joints, with places in lists for handles. A `World` and a scene file both
// start from it.

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "graze/robot_world.hpp"

namespace graze::detail::robot {

struct Mechanism {
  /// Throws `Error` for bad options.
  Mechanism(const Robot& robot, const RobotWorldOptions& options);

  struct Body {
    std::optional<Shape> shape;
    BodyOptions options;
  };

  struct Joint {
    std::size_t a, b;
    JointOptions options;
    std::optional<std::size_t> leader{};
    double ratio = 1, lead = 0;  // As `Follows::ratio` and `Follows::offset`.
    bool is_driven = false;
  };

  struct Link {
    std::size_t body;
    StoredPose pose;  // In the body's frame.
  };

  std::vector<Body> bodies;
  std::vector<Joint> joints;
  std::vector<std::pair<std::size_t, std::size_t>> ignored;  // Bodies.
  std::vector<Link> links;
  std::vector<std::optional<std::size_t>> variable_joints;  // Those of a floating joint have none.
};

}  // namespace graze::detail::robot
