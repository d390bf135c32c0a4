// An oriented box starts on the principal axes of its triangles, as in RAPID, and is then turned
// about its own axes while that makes it smaller. Nothing here fuses a product with a sum.

#include "hierarchy/fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "hierarchy/highway_setup.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hierarchy/fit.cpp"
#include <hwy/foreach_target.h>

#include "hierarchy/lanes/vector3.hpp"
#include "hierarchy/tune.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

using Axes = std::array<Float3, 3>;

constexpr float infinity = std::numeric_limits<float>::infinity();

HWY_INLINE Lanes project(const Float3& axis, const VectorLanes& point) {
  return axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
}

/// The least and greatest values seen in each lane.
struct Extent {
  HWY_INLINE Extent() : low(infinity), high(-infinity) {}

  HWY_INLINE void include(Lanes value) {
    low = min(low, value);
    high = max(high, value);
  }

  Lanes low, high;
};

HWY_INLINE void turn(Lanes& x, Lanes& y, Lanes cosine, Lanes sine) {
  const Lanes turned_x = cosine * x + sine * y;
  y = cosine * y - sine * x;
  x = turned_x;
}

/// The eigenvectors of each job's covariance, by Jacobi's rotations, one job a lane.
void find_principal_axes(std::span<const FitJob> jobs, float (&result)[3][3][lane_count]) {
  alignas(32) float entries[2][3][lane_count] = {};
  for (std::size_t lane = 0; lane < jobs.size(); ++lane) {
    const Symmetric3& c = jobs[lane].covariance;
    const float to_unit = 1 / (c[0] + c[1] + c[2] + 0x1p-100F);
    for (int i = 0; i < 6; ++i) entries[i / 3][i % 3][lane] = c[i] * to_unit;
  }
  VectorLanes diagonal = load(entries[0]);
  VectorLanes coupling = load(entries[1]);  // Of each axis with the next.
  Matrix3<Lanes> axes{{{{1.0F, 0.0F, 0.0F}}, {{0.0F, 1.0F, 0.0F}}, {{0.0F, 0.0F, 1.0F}}}};
  for (int sweep = 0; sweep < 3; ++sweep) {
    for (int p = 0; p < 3; ++p) {
      const int q = next(p);
      const Lanes difference = 0.5F * (diagonal[p] - diagonal[q]);
      // Noise would turn the axes of a square or a cube at random.
      const Lanes entry = zero_unless(
          abs(coupling[p]) > 0x1p-20F * (diagonal[p] + diagonal[q]) + 0x1p-40F, coupling[p]);
      const Lanes root = sqrt(difference * difference + entry * entry) + 0x1p-60F;
      const Lanes tangent = entry / (difference + select(difference < 0.0F, -root, root));
      const Lanes cosine = 1.0F / sqrt(1.0F + tangent * tangent);
      const Lanes sine = tangent * cosine;
      diagonal[p] = diagonal[p] + tangent * entry;
      diagonal[q] = diagonal[q] - tangent * entry;
      coupling[p] = 0.0F;
      turn(coupling[next(q)], coupling[q], cosine, sine);
      for (int i = 0; i < 3; ++i) turn(axes[p][i], axes[q][i], cosine, sine);
    }
  }
  store(axes, result);
}

/// Eight angles to try at once. The first is 0, which therefore wins a tie.
struct Angles {
  explicit Angles(double step_degrees) {
    constexpr int steps[lane_count] = {0, 1, -1, 2, -2, 3, -3, 4};
    for (int lane = 0; lane < lane_count; ++lane) {
      // The tangent of half the angle, by its series: a library's sine differs between machines.
      const double half = steps[lane] * step_degrees * std::numbers::pi / 360;
      const double tangent = half + half * half * half * (1.0 / 3 + half * half * 2 / 15);
      cosine.values[lane] = static_cast<float>((1 - tangent * tangent) / (1 + tangent * tangent));
      sine.values[lane] = static_cast<float>(2 * tangent / (1 + tangent * tangent));
    }
  }

  LaneValues cosine, sine;
};

/// A sample of a job's corners in the frame of a box, which turns to fit them.
class TurningBox {
 public:
  TurningBox(std::span<const Packet> packets, const Axes& axes) : axes_(axes) {
    const std::size_t corners = 3 * packets.size();
    size_ = std::min<std::size_t>(corners, tune(4, 48));
    Extent extents[3];
    for (std::size_t i = 0; i < size_; ++i) {
      const std::size_t corner = size_ == corners ? i : i * corners / size_;
      const VectorLanes point = load(packets[corner / 3].corners[corner % 3]);
      for (int axis = 0; axis < 3; ++axis) {
        const Lanes coordinate = project(axes[axis], point);
        extents[axis].include(coordinate);
        store(coordinate, points_[axis] + i * lane_count);
      }
    }
    for (int axis = 0; axis < 3; ++axis)
      sides_[axis] = greatest(extents[axis].high) - least(extents[axis].low);
  }

