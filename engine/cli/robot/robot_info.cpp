#include <array>
#include <cmath>
#include <memory>

#include "commands.hpp"
#include "common/output.hpp"
#include "common/text.hpp"
#include "robot/robot_cell.hpp"

namespace graze::cli {
namespace {

constexpr const char* robot_info_notes = R"(
A mesh that encloses nothing is a surface, and all other shapes are solid.

Examples:
  graze robot info arm.urdf
  graze robot info arm.urdf --srdf arm.srdf --package arm_description=../arm --json)";

const char* type_name(const RobotJoint& joint) {
  constexpr std::array names{"fixed", "revolute", "continuous", "prismatic", "planar", "floating"};
  return names[static_cast<std::size_t>(joint.type)];
}

bool is_mimic(const RobotJoint& joint) {
  return joint.mimic && joint.type != RobotJointType::fixed;
}

struct LinkCensus {
  LinkCensus(const Robot& robot, std::size_t link) {
    for (const Compound::Part& part : robot.links()[link].shapes) {
      const auto* model = part.shape.get_if<Model>();
      triangles += model != nullptr ? model->triangle_count() : 0;
      is_solid = is_solid && (model == nullptr || model->options().solid);
    }
    for (std::size_t other = link + 1; other < robot.links().size(); ++other) {
      if (robot.is_pair(link, other)) later_pairs.push_back(robot.links()[other].name);
    }
  }

  std::size_t triangles = 0;
  bool is_solid = true;
  std::vector<std::string> later_pairs;
};

/// JSON has no infinity.
Json limit_json(double limit) { return std::isfinite(limit) ? Json(limit) : Json(); }

Json robot_json(const Robot& robot) {
  Json all{
      {"name", robot.name()}, {"root", robot.links()[robot.root()].name}, {"reach", robot.reach()}};
  for (const char* list : {"variables", "joints", "links", "pairs", "groups", "poses"})
    all[list] = Json::array();
  for (const RobotVariable& variable : robot.variables()) all["variables"].push_back(variable.name);
  for (const RobotJoint& joint : robot.joints()) {
    Json& entry = all["joints"].emplace_back(Json{{"name", joint.name},
                                                  {"type", type_name(joint)},
                                                  {"parent", joint.parent},
                                                  {"child", joint.child}});
    if (joint.type == RobotJointType::fixed) continue;
    entry["limits"] = Json::array({limit_json(joint.lower), limit_json(joint.upper)});
    entry["max_effort"] = limit_json(joint.max_effort);
    entry["max_velocity"] = limit_json(joint.max_velocity);
    if (const auto& mimic = joint.mimic) {
      entry["mimic"] = {
          {"joint", mimic->joint}, {"multiplier", mimic->multiplier}, {"offset", mimic->offset}};
    }
  }
  for (std::size_t i = 0; i < robot.links().size(); ++i) {
    const RobotLink& link = robot.links()[i];
    const LinkCensus census(robot, i);
    all["links"].push_back({{"name", link.name},
                            {"shapes", link.shapes.size()},
                            {"triangles", census.triangles},
                            {"solid", census.is_solid},
                            {"mass", link.inertial ? link.inertial->mass : 0}});
    for (const std::string& other : census.later_pairs)
      all["pairs"].push_back(Json::array({link.name, other}));
  }
  for (const RobotGroup& group : robot.description().groups)
    all["groups"].push_back({{"name", group.name}, {"joints", group.joints}});
  for (const NamedPose& pose : robot.description().poses)
    all["poses"].push_back(
        {{"name", pose.name}, {"group", pose.group}, {"positions", pose.positions}});
  return all;
}

void print_robot_joints(const Robot& robot) {
  const auto limit = [](double value) {
    return std::isfinite(value) ? fmt::format("{:g}", value) : "";
  };
  Table table{{"joint", "type", "moves", "lower", "upper", "effort"}};
  for (const RobotJoint& joint : robot.joints()) {
    if (joint.type == RobotJointType::fixed) continue;
    const std::string type = is_mimic(joint) ? "mimics " + joint.mimic->joint : type_name(joint);
    table.push_back({printable(joint.name), printable(type), printable(joint.child),
                     limit(joint.lower), limit(joint.upper), limit(joint.max_effort)});
  }
  if (table.size() == 1) return;
  print("\n");
  print_table(table, 3);
}

void print_robot_links(const Robot& robot) {
  Table table{{"link", "shapes", "triangles", "solid", "mass"}};
  std::string pairs;
  std::size_t pair_count = 0;
  for (std::size_t i = 0; i < robot.links().size(); ++i) {
    const RobotLink& link = robot.links()[i];
    const LinkCensus census(robot, i);
    table.push_back({printable(link.name), format_count(link.shapes.size()),
                     format_count(census.triangles),
                     link.shapes.empty() ? "" : (census.is_solid ? "yes" : "no"),
                     link.inertial ? fmt::format("{:g}", link.inertial->mass) : ""});
    pair_count += census.later_pairs.size();
    if (!census.later_pairs.empty())
      pairs += "  " + printable(link.name + ": " + format_list(census.later_pairs)) + '\n';
  }
  print("\n");
  print_table(table);
  print_line("\nChecked against each other: {} of links", format_count(pair_count, "pair"));
  print(pairs);
}

template <class Item>
void print_names_of(const char* heading, const std::vector<Item>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Item& item : items) names.push_back(item.name);
  if (!names.empty()) print_line("\n{}: {}", heading, printable(format_list(names)));
}

int run_robot_info(const RobotArguments& arguments) {
  const Robot robot = RobotCell(arguments, "").robot;
  if (arguments.json) {
    print_json(robot_json(robot));
    return 0;
  }
  print_line("{}: {}, {} and {}, with a reach of {:.3g}",
             printable(robot.name().empty() ? arguments.urdf_path : robot.name()),
             format_count(robot.links().size(), "link"),
             format_count(robot.joints().size(), "joint"),
             format_count(robot.variables().size(), "variable"), robot.reach());
  print_robot_joints(robot);
  print_robot_links(robot);
  print_names_of("Groups", robot.description().groups);
  print_names_of("Poses", robot.description().poses);
  return 0;
}

}  // namespace

void define_robot_info(Command& command) {
  const auto arguments = std::make_shared<RobotArguments>();
  add_robot_options(command, *arguments);
  command.set_notes(robot_info_notes);
  command.on_run([arguments] { return run_robot_info(*arguments); });
}

}  // namespace graze::cli
