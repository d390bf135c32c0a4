#include "io/scene/scene_keys.hpp"

#include <array>
#include <limits>
#include <vector>

#include "io/scene/key_table.hpp"

namespace graze::detail::scene_json {
namespace {

/// In the order of `BodyType`.
constexpr std::array<std::string_view, 3> motion_names{"dynamic", "kinematic", "static"};

BodyType read_motion(const Field& field) {
  return static_cast<BodyType>(field.choice(motion_names));
}

Json motion_json(BodyType type) { return choice_json(type, motion_names); }

template <class Whole, Whole Least = 0, Whole Most = std::numeric_limits<Whole>::max()>
Whole read_whole(const Field& field) {
  return static_cast<Whole>(field.whole_number(Least, Most));
}

constexpr std::array world_keys{
    key_for<&WorldOptions::gravity, read_coordinates>("gravity"),
    key_for<&WorldOptions::sleeping, read_boolean>("sleeping"),
    key_for<&WorldOptions::substeps, read_whole<int, 1, 4096>>("substeps"),
    key_for<&WorldOptions::allowed_overlap, read_positive>("allowed_overlap"),
};

constexpr std::array body_keys{
    key_for<&BodyOptions::name, read_text>("name"),
    key_for<&BodyOptions::pose, read_pose>("pose"),
    key_for<&BodyOptions::type, read_motion, motion_json>("motion"),
    key_for<&BodyOptions::mass, read_positive>("mass"),
    key_for<&BodyOptions::density, read_positive>("density"),
    key_for<&BodyOptions::center_of_mass, read_coordinates>("center_of_mass"),
    key_for<&BodyOptions::inertia, read_matrix>("inertia"),
    key_for<&BodyOptions::friction, read_amount>("friction"),
    key_for<&BodyOptions::restitution, read_fraction>("restitution"),
    key_for<&BodyOptions::velocity, read_coordinates>("velocity"),
    key_for<&BodyOptions::angular_velocity, read_coordinates>("angular_velocity"),
    key_for<&BodyOptions::linear_damping, read_amount>("linear_damping"),
    key_for<&BodyOptions::angular_damping, read_amount>("angular_damping"),
    key_for<&BodyOptions::group, read_whole<std::uint32_t>>("group"),
    key_for<&BodyOptions::mask, read_whole<std::uint32_t>>("mask"),
    key_for<&BodyOptions::id, read_whole<std::uint64_t>>("id"),
    key_for<&BodyOptions::force, read_coordinates>("force"),
    key_for<&BodyOptions::torque, read_coordinates>("torque"),
    key_for<&BodyOptions::rolling_friction, read_length>("rolling_friction"),
    key_for<&BodyOptions::spinning_friction, read_length>("spinning_friction"),
    key_for<&BodyOptions::contact_stiffness, read_positive>("contact_stiffness"),
    key_for<&BodyOptions::contact_damping, read_amount>("contact_damping"),
    key_for<&BodyOptions::surface_velocity, read_coordinates>("surface_velocity"),
    key_for<&BodyOptions::is_sensor, read_boolean>("sensor"),
    key_for<&BodyOptions::allowed_overlap, read_positive>("allowed_overlap"),
};

void check_version(const Field& version) {
  if (version.number() > 1) {
    version.fail("the scene is of version " + json_text(version.value()) +
                     ", and this release reads only version 1",
                 ErrorCode::unsupported);
  }
  if (version.number() != 1) version.fail_expecting("1");
}

}  // namespace

void read_settings(const Field& root, SceneFile& scene) {
  // The version comes first, since a later one may have other keys.
  if (const auto version = root.find("version")) check_version(*version);
  scene.options = read_keys(
      root, world_keys, {"version", "shapes", "bodies", "joints", "pairs", "robots", "time_step"});
  if (const auto time_step = root.find("time_step")) scene.time_step = read_positive(*time_step);
}

BodyOptions read_body_options(const Field& body) {
  if (body.find("mass") && body.find("density")) {
    body.fail("a body takes a mass or a density, not both");
  }
  return read_keys(body, body_keys, {"shape", "keyframes"});
}

Json settings_json(const SceneFile& scene) {
  Json root;
  root["version"] = 1;
  root["time_step"] = scene.time_step;
  root = with_keys(std::move(root), scene.options, world_keys);
  SceneFile read_back;
  read_settings(Field(root), read_back);
  return root;
}

Json body_options_json(const BodyOptions& options) {
  Json body = with_keys(Json::object(), options, body_keys);
  if (options.mass) body.erase("density");
  read_body_options(Field(body));
  return body;
}

}  // namespace graze::detail::scene_json
