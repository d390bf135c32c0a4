#include "harness/records.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>
#include <stdexcept>

namespace graze::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredMesh, vertices, triangles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredSolid, type, sizes, hull)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredSwarm, boxes, moving_stride, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredObstacle, solid, pose)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredRobot, chain, ignored, obstacles, clearance, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, kind, name, meshes, poses_a, poses_b, is_in_means,
                                   solids, distance_poses, query_count, swarm, robot)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, value, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, measure, workload, contender, setting, library, figure,
                                   answers)

namespace {

namespace fs = std::filesystem;

constexpr const char* workloads_file = "workloads.cbor";
constexpr const char* results_folder = "results";

}  // namespace

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) {
    throw std::runtime_error("cannot read " + path.string());
  }
  return bytes.str();
}

void write_file(const fs::path& path, const std::string& bytes) {
  fs::create_directories(path.parent_path());
  const fs::path partial = path.string() + ".partial";
  if (!(std::ofstream(partial, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + path.string());
  }
  fs::rename(partial, path);
}

void Store::replace_workloads(const std::vector<Workload>& workloads) const {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(workloads), bytes);
  const fs::path path = folder_ / workloads_file;
  if (fs::exists(path) && read_file(path) == bytes) return;
  fs::remove_all(folder_ / results_folder);
  write_file(path, bytes);
}

std::vector<Workload> Store::workloads() const {
  return nlohmann::json::from_cbor(read_file(folder_ / workloads_file));
}

void Store::add(const Result& result, const std::string& slot) const {
  const std::string name = result.measure + "." + result.workload + "." + slot + ".json";
  write_file(folder_ / results_folder / result.contender / name, nlohmann::json(result).dump());
}

std::vector<Result> Store::results() const {
  std::vector<Result> results;
  if (!fs::exists(folder_ / results_folder)) return results;
  for (const fs::path& path : fs::recursive_directory_iterator(folder_ / results_folder)) {
    if (path.extension() == ".json") results.push_back(nlohmann::json::parse(read_file(path)));
  }
  return results;
}

bool is_selected(const std::string& filter, const std::string& measure,
                 const std::string& workload) {
  return std::regex_search(measure + "/" + workload, std::regex(filter));
}

}  // namespace graze::bench
