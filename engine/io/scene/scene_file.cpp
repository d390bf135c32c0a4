#include "graze/scene_file.hpp"

#include "graze/error.hpp"
#include "io/faults.hpp"
#include "io/scene/json_field.hpp"

namespace graze {

std::string SceneFile::name_of(std::size_t body) const {
  std::string place = detail::scene_json::item_path("bodies", body);
  if (body >= bodies.size()) throw Error(ErrorCode::invalid_argument, "there is no " + place);
  const std::string& name = bodies[body].options.name;
  return name.empty() ? place : name;
}

World make_world(const SceneFile& scene) {
  World world(scene.options);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const SceneFile::Body& body = scene.bodies[i];
    BodyOptions options = body.options;
    options.name = scene.name_of(i);
    const auto add = [&] { world.add(body.shape, options); };
    if (body.options.name.empty()) {
      add();
    } else {
      // Names may repeat, so the message also gets the body's place.
      detail::with_place([&] { return detail::scene_json::item_path("bodies", i); }, add);
    }
  }
  return world;
}

Scene make_scene(const SceneFile& scene) {
  Scene result;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const BodyOptions& body = scene.bodies[i].options;
    const SceneBodyOptions options{.id = body.id,
                                   .is_static = body.type == BodyType::fixed,
                                   .group = body.group,
                                   .mask = body.mask};
    detail::with_place([&] { return scene.name_of(i); },
                       [&] { result.add(scene.bodies[i].shape, body.pose, options); });
  }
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
