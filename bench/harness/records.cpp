#include "harness/records.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>
#include <stdexcept>

namespace graze::bench {

namespace {

template <class Item>
nlohmann::json packed(const std::vector<Item>& items) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
  return nlohmann::json::binary(std::vector(first, first + items.size() * sizeof(Item)));
}

template <class Item>
void unpack(const nlohmann::json& json, std::vector<Item>& items) {
  const std::vector<std::uint8_t>& bytes = json.get_binary();
  items.resize(bytes.size() / sizeof(Item));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(Item));
}

}  // namespace

// Every turn reads its meshes again, so they are kept as plain bytes.
void to_json(nlohmann::json& json, const StoredMesh& mesh) {
  json = {{"vertices", packed(mesh.vertices)}, {"triangles", packed(mesh.triangles)}};
}

void from_json(const nlohmann::json& json, StoredMesh& mesh) {
  unpack(json.at("vertices"), mesh.vertices);
  unpack(json.at("triangles"), mesh.triangles);
}

void to_json(nlohmann::json& json, const StoredSensed& sensed) {
  json = {{"points", packed(sensed.points)},
          {"cubes", packed(sensed.cubes)},
          {"heights", packed(sensed.heights)},
          {"size", sensed.size}};
}

void from_json(const nlohmann::json& json, StoredSensed& sensed) {
  unpack(json.at("points"), sensed.points);
  unpack(json.at("cubes"), sensed.cubes);
  unpack(json.at("heights"), sensed.heights);
  sensed.size = json.at("size");
}

void to_json(nlohmann::json& json, const Trajectory& trajectory) {
  json = packed(trajectory.poses);
}

void from_json(const nlohmann::json& json, Trajectory& trajectory) {
  unpack(json, trajectory.poses);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredSolid, type, sizes, hull)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredSwarm, boxes, moving_stride, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredObstacle, solid, pose)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredJoint, parent, origin, motion, axis, variable, ratio,
                                   offset, is_mimic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredPart, link, pose, mesh, solid)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredRobot, joints, parts, pairs, lower, upper, scenes,
                                   clearance, checks_base, queries, query_width, queries_per_scene)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PileShape, form, primitive, normal, offset, mesh, is_solid,
                                   pieces, center_of_mass)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BodyPose, position, quaternion)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PileBody, shape, start, mass)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PileJoint, type, a, b, limit, anchor, axis)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pile, shapes, bodies, most_seconds, joints)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkloadEntry, number, kind, name, is_in_means, triangles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepRecord, workload, contender, library, step_seconds,
                                   snapshots, late_speed, trajectory, has_diverged)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, kind, name, meshes, poses_a, poses_b, is_in_means,
                                   solids, distance_poses, query_count, swarm, robot, pile, sensed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, value, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, measure, workload, contender, setting, library, figure,
                                   answers)

namespace {

namespace fs = std::filesystem;

void write_cbor(const fs::path& path, const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  write_file(path, bytes);
}

nlohmann::json read_cbor(const fs::path& path) {
  return nlohmann::json::from_cbor(read_file(path));
}

/// The records of every contender whose files' names start with `row`.
template <class Record>
std::vector<Record> records_of_row(const fs::path& folder, const std::string& row) {
  std::vector<Record> records;
  if (!fs::exists(folder)) return records;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (path.filename().string().starts_with(row) && path.extension() == ".cbor")
      records.push_back(read_cbor(path));
  }
  std::ranges::stable_sort(records, {}, &Record::contender);
  return records;
}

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

void WorkloadStore::write(const std::vector<Workload>& workloads) const {
  std::vector<WorkloadEntry> index;
  for (const Workload& workload : workloads) {
    WorkloadEntry entry{index.size(), workload.kind, workload.name, workload.is_in_means, {}};
    for (const StoredMesh& mesh : workload.meshes) entry.triangles.push_back(mesh.triangles.size());
    write_cbor(folder_ / (std::to_string(entry.number) + ".cbor"), workload);
    index.push_back(entry);
  }
  write_cbor(folder_ / "index.cbor", index);
}

std::vector<WorkloadEntry> WorkloadStore::entries() const {
  return read_cbor(folder_ / "index.cbor");
}

Workload WorkloadStore::read(const WorkloadEntry& entry) const {
  return read_cbor(folder_ / (std::to_string(entry.number) + ".cbor"));
}

void ResultStore::write(const Result& result, const std::string& slot) const {
  const std::string name = result.measure + "." + result.workload + "." + slot + ".cbor";
  write_cbor(folder_ / result.contender / name, result);
}

void ResultStore::write(const StepRecord& record) const {
  write_cbor(folder_ / record.contender / ("step." + record.workload + ".cbor"), record);
}

std::vector<Result> ResultStore::results(const std::string& measure,
                                         const std::string& workload) const {
  return records_of_row<Result>(folder_, measure + "." + workload + ".");
}

std::vector<StepRecord> ResultStore::step_records(const std::string& workload) const {
  return records_of_row<StepRecord>(folder_, "step." + workload + ".");
}

bool is_selected(const std::string& filter, const std::string& measure,
                 const std::string& workload) {
  return std::regex_search(measure + "/" + workload, std::regex(filter));
}

}  // namespace graze::bench
