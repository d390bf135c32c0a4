#include "convex/exact.hpp"

#include <optional>

#include "geometry/orientation.hpp"

// The hulls meet if some differences `a - b`, with positive weights, sum to zero. The search turns
// a plane about the origin until it finds such a sum or has all differences on one side. Then only
// those within the plane can count, and it turns a line within that plane in the same way. Every
// decision is the sign of a triple product.

namespace graze::detail::convex {
namespace {

Point rounded(const ExactVector& v) { return {v[0].high, v[1].high, v[2].high}; }

ExactVector exact_axis(int axis) { return exact_vector({}, identity_placement.rotation[axis]); }

/// Tells the side of the plane spanned by two vectors: the sign of `u x v . w`.
class Side {
 public:
  Side() = default;
  Side(const ExactVector& u, const ExactVector& v)
      : u_(u), v_(v), normal_(cross(rounded(u), rounded(v))) {
    const Point p = magnitudes(rounded(u)), q = magnitudes(rounded(v));
    const Point terms{p.y * q.z + p.z * q.y, p.z * q.x + p.x * q.z, p.x * q.y + p.y * q.x};
    error_ = 4 * epsilon * terms + Point{underflow, underflow, underflow};
  }

  const Point& normal() const { return normal_; }

  int operator()(const ExactVector& w) const {
    const double product = dot(normal_, rounded(w));
    if (std::abs(product) > dot(error_, magnitudes(rounded(w))) + underflow) {
      return product > 0 ? 1 : -1;
    }
    return triple_product_sign(u_, v_, w);
  }

 private:
  // The bound is that of `orient3d`, whose terms are rounded in the same way.
  static constexpr double underflow = 0x1p-1000;

  ExactVector u_, v_;
  Point normal_, error_;
};

/// An axis that is not in the plane of two vectors, unless they are parallel.
std::optional<ExactVector> axis_off_plane(const ExactVector& u, const ExactVector& v) {
  const Side side(u, v);
  for (int axis = 0; axis < 3; ++axis) {
    const int sign = side(exact_axis(axis));
    if (sign > 0) return exact_axis(axis);
    if (sign < 0) return exact_vector(identity_placement.rotation[axis], {});
  }
  return std::nullopt;
}

class DifferenceCone {
 public:
  DifferenceCone(const WorldVertices& a, const WorldVertices& b) : a_(a), b_(b) {}

  bool holds_zero() {
    const ExactVector first = generator(0);
    if (max_norm(rounded(first)) == 0) return true;
    const std::size_t count = a_.size() + b_.size();
    for (std::size_t i = 1; i < count; ++i) {
      const ExactVector second = generator(i);
      const std::optional<ExactVector> off_plane = axis_off_plane(first, second);
      if (!off_plane) continue;
      const Side side(first, second);
      for (std::size_t j = i + 1; j < count; ++j) {
        const ExactVector third = generator(j);
        if (const int sign = side(third)) {
          return sign > 0 ? in_space(first, second, third) : in_space(first, third, second);
        }
      }
      return in_plane(first, second, *off_plane);
    }
    return on_line(first);
  }

 private:
  /// Differences that together span all the others.
  ExactVector generator(std::size_t i) const {
    return i < a_.size() ? exact_vector(b_[0], a_[i]) : exact_vector(b_[i - a_.size()], a_[0]);
  }

  /// The vertex that is farthest to the side `sign` of the first plane, then of the next, and so
  /// on.
  Point extreme(const WorldVertices& vertices, int sign) const {
    Point best = vertices[0];
    for (std::size_t i = 1; i < vertices.size(); ++i) {
      const Point vertex = vertices[i];
      const ExactVector step = exact_vector(best, vertex);
      int order = 0;
      for (int plane = 0; plane < plane_count_ && order == 0; ++plane) order = planes_[plane](step);
      if (order == sign) best = vertex;
    }
    return best;
  }

  ExactVector lowest() const { return exact_vector(extreme(b_, 1), extreme(a_, -1)); }

  /// `anchor x p . q` is positive. Seen along `anchor`, the wedge from `p` to `q` always holds a
  /// ray just beside the first `p`. The plane of `p` and `q` falls along that ray with each step,
  /// so no pair comes twice.
  bool in_space(const ExactVector& anchor, ExactVector p, ExactVector q) {
    const Side ray(anchor, p), tie_break(anchor, q);
    Side& plane = planes_[plane_count_++];
    while (true) {
      plane = Side(p, q);
      ExactVector w =
          exact_vector(b_.about_farthest(plane.normal()), a_.about_farthest(-plane.normal()));
      if (plane(w) >= 0) w = lowest();
      if (plane(w) >= 0) return in_plane(p, q, anchor);
      if (Side(anchor, p)(w) <= 0 && Side(q, anchor)(w) <= 0) return true;
      const int side = ray(w);
      ((side != 0 ? side : tie_break(w)) > 0 ? q : p) = w;
    }
  }

  /// `anchor x q . up` is positive.
  bool in_plane(const ExactVector& anchor, ExactVector q, const ExactVector& up) {
    const Side half_turn(up, anchor);
    Side& line = planes_[plane_count_++];
    while (true) {
      line = Side(q, up);
      const ExactVector w = lowest();
      if (line(w) >= 0) return on_line(q);
      if (half_turn(w) <= 0) return true;
      q = w;
    }
  }

  bool on_line(const ExactVector& q) {
    const int axis = q[0].high != 0 ? 0 : q[1].high != 0 ? 1 : 2;
    const ExactVector u = exact_axis((axis + 1) % 3), v = exact_axis((axis + 2) % 3);
    const Side& ahead = planes_[plane_count_++] = q[axis].high > 0 ? Side(u, v) : Side(v, u);
    return ahead(lowest()) <= 0;
  }

  const WorldVertices &a_, &b_;
  std::array<Side, 3> planes_;
  int plane_count_ = 0;
};

}  // namespace

bool hulls_meet(const WorldVertices& a, const WorldVertices& b) {
  return DifferenceCone(a, b).holds_zero();
}

}  // namespace graze::detail::convex
