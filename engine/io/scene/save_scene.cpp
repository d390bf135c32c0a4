#include <map>
#include <string>
#include <vector>

#include "base/subnormals.hpp"
#include "graze/scene_file.hpp"
#include "io/faults.hpp"
#include "io/scene/json_parser.hpp"
#include "io/scene/replace_file.hpp"
#include "io/scene/scene_keys.hpp"
#include "io/scene/shape_json.hpp"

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
      return &shape.get_if<Compound>()->parts();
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

/// Writes a line for each body, and for each large shape. Those shapes get names, so that they stay
/// shared and compounds do not nest in the text.
class SceneWriter {
 public:
  explicit SceneWriter(const SceneFile& scene) : settings_(json_text(settings_json(scene))) {
    settings_.pop_back();
  }

  void add_body(const SceneFile::Body& body) {
    Json entry = body_options_json(body.options);
    entry["shape"] = reference_to(body.shape);
    try {
      add_line(entry.dump(), bodies_);
    } catch (const Json::type_error&) {
      refuse("its name is not UTF-8", ErrorCode::invalid_argument);
    }
  }

  std::string text() const {
    return settings_ + ",\n\"shapes\":{" + shapes_ + "},\n\"bodies\":[" + bodies_ + "]}\n";
  }

 private:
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
    constexpr std::size_t frame_bytes = 32;  // More than `text` adds.
    if (settings_.size() + shapes_.size() + bodies_.size() + frame_bytes > largest_json_bytes) {
      refuse("it takes the scene past " + std::to_string(largest_json_bytes >> 20) +
                 " MiB, the most that a file may hold",
             ErrorCode::limit_exceeded);
    }
  }

  std::string settings_;  // An object without its closing brace.
  std::string shapes_, bodies_;
  std::map<const void*, std::string> names_;
};

std::string scene_text(const SceneFile& scene) {
  SceneWriter writer(scene);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const std::string& name = scene.bodies[i].options.name;
    const auto place = [&] {
      return item_path("bodies", i) + (name.empty() ? "" : ": body " + shortened(json_text(name)));
    };
    with_place(place, [&] { writer.add_body(scene.bodies[i]); });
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
