// Chooses the rows of the benchmark and stores their input:
// bench_workloads FOLDER SEED MESHES ROBOTS VISUAL_MESHES SCENES

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>
#include <stdexcept>
#include <string>

#include "convex/workloads.hpp"
#include "distance/workloads.hpp"
#include "dynamics/workloads.hpp"
#include "graze/io.hpp"
#include "harness/program.hpp"
#include "harness/records.hpp"
#include "motion/workloads.hpp"
#include "robots/workloads.hpp"
#include "samples.hpp"
#include "scenes/workloads.hpp"
#include "support/random.hpp"
#include "workloads/poses.hpp"
#include "workloads/stored.hpp"

namespace graze::bench {
namespace {

constexpr int near_contact_count = 2000;
// One query on nested spheres is the work of hundreds near contact.
constexpr int concentric_count = 100;
// A peer takes a quarter of a second for each of these.
constexpr int concentric_distance_count = 10;

using Meshes = std::map<std::string, TriangleMesh>;

struct Pairing {
  std::string a, b;
  bool share_a_unit = false;  // Otherwise both are scaled to a radius of 1.
};

TriangleMesh centered(TriangleMesh mesh) {
  const MeshSummary summary = summarize(mesh);
  for (Vec3& vertex : mesh.vertices) vertex -= (summary.min + summary.max) / 2;
  return mesh;
}

TriangleMesh with_unit_radius(TriangleMesh mesh) {
  const double radius = radius_of(mesh);
  for (Vec3& vertex : mesh.vertices) vertex /= radius;
  return mesh;
}

// A name goes into file names, filters and Markdown.
std::string plain_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

Meshes load_folder(const std::filesystem::path& folder) {
  const std::set<std::string> formats{".obj", ".stl",  ".ply", ".off",
                                      ".glb", ".gltf", ".dae", ".3mf"};
  std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  Meshes meshes;
  for (const std::filesystem::path& file : files) {
    std::string format = file.extension();
    for (char& letter : format) letter = std::tolower(static_cast<unsigned char>(letter));
    if (!formats.contains(format)) continue;
    std::string name = plain_name(file.stem());
    while (meshes.contains(name)) name += '_';
    meshes[name] = centered(load_mesh(file));
    if (radius_of(meshes[name]) == 0) throw std::runtime_error(file.string() + " is one point");
  }
  if (meshes.empty()) throw std::runtime_error("no mesh files in " + folder.string());
  return meshes;
}

// The known pairs that the folder has, then each other mesh against the next by name.
std::vector<Pairing> pair_up(const Meshes& meshes) {
  std::vector<Pairing> pairings{{"scorpion", "hammer"},
                                {"boot", "fish"},
                                {"so101_base", "so101_wrist", true},
                                {"fcl_env", "fcl_rob", true},
                                {"so101_wrist", "boot"},
                                {"hammer", "so101_base"},
                                {"cylinder", "piston", true},
                                {"gear_large", "gear_small", true}};
  std::erase_if(pairings, [&](const Pairing& pairing) {
    return !meshes.contains(pairing.a) || !meshes.contains(pairing.b);
  });
  for (auto mesh = meshes.begin(); mesh != meshes.end() && meshes.size() > 1; ++mesh) {
    const auto has_mesh = [&](const Pairing& p) {
      return p.a == mesh->first || p.b == mesh->first;
    };
    if (std::ranges::any_of(pairings, has_mesh)) continue;
    const auto next = std::next(mesh) == meshes.end() ? meshes.begin() : std::next(mesh);
    pairings.push_back({mesh->first, next->first});
  }
  return pairings;
}

class WorkloadList {
 public:
  explicit WorkloadList(std::uint64_t seed) : random_(seed) {}

  void add_mesh(const std::string& name, const TriangleMesh& mesh,
                WorkloadKind kind = WorkloadKind::mesh) {
    workloads_.push_back({kind, name, {stored(mesh)}, {}, {}});
  }

  void add_near_contact(const std::string& name, const TriangleMesh& a, const TriangleMesh& b) {
    add_pair(name, a, b, poses_near_contact(a, b, near_contact_count, next_seed()));
  }

