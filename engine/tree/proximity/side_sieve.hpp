// The lanes of the feature sieve.

#if defined(GRAZE_SIDE_SIEVE_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_SIDE_SIEVE_HPP
#undef GRAZE_SIDE_SIEVE_HPP
#else
#define GRAZE_SIDE_SIEVE_HPP
#endif

#include <algorithm>
#include <cmath>

#include "tree/lanes/float_frame.hpp"
#include "tree/proximity/feature_sieve.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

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
  GRAZE_INLINE unsigned near_triangles() const {
    const TriangleLanes corners = load(rows_->packet->corners);
    const TriangleLanes moved{{placed(corners[0]), placed(corners[1]), placed(corners[2])}};
    return near_box(gaps_to_box(along_axes(lanes_->box.axes, moved), broadcast(lanes_->box.half)));
  }

  GRAZE_INLINE void sift_corners() const {
    for (const CornerGroup& group : task_.features[side_]->corners.of(packet_of(side_, *rows_))) {
      const VectorLanes points = placed(load(group.point));
      const VectorLanes in_box = apply(broadcast_rows(lanes_->box.axes), points);
      const unsigned near =
          in_question(group, *rows_) & near_box(abs(in_box) - broadcast(lanes_->box.half));
      if (near == 0) continue;
      CornerGroup moved = group;
      store(points, moved.point);
      add_those_over_faces(moved, near);
    }
  }

  HWY_NOINLINE void sift_ridges() const {
    const auto others = task_.features[1 - side_]->ridges.of(packet_of(1 - side_, *lanes_));
    if (others.empty()) return;
    for (const RidgeGroup& group : task_.features[side_]->ridges.of(packet_of(side_, *rows_))) {
      const unsigned wanted = in_question(group, *rows_);
      if (wanted == 0) continue;
      const Matrix3<Lanes> turn = rotation();
      const Lanes scale = frame_.scale();
      const VectorLanes start = placed(load(group.start));
      const VectorLanes along = apply(turn, load(group.along));
      const Lanes length = scale * load(group.length);
      const Matrix3<Lanes> axes = broadcast_rows(lanes_->box.axes);
      const VectorLanes half = (0.5F * length) * apply(axes, along);
      unsigned near = wanted & near_box(abs(apply(axes, start) + half) - abs(half) -
                                        broadcast(lanes_->box.half));
      if (near == 0) continue;

      RidgeGroup moved;
      store(start, moved.start);
      store(along, moved.along);
      store(length, moved.length);
      for (int i = 0; i < 2; ++i)
        store(scale * apply(turn, load(group.flanks[i])), moved.flanks[i]);
      store(scale * load(group.flank_width), moved.flank_width);
      moved.own_starts = group.own_starts;
      moved.own_ends = group.own_ends;
      for (const RidgeGroup& other : others) {
        const unsigned lanes = in_question(other, *lanes_);
        for (unsigned rows = lanes == 0 ? 0 : near; rows != 0; rows &= rows - 1) {
          const int row = first_lane(rows);
          for (unsigned left = facing(moved, row, other, lanes); left != 0; left &= left - 1) {
            add(group.triangle_lane[row], group.edge[row], other.triangle_lane[first_lane(left)],
                other.edge[first_lane(left)]);
          }
        }
      }
    }
  }

 private:
  /// The lanes of a group that belong to a leaf's triangles in question.
  template <class Group>
  static GRAZE_INLINE unsigned in_question(const Group& group, const Leaf& leaf) {
    unsigned lanes = 0;
    for (int i = 0; i < lane_count; ++i) lanes |= (leaf.lanes >> group.triangle_lane[i] & 1U) << i;
    return lanes & group.lanes;
  }

  GRAZE_INLINE float in_frame(double length) const {
    const RelativeFrame& frame = frame_.exact();
    return static_cast<float>(std::min(length / frame.unit, 0x1p40)) * (1 + 2 * frame.size_slack);
  }

  HWY_NOINLINE void add_those_over_faces(const CornerGroup& group, unsigned rows) const {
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
      const VectorLanes point = broadcast(group.point, row);
      const Lanes signed_height = dot(normal, point - faces[0]);
      const Lanes height = abs(signed_height);
      const Lanes most_beside = min(height, depth_) + error;
      Lanes excess = height - (widest_ + error);
      for (int i = 0; i < 3; ++i)
        excess = max(excess, dot(outward[i], point - faces[i]) - most_beside * lengths[i]);
      unsigned over = lanes_->lanes & ~bits(excess > 0.0F);
      if (culls_ && over != 0) over &= ~needless_either_way(normal, signed_height);
      for (; over != 0; over &= over - 1)
        add(group.triangle_lane[row], group.corner[row], first_lane(over), FeaturePair::whole);
    }
  }

  /// The lanes of `b` that may face one ridge of `a`. The two have the directions u and v, and are
  /// nearest at the ways s and t along them.
  GRAZE_INLINE unsigned facing(const RidgeGroup& a, int row, const RidgeGroup& b,
                               unsigned lanes) const {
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
        lanes & ~bits(scaled_gap * abs(scaled_gap) > (most * most) * squared_distance);
    if (near == 0) return 0;
    const Lanes distance = sqrt(squared_distance);

    // Bounds the error of each way. It lets ridges through that are nearly parallel.
    const Lanes error = 4 * slack_ * per_squared_sine;
    const VectorLanes flanks_a[2] = {broadcast(a.flanks[0], row), broadcast(a.flanks[1], row)};
    const VectorLanes flanks_b[2] = {load(b.flanks[0]), load(b.flanks[1])};

    const Lanes rounding = 4.0F * error + 4 * task_.corner_rise * distance;
    const Lanes rise_a = max(dot(between, flanks_a[0]), dot(between, flanks_a[1])) - s * between_u;
    const Lanes rise_b = t * between_v - min(dot(between, flanks_b[0]), dot(between, flanks_b[1]));
    const auto for_row = [&](unsigned owned) { return 0U - (owned >> row & 1); };
    const unsigned not_nearest =
        bits(max(rise_a - rounding * length_a, rise_b - rounding * length_b) > error * distance) |
        (bits(free_s < -error) & ~for_row(a.own_starts)) |
        (bits(free_s > length_a + error) & ~for_row(a.own_ends)) |
        (bits(free_t < -error) & ~unsigned{b.own_starts}) |
        (bits(free_t > length_b + error) & ~unsigned{b.own_ends});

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

  GRAZE_INLINE void add(int row, int row_feature, int lane, int lane_feature) const {
    FeaturePair& pair = pairs_.emplace_back();
    pair.triangles[side_] = rows_->packet->triangle[row];
    pair.triangles[1 - side_] = lanes_->packet->triangle[lane];
    pair.features[side_] = static_cast<std::uint8_t>(row_feature);
    pair.features[1 - side_] = static_cast<std::uint8_t>(lane_feature);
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
  bool culls_ = false;
  Float3 patch_normal_{};
  float needless_gap_ = 0, per_slope_ = 0;
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
