// An oriented box starts on the principal axes of its triangles, as in RAPID. It then takes the
// frame of a large triangle, and turns about its own axes by ever finer steps, where either makes
// it smaller.

#include "tree/build/fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "tree/build/box_extents.hpp"
#include "tree/lanes/float_frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

using Axes = std::array<Float3, 3>;

constexpr float infinity = std::numeric_limits<float>::infinity();

GRAZE_INLINE void turn(Lanes& x, Lanes& y, const Lanes& cosine, const Lanes& sine) {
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

/// Eight turns to try at once. The first is none, which so wins a tie.
struct Turns {
  /// From the tangent of half the step between them.
  explicit constexpr Turns(double tangent) {
    const double cosine = (1 - tangent * tangent) / (1 + tangent * tangent);
    const double sine = 2 * tangent / (1 + tangent * tangent);
    double x = 1, y = 0;
    for (int lane = 0; lane < lane_count; ++lane) {
      if (lane % 2 == 1) y = sine * std::exchange(x, cosine * x - sine * y) + cosine * y;
      cosines[lane] = static_cast<float>(x);
      sines[lane] = static_cast<float>(lane % 2 == 1 ? y : -y);
    }
  }

  alignas(32) float cosines[lane_count]{};
  alignas(32) float sines[lane_count]{};
};

// In steps of 11.25, 6.3, 2.9 and 1 degrees.
constexpr std::array finer_turns{Turns(0.0984914), Turns(0.055), Turns(0.025), Turns(0.009)};

/// The corners of some packets, a row of eight at a time, or an even sample of the rows.
class CornerRows {
 public:
  static constexpr std::size_t most_rows = 1024;

  explicit CornerRows(std::span<const Packet> packets)
      : packets_(packets.data()),
        size_(std::min(3 * packets.size(), most_rows)),
        stride_(size_ < most_rows ? 1 << 16 : (3 * packets.size() << 16) / most_rows) {}

  std::size_t size() const { return size_; }
  const auto& operator[](std::size_t row) const {
    const std::size_t corner = row * stride_ >> 16;
    return packets_[corner / 3].corners[corner % 3];
  }

 private:
  const Packet* packets_;
  std::size_t size_, stride_;
};

/// Those of a job's corners that decide its box, in the frame of that box, which turns to fit them.
class TurningBox {
 public:
  TurningBox(std::span<const Packet> packets, const Axes& axes)
      : axes_(axes), length_weight_(packets.size() == 1 ? 0 : 0.4F) {
    const CornerRows rows(packets);
    LaneExtent extents[3];
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (int axis = 0; axis < 3; ++axis)
        extents[axis].include(project(axes[axis], load(rows[i])));
    }
    Float3 low;
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = least(extents[axis].low);
      sides_[axis] = greatest(extents[axis].high) - low[axis];
    }
    if (packets.size() == 1) {
      for (std::size_t i = 0; i < rows.size(); ++i) add_row(load(rows[i]));
    } else {
      add_outermost(rows, low);
    }
  }

  const Axes& axes() const { return axes_; }
  int thinnest_axis() const {
    return static_cast<int>(std::ranges::min_element(sides_) - sides_.begin());
  }

  /// Takes the frame of one of the triangles, its normal and longest edge, if that leaves less
  /// surface. The faces of a CAD part give a far better box than their principal axes do.
  void try_frames_of(const TriangleLanes& triangles) {
    const TriangleLanes corners = along_axes(axes_, triangles);
    VectorLanes edge = corners[0] - corners[2];
    for (int i = 0; i < 2; ++i) {
      const VectorLanes other = corners[i + 1] - corners[i];
      edge = select(dot(other, other) > dot(edge, edge), other, edge);
    }
    const Lanes per_length = 1.0F / sqrt(dot(edge, edge));
    const VectorLanes normal =
        cross(per_length * (corners[1] - corners[0]), per_length * (corners[2] - corners[0]));
    const VectorLanes x = per_length * edge;
    const VectorLanes z = (1.0F / sqrt(dot(normal, normal))) * normal;
    const Matrix3<Lanes> frames{{x, cross(z, x), z}};

    LaneExtent extents[3];
    for (std::size_t i = 0; i < size_; ++i) {
      const VectorLanes point =
          apply(frames, VectorLanes{{points_[0][i], points_[1][i], points_[2][i]}});
      for (int axis = 0; axis < 3; ++axis) extents[axis].include(point[axis]);
    }
    VectorLanes sides;
    for (int axis = 0; axis < 3; ++axis) sides[axis] = extents[axis].high - extents[axis].low;
    // A collapsed triangle has no frame, and fails this comparison with a NaN or an infinity.
    const LaneMask has_frame = abs(dot(frames[1], frames[1]) - 1.0F) < 0x1p-10F;
    const Lanes costs = select(has_frame, cost(sides), infinity);
    const int best = least_lane(costs);
    if (LaneValues(costs)[best] >= LaneValues(cost(broadcast(sides_)))[0]) return;

    Axes turned;
    for (int i = 0; i < 3; ++i) {
      sides_[i] = LaneValues(sides[i])[best];
      for (int j = 0; j < 3; ++j) turned[i][j] = LaneValues(frames[i][j])[best];
    }
    turn_by(turned);
  }

  /// Takes the turn about `axis` that costs least.
  void turn_about(int axis, const Turns& turns) {
    const auto& [cosines, sines] = turns;
    const int p = next(axis);
    const int q = next(p);
    LaneExtent along_p;
    LaneExtent along_q;
    for (std::size_t i = 0; i < size_; ++i) {
      Lanes x = points_[p][i];
      Lanes y = points_[q][i];
      turn(x, y, load(cosines), load(sines));
      along_p.include(x);
      along_q.include(y);
    }
    const VectorLanes sides{{sides_[axis], along_p.high - along_p.low, along_q.high - along_q.low}};
    const int best = least_lane(cost(sides));
    sides_[p] = LaneValues(sides[1])[best];
    sides_[q] = LaneValues(sides[2])[best];

    Axes turned{};
    turned[axis][axis] = 1;
    turned[p][p] = turned[q][q] = cosines[best];
    turned[p][q] = sines[best];
    turned[q][p] = -sines[best];
    turn_by(turned);
  }

 private:
  /// Half the surface, and a term for the length.
  GRAZE_INLINE Lanes cost(const VectorLanes& sides) const {
    const Lanes length = sum(sides);
    return sides[0] * sides[1] + sides[2] * (sides[0] + sides[1]) +
           length_weight_ * (length * length);
  }

  GRAZE_INLINE void add_row(const VectorLanes& corners) {
    for (int axis = 0; axis < 3; ++axis)
      store(project(axes_[axis], corners), points_[axis] + size_);
    size_ += lane_count;
  }

  /// The corners that are furthest towards each face, edge and corner of the box. An even sample
  /// would miss the very ones that the box must hold. A large job keeps those of each lane.
  void add_outermost(const CornerRows& rows, const Float3& low) {
    // Each coordinate is rounded to 12 bits, so that a sum of three has the row's number below it.
    constexpr float rounder = 0x1.8p23F * CornerRows::most_rows;
    const float least_side = 0.03F * (sides_[0] + sides_[1] + sides_[2]) + 0x1p-60F;
    Float3 scale;
    for (int axis = 0; axis < 3; ++axis) scale[axis] = 0x1p22F / (sides_[axis] + least_side);
    LaneExtent keys[line_count];
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto coordinate = [&](int axis) GRAZE_LAMBDA {
        return ((project(axes_[axis], load(rows[i])) - low[axis]) * scale[axis] + rounder) -
               rounder;
      };
      const Lanes row = static_cast<float>(static_cast<int>(i));
      const Lanes x = coordinate(0) + row, y = coordinate(1), z = coordinate(2);
      LaneExtent* key = keys;
      for (const Lanes& start : {x, x + y, x - y, y + row}) {
        (key++)->include(start);
        (key++)->include(start + z);
        (key++)->include(start - z);
      }
      key->include(z + row);
    }

    const bool is_large = rows.size() > 6 * lane_count;
    alignas(32) float found[most_points / lane_count][3][lane_count];
    std::size_t count = 0;
    const auto add = [&](float key, int lane) {
      const auto& row = rows[static_cast<unsigned>(static_cast<int>(key)) % CornerRows::most_rows];
      for (int i = 0; i < 3; ++i) found[count / lane_count][i][count % lane_count] = row[i][lane];
      ++count;
    };
    for (const LaneExtent& key : keys) {
      const LaneValues lows(key.low), highs(key.high);
      const int lowest = least_lane(key.low), highest = least_lane(-key.high);
      for (int i = 0; i < (is_large ? lane_count : 1); ++i) {
        add(lows[lowest ^ i], lowest ^ i);
        add(highs[highest ^ i], highest ^ i);
      }
    }
    while (count % lane_count != 0) add(0, 0);
    for (std::size_t i = 0; i < count / lane_count; ++i) add_row(load(found[i]));
  }

  /// Takes new axes, given along the present ones.
  GRAZE_INLINE void turn_by(const Axes& turned) {
    for (std::size_t i = 0; i < size_; i += lane_count) {
      const VectorLanes point{{load(points_[0] + i), load(points_[1] + i), load(points_[2] + i)}};
      for (int axis = 0; axis < 3; ++axis) store(project(turned[axis], point), points_[axis] + i);
    }
    const Axes before = axes_;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j)
        axes_[i][j] =
            turned[i][0] * before[0][j] + turned[i][1] * before[1][j] + turned[i][2] * before[2][j];
    }
  }

  static constexpr int line_count = 13;  // Through opposite faces, edges or corners.
  static constexpr std::size_t most_points = 2 * line_count * lane_count;

  Axes axes_;
  Float3 sides_;
  float length_weight_;
  std::size_t size_ = 0;
  alignas(32) float points_[3][most_points];
};

