// The public primitives as views, beside the shortcut that needs those views inlined.

#include "convex/primitives.hpp"

#include "base/public_types.hpp"
#include "convex/formulas.hpp"

namespace graze::detail {

Convex::Convex(const Sphere& sphere)
    : kind(CoreKind::point), rounding(sphere.radius()), corners{} {}

Convex::Convex(const Capsule& capsule)
    : Convex(Point{0, 0, -capsule.length() / 2}, Point{0, 0, capsule.length() / 2}) {
  rounding = capsule.radius();
}

Convex::Convex(const Box& box)
    : kind(CoreKind::box), half_size{box.size()[0] / 2, box.size()[1] / 2, box.size()[2] / 2} {}

Convex::Convex(const Cylinder& cylinder)
    : kind(CoreKind::cylinder),
      half_size{cylinder.radius(), cylinder.radius(), cylinder.length() / 2} {}

Convex::Convex(const Cone& cone)
    : kind(CoreKind::cone), half_size{cone.radius(), cone.radius(), cone.length() / 2} {}

Convex::Convex(const Ellipsoid& ellipsoid)
    : kind(CoreKind::ellipsoid), half_size(to_point(ellipsoid.radii())) {}

namespace convex {
namespace {

/// Whether two poses have rotations with a skew below `max_rigid_skew`. They are tested side by
/// side.
[[gnu::noinline]] bool are_rigid(const double* first, const double* second) {
  using Both = double __attribute__((vector_size(16)));
  const auto at = [&](int i) { return Both{first[i], second[i]}; };
  const Both x0 = at(0), x1 = at(1), x2 = at(2), y0 = at(4), y1 = at(5), y2 = at(6);
  const auto square = [](Both value) { return value * value; };
  const Both error = square(x0 * x0 + x1 * x1 + x2 * x2 - 1) +
                     square(y0 * y0 + y1 * y1 + y2 * y2 - 1) + square(x0 * y0 + x1 * y1 + x2 * y2) +
                     square(x1 * y2 - x2 * y1 - at(8)) + square(x2 * y0 - x0 * y2 - at(9)) +
                     square(x0 * y1 - x1 * y0 - at(10));
  return error[0] + error[1] <= max_rigid_skew * max_rigid_skew / 16;
}

Point origin_of(const double* pose) { return {pose[12], pose[13], pose[14]}; }

/// A loop here, or a copy of the whole, would go through memory and stall.
void put(const Point& point, Vec3& vector) {
  vector.x() = point[0];
  vector.y() = point[1];
  vector.z() = point[2];
}

/// Each pair of types gets a copy of the formulas without the others' branches. `reversed` tells
/// that the caller gave `b` first.
template <bool reversed, class A, class B>
[[gnu::flatten, gnu::noinline]] bool settle_in_order(const A& shape_a, const double* pose_a,
                                                     const B& shape_b, const double* pose_b,
                                                     Overlap overlap, Separation& answer) {
  const Convex a(shape_a);
  const Convex b(shape_b);
  // Without rounding, the pair might need the exact test.
  if (a.rounding + b.rounding == 0) return false;
  const auto core = [](const Convex& shape, const double* m) {
    const Axes rotation{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    return Core(shape.kind, shape, rotation, origin_of(m), max_rigid_skew);
  };
  const OrderedPair pair([&] { return core(a, pose_a); }, [&] { return core(b, pose_b); }, reversed,
                         false);
  ConvexSeparation found;
  if (!pair.is_moderate() || !settle(pair, overlap, found)) return false;
  answer.distance = found.distance;
  put(found.point_a, answer.point_a);
  put(found.point_b, answer.point_b);
  put(found.normal, answer.normal);
  // Last, so that it fills the time that the formula waits for its root and quotients.
  return norm1(origin_of(pose_a)) < 0x1p100 && are_rigid(pose_a, pose_b);
}

template <bool reversed>
[[gnu::always_inline]] inline bool settle_sphere(const Sphere& sphere, const double* sphere_pose,
                                                 ShapeRef other, const double* other_pose,
                                                 Overlap overlap, Separation& answer) {
  const auto against = [&](const auto* shape) {
    return settle_in_order<reversed>(sphere, sphere_pose, *shape, other_pose, overlap, answer);
  };
  if (const auto* shape = other.get_if<Sphere>()) return against(shape);
  if (const auto* shape = other.get_if<Capsule>()) return against(shape);
  if (const auto* shape = other.get_if<Box>()) return against(shape);
  if (const auto* shape = other.get_if<Cylinder>()) return against(shape);
  if (const auto* shape = other.get_if<Cone>()) return against(shape);
  if (const auto* shape = other.get_if<Ellipsoid>()) return against(shape);
  return false;
}

}  // namespace
}  // namespace convex

bool quick_separation(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                      Overlap overlap, Separation& answer) {
  using namespace convex;
  const double* at_a = pose_a.data();
  const double* at_b = pose_b.data();
  if (const auto* sphere = a.get_if<Sphere>())
    return settle_sphere<false>(*sphere, at_a, b, at_b, overlap, answer);
  if (const auto* sphere = b.get_if<Sphere>())
    return settle_sphere<true>(*sphere, at_b, a, at_a, overlap, answer);

  const auto* capsule_a = a.get_if<Capsule>();
  const auto* capsule_b = b.get_if<Capsule>();
  if (capsule_a == nullptr || capsule_b == nullptr) return false;
  // The order of `comes_after`.
  return origin_of(at_a) > origin_of(at_b)
             ? settle_in_order<true>(*capsule_b, at_b, *capsule_a, at_a, overlap, answer)
             : settle_in_order<false>(*capsule_a, at_a, *capsule_b, at_b, overlap, answer);
}

}  // namespace graze::detail
