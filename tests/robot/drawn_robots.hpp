#pragma once

// Random robots among random obstacles, and their answers by brute force, on kinematics that share
// nothing with the engine's.

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "graze/graze.hpp"
#include "samples.hpp"
#include "support/meshes.hpp"
#include "support/poses.hpp"
#include "support/random.hpp"

namespace graze::test {

inline constexpr double endless = std::numeric_limits<double>::infinity();

inline Shape drawn_shape(Random& random, double size) {
  const auto length = [&] { return size * random.uniform(0.2, 1); };
  const ModelOptions solid{.solid = true, .scale = {length(), length(), -length()}};
  switch (random.integer(0, 12)) {
    case 0:
      return Sphere(length() / 2);
    case 1:
      return Capsule(length() / 4, 2 * length());
    case 2:
      return Cylinder(length() / 2, length());
    case 3:
      return Cone(length() / 2, length());
    case 4:
      return Box(2 * length(), length(), length() / 100);
    case 5:
      return ConvexHull({random.point(size), random.point(size), random.point(size),
                         random.point(size), random.point(size)});
    case 6:
      return Model(samples::torus(1, 0.2, 10, 4), solid);
    case 7:
      return Model(samples::sphere(1, 2), solid);
    case 8:
      return Model(samples::bowl(1, 0.1, 8), {.scale = solid.scale});
    case 9: {
      std::vector<Compound::Part> balls;
      for (int i = random.integer(2, 11); i > 0; --i)
        balls.push_back({Sphere(length() / 4), random.pose(size / 2)});
      return Compound(balls);
    }
    case 10: {
      std::vector<Vec3> points(40);
      for (Vec3& point : points) point = random.point(size);
      return PointCloud(points, length() / 10);
    }
    case 11:
      return Voxels(length() / 2, std::vector<Voxels::Cell>{{0, 0, 0}, {1, 0, 0}, {-2, 1, 1}});
    default:
      return Box(length(), length(), length());
  }
}

/// A tree with joints of every type, about `scale` across.
inline Robot drawn_robot(Random& random, double scale) {
  RobotDescription made;
  for (int i = 0, count = random.integer(4, 8); i < count; ++i) {
    RobotLink& link = made.links.emplace_back(RobotLink{"link" + std::to_string(i)});
    for (int shapes = std::array{0, 1, 1, 1, 2}[random.integer(0, 4)]; shapes > 0; --shapes)
      link.shapes.push_back({drawn_shape(random, 0.15 * scale), random.pose(0.1 * scale)});
    if (i == 0) continue;
    const int type =
        std::array{0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 5}[random.integer(i == 1 ? 1 : 0, 10)];
    RobotJoint joint{"joint" + std::to_string(i),
                     static_cast<RobotJointType>(type),
                     made.links[random.integer(std::max(i - 3, 0), i - 1)].name,
                     link.name,
                     random.pose(0.2 * scale),
                     3 * random.direction()};
    const auto leader = std::ranges::find(made.joints, joint.type, &RobotJoint::type);
    if (type >= 1 && type <= 3 && leader != made.joints.end() && random.integer(0, 2) == 0)
      joint.mimic = {leader->name, random.uniform(-3, 3), type == 3 ? 0.1 * scale : 0.4};
    made.joints.push_back(joint);
  }
  return Robot(made);
}

inline Configuration drawn_configuration(Random& random, const Robot& robot, double scale,
                                         double share = 1) {
  Configuration values;
  for (const RobotVariable& variable : robot.variables())
    values.push_back(share * random.uniform(-1, 1) * (variable.is_angle ? 4 : 0.3 * scale));
  return values;
}

inline Configuration between(const Configuration& from, const Configuration& to, double share) {
  Configuration values = from;
  for (std::size_t i = 0; i < from.size(); ++i) values[i] += share * (to[i] - from[i]);
  return values;
}

/// Straight from the words of the header. Each parent must come before its children.
inline std::vector<Pose> plain_link_poses(const Robot& robot, const Configuration& values,
                                          const Pose& base) {
  std::vector<Pose> poses(robot.links().size(), base);
  for (const RobotJoint& joint : robot.joints()) {
    const auto value = [&](const char* suffix = "") {
      if (!joint.mimic) return values[robot.variable_index(joint.name + suffix)];
      return joint.mimic->multiplier * values[robot.variable_index(joint.mimic->joint)] +
             joint.mimic->offset;
    };
    Pose pose = poses[robot.link_index(joint.parent)] * Pose(joint.origin);
    if (joint.type == RobotJointType::revolute || joint.type == RobotJointType::continuous) {
      pose.rotate(Eigen::AngleAxisd(value(), joint.axis));
    } else if (joint.type == RobotJointType::prismatic) {
      pose.translate(value() * joint.axis);
    } else if (joint.type == RobotJointType::planar) {
      Eigen::Index most = 0;
      joint.axis.cwiseAbs().maxCoeff(&most);
      const Vec3 y = joint.axis.cross(Vec3::Unit((most + 1) % 3)).normalized();
      pose.translate(value("/x") * y.cross(joint.axis) + value("/y") * y);
      pose.rotate(Eigen::AngleAxisd(value("/theta"), joint.axis));
    } else if (joint.type == RobotJointType::floating) {
      pose.translate(Vec3(value("/x"), value("/y"), value("/z")));
      pose.rotate(Eigen::AngleAxisd(value("/yaw"), Vec3::UnitZ()) *
                  Eigen::AngleAxisd(value("/pitch"), Vec3::UnitY()) *
                  Eigen::AngleAxisd(value("/roll"), Vec3::UnitX()));
    }
    poses[robot.link_index(joint.child)] = pose;
  }
  return poses;
}

/// The seed also chooses the unit, the distance from the origin, the clearance and the crowd.
struct DrawnCell {
  explicit DrawnCell(int seed)
      : random(seed),
        scale(std::array{1.0, 1e-20, 1e3, 1e30}[seed % 4]),
        robot(drawn_robot(random, scale)) {
    options.base = random.pose(seed % 5 == 0 ? 1e4 * scale : scale);
    if (seed % 3 == 0) options.clearance = 0.01 * scale;
    if (seed % 6 == 0) options.self_clearance = 0.002 * scale;
    const bool is_crowd = seed % 7 == 0;
    for (int i = 0; i < (is_crowd ? 300 : 6); ++i) {
      const Pose pose = options.base * random.pose((is_crowd ? 2.5 : 0.7) * scale);
      scene.add(drawn_shape(random, 0.2 * scale), pose, {.padding = i % 3 == 0 ? 0.01 * scale : 0});
    }
    if (seed % 2 == 0) scene.add(HalfSpace(2 * random.direction(), -1.2 * scale), options.base);
    if (seed % 5 == 1) {
      std::vector<double> heights(25);
      for (double& height : heights) height = scale * random.uniform(-0.9, -0.5);
      scene.add(HeightField(2 * scale, 2 * scale, 5, heights), options.base * random.pose(0));
    }
  }

