#pragma once

// Scene files, which docs/json.md describes. Link the target graze::io.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graze/joint.hpp"
#include "graze/pose.hpp"
#include "graze/scene.hpp"
#include "graze/shape.hpp"
#include "graze/world.hpp"

namespace graze {

/// The targets that a joint's drive has from some time on.
struct DriveKeyframe {
  double time = 0;      ///< At least 0, and not before that of the keyframe before.
  double position = 0;  ///< Replaces `Drive::position`.
  double velocity = 0;  ///< Replaces `Drive::velocity`.
  /// Whether the values are reached at an even rate, from the keyframe before or from the start.
  /// Otherwise they change at once.
  bool is_ramp = false;
};

/// The velocities that a kinematic body has from some time on.
struct BodyKeyframe {
  double time = 0;                       ///< As in a `DriveKeyframe`.
  Vec3 velocity = Vec3::Zero();          ///< Replaces `BodyOptions::velocity`.
  Vec3 angular_velocity = Vec3::Zero();  ///< Replaces `BodyOptions::angular_velocity`.
  bool is_ramp = false;                  ///< As in a `DriveKeyframe`.
};

/// All that a scene file says. Later releases may add fields at the end.
struct SceneFile {
  /// The arguments of `World::add`, and how the body is moved later.
  struct Body {
    Shape shape;            ///< Bodies to which the file gives the same shape share it.
    BodyOptions options{};  ///< Its name may be empty, or that of another body.
    bool has_shape = true;  ///< If not, `shape` is not used, and a file gives a sphere of radius 0.
    std::vector<BodyKeyframe> keyframes{};  ///< Only for a kinematic body.
  };

  /// As `Follows`, but for a joint that has no handle yet.
  struct Leader {
    std::size_t joint = 0;  ///< Its place in `joints`, which may be after the follower's.
    double ratio = 1;       ///< As in `Follows`.
    double offset = 0;      ///< As in `Follows`.
  };

  /// The arguments of `World::add_joint`, and how the joint is driven later.
  struct Joint {
    std::optional<std::size_t> a{};   ///< A place in `bodies`. Without one, `b` joins the world.
    std::size_t b = 0;                ///< A place in `bodies`.
    JointOptions options{};           ///< Its `follows` must be empty: the next field says that.
    std::optional<Leader> follows{};  ///< The joint whose position this one's follows.
    std::vector<DriveKeyframe> keyframes{};  ///< Only for a joint with a drive.
  };

  /// Two bodies that do not meet as their own options say.
  struct Pair {
    std::size_t a = 0;  ///< A place in `bodies`.
    std::size_t b = 0;  ///< Another.
    /// How they act on each other. Without one they pass through each other.
    std::optional<ContactMaterial> material{};
  };

  WorldOptions options{};        ///< Gravity, and all else that holds for every body.
  double time_step = 1.0 / 120;  ///< The duration to pass to `World::step`.
  std::vector<Body> bodies{};    ///< In the file's order, and then those of its robots.
  /// The mesh and robot files that it was read from. `save_scene` does not use them.
  std::vector<std::filesystem::path> mesh_paths{};
  std::vector<Joint> joints{};  ///< In the file's order.
  std::vector<Pair> pairs{};    ///< No two name the same bodies.

  /// The name of the body at this index, or its place, such as "bodies[3]", if it has none. Throws
  /// `Error` if there is no such body.
  std::string name_of(std::size_t body) const;
  /// The name of the joint at this index, or its place, such as "joints[3]", if it has none. Throws
  /// `Error` if there is no such joint.
  std::string name_of_joint(std::size_t joint) const;
};

/// Reads a scene file, and builds its shapes on TBB's threads. Mesh files are sought from the
/// scene's folder. Throws `Error` with the file's name, the path of the key and the cause.
SceneFile load_scene(const std::filesystem::path& path);

/// Reads a scene from its text, as `load_scene` does. Mesh files are sought from `folder`.
SceneFile parse_scene(std::string_view text, const std::filesystem::path& folder = {});

/// Writes one file from which `load_scene` gets every number back, bit for bit. A mesh is written
/// into it as its model holds it, already scaled. A density is left out where a mass replaces it.
///
/// Throws `Error`, naming the body or joint, for a value that a file may not hold or for a
/// `SupportShape`. The file is replaced in one step, so after any failure an earlier one is as it
/// was.
void save_scene(const std::filesystem::path& path, const SceneFile& scene);

/// A world that holds the scene, at time 0. A handle's `index()` is its body's place in `bodies`,
/// or its joint's in `joints`. Throws `Error`, naming the body or joint, for one that is refused.
World make_world(const SceneFile& scene);

/// Sets the drives' targets and the kinematic bodies' velocities that the scene's keyframes give
/// for a step of `duration` from `world.time()`. Call it before each step of a world that
/// `make_world` made from this scene. Bodies and joints that have left the world are passed over.
///
/// Velocities are the means over the step, so a body goes as far at any duration. While a drive's
/// position is on a ramp, the ramp's rate is added to its velocity, so that damping does not make
/// it lag. Throws `Error` if the duration is not a finite number above 0.
void apply_keyframes(const SceneFile& scene, World& world, double duration);

/// The bodies at their poses, for collision queries. They keep their `id`, `group` and `mask`,
/// fixed ones are static, and ignored pairs stay so. A body with no shape is a point in no group,
/// which meets nothing. Joints play no part. Handles and errors are as for `make_world`.
Scene make_scene(const SceneFile& scene);

/// The rotation that a file means by a quaternion, which may have any length. Quarter turns about
/// an axis come out exact. Throws `Error` if it is zero or not finite.
Eigen::Matrix3d rotation_of_quaternion(double w, double x, double y, double z);

}  // namespace graze
