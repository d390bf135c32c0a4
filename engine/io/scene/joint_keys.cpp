#include "io/scene/joint_keys.hpp"

#include <array>

#include "io/faults.hpp"
#include "io/scene/key_table.hpp"
#include "io/scene/keyframe_keys.hpp"

namespace graze::detail::scene_json {
namespace {

/// In the order of `JointType`.
constexpr std::array<std::string_view, 5> joint_type_names{"fixed", "hinge", "slider", "ball",
                                                           "distance"};

constexpr std::array drive_keys{
    key_for<&Drive::position, read_coordinate>("position"),
    key_for<&Drive::velocity, read_coordinate>("velocity"),
    key_for<&Drive::stiffness, read_amount>("stiffness"),
    key_for<&Drive::damping, read_amount>("damping"),
    key_for<&Drive::max_force, read_amount>("max_force"),
};

constexpr std::array frame_keys{
    key_for<&JointFrames::a, read_pose>("a"),
    key_for<&JointFrames::b, read_pose>("b"),
};

constexpr std::array leader_keys{
    key_for<&SceneFile::Leader::ratio, read_coordinate>("ratio"),
    key_for<&SceneFile::Leader::offset, read_coordinate>("offset"),
};

constexpr std::array material_keys{
    key_for<&ContactMaterial::friction, read_amount>("friction"),
    key_for<&ContactMaterial::restitution, read_fraction>("restitution"),
    key_for<&ContactMaterial::rolling_friction, read_length>("rolling_friction"),
    key_for<&ContactMaterial::spinning_friction, read_length>("spinning_friction"),
    key_for<&ContactMaterial::stiffness, read_positive>("stiffness"),
    key_for<&ContactMaterial::damping, read_amount>("damping"),
};

Drive read_drive(const Field& drive) { return read_keys(drive, drive_keys); }

Json drive_json(const std::optional<Drive>& drive) {
  return drive ? with_keys(Json::object(), *drive, drive_keys) : Json();
}

JointFrames read_frames(const Field& frames) { return read_keys(frames, frame_keys); }

Json frames_json(const std::optional<JointFrames>& frames) {
  return frames ? with_keys(Json::object(), *frames, frame_keys) : Json();
}

/// JSON has no infinity, so an open end is null.
JointLimits read_limits(const Field& ends) {
  ends.expect_list_of(2, "numbers");
  JointLimits limits;
  if (!ends.item(0).value().is_null()) limits.lower = read_coordinate(ends.item(0));
  if (!ends.item(1).value().is_null()) limits.upper = read_coordinate(ends.item(1));
  return limits;
}

Json limits_json(const std::optional<JointLimits>& limits) {
  if (!limits) return {};
  const JointLimits open;
  return Json::array_t{limits->lower == open.lower ? Json() : Json(limits->lower),
                       limits->upper == open.upper ? Json() : Json(limits->upper)};
}

constexpr std::array joint_keys{
    key_for<&JointOptions::name, read_text>("name"),
    key_for<&JointOptions::anchor, read_coordinates>("anchor"),
    key_for<&JointOptions::axis, read_coordinates>("axis"),
    key_for<&JointOptions::anchor_b, read_coordinates>("anchor_b"),
    key_for<&JointOptions::frames, read_frames, frames_json>("frames"),
    key_for<&JointOptions::limits, read_limits, limits_json>("limits"),
    key_for<&JointOptions::drive, read_drive, drive_json>("drive"),
    key_for<&JointOptions::friction, read_amount>("friction"),
    key_for<&JointOptions::collide, read_boolean>("collide"),
    key_for<&JointOptions::break_force, read_amount>("break_force"),
    key_for<&JointOptions::break_torque, read_amount>("break_torque"),
    key_for<&JointOptions::damping, read_amount>("damping"),
    key_for<&JointOptions::start, read_coordinate>("start"),
};

SceneFile::Joint read_joint(const Field& entry, const NameIndex& bodies, const NameIndex& joints) {
  SceneFile::Joint joint;
  joint.options = read_keys(entry, joint_keys, {"type", "a", "b", "follows", "keyframes"});
  joint.options.type = static_cast<JointType>(entry.at("type").choice(joint_type_names));
  if (entry.find("frames") &&
      (entry.find("anchor") || entry.find("axis") || entry.find("anchor_b"))) {
    entry.fail("a joint takes frames, or anchors and an axis, not both");
  }
  if (const auto a = entry.find("a")) joint.a = bodies.place_of(*a);
  joint.b = bodies.place_of(entry.at("b"));
  if (const auto follows = entry.find("follows")) {
    joint.follows = read_keys(*follows, leader_keys, {"joint"});
    joint.follows->joint = joints.place_of(follows->at("joint"));
  }
  if (const auto list = entry.find("keyframes")) {
    joint.keyframes = read_keyframes(*list, joint.options);
  }
  return joint;
}

}  // namespace

std::vector<SceneFile::Joint> read_joints(const Field& list, const NameIndex& bodies,
                                          const std::vector<SceneFile::Joint>& later) {
  // The names come first, since a joint may follow a later one.
  std::vector<std::string> names;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const auto name = list.item(i).find("name");
    names.push_back(name ? name->text() : "");
  }
  for (const SceneFile::Joint& joint : later) names.push_back(joint.options.name);
  const NameIndex index("joints", names);
  std::vector<SceneFile::Joint> joints;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const auto read = [&] { return read_joint(list.item(i), bodies, index); };
    const auto who = [&] { return "joint " + shortened(json_text(names[i])); };
    joints.push_back(names[i].empty() ? read() : with_place(who, read));
  }
  return joints;
}

SceneFile::Pair read_pair(const Field& pair, const NameIndex& bodies) {
  pair.allow_only({"a", "b", "material", "ignore"});
  SceneFile::Pair result{bodies.place_of(pair.at("a")), bodies.place_of(pair.at("b"))};
  const auto material = pair.find("material"), ignore = pair.find("ignore");
  if (material.has_value() == (ignore && ignore->boolean())) {
    pair.fail(R"(a pair takes either a material or "ignore": true)");
  }
  if (material) result.material = read_keys(*material, material_keys);
  return result;
}

Json joint_json(const SceneFile::Joint& joint, const NameIndex& bodies, const NameIndex& joints) {
  Json entry{{"type", choice_json(joint.options.type, joint_type_names)}};
  if (joint.a) entry["a"] = bodies.reference_to(*joint.a);
  entry["b"] = bodies.reference_to(joint.b);
  entry = with_keys(std::move(entry), joint.options, joint_keys);
  if (joint.options.frames) {
    for (const char* unused : {"anchor", "axis", "anchor_b"}) entry.erase(unused);
  }
  if (joint.follows) {
    const Json leader{{"joint", joints.reference_to(joint.follows->joint)}};
    entry["follows"] = with_keys(leader, *joint.follows, leader_keys);
  }
  if (!joint.keyframes.empty()) entry["keyframes"] = keyframes_json(joint);
  read_joint(Field(entry), bodies, joints);
  return entry;
}

Json pair_json(const SceneFile::Pair& pair, const NameIndex& bodies) {
  Json entry{{"a", bodies.reference_to(pair.a)}, {"b", bodies.reference_to(pair.b)}};
  if (pair.material) {
    entry["material"] = with_keys(Json::object(), *pair.material, material_keys);
  } else {
    entry["ignore"] = true;
  }
  read_pair(Field(entry), bodies);
  return entry;
}

}  // namespace graze::detail::scene_json