  struct Gap {
    RobotPair pair;
    double distance;  // Between the padded shapes, and at least minus the padding.
    double excess;    // Over the clearance.
  };

  /// Every pair that is within `limit` of its clearance, in order.
  std::vector<Gap> gaps(const Configuration& values, double limit) const {
    const std::vector<Pose> poses = plain_link_poses(robot, values, options.base);
    std::vector<Gap> found;
    for (std::size_t a = 0; a < poses.size(); ++a) {
      if (robot.links()[a].shapes.empty()) continue;
      const Compound own(robot.links()[a].shapes);
      const auto add = [&](const RobotMember& b, ShapeRef shape, const Pose& pose, double padding,
                           double clearance) {
        const double cutoff = limit + clearance + padding;
        const double gap = distance(own, poses[a], shape, pose, {cutoff}).distance;
        if (gap <= cutoff) found.push_back({{{a}, b}, gap - padding, gap - padding - clearance});
      };
      for (std::size_t b = a + 1; b < poses.size(); ++b) {
        if (!robot.is_pair(a, b)) continue;
        add({b}, Compound(robot.links()[b].shapes), poses[b], 0,
            options.self_clearance.value_or(options.clearance));
      }
      for (const auto& body :
           scene.bodies_within(own, poses[a], limit + 2 * options.clearance + 1e-6 * scale)) {
        add({std::nullopt, body}, scene.shape(body.handle), scene.pose(body.handle),
            scene.options(body.handle).padding, options.clearance);
      }
    }
    return found;
  }

  Configuration draw(double share = 1) { return drawn_configuration(random, robot, scale, share); }

  Random random;
  double scale;
  Robot robot;
  Scene scene;
  RobotCheckerOptions options;
};

}  // namespace graze::test
