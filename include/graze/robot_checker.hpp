#pragma once

// Collision checks for a motion planner. docs/planning.md is the guide.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "graze/distance.hpp"
#include "graze/pose.hpp"
#include "graze/robot.hpp"
#include "graze/scene.hpp"

namespace graze {

namespace detail {
struct CheckerData;
}

/// What a `RobotChecker` checks.
struct RobotCheckerOptions {
  /// The name of the group that moves. The checker's configurations then hold only its variables,
  /// and only pairs in which it moves something are checked. If empty, it is the whole robot.
  std::string group{};
  /// A configuration of the whole robot, at which the variables outside the group stay. If empty,
  /// it is `Robot::configuration()`.
  Configuration posture{};
  StoredPose base = StoredPose::Identity();  ///< The pose of the root link in the scene.
  /// A pair is free only if it is further apart than this length. A body's padding adds to it.
  double clearance = 0;
  /// It takes the place of `clearance` between the robot's links, and whatever they hold.
  std::optional<double> self_clearance{};
  /// A free edge is refused only if some pair comes within this length of its clearance. By default
  /// it is 4e-5 of `Robot::reach()`: 0.04 mm for a robot of a metre. Less makes near misses slower,
  /// and what is below 1e-7 of the reach counts as that much.
  std::optional<double> tolerance{};
  /// The links' group and mask against the scene's bodies, as in `SceneBodyOptions`.
  std::uint32_t link_group = 1;
  std::uint32_t link_mask = all_groups;  ///< The groups of the bodies that the links can meet.
};

/// A link by its name, or a body of the checker's scene, attached or not.
using LinkOrBody = std::variant<std::string, Scene::Handle>;

/// A link or a body in a result.
struct RobotMember {
  std::optional<std::size_t> link{};  ///< Its place in `Robot::links()`, if it is a link.
  Scene::Member body{};               ///< Otherwise its handle and id.
  /// Whether both name the same thing.
  friend bool operator==(const RobotMember&, const RobotMember&) = default;
};

/// Two things that are checked against each other. Links come first, by their places, then attached
/// bodies, and then the scene's others. That orders `a` before `b`, and lists of pairs.
struct RobotPair {
  RobotMember a, b;  ///< `a` is always a link or an attached body.
  /// Whether both name the same things.
  friend bool operator==(const RobotPair&, const RobotPair&) = default;
};

/// Where an edge is first blocked, and by what.
struct EdgeBlock : RobotPair {
  /// From 0 to 1. The edge is free before this share of the way. There the pair is within the
  /// tolerance of its clearance.
  double fraction = 0;
};

/// A pair, how far apart it is, and how that changes.
struct RobotDistance : RobotPair {
  /// Between the padded surfaces, in the world frame. The distance is negative where they overlap,
  /// and the clearance is not taken from it. For several shapes it is the least of any two.
  /// It names no triangles or parts.
  Separation separation{};
  std::vector<double>
      gradient{};  ///< The distance's derivative in each of the checker's variables.
};

/// How a body is attached to a link.
struct AttachOptions {
  /// The links that may touch it, besides those fixed to the one that holds it. By default these
  /// are the fingers: the links beyond that one that are within the self-clearance of it now.
  std::optional<std::vector<std::string>> touch_links{};
  /// How deep it may be sunk in a body and still count as resting on it. By default this is 1/500
  /// of `Robot::reach()`.
  std::optional<double> resting_depth{};
};

/// Checks a robot against itself and against the bodies of a scene, of any shape. Links are as
/// solid as their shapes are. Joint limits play no part: see `Robot::is_within_limits`.
///
/// A configuration has one finite number for each of `variables()`. Bad input throws `Error`, and
/// then nothing has changed. Answers depend neither on earlier queries nor on the threads.
///
/// Const members may run on many threads at once. Each thread is quickest with a copy of its own,
/// which is cheap, and on which `is_free` and `first_block` allocate nothing. An edit of one copy
/// leaves the others as they were.
class RobotChecker {
 public:
  /// Takes a copy of the scene, which shares its shapes. The first checker of a robot also prepares
  /// the robot's shapes, which takes milliseconds. Later ones, like edits, take microseconds.
  explicit RobotChecker(const Robot& robot, const Scene& scene = {},
                        const RobotCheckerOptions& options = {});
  RobotChecker(const RobotChecker& other);
  RobotChecker& operator=(const RobotChecker& other);
  ~RobotChecker();

  /// The robot that it was made for.
  const Robot& robot() const;
  /// Its own copy. An attached body stays in it at the pose that it had. The reference lasts until
  /// the next edit, as do those of the next two.
  const Scene& scene() const;
  /// As last set, with the posture and the tolerance filled in.
  const RobotCheckerOptions& options() const;
  /// What its configurations hold: the variables of the group, or all of the robot's.
  const std::vector<RobotVariable>& variables() const;
  /// The whole robot's configuration: the posture, with the group's variables put in.
  Configuration whole_configuration(ConfigurationRef configuration) const;
  /// The group's variables, out of a configuration of the whole robot.
  Configuration group_configuration(ConfigurationRef whole) const;

