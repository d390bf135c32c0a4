#include "robot/world/mechanism.hpp"

#include <Eigen/Eigenvalues>
#include <map>
#include <numeric>

#include "graze/distance.hpp"
#include "robot/model/faults.hpp"
#include "robot/model/robot_data.hpp"
#include "robot/model/samples.hpp"

namespace graze::detail::robot {
namespace {

// The error at which a drive exerts its whole effort: in radians, and as a share of the reach.
constexpr double full_effort_angle = 0.01;
constexpr double full_effort_shift = 0.002;
constexpr double drive_lag = 0.02;  // Damping over stiffness, in seconds.
// A joint with no greatest effort gets the stiffness of one that could give the whole robot this
// acceleration, at the end of its reach.
constexpr double stand_in_acceleration = 100;
// Shares of the lightest mass, and of the reach, for a moving body that has no mass of its own.
constexpr double stand_in_mass = 1e-3;
constexpr double stand_in_radius = 0.01;
// Links that touch at the start collide if a joint parts them by moving this far: in radians, and
// as a share of the reach. They must then be this share of the reach apart.
constexpr double parting_angle = 0.02;
constexpr double parting_shift = 0.01;
constexpr double parted_gap = 1e-6;
// Or else if they are apart in half of this many random postures.
constexpr std::size_t postures_to_judge = 100;

/// The inertia of a point of unit mass.
Eigen::Matrix3d point_inertia(const Vec3& offset) {
  return offset.squaredNorm() * Eigen::Matrix3d::Identity() - offset * offset.transpose();
}

void add_mass(MassProperties& sum, const MassProperties& part, const Pose& pose) {
  if (part.mass == 0) return;
  const Vec3 center = pose * part.center;
  const double mass = sum.mass + part.mass;
  sum.inertia += pose.linear() * part.inertia * pose.linear().transpose() +
                 (sum.mass * part.mass / mass) * point_inertia(center - sum.center);
  sum.center += (part.mass / mass) * (center - sum.center);
  sum.mass = mass;
}

/// Files often give moments that are zero, or of which one exceeds the sum of the others. The
/// lesser two are then raised alike. `least` stands in where all are zero.
Eigen::Matrix3d possible_inertia(const Eigen::Matrix3d& given, double least) {
  Eigen::Matrix3d inertia = (given + given.transpose()) / 2;
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> principal(inertia);
  Vec3 moments = principal.eigenvalues();
  if (moments[2] <= 0) return least * Eigen::Matrix3d::Identity();
  moments = moments.cwiseMax(1e-6 * moments[2]);
  moments.head<2>().array() += std::max(moments[2] - moments[1] - moments[0], 0.0) / 2;
  if (moments == principal.eigenvalues()) return inertia;
  return principal.eigenvectors() * moments.asDiagonal() * principal.eigenvectors().transpose();
}

class MechanismBuilder {
 public:
  MechanismBuilder(Mechanism& mechanism, const Robot& robot, const RobotWorldOptions& options)
      : made_(mechanism),
        robot_(robot),
        tree_(RobotData::of(robot).tree),
        options_(options),
        reach_(robot.reach() > 0 ? robot.reach() : 1) {
    start_ = options.configuration.empty() ? robot.configuration() : options.configuration;
    check_configuration(start_, robot.variables());
    std::vector<std::size_t> all(start_.size());
    std::iota(all.begin(), all.end(), 0);
    chain_ = Chain(tree_, all, {}, rigid_placement(options.base, "the base's pose"));
    positions_.resize(chain_.frame_count());
    chain_.find_positions(start_, positions_.data());
    frames_ = chain_.frames_at(start_);
    for (const RobotLink& link : robot.links()) {
      const double mass = link.inertial ? link.inertial->mass : 0;
      total_mass_ += mass;
      if (mass > 0) lightest_ = std::min(lightest_, mass);
    }
    if (total_mass_ == 0) total_mass_ = lightest_ = options.density * std::pow(reach_ / 10, 3);
  }

  void build() {
    add_bodies();
    add_joints();
    ignore_pairs();
  }

 private:
  std::string full_name(const std::string& name) const {
    return options_.name.empty() ? name : options_.name + '/' + name;
  }

  /// A frame of the chain, on the body that moves with it.
  struct Carrier {
    std::size_t body;
    Placement frame = identity_placement;  // In the body's.
  };

