#include <new>

#include "base/subnormals.hpp"
#include "graze/scene_file.hpp"
#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/scene/json_parser.hpp"
#include "io/scene/scene_keys.hpp"
#include "io/scene/shape_table.hpp"

namespace graze {
namespace detail::scene_json {
namespace {

SceneFile read_scene(const Field& root, const std::filesystem::path& folder) {
  SceneFile scene;
  read_settings(root, scene);

  // Every body is checked before any tree is built, so that a slip of the pen is found at once.
  ShapeTable table(root.find("shapes"), folder);
  const Field bodies = root.at("bodies");
  std::vector<std::pair<BodyOptions, std::size_t>> entries;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Field body = bodies.item(i);
    BodyOptions options = read_body_options(body);
    entries.emplace_back(std::move(options), table.index_of(body.at("shape")));
  }
  const std::vector<Shape> shapes = table.build();
  scene.bodies.reserve(entries.size());
  for (auto& [options, shape] : entries)
    scene.bodies.push_back({shapes[shape], std::move(options)});
  scene.mesh_paths = table.mesh_paths();
  return scene;
}

}  // namespace
}  // namespace detail::scene_json

SceneFile parse_scene(std::string_view text, const std::filesystem::path& folder) {
  using namespace detail::scene_json;
  const detail::KeptSubnormals kept;
  Json root;
  parse_json(detail::utf8_text(text), root);
  return read_scene(Field(root), folder);
}

SceneFile load_scene(const std::filesystem::path& path) {
  const auto read = [&] {
    try {
      return parse_scene(detail::scene_json::json_bytes(path), path.parent_path());
    } catch (const std::bad_alloc&) {
      detail::refuse("out of memory while reading it", ErrorCode::limit_exceeded);
    }
  };
  return detail::with_place([&] { return path.string(); }, read);
}

}  // namespace graze
