#include "robot/robot_cell.hpp"

#include <algorithm>

#include "common/numbers.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"

namespace graze::cli {
namespace {

[[noreturn]] void refuse_robot_option(const std::string& option, const std::string& text,
                                      const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, fmt::format("{}: '{}' {}", option, text, cause));
}

Robot load_named_robot(const RobotArguments& arguments) {
  RobotFileOptions options{.srdf = arguments.srdf_path, .visual = arguments.visual};
  for (const std::string& package : arguments.packages) {
    const std::size_t sign = package.find('=');
    if (sign == 0 || sign >= package.size() - 1 || package.empty())
      refuse_robot_option("--package", package, "is not NAME=FOLDER");
    options.packages[package.substr(0, sign)] = package.substr(sign + 1);
  }
  Robot robot = load_robot(arguments.urdf_path, options);
  if (!arguments.rows_path.empty() && std::ranges::all_of(robot.links(), [](const RobotLink& link) {
        return link.shapes.empty();
      })) {
    throw Error(ErrorCode::malformed_file, arguments.urdf_path + ": it has no shapes to check");
  }
  return robot;
}

bool is_link_surface(const Compound::Part& part) {
  const Model* model = part.shape.get_if<Model>();
  return model != nullptr && !model->options().solid;
}

/// The bodies that a scene's joints join, if it has all that the robot moves by, with this prefix.
std::vector<std::size_t> bodies_of_robot(const Robot& robot, const SceneFile& scene,
                                         const std::string& prefix) {
  std::vector<std::size_t> bodies;
  for (const RobotVariable& variable : robot.variables()) {
    const bool is_floating = robot.joints()[variable.joint].type == RobotJointType::floating;
    const auto is_its = [&](const SceneFile::Joint& joint) {
      return joint.options.name == prefix + variable.name;
    };
    if (!is_floating && std::ranges::none_of(scene.joints, is_its)) return {};
  }
  for (const SceneFile::Joint& joint : scene.joints) {
    for (const std::size_t body : {joint.a.value_or(joint.b), joint.b}) {
      const auto is_its = [&](const RobotLink& link) {
        return scene.bodies[body].options.name == prefix + link.name;
      };
      if (std::ranges::any_of(robot.links(), is_its)) bodies.push_back(body);
    }
  }
  return bodies;
}

/// Takes the shapes off the first robot of a scene that has this one's names, and returns its root.
std::optional<std::size_t> take_out_robot(const Robot& robot, SceneFile& scene) {
  const std::string& root = robot.links()[robot.root()].name;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const std::string& name = scene.bodies[i].options.name;
    if (name != root && !name.ends_with('/' + root)) continue;
    const std::vector<std::size_t> bodies =
        bodies_of_robot(robot, scene, name.substr(0, name.size() - root.size()));
    if (std::ranges::count(bodies, i) == 0) continue;
    for (const std::size_t body : bodies) scene.bodies[body].has_shape = false;
    return i;
  }
  return std::nullopt;
}

RobotCheckerOptions with_base(RobotCheckerOptions options, const SceneFile& scene,
                              std::optional<std::size_t> root) {
  if (root) options.base = scene.bodies[*root].options.pose;
  return options;
}

/// The link and the bodies that have this name.
std::vector<LinkOrBody> members_named(const RobotCell& cell, const std::string& name) {
  std::vector<LinkOrBody> found;
  if (std::ranges::count(cell.robot.links(), name, &RobotLink::name) > 0) found.emplace_back(name);
  for (const Scene::Member& body : cell.checker.scene().members()) {
    if (cell.scene.name_of(body.handle.index()) == name) found.emplace_back(body.handle);
  }
  if (found.empty()) refuse_robot_option("--allow", name, "is no link or body");
  return found;
}

}  // namespace

void add_robot_options(Command& command, RobotArguments& arguments) {
  command.add_argument("URDF", arguments.urdf_path, "The robot's file");
  add_file_option(command, "--srdf", arguments.srdf_path,
                  "Its disabled pairs (default: the links on either side of each joint)");
  add_file_option(command, "--scene", arguments.scene_path, "A scene file of obstacles");
  command.add_option("--clearance", "LENGTH", "Count pairs this near as meeting (default: 0)",
                     [&arguments](const std::string& text) {
                       arguments.checker.clearance = parse_number(text);
                       if (arguments.checker.clearance < 0)
                         throw Error(ErrorCode::invalid_argument, "'" + text + "' is negative");
                     });
  command.add_repeated_option("--package", "NAME=FOLDER", arguments.packages,
                              "Where package://NAME/ is; may be repeated");
  command.add_flag("--visual", arguments.visual, "Use the visual shapes, for links that have any");
  add_json_flag(command, arguments.json);
}

