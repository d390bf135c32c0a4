#pragma once

// Compares scenes bit for bit, through the public interface alone.

#include <gmock/gmock.h>

#include <sstream>
#include <string>

#include "graze/scene_file.hpp"

namespace graze::test {

/// Writes numbers in hexadecimal, so that equal text means equal bits.
class SceneBits {
 public:
  explicit SceneBits(const SceneFile& scene) {
    const auto& [gravity, sleeping, substeps] = scene.options;
    add(gravity, sleeping, substeps, scene.time_step);
    for (const auto& [shape, options] : scene.bodies) {
      // A field that `BodyOptions` gains stops this from compiling, until it has a key.
      const auto& [name, type, pose, velocity, spin, density, mass, center, inertia, friction,
                   restitution, linear_damping, angular_damping, group, mask, id] = options;
      add(name, static_cast<int>(type), pose.matrix(), velocity, spin, density, mass, center,
          inertia, friction, restitution, linear_damping, angular_damping, group, mask, id);
      add_shape(shape);
      text_ << '\n';
    }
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

}  // namespace graze::test
