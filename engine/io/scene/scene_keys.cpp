#include "io/scene/scene_keys.hpp"

#include <array>
#include <limits>
#include <vector>

#include "io/scene/value_json.hpp"

namespace graze::detail::scene_json {
namespace {

/// In the order of `BodyType`.
constexpr std::array<std::string_view, 3> motion_names{"dynamic", "kinematic", "static"};

std::string read_text(const Field& field) { return field.text(); }

bool read_boolean(const Field& field) { return field.boolean(); }

BodyType read_motion(const Field& field) {
  return static_cast<BodyType>(field.choice(motion_names));
}

double read_positive(const Field& field) {
  if (field.number() <= 0) field.fail_expecting("a number above 0");
  return read_coordinate(field);
}

double read_amount(const Field& field) {
  if (field.number() < 0) field.fail_expecting("a number of at least 0");
  return read_coordinate(field);
}

double read_fraction(const Field& field) {
  if (field.number() < 0 || field.number() > 1) field.fail_expecting("a number from 0 to 1");
  return field.number();
}

template <class Whole, Whole Least = 0, Whole Most = std::numeric_limits<Whole>::max()>
Whole read_whole(const Field& field) {
  return static_cast<Whole>(field.whole_number(Least, Most));
}

template <class Plain>
Json value_json(const Plain& value) {
  return value;
}
Json value_json(const Vec3& vector) { return vector_json(vector); }
Json value_json(const Eigen::Matrix3d& matrix) { return matrix_json(matrix); }
Json value_json(const StoredPose& pose) { return pose_json(pose); }
Json value_json(BodyType type) {
  const auto index = static_cast<std::size_t>(type);
  return std::string(index < motion_names.size() ? motion_names[index] : "unknown");
}
template <class Value>
Json value_json(const std::optional<Value>& value) {
  return value ? value_json(*value) : Json();
}

template <class Record>
struct Key {
  std::string_view name;
  void (*read)(const Field&, Record&);
  Json (*write)(const Record&);
};

/// The key whose value `Read` turns into a record's `Member`.
template <class Record, auto Member, auto Read>
constexpr Key<Record> key_for(std::string_view name) {
  return {name, [](const Field& field, Record& record) { record.*Member = Read(field); },
          [](const Record& record) { return value_json(record.*Member); }};
}

template <auto Member, auto Read>
constexpr auto world_key = key_for<WorldOptions, Member, Read>;
template <auto Member, auto Read>
constexpr auto body_key = key_for<BodyOptions, Member, Read>;

constexpr std::array world_keys{
    world_key<&WorldOptions::gravity, read_coordinates>("gravity"),
    world_key<&WorldOptions::sleeping, read_boolean>("sleeping"),
    world_key<&WorldOptions::substeps, read_whole<int, 1, 4096>>("substeps"),
};

constexpr std::array body_keys{
    body_key<&BodyOptions::name, read_text>("name"),
    body_key<&BodyOptions::pose, read_pose>("pose"),
    body_key<&BodyOptions::type, read_motion>("motion"),
    body_key<&BodyOptions::mass, read_positive>("mass"),
    body_key<&BodyOptions::density, read_positive>("density"),
    body_key<&BodyOptions::center_of_mass, read_coordinates>("center_of_mass"),
    body_key<&BodyOptions::inertia, read_matrix>("inertia"),
    body_key<&BodyOptions::friction, read_amount>("friction"),
    body_key<&BodyOptions::restitution, read_fraction>("restitution"),
    body_key<&BodyOptions::velocity, read_coordinates>("velocity"),
    body_key<&BodyOptions::angular_velocity, read_coordinates>("angular_velocity"),
    body_key<&BodyOptions::linear_damping, read_amount>("linear_damping"),
    body_key<&BodyOptions::angular_damping, read_amount>("angular_damping"),
    body_key<&BodyOptions::group, read_whole<std::uint32_t>>("group"),
    body_key<&BodyOptions::mask, read_whole<std::uint32_t>>("mask"),
    body_key<&BodyOptions::id, read_whole<std::uint64_t>>("id"),
};

/// The object may also have the `allowed` keys, which the caller reads.
template <class Record, std::size_t Count>
Record read_keys(const Field& object, const std::array<Key<Record>, Count>& keys,
                 std::vector<std::string_view> allowed) {
  for (const Key<Record>& key : keys) allowed.push_back(key.name);
  object.allow_only(allowed);
  Record record;
  for (const Key<Record>& key : keys) {
    if (const auto field = object.find(std::string(key.name))) key.read(*field, record);
  }
  return record;
}

template <class Record, std::size_t Count>
void write_keys(const Record& record, const std::array<Key<Record>, Count>& keys, Json& object) {
  const Record defaults;
  for (const Key<Record>& key : keys) {
    Json value = key.write(record);
    // A number that is not finite would be written as null, which is how no value looks too.
    const Json usual = key.write(defaults);
    if (value.type() == usual.type() && is_same_json(value, usual)) continue;
    object[std::string(key.name)] = std::move(value);
  }
}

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
  scene.options = read_keys(root, world_keys, {"version", "shapes", "bodies", "time_step"});
  if (const auto time_step = root.find("time_step")) scene.time_step = read_positive(*time_step);
}

BodyOptions read_body_options(const Field& body) {
  if (body.find("mass") && body.find("density")) {
    body.fail("a body takes a mass or a density, not both");
  }
  return read_keys(body, body_keys, {"shape"});
}

Json settings_json(const SceneFile& scene) {
  Json root;
  root["version"] = 1;
  root["time_step"] = scene.time_step;
  write_keys(scene.options, world_keys, root);
  SceneFile read_back;
  read_settings(Field(root), read_back);
  return root;
}

Json body_options_json(const BodyOptions& options) {
  Json body = Json::object();
  write_keys(options, body_keys, body);
  if (options.mass) body.erase("density");
  read_body_options(Field(body));
  return body;
}

}  // namespace graze::detail::scene_json