  // Configurations.

  /// Whether every pair is further apart than its clearance, as exactly as `within_distance` tells.
  bool is_free(ConfigurationRef configuration) const;
  /// The pairs that are not, in order.
  std::vector<RobotPair> colliding_pairs(ConfigurationRef configuration) const;
  /// The pairs whose signed distance is at most `limit`, which may be infinite but not negative.
  /// `depth` sets how long the search takes where concave shapes overlap.
  std::vector<RobotDistance> distances(ConfigurationRef configuration, double limit,
                                       const DepthOptions& depth = {}) const;
  /// `is_free` for each of `count` configurations that lie end to end, on TBB's threads.
  std::vector<bool> is_free_batch(std::span<const double> configurations, std::size_t count) const;

  // Edges. Along one, each variable goes evenly from its first value to its second, so an angle
  // does not wrap round. No joint may turn by more than `max_turn`.

  /// Whether every configuration on the edge is free, its ends too. True is a proof. False means
  /// that some pair comes within the tolerance of its clearance, or nearer.
  bool is_free(ConfigurationRef from, ConfigurationRef to) const;
  /// Where the edge is first blocked. It is empty just where the edge `is_free`.
  std::optional<EdgeBlock> first_block(ConfigurationRef from, ConfigurationRef to) const;
  /// `first_block` for each edge of a path through `count` configurations that lie end to end, on
  /// TBB's threads.
  std::vector<std::optional<EdgeBlock>> path_blocks(std::span<const double> configurations,
                                                    std::size_t count) const;

  // Sensors.

  /// For each point in the world frame, whether it is in a link or an attached body, or within
  /// `margin` of one. It runs on TBB's threads.
  std::vector<bool> covers(ConfigurationRef configuration, std::span<const Vec3> points,
                           double margin = 0) const;
  /// The points that the robot does not cover, in order: a camera's view without the robot in it.
  std::vector<Vec3> without_robot(ConfigurationRef configuration, std::span<const Vec3> points,
                                  double margin = 0) const;

  // Edits.

  /// Replaces the scene, as by an edited copy of `scene()`. It must hold the attached bodies. What
  /// was allowed stays so for the bodies that it holds.
  void set_scene(const Scene& scene);
  /// Replaces the options, to move the base or the other joints, or to plan for another group.
  void set_options(const RobotCheckerOptions& options);
  /// Lets two things touch. With `false` they are checked, even if the robot's description
  /// disables the pair. Things that are fixed to each other never are.
  void allow(const LinkOrBody& a, const LinkOrBody& b, bool is_allowed = true);

  /// Fixes a body to a link, as the two lie at this configuration. It keeps its handle, id,
  /// padding, group and mask, and the scene's ignored pairs and pair filter still apply to it. A
  /// body that is already attached is handed over.
  ///
  /// It can be lifted off, slid along and put back on each body that it rests on now, or that is
  /// within its clearance. Against such a body it keeps only the gap that it has, and may sink 4
  /// tolerances further than it now does.
  void attach(Scene::Handle body, const std::string& link, ConfigurationRef configuration,
              const AttachOptions& options = {});
  /// Leaves an attached body in the scene, where it is at this configuration.
  void detach(Scene::Handle body, ConfigurationRef configuration);
  /// The attached bodies, in the order of results.
  std::vector<Scene::Member> attached() const;
  /// The pose of a body in the world at this configuration. It moves only if it is attached.
  StoredPose pose(Scene::Handle body, ConfigurationRef configuration) const;

 private:
  std::unique_ptr<detail::CheckerData> data_;
};

/// How `find_disabled_pairs` searches.
struct PairSearchOptions {
  std::size_t samples = 10'000;  ///< The number of random configurations, at least 1.
  double clearance = 0;          ///< Links that are this near count as touching.
  std::uint64_t seed = 0;        ///< The same seed gives the same pairs, on any number of threads.
};

/// The pairs of links that need no check within the joints' limits, whatever the robot's own list
/// says. The reason is "Adjacent" for links that are fixed to each other or lie on either side of a
/// joint, "Always" for those that touch in every sample, and "Never" for those that touch in none,
/// and that a descent along their distance's gradient cannot bring within 1% of the robot's reach
/// of touching. The last two are the findings of a search, and no proof. It runs on TBB's threads.
std::vector<DisabledPair> find_disabled_pairs(const Robot& robot,
                                              const PairSearchOptions& options = {});

}  // namespace graze