/// In each lane, the largest triangle of a sample of the packets.
GRAZE_INLINE TriangleLanes large_triangles(std::span<const Packet> packets) {
  TriangleLanes largest = load(packets[0].corners);
  Lanes largest_area = 0.0F;
  for (std::size_t i = 0; i < packets.size(); i += 1 + packets.size() / 64) {
    const TriangleLanes corners = load(packets[i].corners);
    const VectorLanes normal = normal_of(corners);
    const Lanes area = dot(normal, normal);
    for (int k = 0; k < 3; ++k) largest[k] = select(area > largest_area, corners[k], largest[k]);
    largest_area = max(area, largest_area);
  }
  return largest;
}

Axes tightened(std::span<const Packet> packets, const Axes& axes) {
  TurningBox box(packets, axes);
  box.try_frames_of(large_triangles(packets));
  const int thinnest = box.thinnest_axis();
  if (packets.size() == 1) {
    box.turn_about(thinnest, finer_turns[0]);
    return box.axes();
  }
  // Larger boxes are fewer and tested more often, so they earn more effort.
  for (const Turns& turns : finer_turns) {
    for (int i = 0; i < 3; ++i) box.turn_about((thinnest + i) % 3, turns);
  }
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
  BoxExtents<oriented> extents;
  for (const Packet& packet : packets) extents.include(load(packet.corners), box);
  extents.finish(box);
}

}  // namespace

void fit_each(std::span<const FitJob> jobs, bool oriented, FloatBox* boxes, BuildEffort effort) {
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
    box.axes = orthonormal(effort == BuildEffort::full ? tightened(jobs[lane].packets, box.axes)
                                                       : box.axes);
    enclose<true>(jobs[lane].packets, box);
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(fit_each);

void fit_boxes(std::span<const FitJob> jobs, bool oriented, FloatBox* boxes, BuildEffort effort) {
  HWY_DYNAMIC_DISPATCH(fit_each)(jobs, oriented, boxes, effort);
}

}  // namespace graze::detail
#endif