  void add_bodies() {
    const std::vector<RobotLink>& links = robot_.links();
    std::vector<std::size_t> heads{tree_.root};
    for (const std::uint32_t joint : tree_.joint_order) {
      const std::uint32_t child = tree_.joints[joint].child;
      if (tree_.heads[child] == child) heads.push_back(child);
    }
    made_.links.resize(links.size());
    for (const std::size_t head : heads) {
      const Mount& mount = chain_.links[head];
      std::vector<Compound::Part> shapes;
      MassProperties mass;
      for (std::size_t i = 0; i < links.size(); ++i) {
        if (tree_.heads[i] != head) continue;
        const Pose pose =
            i == head ? Pose::Identity()
                      : Pose(pose_of(seen_from(mount.placement, chain_.links[i].placement)));
        made_.links[i] = {made_.bodies.size(), pose};
        if (links[i].inertial) add_mass(mass, *links[i].inertial, pose);
        for (const Compound::Part& part : links[i].shapes)
          shapes.push_back({part.shape, pose * Pose(part.pose)});
      }
      carriers_[mount.frame] = {made_.bodies.size(), inverted(mount.placement)};
      add_body(links[head].name, chained(frames_[mount.frame], mount.placement), shapes, mass);
    }
    if (!options_.has_free_base) made_.bodies[0].options.type = BodyType::fixed;
  }

  void add_body(const std::string& name, const Placement& placement,
                const std::vector<Compound::Part>& shapes, MassProperties mass) {
    Mechanism::Body& body = made_.bodies.emplace_back();
    body.options = {.name = full_name(name),
                    .pose = pose_of(placement),
                    .density = options_.density,
                    .friction = options_.friction,
                    .group = options_.group,
                    .mask = options_.mask};
    if (shapes.size() == 1 && shapes[0].pose.matrix().isIdentity(0)) {
      body.shape = shapes[0].shape;
    } else if (!shapes.empty()) {
      body.shape = Compound(shapes);
    }
    if (mass.mass == 0 && body.shape) return;
    if (mass.mass == 0) mass.mass = stand_in_mass * lightest_;
    body.options.mass = mass.mass;
    body.options.center_of_mass = mass.center;
    if (body.shape && mass.inertia.isZero(0)) return;
    body.options.inertia =
        possible_inertia(mass.inertia, mass.mass * std::pow(stand_in_radius * reach_, 2));
  }

  void add_joints() {
    made_.variable_joints.resize(robot_.variables().size());
    std::vector<std::uint32_t> joint_frames;
    for (std::uint32_t frame = base_frame + 1; frame < chain_.frame_count(); ++frame) {
      const Freedom& freedom = chain_.freedoms[frame];
      const RobotJoint& joint = robot_.joints()[freedom.joint];
      if (joint.type == RobotJointType::floating) continue;
      const std::string& name =
          joint.mimic ? joint.name : robot_.variables()[freedom.variable].name;
      // The first two freedoms of a planar joint carry no link.
      if (!carriers_.contains(frame)) {
        carriers_[frame] = {made_.bodies.size()};
        add_body(name, frames_[frame], {}, {});
      }
      if (!joint.mimic) made_.variable_joints[freedom.variable] = made_.joints.size();
      add_joint(name, joint, frame);
      joint_frames.push_back(frame);
    }
    for (std::size_t i = 0; i < joint_frames.size(); ++i) {
      const Freedom& freedom = chain_.freedoms[joint_frames[i]];
      if (!robot_.joints()[freedom.joint].mimic) continue;
      Mechanism::Joint& joint = made_.joints[i];
      joint.leader = made_.variable_joints[freedom.variable];
      joint.ratio = freedom.ratio;
      joint.lead = freedom.offset;
    }
    // A joint that mimics a fixed one is no freedom of the chain.
    for (std::size_t i = 0; i < tree_.joints.size(); ++i) {
      const TreeJoint& joint = tree_.joints[i];
      if (joint.motions.empty() || joint.motions[0].variable != no_index) continue;
      const std::size_t child = made_.links[joint.child].body;
      made_.joints.push_back({made_.links[joint.parent].body,
                              child,
                              {.name = full_name(robot_.joints()[i].name),
                               .anchor = made_.bodies[child].options.pose.translation()}});
    }
  }

