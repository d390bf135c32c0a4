#include "io/robot/srdf.hpp"

#include <charconv>
#include <set>
#include <sstream>

#include "graze/robot_file.hpp"
#include "graze/scene_file.hpp"
#include "robot/model/faults.hpp"
#include "robot/model/robot_data.hpp"

namespace graze {
namespace detail {
namespace {

class SrdfReader {
 public:
  SrdfReader(const XmlFile& file, const Robot& robot)
      : file_(file), robot_(robot), tree_(RobotData::of(robot).tree) {}

  std::vector<DisabledPair> disabled_pairs() const {
    std::map<std::pair<std::string, std::string>, std::string> reasons;
    const auto key_of = [](const std::string& a, const std::string& b) {
      return a < b ? std::pair(a, b) : std::pair(b, a);
    };
    const auto pair_in = [&](pugi::xml_node element) {
      return key_of(element.attribute("link1").value(), element.attribute("link2").value());
    };
    for (const pugi::xml_node element : file_.root().children("disable_default_collisions")) {
      for (const RobotLink& link : robot_.links())
        reasons[key_of(element.attribute("link").value(), link.name)] = "Default";
    }
    for (const pugi::xml_node element : file_.root().children("enable_collisions"))
      reasons.erase(pair_in(element));
    for (const pugi::xml_node element : file_.root().children("disable_collisions"))
      reasons[pair_in(element)] = element.attribute("reason").value();

    std::vector<DisabledPair> pairs;
    for (const auto& [links, reason] : reasons) {
      const auto& [a, b] = links;
      if (a != b && tree_.link_places.contains(a) && tree_.link_places.contains(b))
        pairs.push_back({a, b, reason});
    }
    if (pairs.empty() && file_.root().child("disable_collisions"))
      refuse("it is for another robot: this one has none of its pairs of links");
    return pairs;
  }

  std::vector<RobotGroup> groups() const {
    std::vector<RobotGroup> all;
    for (const pugi::xml_node element : file_.root().children("group")) {
      const std::string name = element.attribute("name").value();
      if (name.empty() || std::ranges::count(all, name, &RobotGroup::name) > 0) continue;
      RobotGroup& group = all.emplace_back(RobotGroup{name});
      for (const std::uint32_t joint : joints_of(name))
        group.joints.push_back(robot_.joints()[joint].name);
    }
    return all;
  }

  std::vector<NamedPose> poses() const {
    std::vector<NamedPose> all;
    for (const pugi::xml_node element : file_.root().children("group_state")) {
      NamedPose& pose = all.emplace_back(
          NamedPose{element.attribute("name").value(), element.attribute("group").value()});
      for (const pugi::xml_node joint : element.children("joint"))
        file_.at(joint, [&] { add_positions(joint, pose.positions); });
    }
    return all;
  }

 private:
  /// Those of a group and of the groups in it. A link stands for the joint that carries it.
  std::set<std::uint32_t> joints_of(const std::string& name) const {
    std::set<std::uint32_t> joints;
    std::vector<std::string> groups{name};
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const pugi::xml_node group =
          file_.root().find_child_by_attribute("group", "name", groups[i].c_str());
      for (const pugi::xml_node member : group) {
        const std::string_view kind = member.name(), own = member.attribute("name").value();
        if (kind == "group" && std::ranges::count(groups, own) == 0) groups.emplace_back(own);
        if (kind == "joint") joints.insert(place_in(tree_.joint_places, own));
        if (kind == "link" && tree_.link_places.contains(own))
          joints.insert(tree_.parent_joints[place_in(tree_.link_places, own)]);
        if (kind == "chain") add_chain(member, joints);
      }
    }
    joints.erase(no_index);
    return joints;
  }

  static std::uint32_t place_in(const robot::NamePlaces& places, std::string_view name) {
    const auto found = places.find(name);
    return found != places.end() ? found->second : no_index;
  }

  /// The joints between two links, of which neither need carry the other.
  void add_chain(pugi::xml_node chain, std::set<std::uint32_t>& joints) const {
    std::set<std::uint32_t> between;
    for (const char* end : {"base_link", "tip_link"}) {
      const std::uint32_t link = place_in(tree_.link_places, chain.attribute(end).value());
      if (link == no_index) return;
      for (std::uint32_t joint = tree_.parent_joints[link]; joint != no_index;
           joint = tree_.parent_joints[tree_.joints[joint].parent]) {
        if (between.erase(joint) == 0) between.insert(joint);
      }
    }
    joints.merge(between);
  }

