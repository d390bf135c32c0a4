#pragma once

// Compares scenes bit for bit, through the public interface alone.

#include <gmock/gmock.h>

#include <sstream>
#include <string>

#include "graze/scene_file.hpp"
#include "io/mesh/file_text.hpp"

namespace graze::test {

/// Writes numbers in hexadecimal, so that equal text means equal bits.
class SceneBits {
 public:
  explicit SceneBits(const SceneFile& scene) {
    // A field that one of these types gains stops this from compiling, until it has a key.
    const auto& [gravity, sleeping, substeps, allowed_overlap] = scene.options;
    add(gravity, sleeping, substeps, allowed_overlap, scene.time_step);
    for (const SceneFile::Body& body : scene.bodies) add_body(body);
    for (const SceneFile::Joint& joint : scene.joints) add_joint(joint);
    for (const auto& [a, b, material] : scene.pairs) add("\npair", a, b, material);
  }

  std::string text() const { return text_.str(); }

 private:
  template <class... Values>
  void add(const Values&... values) {
    (add_value(values), ...);
  }

  template <class Value>
  void add_value(const Value& value) {
    if constexpr (requires { value.has_value(); }) {
      value ? add(*value) : add("none");
    } else if constexpr (requires { value.rows(); }) {
      for (Eigen::Index i = 0; i < value.size(); ++i) add(value.data()[i]);
    } else {
      text_ << std::hexfloat << value << ' ';
    }
  }

  void add_value(const JointFrames& frames) { add(frames.a.matrix(), frames.b.matrix()); }
  void add_value(const JointLimits& limits) { add(limits.lower, limits.upper); }
  void add_value(const SceneFile::Leader& leader) {
    add(leader.joint, leader.ratio, leader.offset);
  }

  void add_value(const Drive& drive) {
    const auto& [position, velocity, stiffness, damping, max_force] = drive;
    add(position, velocity, stiffness, damping, max_force);
  }

  void add_value(const ContactMaterial& material) {
    const auto& [friction, restitution, rolling, spinning, stiffness, damping] = material;
    add(friction, restitution, rolling, spinning, stiffness, damping);
  }

  void add_body(const SceneFile::Body& body) {
    const auto& [shape, options, has_shape, keyframes] = body;
    const auto& [name, type, pose, velocity, spin, density, mass, center, inertia, friction,
                 restitution, linear_damping, angular_damping, group, mask, id, force, torque,
                 rolling, spinning, stiffness, damping, surface_velocity, is_sensor, overlap] =
        options;
    add("\nbody", name, static_cast<int>(type), pose.matrix(), velocity, spin, density, mass,
        center, inertia, friction, restitution, linear_damping, angular_damping, group, mask, id,
        force, torque, rolling, spinning, stiffness, damping, surface_velocity, is_sensor, overlap);
    for (const auto& [time, linear, angular, is_ramp] : keyframes)
      add(time, linear, angular, is_ramp);
    if (has_shape) add_shape(shape);
  }

  void add_joint(const SceneFile::Joint& joint) {
    const auto& [a, b, options, leader, keyframes] = joint;
    const auto& [name, type, anchor, axis, anchor_b, frames, limits, drive, friction, follows,
                 collide, break_force, break_torque, damping, start] = options;
    add("\njoint", a, b, leader, name, static_cast<int>(type), anchor, axis, anchor_b, frames,
        limits, drive, friction, follows.has_value(), collide, break_force, break_torque, damping,
        start);
    for (const auto& [time, position, velocity, is_ramp] : keyframes)
      add(time, position, velocity, is_ramp);
  }

  void add_mesh(const TriangleMesh& mesh) {
    for (const Vec3& vertex : mesh.vertices) add(vertex);
    for (const auto& [a, b, c] : mesh.triangles) add(a, b, c);
  }

  void add_shape(const Shape& shape) {
    add(static_cast<int>(shape.type()));
    if (const auto* ball = shape.get_if<Sphere>()) add(ball->radius());
    if (const auto* box = shape.get_if<Box>()) add(box->size());
    if (const auto* round = shape.get_if<Capsule>()) add(round->radius(), round->length());
    if (const auto* round = shape.get_if<Cylinder>()) add(round->radius(), round->length());
    if (const auto* round = shape.get_if<Cone>()) add(round->radius(), round->length());
    if (const auto* egg = shape.get_if<Ellipsoid>()) add(egg->radii());
    if (const auto* half = shape.get_if<HalfSpace>()) add(half->normal(), half->offset());
    if (const auto* hull = shape.get_if<ConvexHull>())
      add_mesh({hull->vertices(), hull->triangles()});
    if (const auto* model = shape.get_if<Model>()) {
      add(model->options().solid, static_cast<int>(model->options().box_type));
      add_mesh(model->mesh());
    }
    if (const auto* compound = shape.get_if<Compound>()) {
      for (const Compound::Part& part : compound->parts()) {
        add(part.pose.matrix());
        add_shape(part.shape);
      }
    }
  }

  std::ostringstream text_;
};

inline void expect_same_scene(const SceneFile& actual, const SceneFile& expected) {
  EXPECT_EQ(SceneBits(actual).text(), SceneBits(expected).text());
}

inline SceneFile saved_and_loaded(const SceneFile& scene) {
  const ScratchFolder folder;
  save_scene(folder.path() / "scene.json", scene);
  return load_scene(folder.path() / "scene.json");
}

}  // namespace graze::test
