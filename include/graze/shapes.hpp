#pragma once

// The convex shapes. Each is solid, immutable and cheap to copy. A size may be zero; one that is
// negative, not finite or beyond `max_coordinate` throws `Error`, as does a shape below `min_size`.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "graze/pose.hpp"

namespace graze {

namespace detail {
struct Convex;
struct HullData;
struct SupportData;
}  // namespace detail

/// A ball about the origin.
class Sphere {
 public:
  /// A radius of zero gives a point.
  explicit Sphere(double radius);

  double radius() const { return radius_; }  ///< As given.

 private:
  double radius_;
};

/// A box centred on the origin.
class Box {
 public:
  /// Takes the full lengths along x, y and z.
  explicit Box(const Vec3& size);
  Box(double x, double y, double z) : Box(Vec3(x, y, z)) {}
  /// For `Box({x, y, z})`, which would otherwise be ambiguous.
  template <std::size_t Count>
  requires(Count == 3) explicit Box(const double (&size)[Count]) : Box(size[0], size[1], size[2]) {}

  const Vec3& size() const { return size_; }  ///< The full lengths.

 private:
  Vec3 size_;
};

/// The points within `radius` of a segment that is centred on the origin and lies along z.
class Capsule {
 public:
  /// `length` is the segment's, so it leaves out the caps.
  Capsule(double radius, double length);

  double radius() const { return radius_; }  ///< Of the tube and the caps.
  double length() const { return length_; }  ///< Between the centres of the caps.

 private:
  double radius_, length_;
};

/// A cylinder along z, from `-length / 2` to `length / 2`.
class Cylinder {
 public:
  /// `length` is the full length.
  Cylinder(double radius, double length);

  double radius() const { return radius_; }  ///< Of both ends.
  double length() const { return length_; }  ///< From end to end.

 private:
  double radius_, length_;
};

/// A cone along z, with its base at `-length / 2` and its apex at `length / 2`.
class Cone {
 public:
  /// `length` is the full height.
  Cone(double radius, double length);

  double radius() const { return radius_; }  ///< Of the base.
  double length() const { return length_; }  ///< From end to end.

 private:
  double radius_, length_;
};

/// An ellipsoid centred on the origin.
class Ellipsoid {
 public:
  /// Takes the radii along x, y and z.
  explicit Ellipsoid(const Vec3& radii);
  Ellipsoid(double x, double y, double z) : Ellipsoid(Vec3(x, y, z)) {}
  /// For `Ellipsoid({x, y, z})`, which would otherwise be ambiguous.
  template <std::size_t Count>
  requires(Count == 3) explicit Ellipsoid(const double (&radii)[Count])
      : Ellipsoid(radii[0], radii[1], radii[2]) {}

  const Vec3& radii() const { return radii_; }  ///< Along x, y and z.

 private:
  Vec3 radii_;
};

/// The convex hull of some points. They may be flat, on one line or all the same. Copies share
/// their data.
class ConvexHull {
 public:
  /// Throws `Error` if there is no point, or one is not finite.
  explicit ConvexHull(std::vector<Vec3> points);

  // Moving copies, so that no hull is ever left empty.
  ConvexHull(const ConvexHull&) = default;
  ConvexHull& operator=(const ConvexHull&) = default;

  /// A copy of the corners: those of the given points that span the hull.
  std::vector<Vec3> vertices() const;

  /// The surface, as indices into `vertices()`, anticlockwise from outside. A flat hull has both
  /// its sides, and a segment or a point has no triangle. Some may have no area.
  const std::vector<std::array<std::uint32_t, 3>>& triangles() const;

 private:
  friend struct detail::Convex;
  std::shared_ptr<const detail::HullData> data_;
};

/// A bounded convex shape of your own, given by its support function. Copies share the function.
class SupportShape {
 public:
  /// Takes a unit direction, and returns a point of the shape that is farthest along it. Both are
  /// in the shape's frame. Several threads may call it at once.
  using Function = std::function<Vec3(const Vec3& direction)>;

  /// Throws `Error` if `support` is empty. So does whichever call first meets a support point that
  /// is not finite.
  explicit SupportShape(Function support);

  // Moving copies, so that no shape is ever left empty.
  SupportShape(const SupportShape&) = default;
  SupportShape& operator=(const SupportShape&) = default;

  /// A point of the shape that is farthest along `direction`, which may have any length.
  Vec3 support(const Vec3& direction) const;

 private:
  friend struct detail::Convex;
  std::shared_ptr<const detail::SupportData> data_;
};

/// The points `x` with `normal . x <= offset`.
class HalfSpace {
 public:
  /// `normal` points out of the solid and is kept as given: it need not be a unit vector, but may
  /// not be zero. `offset` may be negative.
  HalfSpace(const Vec3& normal, double offset);

  const Vec3& normal() const { return normal_; }  ///< As given, not normalised.
  double offset() const { return offset_; }       ///< A distance if the normal is a unit.

 private:
  Vec3 normal_;
  double offset_;
};

}  // namespace graze