  const Axes& axes() const { return axes_; }
  int thinnest_axis() const {
    return static_cast<int>(std::ranges::min_element(sides_) - sides_.begin());
  }

  /// Takes the angle about `axis` that leaves the least surface.
  void turn_about(int axis, const Angles& angles) {
    const int p = next(axis);
    const int q = next(p);
    Extent along_p;
    Extent along_q;
    for (std::size_t i = 0; i < size_ * lane_count; ++i) {
      Lanes x = points_[p][i];
      Lanes y = points_[q][i];
      turn(x, y, load(angles.cosine.values), load(angles.sine.values));
      along_p.include(x);
      along_q.include(y);
    }
    const Lanes side_p = along_p.high - along_p.low;
    const Lanes side_q = along_q.high - along_q.low;
    const int best = least_lane(side_p * side_q + tune(8, 1) * sides_[axis] * (side_p + side_q));
    sides_[p] = LaneValues(side_p)[best];
    sides_[q] = LaneValues(side_q)[best];

    const float cosine = angles.cosine[best];
    const float sine = angles.sine[best];
    for (std::size_t i = 0; i < size_ * lane_count; i += lane_count) {
      Lanes x = load(points_[p] + i);
      Lanes y = load(points_[q] + i);
      turn(x, y, cosine, sine);
      store(x, points_[p] + i);
      store(y, points_[q] + i);
    }
    const Axes before = axes_;
    for (int i = 0; i < 3; ++i) {
      axes_[p][i] = cosine * before[p][i] + sine * before[q][i];
      axes_[q][i] = cosine * before[q][i] - sine * before[p][i];
    }
  }

 private:
  static constexpr std::size_t most_points = 256 * lane_count;

  Axes axes_;
  Float3 sides_;
  std::size_t size_;
  alignas(32) float points_[3][most_points];
};

Axes tightened(std::span<const Packet> packets, const Axes& axes) {
  static const Angles coarse(11.25);
  static const Angles fine(3);
  const int rounds = static_cast<int>(packets.size() == 1    ? tune(5, 1)
                                      : packets.size() <= 12 ? tune(6, 1)
                                                             : tune(7, 3));
  if (rounds == 0) return axes;
  TurningBox box(packets, axes);
  int axis = box.thinnest_axis();
  for (int round = 0; round < rounds; ++round, axis = next(axis))
    box.turn_about(axis, round < tune(9, 3) ? coarse : fine);
  return box.axes();
}

/// Within one rounding of each entry of a true rotation, which the box test's bound relies on.
Axes orthonormal(const Axes& axes) {
  const auto to_unit = [](const Point& v) { return (1 / std::sqrt(dot(v, v))) * v; };
  const auto widen = [](const Float3& v) { return Point{v[0], v[1], v[2]}; };
  const auto narrow = [](const Point& v) {
    return Float3{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
  };
  const Point x = to_unit(widen(axes[0]));
  const Point z = to_unit(cross(widen(axes[0]), widen(axes[1])));
  return {narrow(x), narrow(cross(z, x)), narrow(z)};
}

template <bool oriented>
void enclose(std::span<const Packet> packets, FloatBox& box) {
  Extent extents[3];
  for (const Packet& packet : packets) {
    for (const auto& corner : packet.corners) {
      const VectorLanes point = load(corner);
      for (int i = 0; i < 3; ++i)
        extents[i].include(oriented ? project(box.axes[i], point) : point[i]);
    }
  }
  Float3 middle;
  float reach = 0;
  for (int i = 0; i < 3; ++i) {
    const float low = least(extents[i].low);
    const float high = greatest(extents[i].high);
    // Adding zero undoes the choice between -0 and +0, which differs by instruction set.
    middle[i] = (low + high) / 2 + 0.0F;
    box.half[i] = (high - low) / 2;
    reach += std::max(-low, high);
  }
  for (int i = 0; i < 3; ++i) {
    box.center[i] =
        box.axes[0][i] * middle[0] + box.axes[1][i] * middle[1] + box.axes[2][i] * middle[2];
    // The rounding of the corners, of this fit and of a query's move: docs/exactness.md.
    box.half[i] += 32 * float_epsilon * reach + 0x1p-60F;
  }
}

}  // namespace

void fit_each(std::span<const FitJob> jobs, bool oriented, FloatBox* boxes) {
  alignas(32) float principal[3][3][lane_count];
  if (oriented) find_principal_axes(jobs, principal);
  for (std::size_t lane = 0; lane < jobs.size(); ++lane) {
    FloatBox& box = boxes[lane];
    box = {};
    if (!oriented) {
      enclose<false>(jobs[lane].packets, box);
      continue;
    }
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) box.axes[i][j] = principal[i][j][lane];
    }
    box.axes = orthonormal(tightened(jobs[lane].packets, box.axes));
    enclose<true>(jobs[lane].packets, box);
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(fit_each);

void fit_boxes(std::span<const FitJob> jobs, bool oriented, FloatBox* boxes) {
  HWY_DYNAMIC_DISPATCH(fit_each)(jobs, oriented, boxes);
}

}  // namespace graze::detail
#endif
