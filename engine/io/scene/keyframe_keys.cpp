#include "io/scene/keyframe_keys.hpp"

#include <array>

#include "io/scene/key_table.hpp"

namespace graze::detail::scene_json {
namespace {

constexpr std::array body_keyframe_keys{
    key_for<&BodyKeyframe::velocity, read_coordinates>("velocity"),
    key_for<&BodyKeyframe::angular_velocity, read_coordinates>("angular_velocity"),
    key_for<&BodyKeyframe::is_ramp, read_boolean>("ramp"),
};

constexpr std::array drive_keyframe_keys{
    key_for<&DriveKeyframe::position, read_coordinate>("position"),
    key_for<&DriveKeyframe::velocity, read_coordinate>("velocity"),
    key_for<&DriveKeyframe::is_ramp, read_boolean>("ramp"),
};

template <class Keyframe, class Keys>
std::vector<Keyframe> read_keyframe_list(const Field& list, const Keys& keys, Keyframe last) {
  std::vector<Keyframe> keyframes;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Field entry = list.item(i);
    last.is_ramp = false;
    last = read_keys(entry, keys, {"time"}, last);
    const Field time = entry.at("time");
    if (time.number() < last.time)
      time.fail_expecting("a time of at least " + json_text(last.time));
    last.time = read_coordinate(time);
    keyframes.push_back(last);
  }
  return keyframes;
}

template <class Owner, class Keys>
Json keyframe_list_json(const Owner& owner, const Keys& keys) {
  Json list = Json::array();
  auto last = start_of(owner.options);
  for (const auto& keyframe : owner.keyframes) {
    last.is_ramp = false;
    list.push_back(with_keys(Json{{"time", keyframe.time}}, keyframe, keys, last));
    last = keyframe;
  }
  read_keyframes(Field(list, "keyframes"), owner.options);
  return list;
}

}  // namespace

std::vector<BodyKeyframe> read_keyframes(const Field& list, const BodyOptions& body) {
  if (list.size() > 0 && body.type != BodyType::kinematic) {
    list.fail("only a kinematic body can have keyframes");
  }
  return read_keyframe_list(list, body_keyframe_keys, start_of(body));
}

std::vector<DriveKeyframe> read_keyframes(const Field& list, const JointOptions& joint) {
  if (list.size() > 0 && !joint.drive) list.fail("only a joint with a drive can have keyframes");
  return read_keyframe_list(list, drive_keyframe_keys, start_of(joint));
}

Json keyframes_json(const SceneFile::Body& body) {
  return keyframe_list_json(body, body_keyframe_keys);
}

Json keyframes_json(const SceneFile::Joint& joint) {
  return keyframe_list_json(joint, drive_keyframe_keys);
}

BodyKeyframe start_of(const BodyOptions& body) { return {0, body.velocity, body.angular_velocity}; }

DriveKeyframe start_of(const JointOptions& joint) {
  const Drive drive = joint.drive.value_or(Drive{});
  return {0, drive.position, drive.velocity};
}

}  // namespace graze::detail::scene_json
