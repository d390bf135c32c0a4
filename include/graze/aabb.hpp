#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ostream>
#include <vector>

#include "graze/pose.hpp"

namespace graze {

/// A point or a move. `Vec<3>` is `Vec3`; other sizes convert to and from Eigen's usual vectors,
/// but are unaligned, so that no layout depends on compiler flags.
template <int Dim>
using Vec = Eigen::Matrix<double, Dim, 1, Dim % 2 == 0 ? Eigen::DontAlign : Eigen::AutoAlign>;

/// A closed box along the axes. It may be empty, have sides of zero length, or be unbounded.
/// Points, moves and margins must be finite and within `max_coordinate`, or `Error` is thrown.
template <int Dim>
class Aabb {
  static_assert(Dim >= 1, "the dimension is fixed at compile time, and is at least 1");

 public:
  using Vector = Vec<Dim>;  ///< A point, a move or a size.

  /// Where a move first meets a box.
  struct Hit {
    double time;    ///< The share of the move made by then, in [0, 1].
    Vector normal;  ///< A unit axis, from what moves towards the box that it meets.
  };

  /// The empty box: it holds no point, overlaps nothing, and changes nothing in a merge.
  Aabb();
  /// Throws `Error` for reversed or NaN limits. `min` may hold -infinity, and `max` +infinity.
  Aabb(const Vector& min, const Vector& max);
  Aabb(double min, double max) requires(Dim == 1) : Aabb(Vector(min), Vector(max)) {}
  /// Whatever Eigen calls empty becomes the empty box.
  explicit Aabb(const Eigen::AlignedBox<double, Dim>& box);
  /// `size` holds the full lengths of the sides.
  static Aabb from_center(const Vector& center, const Vector& size);
  /// The least box around a range of points.
  template <class Points = std::initializer_list<Vector>>
  static Aabb from_points(const Points& points);

  /// The same box in Eigen's type.
  Eigen::AlignedBox<double, Dim> to_eigen() const;

  const Vector& min() const { return min_; }  ///< +infinity if the box is empty.
  const Vector& max() const { return max_; }  ///< -infinity if the box is empty.
  /// Whether the box holds no point. One with a side of zero is not empty.
  bool is_empty() const { return min_[0] > max_[0]; }
  /// Whether the box has no infinite side. The empty box is bounded.
  bool is_bounded() const;
  /// Zero for the empty box, and on an axis that is unbounded both ways.
  Vector center() const;
  /// The lengths of the sides; zero for the empty box.
  Vector size() const;
  /// Zero if any side is zero, even beside an infinite one.
  double volume() const;
  /// The measure of the boundary: 0 in 1D, the perimeter in 2D, the surface area in 3D.
  double perimeter() const;
  /// Corner `k` is at `max()` on axis `i` if bit `i` of `k` is set. The empty box has none.
  std::vector<Vector> corners() const;

  /// The boundary counts as inside, and every box contains the empty one.
  bool contains(const Vector& point) const;
  bool contains(const Aabb& other) const;
  /// Zero inside the box, and infinite for the empty box.
  double distance_to(const Vector& point) const;
  /// Touching counts.
  bool overlaps(const Aabb& other) const;
  /// Touching does not count: all `depths` are positive.
  bool overlaps_strictly(const Aabb& other) const;

  /// The least box around both.
  Aabb merged(const Aabb& other) const;
  /// The points in both: a flat box if they touch, the empty box if they are apart.
  Aabb intersection(const Aabb& other) const;
  /// The volume of the `intersection`.
  double overlap_volume(const Aabb& other) const { return intersection(other).volume(); }

  /// Moved by `offset`: a box kept relative to an object, at that object's position.
  Aabb translated(const Vector& offset) const;
  /// The bounds of this box under a pose or any affine map, rounded outwards.
  template <int Mode, int Options>
  Aabb transformed(const Eigen::Transform<double, Dim, Mode, Options>& pose) const;
  /// Each face moved out by `margin`. A negative margin shrinks the box, perhaps to nothing.
  Aabb inflated(double margin) const;
  /// Grown by half of `body`'s size and by `margin`: where the centre of `body` must not go.
  Aabb inflated(const Aabb& body, double margin = 0) const;

  /// For each axis, the shortest move along it that leaves a touch; minus the gap if there is one.
  Vector depths(const Aabb& other) const;
  /// The shortest move of this box after which it at most touches `obstacle`. Ties go to the
  /// lowest axis, and then to the positive direction.
  Vector escape_from(const Aabb& obstacle) const;

  /// The least box around this one throughout `move`.
  Aabb swept(const Vector& move) const { return merged(translated(move)); }
  /// When this box, making `move`, first touches `obstacle`. Hit or miss is decided exactly.
  /// Boxes that start in contact hit at time 0, with the normal of their least depth.
  std::optional<Hit> first_contact(const Vector& move, const Aabb& obstacle) const;
  /// When a point that goes from `start` to `end` first touches this box.
  std::optional<Hit> segment_contact(const Vector& start, const Vector& end) const;

  /// Whether the limits are equal. All empty boxes are.
  friend bool operator==(const Aabb&, const Aabb&) = default;

 private:
  Aabb grown(const Vector& reach) const;
  std::optional<Hit> hit_by(const Aabb& mover, const Vector& start, const Vector& end) const;

  Vector min_, max_;
};

using Aabb2 = Aabb<2>;  ///< A rectangle.
using Aabb3 = Aabb<3>;  ///< A box in space.

/// Prints `[1, 3] x [2, 4]`, or `empty`.
template <int Dim>
std::ostream& operator<<(std::ostream& out, const Aabb<Dim>& box);

/// Intersection over union, in [0, 1]; 0 if either box has no volume. This score and the next two
/// throw `Error` for an unbounded box.
template <int Dim>
double iou(const Aabb<Dim>& a, const Aabb<Dim>& b);

/// Generalised IoU: less the share of the merged box that neither fills. -1 if either is empty.
template <int Dim>
double giou(const Aabb<Dim>& a, const Aabb<Dim>& b);

/// Distance IoU: less the squared ratio of the distance between the centres to the diagonal of the
/// merged box. -1 if either is empty.
template <int Dim>
double diou(const Aabb<Dim>& a, const Aabb<Dim>& b);

/// The indices of the boxes to keep, by falling score and then by index. A box is dropped if its
/// IoU with a kept one exceeds `max_iou`, which is in [0, 1]. A NaN score is an `Error`.
template <int Dim>
std::vector<std::size_t> non_maximum_suppression(const std::vector<Aabb<Dim>>& boxes,
                                                 const std::vector<double>& scores, double max_iou);

}  // namespace graze

#include "graze/detail/aabb_basics.hpp"
#include "graze/detail/aabb_motion.hpp"
#include "graze/detail/aabb_scores.hpp"
