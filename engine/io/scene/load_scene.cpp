#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <new>
#include <system_error>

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

/// Unlike a mesh file, a scene may come through a pipe, so its size is not known beforehand.
std::string scene_bytes(const std::filesystem::path& path) {
  const auto refuse_for_errno = [] {
    refuse("cannot read the file: " + std::generic_category().message(errno),
           ErrorCode::unreadable_file);
  };
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) refuse_for_errno();
  std::string bytes;
  std::array<char, 1 << 14> buffer;
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    if (bytes.size() + count > largest_scene_bytes) {
      refuse("the scene is larger than " + std::to_string(largest_scene_bytes >> 20) +
                 " MiB; put large meshes in files of their own",
             ErrorCode::limit_exceeded);
    }
    bytes.append(buffer.data(), count);
  }
  if (std::ferror(file.get()) != 0) refuse_for_errno();
  if (bytes.empty()) refuse("the file is empty");
  return bytes;
}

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
      return parse_scene(detail::scene_json::scene_bytes(path), path.parent_path());
    } catch (const std::bad_alloc&) {
      detail::refuse("out of memory while reading it", ErrorCode::limit_exceeded);
    }
  };
  return detail::with_place([&] { return path.string(); }, read);
}

}  // namespace graze
