#include "common/scene_json.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <system_error>

#include "common/json_parser.hpp"
#include "common/parallel_map.hpp"
#include "common/shape_json.hpp"
#include "common/text.hpp"
#include "graze/io.hpp"

namespace graze::cli {
namespace {

constexpr std::size_t largest_scene_bytes = std::size_t{256} << 20;
constexpr std::size_t most_copied_triangles = 20'000'000;

std::string scene_text(const std::string& path) {
  const auto refuse = [] {
    throw Error(ErrorCode::unreadable_file,
                "cannot read the file: " + std::generic_category().message(errno));
  };
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) refuse();
  std::string text;
  std::array<char, 1 << 16> buffer;
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    if (text.size() + count > largest_scene_bytes) {
      throw Error(ErrorCode::limit_exceeded,
                  fmt::format("the scene is larger than {} MiB; put large meshes in files of "
                              "their own",
                              largest_scene_bytes >> 20));
    }
    text.append(buffer.data(), count);
  }
  if (std::ferror(file.get()) != 0) refuse();
  if (text.empty()) throw_at("", "the file is empty");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw_at("", "the file is UTF-16 text; save it as UTF-8");
  }
  return text;
}

void check_version(const Field& version) {
  if (version.number() > 1) {
    version.fail(fmt::format("the scene is of version {}, and this program reads only version 1",
                             version.number()));
  }
  if (version.number() != 1) version.fail_expecting("1");
}

double read_positive(const Field& field) {
  if (field.number() <= 0) field.fail_expecting("a number above 0");
  return read_coordinate(field);
}

BodyType read_motion(const Field& field) {
  if (field.text() == "dynamic") return BodyType::dynamic;
  if (field.text() == "static") return BodyType::fixed;
  if (field.text() == "kinematic") return BodyType::kinematic;
  field.fail_expecting("dynamic, static or kinematic");
}

/// Numbers the distinct shapes of a scene, so that each is built once.
class ShapeList {
 public:
  ShapeList(const std::optional<Field>& named_shapes, const std::filesystem::path& folder)
      : folder_(folder), files_(folder) {
    if (!named_shapes) return;
    for (const auto& [name, shape] : named_shapes->entries()) by_name_.emplace(name, add(shape));
  }

  std::size_t index_of(const Field& shape) {
    if (shape.value().is_string()) {
      const auto named = by_name_.find(shape.text());
      if (named != by_name_.end()) return named->second;
      shape.fail("there is no " + shortened(json_text(shape.value())) + " in shapes");
    }
    if (!shape.value().is_object()) shape.fail_expecting("a shape, or the name of one");
    const auto [entry, is_new] = by_text_.try_emplace(json_text(shape.value()));
    if (is_new) entry->second = add(shape);
    return entry->second;
  }

  void build(SceneFile& scene) {
    check_copies();
    scene.shapes =
        parallel_map(fields_.size(), [&](std::size_t i) { return read_shape(fields_[i], files_); });
    for (const Field& shape : fields_) {
      if (const auto file = shape.find("file")) scene.mesh_paths.push_back(folder_ / file->text());
    }
  }

 private:
  std::size_t add(const Field& shape) {
    if (const auto key = model_key_of(shape, files_)) {
      const auto [entry, is_new] = by_model_.emplace(*key, fields_.size());
      if (!is_new) return entry->second;
    }
    fields_.push_back(shape);
    return fields_.size() - 1;
  }

  /// Each scale and solidity of a mesh file is a model of its own.
  void check_copies() const {
    std::map<std::filesystem::path, std::size_t> variants;
    for (const auto& model : by_model_) ++variants[model.first.path];
    std::size_t copied = 0;
    for (const auto& [path, count] : variants) {
      try {
        if (count > 1) copied += (count - 1) * load_mesh(path).triangles.size();
      } catch (const Error&) {
        continue;  // Building the shape finds it again, and knows the key's path.
      }
      if (copied <= most_copied_triangles) continue;
      throw Error(
          ErrorCode::limit_exceeded,
          fmt::format("{} is used at {} scales, and such copies may add at most {} triangles",
                      path.string(), format_count(count), format_count(most_copied_triangles)));
    }
  }

  std::filesystem::path folder_;
  ModelFiles files_;
  std::vector<Field> fields_;
  std::map<std::string, std::size_t> by_name_, by_text_;
  std::map<ModelFiles::Key, std::size_t> by_model_;
};

void read_material(const Field& body, BodyEntry& entry) {
  if (const auto mass = body.find("mass")) {
    if (body.find("density")) body.fail("a body takes a mass or a density, not both");
    entry.mass = read_positive(*mass);
  }
  if (const auto density = body.find("density")) entry.density = read_positive(*density);
  if (const auto friction = body.find("friction")) {
    if (friction->number() < 0) friction->fail_expecting("a number of at least 0");
    entry.friction = read_coordinate(*friction);
  }
  if (const auto restitution = body.find("restitution")) {
    entry.restitution = restitution->number();
    if (entry.restitution < 0 || entry.restitution > 1) {
      restitution->fail_expecting("a number from 0 to 1");
    }
  }
}

BodyEntry read_body_entry(const Field& body, std::size_t index, ShapeList& shapes) {
  body.allow_only({"name", "shape", "pose", "motion", "mass", "density", "friction", "restitution",
                   "velocity", "angular_velocity"});
  BodyEntry entry;
  if (const auto name = body.find("name")) entry.name = name->text();
  if (entry.name.empty()) entry.name = item_path("bodies", index);
  entry.shape = shapes.index_of(body.at("shape"));
  if (const auto pose = body.find("pose")) entry.pose = read_pose(*pose);
  if (const auto motion = body.find("motion")) entry.motion = read_motion(*motion);
  read_material(body, entry);
  if (const auto velocity = body.find("velocity")) entry.velocity = read_coordinates(*velocity);
  if (const auto spin = body.find("angular_velocity")) {
    entry.angular_velocity = read_coordinates(*spin);
  }
  return entry;
}

SceneFile read_scene(const Field& root, const std::filesystem::path& folder) {
  // First, since a later version may have other keys.
  if (const auto version = root.find("version")) check_version(*version);
  root.allow_only({"version", "gravity", "time_step", "sleeping", "shapes", "bodies"});
  SceneFile scene;
  if (const auto gravity = root.find("gravity")) scene.gravity = read_coordinates(*gravity);
  if (const auto time_step = root.find("time_step")) scene.time_step = read_positive(*time_step);
  if (const auto sleeping = root.find("sleeping")) scene.sleeping = sleeping->boolean();

  ShapeList shapes(root.find("shapes"), folder);
  const Field bodies = root.at("bodies");
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    scene.bodies.push_back(read_body_entry(bodies.item(i), i, shapes));
  }
  shapes.build(scene);
  return scene;
}

}  // namespace

SceneFile parse_scene(std::string_view text, const std::filesystem::path& folder) {
  Json root;
  parse_json(text, root);
  return read_scene(Field(root), folder);
}

SceneFile read_scene_file(const std::string& path) {
  try {
    return parse_scene(scene_text(path), std::filesystem::path(path).parent_path());
  } catch (const Error& error) {
    throw Error(error.code(), path + ": " + error.what());
  }
}

}  // namespace graze::cli
