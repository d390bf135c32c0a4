#include "graze/obb.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <limits>

#include "base/public_types.hpp"
#include "boxes/tight_axes.hpp"

namespace graze {
namespace {

constexpr double obb_epsilon = std::numeric_limits<double>::epsilon();

template <class Axes>
double axes_skew(const Axes& axes) {
  const Axes products = axes.transpose() * axes;
  return (products - Axes::Identity()).cwiseAbs().template maxCoeff<Eigen::PropagateNaN>();
}

// Gram-Schmidt, for axes that are close to orthonormal already.
template <class Axes>
Axes orthonormalized(Axes axes) {
  if (axes_skew(axes) <= 4 * obb_epsilon) return axes;
  for (int i = 0; i < axes.cols(); ++i) {
    for (int j = 0; j < i; ++j) axes.col(i) -= axes.col(i).dot(axes.col(j)) * axes.col(j);
    axes.col(i).normalize();
  }
  return axes;
}

// Bounds the error of a point of a box taken into or out of its frame: 6 epsilons of the size for
// the skew of the axes, and under 8 of size and position for the sums.
template <class Vector>
double frame_rounding(const Vector& center, const Vector& half_size) {
  return 16 * obb_epsilon * (center.cwiseAbs().maxCoeff() + half_size.sum());
}

// Two boxes, in the frame of the first.
template <int Dim>
struct ObbPair {
  Vec<Dim> half_a, half_b, offset;
  typename Obb<Dim>::Axes axes_b;
  double tolerance;

  // Any direction is a valid test, and the error shrinks with its length. So the cross product of
  // parallel edges, which is zero or noise, cannot part boxes that meet.
  bool apart_along(const Vec<Dim>& direction) const {
    double reach = 0;
    for (int i = 0; i < Dim; ++i) {
      reach += std::abs(direction[i]) * (half_a[i] + tolerance) +
               std::abs(direction.dot(axes_b.col(i))) * half_b[i];
    }
    // The least normal number covers products that underflow.
    return std::abs(direction.dot(offset)) > reach + std::numeric_limits<double>::min();
  }

  bool apart() const {
    for (int i = 0; i < Dim; ++i) {
      if (apart_along(Vec<Dim>::Unit(i)) || apart_along(axes_b.col(i))) return true;
    }
    if constexpr (Dim == 3) {
      for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
          if (apart_along(Vec3(Vec3::Unit(i)).cross(Vec3(axes_b.col(j))))) return true;
        }
      }
    }
    return false;
  }
};

Obb2::Axes fitted_axes(const std::vector<Vec<2>>& points) {
  std::vector<detail::PlanePoint> plain;
  plain.reserve(points.size());
  for (const Vec<2>& point : points) plain.push_back({point[0], point[1]});
  const auto [c, s] = detail::least_rectangle_axis(std::move(plain));
  return Obb2::Axes{{c, -s}, {s, c}};
}

std::array<detail::Point, 3> principal_directions(const std::vector<Vec3>& points) {
  Vec3 mean = Vec3::Zero();
  for (const Vec3& point : points) mean += point;
  mean /= static_cast<double>(points.size());
  Eigen::Matrix3d scatter = Eigen::Matrix3d::Zero();
  for (const Vec3& point : points) scatter += (point - mean) * (point - mean).transpose();
  const Eigen::Matrix3d axes =
      Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(scatter).eigenvectors();
  return {detail::to_point(axes.col(0)), detail::to_point(axes.col(1)),
          detail::to_point(axes.col(2))};
}

Obb3::Axes fitted_axes(const std::vector<Vec3>& points) {
  std::vector<detail::Point> plain(points.size());
  std::transform(points.begin(), points.end(), plain.begin(), detail::to_point);
  // Triangles repeat each corner about six times.
  std::sort(plain.begin(), plain.end());
  plain.erase(std::unique(plain.begin(), plain.end()), plain.end());
  const auto found = detail::tight_axes(plain, principal_directions(points));
  Obb3::Axes axes;
  for (int i = 0; i < 3; ++i) axes.col(i) = detail::to_vec3(found[i]);
  return axes;
}

template <int Dim>
Aabb<Dim> extent_along(const typename Obb<Dim>::Axes& axes, const std::vector<Vec<Dim>>& points) {
  Aabb<Dim> extent;
  for (const Vec<Dim>& point : points) {
    const Vec<Dim> local = axes.transpose() * point;
    extent = extent.merged({local, local});
  }
  return extent;
}

template <class Axes, class Vector>
Axes longest_first(Axes axes, Vector size) {
  for (int i = 0; i < size.size(); ++i) {
    for (int j = i + 1; j < size.size(); ++j) {
      if (size[j] <= size[i]) continue;
      std::swap(size[i], size[j]);
      axes.col(i).swap(axes.col(j));
    }
  }
  if (axes.determinant() < 0) axes.col(size.size() - 1) *= -1;
  return axes;
}

}  // namespace

