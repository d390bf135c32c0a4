#include <map>
#include <string>
#include <vector>

#include "base/subnormals.hpp"
#include "graze/scene_file.hpp"
#include "io/faults.hpp"
#include "io/scene/joint_keys.hpp"
#include "io/scene/json_parser.hpp"
#include "io/scene/keyframe_keys.hpp"
#include "io/scene/replace_file.hpp"
#include "io/scene/scene_keys.hpp"
#include "io/scene/scene_links.hpp"
#include "io/scene/shape_json.hpp"
#include "shape/shape_view.hpp"

namespace graze {
namespace detail::scene_json {
namespace {

/// The data that copies of a large shape share, even where two `Shape`s were made from it. It is
/// null for a shape that is only a few numbers.
const void* shared_data_of(const Shape& shape) {
  switch (shape.type()) {
    case ShapeType::model:
      return &shape.get_if<Model>()->options();
    case ShapeType::convex_hull:
      return &shape.get_if<ConvexHull>()->triangles();
    case ShapeType::compound:
    case ShapeType::point_cloud:
    case ShapeType::voxels:
    case ShapeType::height_field:
      return ShapeView(shape).composite();
    case ShapeType::sphere:
    case ShapeType::box:
    case ShapeType::capsule:
    case ShapeType::cylinder:
    case ShapeType::cone:
    case ShapeType::ellipsoid:
    case ShapeType::support_shape:
    case ShapeType::half_space:
      break;
  }
  return nullptr;
}

/// Writes a line for each body, joint, pair and large shape. Those shapes get names, so that they
/// stay shared and compounds do not nest in the text.
class SceneWriter {
 public:
  explicit SceneWriter(const SceneFile& scene) : settings_(json_text(settings_json(scene))) {
    settings_.pop_back();
  }

  void add_body(const SceneFile::Body& body) {
    Json entry = body_options_json(body.options);
    if (body.has_shape) {
      entry["shape"] = reference_to(body.shape);
    } else if (!can_lack_shape(body.options)) {
      refuse("it is dynamic and has no shape, so it needs a mass and an inertia");
    }
    if (!body.keyframes.empty()) entry["keyframes"] = keyframes_json(body);
    add_entry(entry, bodies_);
  }

  void add_joint(const Json& entry) { add_entry(entry, joints_); }
  void add_pair(const Json& entry) { add_entry(entry, pairs_); }

  std::string text() const {
    std::string text = settings_ + ",\n\"shapes\":{" + shapes_ + "},\n\"bodies\":[" + bodies_ + "]";
    // A scene that has none can be read by releases that do not know these keys.
    if (!joints_.empty()) text += ",\n\"joints\":[" + joints_ + "]";
    if (!pairs_.empty()) text += ",\n\"pairs\":[" + pairs_ + "]";
    return text + "}\n";
  }

 private:
  void add_entry(const Json& entry, std::string& list) {
    try {
      add_line(entry.dump(), list);
    } catch (const Json::type_error&) {
      refuse("its name is not UTF-8", ErrorCode::invalid_argument);
    }
  }

  Json reference_to(const Shape& shape) {
    const void* data = shared_data_of(shape);
    if (const auto known = names_.find(data); known != names_.end()) return known->second;
    Json form = shape_json(shape, [this](const Shape& part) { return reference_to(part); });
    if (data == nullptr) return form;
    const std::string name = Field(form).at("type").text() + std::to_string(names_.size() + 1);
    add_line('"' + name + "\":" + json_text(form), shapes_);
    return names_[data] = name;
  }

  void add_line(const std::string& line, std::string& list) {
    list += list.empty() ? "\n " : ",\n ";
    list += line;
    constexpr std::size_t frame_bytes = 64;  // More than `text` adds.
    const std::size_t lists = shapes_.size() + bodies_.size() + joints_.size() + pairs_.size();
    if (settings_.size() + lists + frame_bytes > largest_json_bytes) {
      refuse("it takes the scene past " + std::to_string(largest_json_bytes >> 20) +
                 " MiB, the most that a file may hold",
             ErrorCode::limit_exceeded);
    }
  }

  std::string settings_;  // An object without its closing brace.
  std::string shapes_, bodies_, joints_, pairs_;
  std::map<const void*, std::string> names_;
};

/// Such as `bodies[3]: body "lid"`.
std::string named_place(const char* list, std::size_t index, const char* kind,
                        const std::string& name) {
  const std::string place = item_path(list, index);
  return name.empty() ? place : place + ": " + kind + " " + shortened(json_text(name));
}

std::string scene_text(const SceneFile& scene) {
  SceneWriter writer(scene);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const SceneFile::Body& body = scene.bodies[i];
    with_place([&] { return named_place("bodies", i, "body", body.options.name); },
               [&] { writer.add_body(body); });
  }
  check_links(scene);
  const NameIndex bodies = NameIndex::of("bodies", scene.bodies);
  const NameIndex joints = NameIndex::of("joints", scene.joints);
  for (std::size_t i = 0; i < scene.joints.size(); ++i) {
    const SceneFile::Joint& joint = scene.joints[i];
    with_place([&] { return named_place("joints", i, "joint", joint.options.name); },
               [&] { writer.add_joint(joint_json(joint, bodies, joints)); });
  }
  for (std::size_t i = 0; i < scene.pairs.size(); ++i) {
    with_place([&] { return item_path("pairs", i); },
               [&] { writer.add_pair(pair_json(scene.pairs[i], bodies)); });
  }
  return writer.text();
}

}  // namespace
}  // namespace detail::scene_json

void save_scene(const std::filesystem::path& path, const SceneFile& scene) {
  const detail::KeptSubnormals kept;
  try {
    detail::replace_file(path, detail::scene_json::scene_text(scene));
  } catch (const Error& error) {
    // The checks are the reader's, but here the fault lies in the argument and not in a file.
    const bool is_bad_value = error.code() == ErrorCode::malformed_file;
    throw Error(is_bad_value ? ErrorCode::invalid_argument : error.code(),
                "cannot write " + path.string() + ": " + error.what());
  }
}

}  // namespace graze