  void add_joint(const std::string& name, const RobotJoint& joint, std::uint32_t frame) {
    const Freedom& freedom = chain_.freedoms[frame];
    const Carrier &a = carriers_.at(freedom.parent), &b = carriers_.at(frame);
    Mechanism::Joint& made = made_.joints.emplace_back(Mechanism::Joint{a.body, b.body, {}});
    JointOptions& options = made.options;
    options.name = full_name(name);
    options.type = freedom.slides ? JointType::slider : JointType::hinge;
    options.frames = {pose_of(chained(a.frame, freedom.origin)), pose_of(b.frame)};
    options.friction = joint.friction;
    options.damping = joint.damping;
    if (!freedom.slides) options.start = positions_[frame];
    options.collide = true;  // `ignore_pairs` decides.
    // A mimic's limits are often those of its leader, whatever its multiplier, and would jam both.
    if (!joint.mimic && (std::isfinite(joint.lower) || std::isfinite(joint.upper)))
      options.limits = {joint.lower, joint.upper};
    made.is_driven = options_.is_driven && !joint.mimic && joint.type != RobotJointType::planar;
    if (made.is_driven) {
      const double lever = freedom.slides ? 1 : reach_;
      const double effort = std::isfinite(joint.max_effort)
                                ? joint.max_effort
                                : stand_in_acceleration * total_mass_ * lever;
      const double stiffness = options_.stiffness.value_or(
          effort / (freedom.slides ? full_effort_shift * reach_ : full_effort_angle));
      const double damping = options_.damping.value_or(drive_lag * stiffness);
      options.drive = {positions_[frame], 0, stiffness, damping, joint.max_effort};
    }
  }

  using IndexPairs = std::vector<std::pair<std::size_t, std::size_t>>;

  /// Two bodies collide if any link of one is a pair with any of the other. Neighbours do only if
  /// all are, since they overlap at their joint.
  void ignore_pairs() {
    std::map<std::pair<std::size_t, std::size_t>, IndexPairs> links_of_bodies;
    const std::vector<RobotLink>& links = robot_.links();
    for (std::size_t a = 0; a < links.size(); ++a) {
      for (std::size_t b = 0; b < links.size(); ++b) {
        const std::pair bodies(made_.links[a].body, made_.links[b].body);
        if (bodies.first < bodies.second && !links[a].shapes.empty() && !links[b].shapes.empty())
          links_of_bodies[bodies].emplace_back(a, b);
      }
    }
    const auto is_pair = [&](const auto& pair) { return robot_.is_pair(pair.first, pair.second); };
    const auto is_barred = [&](const auto& pair) {
      return !is_pair(pair) && tree_.are_adjacent(pair.first, pair.second);
    };
    for (const auto& [bodies, pairs] : links_of_bodies) {
      if (!options_.self_collision || std::ranges::none_of(pairs, is_pair) ||
          std::ranges::any_of(pairs, is_barred) || (start_stuck(pairs) && mostly_touch(pairs)))
        made_.ignored.push_back(bodies);
    }
  }

  /// Whether links touch at the start, and no small move of a joint parts them, as one does closed
  /// fingers.
  bool start_stuck(const IndexPairs& pairs) const {
    if (!any_within(pairs, frames_, 0)) return false;
    for (std::size_t i = 0; i < start_.size(); ++i) {
      const RobotVariable& variable = robot_.variables()[i];
      const double step = variable.is_angle ? parting_angle : parting_shift * reach_;
      for (const double position : {start_[i] + step, start_[i] - step}) {
        Configuration moved = start_;
        moved[i] = std::clamp(position, std::min(variable.lower, start_[i]),
                              std::max(variable.upper, start_[i]));
        if (!any_within(pairs, chain_.frames_at(moved), parted_gap * reach_)) return false;
      }
    }
    return true;
  }

  /// Whether links touch in most postures. They are then drawn into each other, as a pin is into
  /// its bearing, and their contact would jam the joints between them.
  bool mostly_touch(const IndexPairs& pairs) const {
    const Samples samples(robot_, postures_to_judge, 0);
    std::size_t count = 0;
    for (std::size_t i = 0; i < samples.size(); ++i)
      count += any_within(pairs, chain_.frames_at(samples[i]), 0) ? 1 : 0;
    return 2 * count > samples.size();
  }

  bool any_within(const IndexPairs& pairs, const std::vector<Placement>& frames, double gap) const {
    const auto pose = [&](std::size_t link, const Compound::Part& part) {
      const Mount& mount = chain_.links[link];
      return Pose(pose_of(chained(frames[mount.frame], mount.placement)) * part.pose);
    };
    for (const auto& [a, b] : pairs) {
      for (const Compound::Part& first : robot_.links()[a].shapes) {
        for (const Compound::Part& second : robot_.links()[b].shapes) {
          if (within_distance(first.shape, pose(a, first), second.shape, pose(b, second), gap))
            return true;
        }
      }
    }
    return false;
  }

  Mechanism& made_;
  const Robot& robot_;
  const RobotTree& tree_;
  const RobotWorldOptions& options_;
  double reach_, total_mass_ = 0, lightest_ = infinity;
  Configuration start_;
  Chain chain_;
  std::vector<double> positions_;
  std::vector<Placement> frames_;
  std::map<std::uint32_t, Carrier> carriers_;
};

}  // namespace

Mechanism::Mechanism(const Robot& robot, const RobotWorldOptions& options) {
  MechanismBuilder(*this, robot, options).build();
}

}  // namespace graze::detail::robot
