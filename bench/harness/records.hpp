#pragma once

// What the benchmark's programs hand each other through files. No library's types appear here,
// since each library runs in a process of its own.

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

namespace graze::bench {

struct StoredMesh {
  std::vector<std::array<double, 3>> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;

  bool operator==(const StoredMesh&) const = default;
};

enum class SolidType { sphere, capsule, box, cylinder, cone, ellipsoid, hull };

struct StoredSolid {
  SolidType type = SolidType::sphere;
  std::array<double, 3> sizes{};  ///< The arguments of a primitive's constructor.
  StoredMesh hull{};
};

/// A 4x4 matrix, column by column.
using StoredPose = std::array<double, 16>;

/// Boxes of which each one in `moving_stride` moves. scenes/box_cases.hpp draws them.
struct StoredSwarm {
  std::uint32_t boxes = 0, moving_stride = 1;
  std::uint64_t seed = 0;
};

struct StoredObstacle {
  StoredSolid solid;
  StoredPose pose;
};

/// Link 0 is the root, and joint `i` holds link `i + 1` to an earlier one.
struct StoredJoint {
  enum class Motion { fixed, turns, slides };

  std::uint32_t parent = 0;
  StoredPose origin{};
  Motion motion = Motion::fixed;
  std::array<double, 3> axis{};
  /// Its position is `ratio * configuration[variable] + offset`.
  std::uint32_t variable = 0;
  double ratio = 1, offset = 0;
  bool is_mimic = false;
};

/// One shape of a link.
struct StoredPart {
  static constexpr std::uint32_t no_mesh = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t link = 0;
  StoredPose pose{};
  std::uint32_t mesh = no_mesh;  ///< An index into `Workload::meshes`.
  StoredSolid solid{};           ///< If it has no mesh.
};

struct StoredRobot {
  using Pairs = std::vector<std::array<std::uint32_t, 2>>;

  bool is_pair(std::uint32_t a, std::uint32_t b) const {
    return std::ranges::binary_search(pairs, std::array{std::min(a, b), std::max(a, b)});
  }
  Pairs part_pairs() const {
    Pairs all;
    for (std::uint32_t b = 0; b < parts.size(); ++b) {
      for (std::uint32_t a = 0; a < b; ++a) {
        if (is_pair(parts[a].link, parts[b].link)) all.push_back({a, b});
      }
    }
    return all;
  }

  std::vector<StoredJoint> joints;
  std::vector<StoredPart> parts;
  Pairs pairs;                       ///< Of the links that are checked, in order.
  std::vector<double> lower, upper;  ///< Of each variable.
  std::vector<std::vector<StoredObstacle>> scenes;
  double clearance = 0;     ///< From the obstacles.
  bool checks_base = true;  ///< Against the obstacles.
  /// End to end, scene by scene. Each is a configuration, or the two ends of an edge or a plan.
  std::vector<double> queries;
  std::size_t query_width = 0, queries_per_scene = 1;
};

/// What a sensor gave: any of points, voxels and a square height field.
struct StoredSensed {
  std::vector<std::array<double, 3>> points;
  std::vector<std::array<std::int32_t, 4>> cubes;  ///< The least cell of each, and its side.
  std::vector<double> heights;
  double size = 0;  ///< Of a voxel, or of the whole height field.
};

/// One shape of a pile, in the forms that the engines need.
struct PileShape {
  enum class Form { primitive, half_space, mesh };

  Form form = Form::primitive;
  StoredSolid primitive{};
  std::array<double, 3> normal{};  ///< Of a half-space, a unit vector.
  double offset = 0;               ///< Of a half-space, along its normal.
  StoredMesh mesh{};
  bool is_solid = false;
  /// A peer takes a mesh that moves as the convex hulls of these meshes' vertices.
  std::vector<StoredMesh> pieces{};
  std::array<double, 3> center_of_mass{};  ///< Of a mesh that has pieces.
};

/// The pose of a shape's frame.
struct BodyPose {
  std::array<double, 3> position{};
  std::array<double, 4> quaternion{1, 0, 0, 0};  ///< w, x, y, z

  bool operator==(const BodyPose&) const = default;
};

struct PileBody {
  std::size_t shape = 0;  ///< An index into `Pile::shapes`.
  BodyPose start{};
  double mass = 0;  ///< 0 for a body that is fixed.
};

/// Joins `b` to `a`, which comes earlier in the pile, and keeps the two from colliding. No body is
/// the `b` of two joints, so they form trees.
struct PileJoint {
  enum class Type { ball, hinge };
  static constexpr std::size_t world = std::numeric_limits<std::size_t>::max();
  static constexpr double no_limit = std::numeric_limits<double>::infinity();

  Type type = Type::ball;
  std::size_t a = world, b = 0;  ///< Indices into `Pile::bodies`.
  double limit = no_limit;       ///< Half the angle of a ball's cone. A hinge turns from 0 to this.
  std::array<double, 3> anchor{},
      axis{};  ///< In the world at the start. The axis is a unit vector.

  bool has_limit() const { return limit != no_limit; }
};

/// Bodies that fall from rest. Nothing bounces, sleeps or is damped.
struct Pile {
  static constexpr double time_step = 1.0 / 120, gravity = 9.81, friction = 0.5;

