#include "robot/chain.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <random>
#include <stdexcept>

namespace robot {
namespace {

Eigen::Vector3d read_vector(const nlohmann::json& numbers) {
  return Eigen::Vector3d(numbers.get<std::array<double, 3>>().data());
}

Transform read_pose(const nlohmann::json& position, const nlohmann::json& quaternion) {
  const auto [w, x, y, z] = quaternion.get<std::array<double, 4>>();
  return Eigen::Translation3d(read_vector(position)) * Eigen::Quaterniond(w, x, y, z).normalized();
}

Link read_link(const nlohmann::json& entry, const std::vector<Link>& earlier) {
  Link link;
  link.name = entry.at("name");
  link.mesh_file = entry.at("mesh");
  link.pose_parent_joint = read_pose(entry.at("position"), entry.at("quaternion"));
  const Transform mesh = read_pose(entry.at("mesh_position"), entry.at("mesh_quaternion"));
  if (mesh.matrix() != Eigen::Matrix4d::Identity()) link.pose_link_mesh = mesh;
  if (!entry.at("parent").is_null()) {
    const auto parent = std::ranges::find(earlier, entry["parent"].get<std::string>(), &Link::name);
    if (parent == earlier.end()) throw std::runtime_error(link.name + " has no earlier parent");
    link.parent = static_cast<int>(parent - earlier.begin());
  }

  const std::string joint = entry.at("joint_type");
  if (joint == "fixed") return link;
  if (joint != "revolute" && joint != "prismatic")
    throw std::runtime_error(link.name + " has a joint of the unknown type " + joint);
  link.joint = joint == "revolute" ? Joint::revolute : Joint::prismatic;
  link.axis = read_vector(entry.at("axis")).normalized();
  link.lower_limit = entry.at("limits").at(0);
  link.upper_limit = entry.at("limits").at(1);
  if (link.lower_limit > link.upper_limit)
    throw std::runtime_error(link.name + " has reversed limits");
  return link;
}

}  // namespace

Chain::Chain(const std::string& json) {
  const nlohmann::json file = nlohmann::json::parse(json);
  for (const nlohmann::json& entry : file.at("links")) links_.push_back(read_link(entry, links_));
}

std::vector<Configuration> Chain::random_configurations(std::size_t count,
                                                        std::uint64_t seed) const {
  std::mt19937_64 engine(seed);
  std::vector<Configuration> configurations(count);
  for (Configuration& configuration : configurations) {
    for (const Link& link : links_) {
      if (link.joint == Joint::fixed) continue;
      configuration.push_back(
          std::uniform_real_distribution(link.lower_limit, link.upper_limit)(engine));
    }
  }
  return configurations;
}

void Chain::place_meshes(const Configuration& configuration, std::span<Transform> poses) const {
  auto position = configuration.begin();
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const Link& link = links_[i];
    poses[i] =
        link.parent < 0 ? link.pose_parent_joint : poses[link.parent] * link.pose_parent_joint;
    if (link.joint == Joint::revolute) poses[i].rotate(Eigen::AngleAxisd(*position++, link.axis));
    if (link.joint == Joint::prismatic) poses[i].translate(*position++ * link.axis);
  }
  for (std::size_t i = 0; i < links_.size(); ++i) {
    if (links_[i].pose_link_mesh) poses[i] = poses[i] * *links_[i].pose_link_mesh;
  }
}

}  // namespace robot
