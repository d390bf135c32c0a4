#pragma once

#include <array>
#include <initializer_list>
#include <iterator>
#include <vector>

#include "graze/aabb.hpp"
#include "graze/mesh.hpp"

namespace graze {

/// A closed box with axes of its own, in 2D or 3D. Its sides may be zero, but it is never empty or
/// unbounded. Tests never give a false "apart": a gap within rounding counts as a touch.
template <int Dim>
class Obb {
  static_assert(Dim == 2 || Dim == 3, "oriented boxes exist in 2D and 3D");

 public:
  using Vector = Vec<Dim>;  ///< A point or a size.
  /// One unit axis a column.
  using Axes = Eigen::Matrix<double, Dim, Dim, Dim == 2 ? Eigen::DontAlign : Eigen::AutoAlign>;

  /// `size` holds the full length along each axis. The axes must be orthonormal to within 1e-5,
  /// and are made so to double precision. Throws `Error` otherwise, or for a negative size.
  Obb(const Vector& center, const Vector& size, const Axes& axes);
  /// Turned anticlockwise by `angle`, in radians.
  template <int D = Dim>
  requires(D == 2) Obb(const Vector& center, const Vector& size, double angle)
      : Obb(center, size, Axes(Eigen::Rotation2Dd(angle).toRotationMatrix())) {}
  /// Throws `Error` for an empty or unbounded box.
  explicit Obb(const Aabb<Dim>& box);

  /// A tight box that contains a range of points, with right-handed axes and the longest first.
  /// In 2D it has the least area of all. Throws `Error` if there is no point.
  template <class Points = std::initializer_list<Vector>>
  static Obb from_points(const Points& points) {
    return fit(std::vector<Vector>(std::begin(points), std::end(points)));
  }
  /// A tight box around a range of triangles, each a range of its corners.
  template <class Triangles = std::initializer_list<std::array<Vector, 3>>>
  static Obb from_triangles(const Triangles& triangles) {
    std::vector<Vector> points;
    for (const auto& each : triangles)
      points.insert(points.end(), std::begin(each), std::end(each));
    return fit(std::move(points));
  }

  /// The point midway between the corners.
  const Vector& center() const { return center_; }
  /// One orthonormal axis a column.
  const Axes& axes() const { return axes_; }
  /// The full length along each axis.
  Vector size() const { return 2 * half_size_; }
  /// The area, in 2D.
  double volume() const { return size().prod(); }
  /// Corner `k` is on the positive side of axis `i` if bit `i` of `k` is set.
  std::array<Vector, (1 << Dim)> corners() const;
  /// The box along the world's axes around this one, rounded outwards.
  const Aabb<Dim>& bounds() const { return bounds_; }

  /// This box under a pose, grown to cover rounding. Throws `Error` for a pose that is not rigid.
  Obb transformed(const Eigen::Transform<double, Dim, Eigen::Isometry>& pose) const {
    return placed(pose.linear(), pose.translation());
  }

  /// The boundary counts as inside.
  bool contains(const Vector& point) const;
  /// Zero for a point that the box contains.
  double distance_to(const Vector& point) const;
  /// Touching counts. Compares the `bounds` first, and then 4 axes in 2D or 15 in 3D.
  bool overlaps(const Obb& other) const;
  bool overlaps(const Aabb<Dim>& other) const;

 private:
  Obb() = default;
  static Obb fit(std::vector<Vector> points);
  static Obb unchecked(const Vector& center, const Vector& half_size, const Axes& axes);
  Obb placed(const Axes& rotation, const Vector& translation) const;
  double rounding() const;

  Aabb<Dim> bounds_;
  Vector center_, half_size_;
  Axes axes_;
};

using Obb2 = Obb<2>;  ///< A turned rectangle.
using Obb3 = Obb<3>;  ///< A turned box in space.

/// A tight box around a mesh's triangles; unused vertices are left out. Throws `Error` for a mesh
/// that `Model` would refuse.
Obb3 fit_obb(const TriangleMesh& mesh);

}  // namespace graze
