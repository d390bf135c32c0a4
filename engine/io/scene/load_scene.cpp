#include <new>

#include "base/subnormals.hpp"
#include "graze/scene_file.hpp"
#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/scene/joint_keys.hpp"
#include "io/scene/json_parser.hpp"
#include "io/scene/keyframe_keys.hpp"
#include "io/scene/robot_keys.hpp"
#include "io/scene/scene_keys.hpp"
#include "io/scene/scene_links.hpp"
#include "io/scene/shape_table.hpp"

namespace graze {
namespace detail::scene_json {
namespace {

/// The scene holds those of its robots so far. The file's own go first, so that they keep their
/// places.
void read_links(const Field& root, SceneFile& scene) {
  const NameIndex bodies = NameIndex::of("bodies", scene.bodies);
  if (const auto joints = root.find("joints")) {
    for (SceneFile::Joint& joint : scene.joints) {
      if (joint.follows) joint.follows->joint += joints->size();
    }
    const std::vector<SceneFile::Joint> own = read_joints(*joints, bodies, scene.joints);
    scene.joints.insert(scene.joints.begin(), own.begin(), own.end());
  }
  if (const auto pairs = root.find("pairs")) {
    std::vector<SceneFile::Pair> own;
    for (std::size_t i = 0; i < pairs->size(); ++i) {
      const SceneFile::Pair& pair = own.emplace_back(read_pair(pairs->item(i), bodies));
      std::erase_if(scene.pairs, [&](const SceneFile::Pair& ignored) {
        return std::minmax(ignored.a, ignored.b) == std::minmax(pair.a, pair.b);
      });
    }
    scene.pairs.insert(scene.pairs.begin(), own.begin(), own.end());
  }
  try {
    check_links(scene);
  } catch (const Error& error) {
    refuse(error.what());  // Here the fault lies in a file, and not in an argument.
  }
}

SceneFile read_scene(const Field& root, const std::filesystem::path& folder) {
  SceneFile scene;
  read_settings(root, scene);

  // Everything is checked before any tree is built, so that a slip of the pen is found at once.
  ShapeTable table(root.find("shapes"), folder);
  const std::optional<Field> robots = root.find("robots");
  const Json no_bodies = Json::array();
  const Field bodies = robots && !root.find("bodies") ? Field(no_bodies) : root.at("bodies");
  const Shape no_shape = Sphere(0);
  std::vector<std::size_t> shape_indices(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Field entry = bodies.item(i);
    SceneFile::Body body{no_shape, read_body_options(entry), entry.find("shape").has_value()};
    if (body.has_shape) shape_indices[i] = table.index_of(entry.at("shape"));
    if (!body.has_shape && !can_lack_shape(body.options)) {
      throw_at(member_path(item_path("bodies", i), "shape"),
               "the key is missing, and without it a dynamic body needs a mass and an inertia");
    }
    if (const auto list = entry.find("keyframes")) {
      body.keyframes = read_keyframes(*list, body.options);
    }
    scene.bodies.push_back(std::move(body));
  }
  for (std::size_t i = 0; robots && i < robots->size(); ++i) {
    read_robot(robots->item(i), folder, scene);
  }
  read_links(root, scene);

  const std::vector<Shape> shapes = table.build();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (scene.bodies[i].has_shape) scene.bodies[i].shape = shapes[shape_indices[i]];
  }
  const std::vector<std::filesystem::path> paths = table.mesh_paths();
  scene.mesh_paths.insert(scene.mesh_paths.begin(), paths.begin(), paths.end());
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