  std::vector<PileShape> shapes;
  std::vector<PileBody> bodies;
  double most_seconds = 0;  ///< An engine stops early once it has used this much processor time.
  std::vector<PileJoint> joints{};
};

enum class WorkloadKind {
  mesh,       ///< One mesh, to build.
  mesh_pair,  ///< Two meshes, and a pose of each for every query.
  // Two solids, posed in the same way.
  hulls_apart,
  hulls_overlapping,
  primitives_apart,
  primitives_overlapping,
  mesh_and_primitive,  ///< One mesh, and one solid as `b`.
  mesh_path,           ///< As `mesh_pair`, but each pose is close to the last.
  hull_path,           ///< The same for two solids.
  swarm,               ///< Many boxes, and a query for each step of their flight.
  robot,               ///< A query for each configuration.
  robot_distances,     ///< The same, and all are free.
  robot_edges,         ///< A query for each edge, and all are free.
  robot_plans,         ///< A query for each start and goal.
  /// The first mesh rests at the origin, and the second moves from `poses_a` to `poses_b`.
  mesh_motion,
  mesh_overlaps,  ///< As `mesh_pair`: a half that overlap, and then a half that are just apart.
  pile,           ///< Rigid bodies, and a query for each step.
  depth_frame,    ///< Points, to build a cloud or voxels from.
  // As `robot`, before what was sensed, which lies at the one pose.
  robot_and_voxels,
  robot_and_cloud,
  height_field,    ///< A field as `a`, and one solid as `b`.
  bent_mesh,       ///< As `mesh_pair`, with the sensed points as the first mesh's moved vertices.
  large_mesh,      ///< As `mesh`, but only for the queries on one mesh and a quick build.
  slow_mesh_path,  ///< As `mesh_path`, in steps a tenth as long.
};

/// The input of one row of a table.
struct Workload {
  WorkloadKind kind = WorkloadKind::mesh;
  std::string name;
  std::vector<StoredMesh> meshes;
  std::vector<StoredPose> poses_a, poses_b;
  bool is_in_means = true;  ///< False for a special case that only must not be lost.
  std::vector<StoredSolid> solids{};
  std::size_t distance_poses = 0;  ///< If not 0, a distance to a mesh takes only so many poses.
  std::size_t query_count = 0;     ///< Of a swarm, robot or pile, which store no poses.
  StoredSwarm swarm{};
  StoredRobot robot{};
  Pile pile{};
  StoredSensed sensed{};

  // The rest serves the choice of a peer's setting, and is not stored.
  std::string settled_setting{};  ///< The fastest of an earlier round, if there was one.
  double seconds_to_beat = 0;     ///< If not 0, a pass may give up once it has taken longer.
};

/// What can be known of a workload without reading it.
struct WorkloadEntry {
  std::size_t number = 0;
  WorkloadKind kind = WorkloadKind::mesh;
  std::string name;
  bool is_in_means = true;
  std::vector<std::size_t> triangles;  ///< Of each mesh.
};

/// One query's answer: a yes, a count or a length, and a hash of any set that comes with it.
struct Answer {
  double value = 0;
  std::uint64_t digest = 0;

  /// The order of the pairs does not matter.
  void add_pair(std::uint64_t a, std::uint64_t b) {
    const std::uint64_t mixed = (a << 32 | b) * 0x9e3779b97f4a7c15;
    value += 1;
    digest += (mixed ^ mixed >> 29) * (mixed | 1);
  }
};

/// One cell of a table.
struct Result {
  std::string measure;    ///< The table.
  std::string workload;   ///< The row.
  std::string contender;  ///< The column.
  std::string setting;    ///< A cell shows its contender's best.
  std::string library;    ///< Its name and version.
  double figure = 0;      ///< Seconds or bytes, for one query or triangle. Less is better.
  std::vector<Answer> answers;
};

/// The poses of all bodies after the first step, then after the second, and so on.
struct Trajectory {
  std::vector<BodyPose> poses;
};

/// One engine's run of one pile.
struct StepRecord {
  static constexpr std::size_t steps_between_snapshots = 30;

  std::string workload, contender;
  std::string library;  ///< Its name and version.
  std::vector<double> step_seconds{};
  std::vector<std::vector<BodyPose>> snapshots{};
  double late_speed = -1;     ///< The greatest after 9 s, or negative if the run ended before that.
  Trajectory trajectory{};    ///< Only of a pile with joints.
  bool has_diverged = false;  ///< If so, the run ended there.
};

std::string read_file(const std::filesystem::path& path);

/// Through a rename, so that an interrupted run leaves no half of a file.
void write_file(const std::filesystem::path& path, const std::string& bytes);

/// The folder that holds the workloads, one to a file. The functions of this class and the next
/// throw `std::exception` on a file that cannot be read or written.
class WorkloadStore {
 public:
  explicit WorkloadStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void write(const std::vector<Workload>& workloads) const;
  std::vector<WorkloadEntry> entries() const;
  Workload read(const WorkloadEntry& entry) const;

 private:
  std::filesystem::path folder_;
};

/// The folder that holds what was measured, with a folder for each contender.
class ResultStore {
 public:
  explicit ResultStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Replaces any earlier result for the same cell and `slot`.
  void write(const Result& result, const std::string& slot) const;
  void write(const StepRecord& record) const;

  /// The cells of one row.
  std::vector<Result> results(const std::string& measure, const std::string& workload) const;
  std::vector<StepRecord> step_records(const std::string& workload) const;

 private:
  std::filesystem::path folder_;
};

/// Whether the regular expression `filter` is found in "measure/workload".
bool is_selected(const std::string& filter, const std::string& measure,
                 const std::string& workload);

}  // namespace graze::bench
