// The lanes of the feature sieve.

#if defined(GRAZE_SIDE_SIEVE_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_SIDE_SIEVE_HPP
#undef GRAZE_SIDE_SIEVE_HPP
#else
#define GRAZE_SIDE_SIEVE_HPP
#endif

#include <algorithm>
#include <cmath>
#include <span>

#include "tree/lanes/float_frame.hpp"
#include "tree/proximity/feature_sieve.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// Ridges side by side, one a lane, from the centre of a leaf's box.
struct alignas(32) RidgeGroup {
  float start[3][lane_count];
  float along[3][lane_count];  // A unit vector.
  float length[lane_count];
  // From the start to a point of the triangle on each side, no farther from the ridge's middle than
  // the ridge is long.
  float flanks[2][3][lane_count];
  float flank_width[lane_count];  // Neither point is farther than this from the ridge's line.
  float doubt[lane_count];  // The direction of a short one adds this many times to each error.
  std::uint8_t starts[lane_count];  // As in `LeafRidge`.
  // One bit a lane: whether it is in use, and whether its triangle owns the corner at each end.
  unsigned lanes, own_starts, own_ends;
};

/// The ridges of those triangles of a leaf that are still in question.
class LeafRidges {
 public:
  static constexpr int most_groups = 3;

  GRAZE_INLINE LeafRidges(const Leaf& leaf, const FeatureGroups& features, std::size_t packet)
      : leaf_(leaf), corners_(features.leaves[packet].corners) {
    for (const LeafRidge& ridge : features.ridges_of(packet)) {
      ridges_[count_] = &ridge;
      count_ += static_cast<int>(leaf.lanes >> ridge.start % lane_count & 1);
    }
  }

  GRAZE_INLINE int group_count() const { return (count_ + lane_count - 1) / lane_count; }

  HWY_NOINLINE void fill(int index, RidgeGroup& group) const {
    alignas(32) float corners[3][3][lane_count];
    alignas(32) float far_flank[3][lane_count];
    const int count = std::min(count_ - index * lane_count, lane_count);
    unsigned own_starts = 0, own_ends = 0;
    for (int i = 0; i < lane_count; ++i) {
      const LeafRidge& ridge = *ridges_[index * lane_count + std::min(i, count - 1)];
      const int lane = ridge.start % lane_count;
      const int start = ridge.start / lane_count;
      const int places[3] = {start, next(start), ridge.has_own_flank ? next(next(start)) : start};
      for (int axis = 0; axis < 3; ++axis) {
        for (int k = 0; k < 3; ++k)
          corners[k][axis][i] = leaf_.packet->corners[places[k]][axis][lane];
        far_flank[axis][i] = ridge.flank[axis];
      }
      group.starts[i] = ridge.start;
      own_starts |= (corners_ >> ridge.start & 1) << i;
      own_ends |= (corners_ >> (places[1] * lane_count + lane) & 1) << i;
    }
    group.lanes = (1U << count) - 1;
    group.own_starts = own_starts;
    group.own_ends = own_ends;

    const VectorLanes start = load(corners[0]);
    const VectorLanes ridge = load(corners[1]) - start;
    const Lanes length = length_above(ridge);
    const Lanes per_length = 1.0F / length;
    const VectorLanes along = per_length * ridge;
    const VectorLanes middle = Lanes(0.5F) * ridge;
    const VectorLanes apex = load(corners[2]) - start - middle;
    const VectorLanes outward[2] = {min(length / length_above(apex), 1.0F) * apex,
                                    (length * (1 / LeafRidge::flank_unit)) * load(far_flank)};
    Lanes squared_width = 0.0F;
    for (int i = 0; i < 2; ++i) {
      store(middle + outward[i], group.flanks[i]);
      const VectorLanes across = cross(along, outward[i]);
      squared_width = max(squared_width, dot(across, across));
    }
    store(start, group.start);
    store(along, group.along);
    store(length, group.length);
    store(sqrt(squared_width) + (4 * flank_error) * length, group.flank_width);
    const Float3& half = leaf_.box.half;
    store(min(((half[0] + half[1] + half[2]) / 64) * per_length, 0x1p24F), group.doubt);
  }

  /// Of a `LeafRidge::flank`, as a share of the ridge's length.
  static constexpr float flank_error = 1 / LeafRidge::flank_unit;

 private:
  const Leaf& leaf_;
  std::uint32_t corners_;
  int count_ = 0;
  const LeafRidge* ridges_[most_groups * lane_count];
};

/// Sifts the features of one side's leaf, as rows, against the lanes of the other's, in its frame.
class SideSieve {
 public:
  GRAZE_INLINE SideSieve(const SieveTask& task, int side, const RelativeFrame& frame,
                         std::vector<FeaturePair>& pairs)
      : task_(task), side_(side), frame_(frame), pairs_(pairs) {
    depth_ = in_frame(task.most_depth);
    set_most_gap(task.most_gap);
  }

