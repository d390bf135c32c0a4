#pragma once

// What the benchmark's programs hand each other through files. No library's types appear here,
// since each library runs in a process of its own.

#include <array>
#include <cstdint>
#include <filesystem>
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

struct StoredRobot {
  std::string chain;  ///< The text of its `chain.json`.
  std::vector<std::array<std::uint32_t, 2>> ignored;
  std::vector<StoredObstacle> obstacles;
  double clearance = 0;
  std::uint64_t seed = 0;  ///< Of the configurations.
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
  robot,               ///< A mesh for each link, and a query for each configuration.
  /// The first mesh rests at the origin, and the second moves from `poses_a` to `poses_b`.
  mesh_motion,
  mesh_overlaps,  ///< As `mesh_pair`: a half that overlap, and then a half that are just apart.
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
  std::size_t query_count = 0;     ///< Of a swarm or a robot, which store no poses.
  StoredSwarm swarm{};
  StoredRobot robot{};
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

std::string read_file(const std::filesystem::path& path);

/// Through a rename, so that an interrupted run leaves no half of a file.
void write_file(const std::filesystem::path& path, const std::string& bytes);

/// The folder that holds the workloads and the results measured on them. Its functions throw
/// `std::exception` on a file that cannot be read or written.
class Store {
 public:
  explicit Store(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Drops all results if the workloads differ, so that none is compared across inputs.
  void replace_workloads(const std::vector<Workload>& workloads) const;
  std::vector<Workload> workloads() const;

  /// Replaces any earlier result for the same cell and `slot`.
  void add(const Result& result, const std::string& slot) const;
  std::vector<Result> results() const;

 private:
  std::filesystem::path folder_;
};

/// Whether the regular expression `filter` is found in "measure/workload".
bool is_selected(const std::string& filter, const std::string& measure,
                 const std::string& workload);

}  // namespace graze::bench