void add_row_options(Command& command, RobotArguments& arguments) {
  add_robot_options(command, arguments);
  command.add_argument("ROWS", arguments.rows_path,
                       "A CSV file: joint names, and then a configuration a row");
  command.add_repeated_option("--allow", "A,B", arguments.allowed,
                              "Let two links or bodies touch; may be repeated");
  add_file_option(command, "--html", arguments.html_path,
                  "Write a 3D view of the robot, which marks what meets");
}

RobotCell::RobotCell(const RobotArguments& arguments, const std::string& output)
    : robot(load_named_robot(arguments)),
      scene(arguments.scene_path.empty() ? SceneFile() : load_scene(arguments.scene_path)),
      own_root(take_out_robot(robot, scene)),
      checker(robot, make_scene(scene), with_base(arguments.checker, scene, own_root)) {
  std::vector<std::string> inputs = robot.description().files;
  inputs.insert(inputs.end(), scene.mesh_paths.begin(), scene.mesh_paths.end());
  inputs.insert(inputs.end(), {arguments.scene_path, arguments.rows_path});
  check_output_paths({output}, inputs);
  for (const std::string& pair : arguments.allowed) {
    const std::size_t comma = pair.find(',');
    if (comma == std::string::npos)
      refuse_robot_option("--allow", pair, "is not two names, as A,B");
    const std::vector<LinkOrBody> seconds = members_named(*this, pair.substr(comma + 1));
    for (const LinkOrBody& first : members_named(*this, pair.substr(0, comma))) {
      for (const LinkOrBody& second : seconds) {
        if (first != second) checker.allow(first, second);
      }
    }
  }
}

std::string RobotCell::name_of(const RobotMember& member) const {
  return member.link ? robot.links()[*member.link].name : scene.name_of(member.body.handle.index());
}

std::string RobotCell::meeting(const RobotPair& pair) const {
  const char* verb = checker.options().clearance > 0 ? "is too near" : "meets";
  return printable(fmt::format("{} {} {}", name_of(pair.a), verb, name_of(pair.b)));
}

void RobotCell::print_notes() const {
  std::vector<std::string> unread, hollow;
  for (const RobotLink& link : robot.links()) {
    if (link.is_only_visual) unread.push_back(printable(link.name));
    if (std::ranges::any_of(link.shapes, is_link_surface)) hollow.push_back(printable(link.name));
  }
  if (own_root) {
    print_line("\nThe scene holds this robot, so it stands where {} does, and is no obstacle.",
               printable(scene.name_of(*own_root)));
  }
  if (!unread.empty()) {
    print_line("\nNot checked, for lack of collision shapes: {}. --visual takes the visual ones.",
               format_list(unread));
  }
  if (!hollow.empty())
    print_line("\nChecked as surfaces, for meshes that enclose nothing: {}.", format_list(hollow));
  const auto& disabled = robot.description().disabled_pairs;
  if (disabled && disabled->empty()) {
    print_line(
        "\nThe SRDF disables no pair, so neighbouring links are checked too. 'graze robot pairs' "
        "writes one that does.");
  }
}

RobotRows::RobotRows(const std::string& path, const Robot& robot, std::size_t least)
    : ConfigurationFile(load_configuration_file(path, robot)) {
  if (rows.size() < least) {
    throw Error(ErrorCode::malformed_file, fmt::format("{}: it has {}, and needs at least {}", path,
                                                       format_count(rows.size(), "row"), least));
  }
  for (const Configuration& row : rows) {
    joined.insert(joined.end(), row.begin(), row.end());
    within_limits.push_back(robot.is_within_limits(row));
  }
}

void RobotRows::print_notes(const Robot& robot) const {
  std::vector<std::string> held;
  held.reserve(omitted.size());
  for (const std::size_t i : omitted)
    held.push_back(fmt::format("{} at {:g}", printable(robot.variables()[i].name), rows[0][i]));
  if (!held.empty()) print_line("\nHeld still, for lack of a column: {}.", format_list(held));

  const auto first = std::find(within_limits.begin(), within_limits.end(), false);
  if (first == within_limits.end()) return;
  const Configuration& row = rows[first - within_limits.begin()];
  std::size_t i = 0;
  while (robot.variables()[i].lower <= row[i] && row[i] <= robot.variables()[i].upper) ++i;
  const RobotVariable& variable = robot.variables()[i];
  print_line("\nBeyond a joint's limits: {}. In row {}, {} is {:g}, outside {:g} to {:g}.",
             format_count(std::count(first, within_limits.end(), false), "row"),
             first - within_limits.begin() + 1, printable(variable.name), row[i], variable.lower,
             variable.upper);
}

}  // namespace graze::cli
