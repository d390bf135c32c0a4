#pragma once

// Pairs of shapes of every kind, at the poses that tend to go wrong: aligned, flush, barely
// pressed, deep, and far from the origin.

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>
#include <vector>

#include "graze/graze.hpp"
#include "graze/tessellate.hpp"
#include "samples.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace graze::test {

inline double one_of(Random& random, std::initializer_list<double> values) {
  return values.begin()[random.integer(0, static_cast<int>(values.size()) - 1)];
}

inline Vec3 any_axis(Random& random) {
  const double sign = one_of(random, {-1, 1});
  return sign * Vec3::Unit(random.integer(0, 2));
}

inline Pose quarter_turns(Random& random) {
  const Vec3 x = any_axis(random);
  Vec3 y = x;
  while (x.dot(y) != 0) y = any_axis(random);
  Pose pose = Pose::Identity();
  pose.linear() << x, y, x.cross(y);
  return pose;
}

inline Shape any_convex(Random& random, double scale) {
  Vec3 size;
  for (double& side : size) side = scale * one_of(random, {0.02, 0.25, 0.5, 1, 1, 2});
  switch (random.integer(0, 6)) {
    case 0:
      return Sphere(size.x() / 2);
    case 1:
      return Capsule(size.x() / 2, size.y());
    case 2:
      return Cylinder(size.x() / 2, size.y());
    case 3:
      return Cone(size.x() / 2, size.y());
    case 4:
      return Ellipsoid(Vec3(size / 2));
    case 5: {
      std::vector<Vec3> points(random.integer(4, 20));
      for (Vec3& point : points) point = random.point(0.5).cwiseProduct(size);
      return ConvexHull(points);
    }
    default:
      return Box(size);
  }
}

inline Shape any_model(Random& random, double scale) {
  static const std::array concave{samples::knot(1, 24, 4), samples::bowl(1, 0.1, 12),
                                  samples::torus(0.7, 0.2, 12, 6),
                                  samples::gear({.flank_segments = 1})};
  const bool is_solid = random.integer(0, 2) > 0;
  const std::size_t kind = random.integer(0, concave.size() + 1);
  return Model(kind < concave.size() ? transformed(concave[kind], scale)
                                     : tessellate(any_convex(random, scale), 12),
               {.solid = is_solid});
}

inline Shape any_shape(Random& random, double scale) {
  const int kind = random.integer(0, 9);
  if (kind < 3) return any_convex(random, scale);
  if (kind < 9) return any_model(random, scale);
  std::vector<Compound::Part> parts;
  for (int count = random.integer(2, 4); count > 0; --count) {
    Pose pose = quarter_turns(random);
    pose.translation() = scale / 4 * random.point(2).array().round();
    parts.push_back({any_convex(random, scale / 2), pose});
  }
  return Compound(parts);
}

struct DrawnPair {
  static double size_of(const Shape& shape) {
    return bounding_box(shape, Pose::Identity()).size().norm() / 2;
  }

  DrawnPair swapped() const { return {b, a, pose_b, pose_a}; }
  double size() const { return std::max(size_of(a), size_of(b)); }
  double smaller_size() const { return std::min(size_of(a), size_of(b)); }
  double ulps() const { return 0x1p-47 * (pose_a.translation().norm() + 4 * size()); }
  double accuracy() const { return 1e-9 * size() + ulps(); }

  bool meet_after(const Vec3& move) const {
    return intersects(a, pose_a, b, Eigen::Translation3d(move) * pose_b);
  }
  double off_a(const Vec3& point) const { return closest_point(a, pose_a, point).distance; }
  double off_b(const Vec3& point) const { return closest_point(b, pose_b, point).distance; }

  Shape a, b;
  Pose pose_a, pose_b;
};

/// Moves `b` out along `way` to where it last meets `a`, and on by `gap`.
inline void bring_to_contact(DrawnPair& pair, const Vec3& way, double gap) {
  const double step = pair.size() / 8;
  double inside = 24 * step;
  while (inside > 0 && !pair.meet_after(inside * way)) inside -= step;
  double outside = inside + step;
  for (int i = 0; i < 45; ++i) {
    const double middle = (inside + outside) / 2;
    (pair.meet_after(middle * way) ? inside : outside) = middle;
  }
  pair.pose_b.pretranslate((inside + gap) * way);
}

inline DrawnPair drawn_pair(Random& random) {
  const double scale = one_of(random, {1e-3, 1, 1, 1e3});
  const Shape a = any_shape(random, scale);
  DrawnPair pair{a, random.integer(0, 5) == 0 ? a : any_shape(random, scale), {}, {}};

  const Pose frame = random.integer(0, 1) == 0 ? Pose::Identity() : random.pose(0);
  const bool is_aligned = random.integer(0, 2) > 0;
  const double far = one_of(random, {0, 0, 10, 1e6});
  const Vec3 place = scale * random.point(far).array().round();
  for (Pose* pose : {&pair.pose_a, &pair.pose_b}) {
    *pose = is_aligned ? frame * quarter_turns(random) : random.pose(0);
    pose->translation() = place;
  }
  pair.pose_b.pretranslate(frame * Vec3(scale / 8 * random.point(2).array().round()));
  if (random.integer(0, 3) == 0) return pair;
  const Vec3 way = is_aligned ? Vec3(frame * any_axis(random)) : random.direction();
  const double gap = one_of(random, {0, 1e-7, 1e-3, 0.03, -1e-7, -1e-4, -1e-3, -0.01, -0.05});
  bring_to_contact(pair, way, gap * pair.smaller_size());
  return pair;
}

}  // namespace graze::test
