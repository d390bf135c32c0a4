#include "io/scene/robot_keys.hpp"

#include "graze/robot_file.hpp"
#include "io/scene/key_table.hpp"
#include "robot/world/mechanism.hpp"

namespace graze::detail::scene_json {
namespace {

std::uint32_t read_bits(const Field& field) {
  return static_cast<std::uint32_t>(field.whole_number(0, all_groups));
}

constexpr std::array robot_keys{
    key_for<&RobotWorldOptions::name, read_text>("name"),
    key_for<&RobotWorldOptions::base, read_pose>("pose"),
    key_for<&RobotWorldOptions::has_free_base, read_boolean>("free_base"),
    key_for<&RobotWorldOptions::is_driven, read_boolean>("driven"),
    key_for<&RobotWorldOptions::stiffness, read_amount>("stiffness"),
    key_for<&RobotWorldOptions::damping, read_amount>("damping"),
    key_for<&RobotWorldOptions::self_collision, read_boolean>("self_collision"),
    key_for<&RobotWorldOptions::friction, read_amount>("friction"),
    key_for<&RobotWorldOptions::density, read_positive>("density"),
    key_for<&RobotWorldOptions::group, read_bits>("group"),
    key_for<&RobotWorldOptions::mask, read_bits>("mask"),
};

Robot robot_of(const Field& entry, const std::filesystem::path& folder) {
  RobotFileOptions options;
  if (const auto srdf = entry.find("srdf")) options.srdf = folder / srdf->text();
  if (const auto visual = entry.find("visual")) options.visual = visual->boolean();
  if (const auto packages = entry.find("packages")) {
    for (const auto& [name, path] : packages->entries())
      options.packages[name] = folder / path.text();
  }
  const Field file = entry.at("file");
  const std::filesystem::path path = folder / file.text();
  return file.blame([&] { return load_robot(path, options); });
}

/// Changes what `positions` names: a named pose, or joints with their positions.
void read_positions(const Field& positions, const Robot& robot, Configuration& configuration) {
  const auto set = [&](const std::string& name, double value) {
    configuration[positions.blame([&] { return robot.variable_index(name); })] = value;
  };
  if (!positions.value().is_string()) {
    for (const auto& [name, value] : positions.entries()) set(name, read_coordinate(value));
    return;
  }
  const Configuration named = positions.blame([&] { return robot.named_pose(positions.text()); });
  for (const NamedPose& pose : robot.description().poses) {
    if (pose.name != positions.text()) continue;
    for (const auto& entry : pose.positions)
      set(entry.first, named[robot.variable_index(entry.first)]);
  }
}

void read_robot_keyframes(const Field& list, const Robot& robot, const robot::Mechanism& mechanism,
                          Configuration targets, std::span<SceneFile::Joint> joints) {
  double last = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Field entry = list.item(i);
    entry.allow_only({"time", "positions", "ramp"});
    const Field time = entry.at("time");
    if (time.number() < last) time.fail_expecting("a time of at least " + json_text(last));
    last = read_coordinate(time);
    if (const auto positions = entry.find("positions")) read_positions(*positions, robot, targets);
    const bool is_ramp = entry.find("ramp") && entry.at("ramp").boolean();
    for (std::size_t variable = 0; variable < targets.size(); ++variable) {
      const std::optional<std::size_t>& joint = mechanism.variable_joints[variable];
      if (!joint || !mechanism.joints[*joint].is_driven) continue;
      joints[*joint].keyframes.push_back({last, targets[variable], 0, is_ramp});
    }
  }
}

}  // namespace

void read_robot(const Field& entry, const std::filesystem::path& folder, SceneFile& scene) {
  RobotWorldOptions options = read_keys(
      entry, robot_keys, {"file", "srdf", "packages", "visual", "positions", "keyframes"});
  const Robot robot = robot_of(entry, folder);
  options.configuration = robot.configuration();
  if (const auto start = entry.find("positions"))
    read_positions(*start, robot, options.configuration);
  const robot::Mechanism mechanism = entry.blame([&] { return robot::Mechanism(robot, options); });

  const std::size_t first_body = scene.bodies.size(), first_joint = scene.joints.size();
  for (const auto& [shape, body] : mechanism.bodies)
    scene.bodies.push_back({shape.value_or(Sphere(0)), body, shape.has_value()});
  for (const robot::Mechanism::Joint& joint : mechanism.joints) {
    scene.joints.push_back({first_body + joint.a, first_body + joint.b, joint.options});
    if (joint.leader)
      scene.joints.back().follows = {first_joint + *joint.leader, joint.ratio, joint.lead};
  }
  for (const auto& [a, b] : mechanism.ignored)
    scene.pairs.push_back({first_body + a, first_body + b});
  const std::vector<std::string>& files = robot.description().files;
  scene.mesh_paths.insert(scene.mesh_paths.end(), files.begin(), files.end());
  if (const auto list = entry.find("keyframes")) {
    if (!options.is_driven) list->fail("only a driven robot can have keyframes");
    read_robot_keyframes(*list, robot, mechanism, options.configuration,
                         std::span(scene.joints).subspan(first_joint));
  }
}

}  // namespace graze::detail::scene_json
