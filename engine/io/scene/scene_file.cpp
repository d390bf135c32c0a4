#include "graze/scene_file.hpp"

#include "graze/error.hpp"
#include "io/faults.hpp"
#include "io/scene/json_field.hpp"
#include "io/scene/keyframe_keys.hpp"
#include "io/scene/scene_links.hpp"

namespace graze {
namespace {

template <class Item>
std::string name_or_place(const std::vector<Item>& items, const char* list, std::size_t index) {
  if (index < items.size() && !items[index].options.name.empty()) return items[index].options.name;
  std::string place = detail::scene_json::item_path(list, index);
  if (index >= items.size()) throw Error(ErrorCode::invalid_argument, "there is no " + place);
  return place;
}

}  // namespace

std::string SceneFile::name_of(std::size_t body) const {
  return name_or_place(bodies, "bodies", body);
}

std::string SceneFile::name_of_joint(std::size_t joint) const {
  return name_or_place(joints, "joints", joint);
}

World make_world(const SceneFile& scene) {
  World world(scene.options);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const SceneFile::Body& body = scene.bodies[i];
    BodyOptions options = body.options;
    options.name = scene.name_of(i);
    const auto add = [&] {
      if (!body.keyframes.empty()) {
        detail::with_place([&] { return "body \"" + options.name + '"'; },
                           [&] { detail::scene_json::check_keyframes(body); });
      }
      return body.has_shape ? world.add(body.shape, options) : world.add(options);
    };
    if (body.options.name.empty()) {
      add();
    } else {
      // Names may repeat, so the message also gets the body's place.
      detail::with_place([&] { return detail::scene_json::item_path("bodies", i); }, add);
    }
  }
  detail::scene_json::add_links(scene, world);
  return world;
}

Scene make_scene(const SceneFile& scene) {
  Scene result;
  std::vector<Scene::Handle> handles;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const BodyOptions& body = scene.bodies[i].options;
    const bool has_shape = scene.bodies[i].has_shape;
    const Shape shape = has_shape ? scene.bodies[i].shape : Sphere(0);
    const SceneBodyOptions options{.id = body.id,
                                   .is_static = body.type == BodyType::fixed,
                                   .group = has_shape ? body.group : 0,
                                   .mask = body.mask};
    detail::with_place([&] { return scene.name_of(i); },
                       [&] { handles.push_back(result.add(shape, body.pose, options)); });
  }
  detail::scene_json::ignore_pairs(scene, handles, result);
  return result;
}

Eigen::Matrix3d rotation_of_quaternion(double w, double x, double y, double z) {
  Eigen::Quaterniond turn(w, x, y, z);
  if (!turn.coeffs().allFinite())
    throw Error(ErrorCode::invalid_pose, "a quaternion is not finite");
  const double largest = turn.coeffs().cwiseAbs().maxCoeff();
  if (largest == 0) throw Error(ErrorCode::invalid_pose, "a zero quaternion is not a rotation");
  turn.coeffs() /= largest;
  // Dividing by the squared norm takes no root, so quarter turns come out exact, and faces that
  // should be flush are.
  const Eigen::Matrix3d identity = Eigen::Matrix3d::Identity();
  return identity + (turn.toRotationMatrix() - identity) / turn.squaredNorm();
}

}  // namespace graze