  GRAZE_INLINE void set_most_gap(double gap) {
    widest_ = std::max(in_frame(gap), depth_);
    farthest_ = std::sqrt(widest_ * widest_ + depth_ * depth_);
  }

  GRAZE_INLINE void take(const NearLeaves& pair) {
    culls_ = false;
    rows_ = &pair.leaves[side_];
    lanes_ = &pair.leaves[1 - side_];
    offset_ = frame_.offset(rows_->box.center, lanes_->box.center);
    const Float3& half = rows_->box.half;
    span_ = frame_.scale() * (half[0] + half[1] + half[2]);
    for (int i = 0; i < 3; ++i) span_ += std::abs(offset_[i]) + lanes_->box.half[i];
    slack_ = frame_.exact().size_slack * span_ + frame_.exact().point_slack;

    const TriangleLanes corners = load(rows_->packet->corners);
    const TriangleLanes moved{{placed(corners[0]), placed(corners[1]), placed(corners[2])}};
    store(moved, corners_);
    const TriangleLanes in_box = along_axes(lanes_->box.axes, moved);
    const VectorLanes lanes_half = broadcast(lanes_->box.half);
    near_triangles_ = near_box(gaps_to_box(in_box, lanes_half));
    near_corners_ = 0;
    for (int i = 0; i < 3; ++i)
      near_corners_ |= near_box(abs(in_box[i]) - lanes_half) << (i * lane_count);
  }

  /// From now on, leaves out the features that a patch makes needless: those whose gap is at least
  /// `gap`, plus `slope` times the angle beyond `patch_angle` between their normal and the patch's.
  /// All are in the frame of the lanes, and the normal points from them to the rows.
  GRAZE_INLINE void cull_by(const Float3& normal, float gap, float slope) {
    culls_ = true;
    patch_normal_ = normal;
    needless_gap_ = gap;
    per_slope_ = 1 / slope;
  }

  /// Of the rows' leaf, those that are near the other's box.
  GRAZE_INLINE unsigned near_triangles() const { return near_triangles_; }

  GRAZE_INLINE void sift_corners() const {
    constexpr unsigned each_corner = 0x010101;
    const unsigned near = near_corners_ & (each_corner * rows_->lanes) &
                          task_.features[side_]->leaves[packet_of(side_, *rows_)].corners;
    if (near != 0) add_those_over_faces(near);
  }

  HWY_NOINLINE void sift_ridges() const {
    const LeafRidges rows(*rows_, *task_.features[side_], packet_of(side_, *rows_));
    const LeafRidges lanes(*lanes_, *task_.features[1 - side_], packet_of(1 - side_, *lanes_));
    if (lanes.group_count() == 0) return;
    RidgeGroup others[LeafRidges::most_groups];
    int filled = 0;
    for (int index = 0; index < rows.group_count(); ++index) {
      RidgeGroup group;
      rows.fill(index, group);
      const unsigned near = move(group);
      if (near == 0) continue;
      for (; filled < lanes.group_count(); ++filled) lanes.fill(filled, others[filled]);
      for (const RidgeGroup& other : std::span(others, filled)) {
        for (unsigned left_rows = near; left_rows != 0; left_rows &= left_rows - 1) {
          const int row = first_lane(left_rows);
          for (unsigned left = facing(group, row, other); left != 0; left &= left - 1)
            add(group.starts[row], other.starts[first_lane(left)]);
        }
      }
    }
  }

 private:
  /// Takes the rows' ridges into the frame of the lanes, and returns those near their box.
  GRAZE_INLINE unsigned move(RidgeGroup& group) const {
    const Matrix3<Lanes> turn = rotation();
    const Lanes scale = frame_.scale();
    const VectorLanes start = placed(load(group.start));
    const VectorLanes along = apply(turn, load(group.along));
    const Lanes length = scale * load(group.length);
    store(start, group.start);
    store(along, group.along);
    store(length, group.length);
    for (auto& flank : group.flanks) store(scale * apply(turn, load(flank)), flank);
    store(scale * load(group.flank_width), group.flank_width);
    const Matrix3<Lanes> axes = broadcast_rows(lanes_->box.axes);
    const VectorLanes half = (0.5F * length) * apply(axes, along);
    return group.lanes &
           near_box(abs(apply(axes, start) + half) - abs(half) - broadcast(lanes_->box.half));
  }

  GRAZE_INLINE float in_frame(double length) const {
    const RelativeFrame& frame = frame_.exact();
    return static_cast<float>(std::min(length / frame.unit, 0x1p40)) * (1 + 2 * frame.size_slack);
  }