  void add_positions(pugi::xml_node element, JointPositions& positions) const {
    const std::uint32_t joint = place_in(tree_.joint_places, element.attribute("name").value());
    std::vector<std::string> names;
    for (const RobotVariable& variable : robot_.variables()) {
      if (variable.joint == joint) names.push_back(variable.name);
    }
    if (names.empty()) return;
    std::vector<double> values = numbers_in(element.attribute("value").value());
    if (names.size() == 6 && values.size() == 7) {
      const Eigen::Matrix3d turn =
          rotation_of_quaternion(values[6], values[3], values[4], values[5]);
      const auto [roll, pitch, yaw] =
          robot::roll_pitch_yaw(checked_placement(Pose(turn), "the turn").rotation);
      values = {values[0], values[1], values[2], roll, pitch, yaw};
    }
    // Pinocchio gives a continuous joint a cosine and a sine.
    if (robot_.joints()[joint].type == RobotJointType::continuous && values.size() == 2)
      values = {std::atan2(values[1], values[0])};
    if (values.size() != names.size()) {
      refuse(robot::named("joint", robot_.joints()[joint].name) + " has " +
             std::to_string(values.size()) + " numbers for its value");
    }
    for (std::size_t i = 0; i < names.size(); ++i) positions[names[i]] = values[i];
  }

  const XmlFile& file_;
  const Robot& robot_;
  const robot::RobotTree& tree_;
};

/// A floating joint's turn is written as a quaternion, with w last.
std::string srdf_value(std::vector<double> values) {
  if (values.size() == 6) {
    const Eigen::Quaterniond turn = Eigen::AngleAxisd(values[5], Vec3::UnitZ()) *
                                    Eigen::AngleAxisd(values[4], Vec3::UnitY()) *
                                    Eigen::AngleAxisd(values[3], Vec3::UnitX());
    values = {values[0], values[1], values[2], turn.x(), turn.y(), turn.z(), turn.w()};
  }
  std::string text;
  for (const double value : values) {
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size() - 1, value);
    if (!text.empty()) text += ' ';
    text += digits.data();
  }
  return text;
}

}  // namespace

void read_srdf(const XmlFile& file, const Robot& robot, RobotDescription& description) {
  if (file.root().child("link")) refuse("it has links, so it is a URDF and no SRDF");
  const SrdfReader reader(file, robot);
  description.disabled_pairs = reader.disabled_pairs();
  description.groups = reader.groups();
  description.poses = reader.poses();
}

}  // namespace detail

std::string srdf_text(const Robot& robot, std::span<const DisabledPair> pairs) {
  pugi::xml_document document;
  const auto add = [](pugi::xml_node parent, const char* name,
                      std::initializer_list<std::pair<const char*, std::string>> attributes) {
    pugi::xml_node element = parent.append_child(name);
    for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
    return element;
  };
  const pugi::xml_node root = add(document, "robot", {{"name", robot.name()}});
  for (const RobotGroup& group : robot.description().groups) {
    const pugi::xml_node element = add(root, "group", {{"name", group.name}});
    for (const std::string& joint : group.joints) add(element, "joint", {{"name", joint}});
  }
  for (const NamedPose& pose : robot.description().poses) {
    const pugi::xml_node element =
        add(root, "group_state", {{"name", pose.name}, {"group", pose.group}});
    const Configuration all = robot.configuration(pose.positions);
    std::map<std::size_t, std::vector<double>> joints;
    for (const auto& entry : pose.positions)
      joints[robot.variables()[robot.variable_index(entry.first)].joint];
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto joint = joints.find(robot.variables()[i].joint);
      if (joint != joints.end()) joint->second.push_back(all[i]);
    }
    for (const auto& [joint, values] : joints) {
      add(element, "joint",
          {{"name", robot.joints()[joint].name}, {"value", detail::srdf_value(values)}});
    }
  }
  for (const auto& [a, b, reason] : pairs)
    add(root, "disable_collisions", {{"link1", a}, {"link2", b}, {"reason", reason}});
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace graze