  void add_concentric(const std::string& name, const TriangleMesh& a, const TriangleMesh& b) {
    add_pair(name, a, b, concentric_poses(concentric_count, next_seed()));
    workloads_.back().distance_poses = concentric_distance_count;
  }

  void leave_last_out_of_means() { workloads_.back().is_in_means = false; }

  const std::vector<Workload>& workloads() const { return workloads_; }

 private:
  std::uint64_t next_seed() { return random_.integer(0, 1 << 30); }

  // Each query moves the whole pair too, so that neither pose is the identity.
  void add_pair(const std::string& name, const TriangleMesh& a, const TriangleMesh& b,
                const std::vector<Pose>& poses_a_b) {
    Workload workload{WorkloadKind::mesh_pair, name, {stored(a), stored(b)}, {}, {}};
    const double radius = radius_of(a);
    for (const Pose& pose_a_b : poses_a_b) {
      const Pose pose_world_a = random_.pose(radius);
      workload.poses_a.push_back(stored(pose_world_a));
      workload.poses_b.push_back(stored(pose_world_a * pose_a_b));
    }
    workloads_.push_back(std::move(workload));
  }

  test::Random random_;
  std::vector<Workload> workloads_;
};

std::vector<Workload> make_workloads(const Meshes& meshes, std::uint64_t seed) {
  WorkloadList list(seed);
  for (const Pairing& pairing : pair_up(meshes)) {
    const auto sized = [&](const std::string& name) {
      return pairing.share_a_unit ? meshes.at(name) : with_unit_radius(meshes.at(name));
    };
    list.add_near_contact(pairing.a + "-" + pairing.b, sized(pairing.a), sized(pairing.b));
  }
  const auto& [name, mesh] = *std::ranges::max_element(
      meshes, {}, [](const auto& entry) { return entry.second.triangles.size(); });
  const TriangleMesh largest = with_unit_radius(mesh);
  list.add_near_contact(name + "-itself", largest, largest);
  list.add_near_contact("box12-" + name, samples::box({1, 0.7, 0.5}), largest);
  list.leave_last_out_of_means();
  list.add_concentric("nested-spheres", samples::sphere(1.003, 64), samples::sphere(1, 64));

  for (const auto& entry : meshes) list.add_mesh(entry.first, entry.second);
  list.add_mesh("nested-sphere", samples::sphere(1, 64));
  list.add_mesh("million-knot", samples::knot(1, 4000, 125), WorkloadKind::large_mesh);
  std::vector<Workload> workloads = list.workloads();
  std::ranges::move(convex_workloads(seed), std::back_inserter(workloads));
  return workloads;
}

void add_distance_workloads(std::vector<Workload>& all, const Meshes& meshes, std::uint64_t seed) {
  std::ranges::move(overlap_workloads(all), std::back_inserter(all));
  std::ranges::move(path_workloads(all, seed), std::back_inserter(all));
  for (std::size_t turn = 0; turn < std::max(meshes.size(), primitive_count); ++turn) {
    const auto& [name, mesh] = *std::next(meshes.begin(), turn % meshes.size());
    all.push_back(primitive_workload(turn, name, stored(with_unit_radius(mesh)), seed + turn));
  }
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  return exit_status_of([&] {
    if (argc != 7)
      throw std::runtime_error("expected FOLDER SEED MESHES ROBOTS VISUAL_MESHES SCENES");
    const Meshes meshes = load_folder(argv[3]);
    const std::uint64_t seed = std::stoull(argv[2]);
    std::vector<Workload> workloads = make_workloads(meshes, seed);
    add_distance_workloads(workloads, meshes, seed);
    std::ranges::move(motion_workloads(workloads, seed), std::back_inserter(workloads));
    std::ranges::move(scene_workloads(seed), std::back_inserter(workloads));
    std::ranges::move(robot_workloads(argv[4], argv[5], seed), std::back_inserter(workloads));
    std::ranges::move(pile_workloads(argv[6]), std::back_inserter(workloads));
    WorkloadStore(argv[1]).write(workloads);
    return 0;
  });
}