  HWY_NOINLINE void add_those_over_faces(unsigned rows) const {
    const TriangleLanes faces = load(lanes_->packet->corners);
    const VectorLanes area = cross(faces[1] - faces[0], faces[2] - faces[0]);
    const Lanes per_area = 1.0F / length_above(area);
    const VectorLanes normal = per_area * area;
    // Each edge's normal in the plane, and a bound on its length.
    Matrix3<Lanes> outward;
    VectorLanes lengths;
    for (int i = 0; i < 3; ++i) {
      const VectorLanes edge = faces[next(i)] - faces[i];
      outward[i] = cross(edge, normal);
      lengths[i] = sum(abs(edge));
    }
    // A thin triangle's normal is off by the slack over its width.
    const Lanes error = 4 * slack_ * (1.0F + span_ * sum(lengths) * per_area);
    for (; rows != 0; rows &= rows - 1) {
      const int row = first_lane(rows);
      const VectorLanes point = broadcast(corners_[row / lane_count], row % lane_count);
      const Lanes signed_height = dot(normal, point - faces[0]);
      const Lanes height = abs(signed_height);
      const Lanes most_beside = min(height, depth_) + error;
      Lanes excess = height - (widest_ + error);
      for (int i = 0; i < 3; ++i)
        excess = max(excess, dot(outward[i], point - faces[i]) - most_beside * lengths[i]);
      unsigned over = lanes_->lanes & ~bits(excess > 0.0F);
      if (culls_ && over != 0) over &= ~needless_either_way(normal, signed_height);
      for (; over != 0; over &= over - 1)
        add(row, FeaturePair::whole * lane_count + first_lane(over));
    }
  }

  /// The lanes of `b` that may face one ridge of `a`. The two have the directions u and v, and are
  /// nearest at the ways s and t along them.
  GRAZE_INLINE unsigned facing(const RidgeGroup& a, int row, const RidgeGroup& b) const {
    const VectorLanes u = broadcast(a.along, row);
    const VectorLanes v = load(b.along);
    const Lanes length_a = a.length[row];
    const Lanes length_b = load(b.length);
    const VectorLanes offset = load(b.start) - broadcast(a.start, row);
    const VectorLanes across = cross(u, v);
    const Lanes squared_sine = max(dot(across, across), 0x1p-40F);
    const Lanes per_squared_sine = 1.0F / squared_sine;
    const Lanes cosine = dot(u, v);
    const Lanes offset_u = dot(offset, u);
    const Lanes offset_v = dot(offset, v);
    const Lanes line_s = (offset_u - cosine * offset_v) * per_squared_sine;
    const Lanes line_t = line_s * cosine - offset_v;
    const Lanes free_t = clamp(line_s, 0.0F, length_a) * cosine - offset_v;
    const Lanes t = clamp(free_t, 0.0F, length_b);
    const Lanes free_s = t * cosine + offset_u;
    const Lanes s = clamp(free_s, 0.0F, length_a);
    const VectorLanes between = offset + t * v - s * u;
    const Lanes squared_distance = dot(between, between) + 0x1p-120F;
    const Lanes between_u = dot(between, u);
    const Lanes between_v = dot(between, v);
    // The gap along `between` holds however wrong that is.
    const Lanes scaled_gap =
        dot(between, offset) + min(length_b * between_v, 0.0F) - max(length_a * between_u, 0.0F);
    const float most = farthest_ + 2 * slack_;
    const unsigned near =
        b.lanes & ~bits(scaled_gap * abs(scaled_gap) > (most * most) * squared_distance);
    if (near == 0) return 0;
    const Lanes distance = sqrt(squared_distance);

    // Bounds the error of each way. It lets ridges through that are nearly parallel.
    const Lanes error = 4 * slack_ * per_squared_sine * ((1 + a.doubt[row]) + load(b.doubt));
    const VectorLanes flanks_a[2] = {broadcast(a.flanks[0], row), broadcast(a.flanks[1], row)};
    const VectorLanes flanks_b[2] = {load(b.flanks[0]), load(b.flanks[1])};

    const Lanes rounding =
        4.0F * error + (4 * task_.corner_rise + LeafRidges::flank_error) * distance;
    const Lanes rise_a = max(dot(between, flanks_a[0]), dot(between, flanks_a[1])) - s * between_u;
    const Lanes rise_b = t * between_v - min(dot(between, flanks_b[0]), dot(between, flanks_b[1]));
    const auto for_row = [&](unsigned owned) { return 0U - (owned >> row & 1); };
    const unsigned not_nearest =
        bits(max(rise_a - rounding * length_a, rise_b - rounding * length_b) > error * distance) |
        (bits(free_s < -error) & ~for_row(a.own_starts)) |
        (bits(free_s > length_a + error) & ~for_row(a.own_ends)) |
        (bits(free_t < -error) & ~b.own_starts) | (bits(free_t > length_b + error) & ~b.own_ends);

    const Lanes per_sine = sqrt(per_squared_sine);
    const VectorLanes normal = per_sine * across;
    const Lanes gap = dot(normal, offset);
    const Lanes beyond = max(max(-line_s, line_s - length_a), max(-line_t, line_t - length_b));
    const Lanes heights_a[2] = {dot(normal, flanks_a[0]), dot(normal, flanks_a[1])};
    const Lanes heights_b[2] = {dot(normal, flanks_b[0]), dot(normal, flanks_b[1])};
    const Lanes most_a = task_.crossing_rise * a.flank_width[row];
    const Lanes most_b = task_.crossing_rise * load(b.flank_width);
    const Lanes forward = max(
        max(max(heights_a[0], heights_a[1]) - most_a, -min(heights_b[0], heights_b[1]) - most_b),
        max(beyond - max(-gap, 0.0F), -gap - depth_));
    const Lanes backward = max(
        max(-min(heights_a[0], heights_a[1]) - most_a, max(heights_b[0], heights_b[1]) - most_b),
        max(beyond - max(gap, 0.0F), gap - depth_));
    const unsigned not_crossing = bits(min(forward, backward) > 2.0F * error);
    const unsigned left = near & ~(not_nearest & not_crossing);
    if (!culls_ || left == 0) return left;
    const Lanes cosine_of_nearest = -dot(between, broadcast(patch_normal_)) / distance;
    return left & ~((not_nearest | needless(cosine_of_nearest, distance)) &
                    (not_crossing | needless_either_way(normal, -gap)));
  }