template <int Dim>
Obb<Dim>::Obb(const Vector& center, const Vector& size, const Axes& axes) {
  detail::check_numbers(center, "a coordinate of a box's centre", ErrorCode::invalid_shape);
  for (int i = 0; i < Dim; ++i) detail::check_length(size[i], "a box's size");
  if (const double skew = axes_skew(axes); !(skew <= 1e-5)) {
    detail::refuse_number(ErrorCode::invalid_shape,
                          "a box's axes are not orthonormal: an entry of A'A - I", skew,
                          "within 1e-5");
  }
  *this = unchecked(center, size / 2, orthonormalized(axes));
}

template <int Dim>
Obb<Dim>::Obb(const Aabb<Dim>& box) {
  if (box.is_empty() || !box.is_bounded()) {
    throw Error(ErrorCode::invalid_shape, "an oriented box cannot be empty or unbounded");
  }
  *this = Obb(box.center(), box.size(), Axes(Axes::Identity()));
}

template <int Dim>
Obb<Dim> Obb<Dim>::unchecked(const Vector& center, const Vector& half_size, const Axes& axes) {
  Obb box;
  box.center_ = center;
  box.half_size_ = half_size;
  box.axes_ = axes;
  const Vector reach = axes.cwiseAbs() * half_size + Vector::Constant(box.rounding());
  box.bounds_ = Aabb<Dim>(center - reach, center + reach);
  return box;
}

template <int Dim>
Obb<Dim> Obb<Dim>::fit(std::vector<Vector> points) {
  const Aabb<Dim> around = Aabb<Dim>::from_points(points);
  if (around.is_empty())
    throw Error(ErrorCode::invalid_shape, "there are no points to fit a box to");
  // A power of two as the unit makes the search the same at every scale.
  int exponent = 0;
  std::frexp(around.size().maxCoeff(), &exponent);
  const double unit = std::ldexp(1.0, exponent);
  const Vector origin = around.center();
  for (Vector& point : points) point = (point - origin) / unit;

  Axes axes = orthonormalized(fitted_axes(points));
  axes = longest_first(axes, extent_along<Dim>(axes, points).size());
  const Aabb<Dim> extent = extent_along<Dim>(axes, points);
  const Vector center = origin + axes * Vector(extent.center() * unit);
  const Vector half_size = extent.size() * (unit / 2);
  return unchecked(center, half_size + Vector::Constant(frame_rounding(center, half_size)), axes);
}

template <int Dim>
double Obb<Dim>::rounding() const {
  return frame_rounding(center_, half_size_);
}

template <int Dim>
std::array<Vec<Dim>, (1 << Dim)> Obb<Dim>::corners() const {
  std::array<Vector, (1 << Dim)> all;
  for (std::size_t k = 0; k < all.size(); ++k) {
    Vector local;
    for (int i = 0; i < Dim; ++i) local[i] = (k >> i) & 1 ? half_size_[i] : -half_size_[i];
    all[k] = center_ + axes_ * local;
  }
  return all;
}

template <int Dim>
Obb<Dim> Obb<Dim>::placed(const Axes& rotation, const Vector& translation) const {
  Pose in_space = Pose::Identity();
  for (int i = 0; i < Dim; ++i) {
    for (int j = 0; j < Dim; ++j) in_space(i, j) = rotation(i, j);
    in_space(i, 3) = translation[i];
  }
  detail::checked_placement(in_space, "the box's pose");

  // A rotation of float precision shears the box, so the new one goes around the sheared one.
  const Axes sheared = rotation * axes_;
  const Axes axes = orthonormalized(sheared);
  const Axes shear = axes.transpose() * sheared;
  const Vector center = rotation * center_ + translation;
  const Vector half_size = shear.cwiseAbs() * half_size_;
  const double padding = rounding() + frame_rounding(center, half_size);
  return unchecked(center, half_size + Vector::Constant(padding), axes);
}

template <int Dim>
bool Obb<Dim>::contains(const Vector& point) const {
  return bounds_.contains(point) && distance_to(point) == 0;
}

template <int Dim>
double Obb<Dim>::distance_to(const Vector& point) const {
  detail::check_numbers(point, "a point's coordinate");
  const Vector local = axes_.transpose() * Vector(point - center_);
  const Vector excess = local.cwiseAbs() - half_size_ - Vector::Constant(rounding());
  return excess.cwiseMax(0.0).norm();
}

template <int Dim>
bool Obb<Dim>::overlaps(const Obb& other) const {
  if (!bounds_.overlaps(other.bounds_)) return false;
  const ObbPair<Dim> pair{half_size_, other.half_size_,
                          axes_.transpose() * Vector(other.center_ - center_),
                          axes_.transpose() * other.axes_, 2 * (rounding() + other.rounding())};
  return !pair.apart();
}

template <int Dim>
bool Obb<Dim>::overlaps(const Aabb<Dim>& other) const {
  // Only the part within the bounds can meet this box, and that part is bounded.
  const Aabb<Dim> near = bounds_.intersection(other);
  return !near.is_empty() && overlaps(unchecked(near.center(), near.size() / 2, Axes::Identity()));
}

template class Obb<2>;
template class Obb<3>;

}  // namespace graze