  GRAZE_INLINE unsigned needless(const Lanes& cosine, const Lanes& gap) const {
    const Lanes angle = per_slope_ * (gap - needless_gap_) + patch_angle;
    return bits(gap > needless_gap_) & bits(angle * angle > 2.0F - 2.0F * cosine);
  }

  /// The normal is taken the way that is nearer to the patch's.
  GRAZE_INLINE unsigned needless_either_way(const VectorLanes& normal, const Lanes& gap) const {
    const Lanes cosine = dot(normal, broadcast(patch_normal_));
    return needless(abs(cosine), select(cosine < 0.0F, -gap, gap));
  }

  GRAZE_INLINE unsigned near_box(const VectorLanes& gaps) const {
    const float most = farthest_ + 2 * slack_;
    return bits(squared_positive_length(gaps) <= most * most);
  }

  GRAZE_INLINE Matrix3<Lanes> rotation() const {
    const LaneValues* columns = frame_.model_axes();
    Matrix3<Lanes> rows;
    for (int i = 0; i < 3; ++i) rows[i] = {{columns[0][i], columns[1][i], columns[2][i]}};
    return rows;
  }

  /// Points of the rows' leaf, in the frame of the other.
  GRAZE_INLINE VectorLanes placed(const VectorLanes& points) const {
    return broadcast(offset_) + Lanes(frame_.scale()) * apply(rotation(), points);
  }

  GRAZE_INLINE std::size_t packet_of(int side, const Leaf& leaf) const {
    return leaf.packet - task_.listed.trees[side].tree.packets.data();
  }

  /// Each is given as `feature * lane_count + lane`.
  GRAZE_INLINE void add(unsigned row, unsigned lane) const {
    FeaturePair& pair = pairs_.emplace_back();
    pair.triangles[side_] = rows_->packet->triangle[row % lane_count];
    pair.triangles[1 - side_] = lanes_->packet->triangle[lane % lane_count];
    pair.features[side_] = static_cast<std::uint8_t>(row / lane_count);
    pair.features[1 - side_] = static_cast<std::uint8_t>(lane / lane_count);
  }

  const SieveTask& task_;
  int side_;
  FloatFrame frame_;
  std::vector<FeaturePair>& pairs_;
  float depth_, widest_;
  float farthest_;  // Between features that are wanted.

  const Leaf *rows_ = nullptr, *lanes_ = nullptr;
  Float3 offset_{};
  float span_ = 0;   // No two points of the leaves are farther apart than twice this.
  float slack_ = 0;  // Bounds the error of a point of either, with the skew of the poses.
  alignas(32) float corners_[3][3][lane_count];  // Of the rows, in the frame of the lanes.
  unsigned near_triangles_ = 0, near_corners_ = 0;
  bool culls_ = false;
  Float3 patch_normal_{};
  float needless_gap_ = 0, per_slope_ = 0;
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
