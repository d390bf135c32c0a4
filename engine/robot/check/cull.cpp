#include "robot/check/cull.hpp"

#include "robot/check/ball_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {
namespace {

using namespace robot;

/// Balls whose centres go from `center - chord` to `center + chord`. At rest `chord` is not read.
struct Balls {
  // Written out, since GCC does not give implicit members the instruction set.
  GRAZE_INLINE Balls(const VectorLanes& middle, const VectorLanes& half_way, const Lanes& size)
      : center(middle), chord(half_way), radius(size) {}

  VectorLanes center, chord;
  Lanes radius;
};

template <class Number>
GRAZE_INLINE Lanes beyond_sides(const BoxOf<Number>& box, int axis, const VectorLanes& point) {
  const Lanes along = row_times(box.rotation[axis], point) + lanes_of(box.shift[axis]);
  return along - clamp(along, lanes_of(box.low[axis]), lanes_of(box.high[axis]));
}

/// From a box's nearest point, along its own axes.
template <class Number>
GRAZE_INLINE VectorLanes gap_from(const BoxOf<Number>& box, const VectorLanes& point) {
  return {{beyond_sides(box, 0, point), beyond_sides(box, 1, point), beyond_sides(box, 2, point)}};
}

template <bool Moves, class Number>
GRAZE_INLINE unsigned near_box(const Balls& balls, const BoxOf<Number>& box) {
  const VectorLanes gap = gap_from(box, balls.center);
  const Lanes reach = balls.radius + lanes_of(box.rounding);
  if constexpr (Moves) {
    const auto& rows = box.rotation;
    const VectorLanes chord({row_times(rows[0], balls.chord), row_times(rows[1], balls.chord),
                             row_times(rows[2], balls.chord)});
    return near_lanes<true>(gap, chord, reach);
  } else {
    return near_lanes<false>(gap, gap, reach);
  }
}

GRAZE_INLINE Balls resting_balls(const BallPack& pack, const FloatPlacement& at, float growth) {
  const VectorLanes center = at(pack);
  return {center, center, load(pack.radius) + (growth + at.slack)};
}

GRAZE_INLINE Balls moving_balls(const BallPack& pack, const FloatPlacement& start,
                                const FloatPlacement& end, float growth) {
  const VectorLanes first = start(pack);
  const VectorLanes chord = Lanes(0.5F) * (end(pack) - first);
  return {first + chord, chord, load(pack.radius) + (growth + (start.slack + end.slack))};
}

/// Whether a box is further than `reach` from one of some slabs. `at` leads from their frame to the
/// box's.
GRAZE_INLINE bool is_beyond(const BoxOf<float>& box, const Slabs& slabs, const FloatPlacement& at,
                            float reach) {
  unsigned lanes = 0;
  for (const SlabPack& pack : slabs) {
    const VectorLanes normals = at.turned(load(pack.normal));
    Lanes middle = load(pack.middle) + row_times(at.shift, normals);
    Lanes half = load(pack.half) + (reach + box.rounding + at.slack);
    for (int i = 0; i < 3; ++i) {
      const Lanes along = row_times(box.rotation[i], normals);
      middle = middle - along * (0.5F * (box.low[i] + box.high[i]) - box.shift[i]);
      half = half + abs(along) * (0.5F * (box.high[i] - box.low[i]));
    }
    lanes |= bits(abs(middle) > half);
  }
  return lanes != 0;
}

/// Of two parts' spheres, `near` has a bit for each of `a` and an entry for each of `b`. It keeps
/// the pairs that may be the nearest, and returns the bits of all its entries. `centers` are those
/// of `a` in the frame of `b`, to within `slack`.
GRAZE_INLINE unsigned keep_nearest(const Part& a, const VectorLanes& centers, const Part& b,
                                   float slack, std::array<unsigned, lane_count>& near) {
  alignas(32) float spans[lane_count][lane_count];
  Lanes upper = endless;
  for (std::uint32_t i = 0; i < b.piece_count; ++i) {
    const VectorLanes gap = centers - center_in(b.outer, static_cast<int>(i));
    const Lanes span = sqrt(dot(gap, gap));
    store(span, spans[i]);
    upper = min(upper, span - b.inner.radius[i]);
  }
  const Lanes most = load(a.outer.radius) + (least(upper - load(a.inner.radius)) + 2 * slack);
  unsigned all = 0;
  for (std::uint32_t i = 0; i < b.piece_count; ++i) {
    // A span whose square overflowed proves nothing.
    const Lanes span = load(spans[i]);
    near[i] &= ~(bits(span - b.outer.radius[i] > most) & bits(span < endless));
    all |= near[i];
  }
  return all;
}

template <bool Moves>
class Culler {
 public:
  HWY_INLINE explicit Culler(const CullJob& job)
      : job_(job),
        layout_(job.layout),
        scale_(layout_.scale),
        middles_(job.scratch),
        chords_(job.scratch + (layout_.parts.size() + lane_count - 1) / lane_count) {}

  bool run() {
    place_parts();
    for (const std::uint32_t part : job_.pairs.among_obstacles) {
      if (among_obstacles(part)) return true;
    }
    const float clearance = scale_.at_least(layout_.self_clearance);
    for (const SelfRow& row : job_.pairs.rows) {
      const Balls a = ball_of(row.part);
      const VectorLanes gap = a.center - centers_of(middles_[row.pack]);
      const Lanes reach = load(middles_[row.pack].radius) + (a.radius + clearance);
      const VectorLanes chord = Moves ? a.chord - centers_of(chords_[row.pack]) : gap;
      for (unsigned near = row.lanes & near_lanes<Moves>(gap, chord, reach); near != 0;
           near &= near - 1) {
        const Part& other = layout_.parts[row.pack * lane_count + first_lane(near)];
        if (against_part(layout_.parts[row.part], other)) return true;
      }
    }
    return visit_count_ > 0 && visit_maps();
  }

 private:
  /// The margin, and room for the rounding of doubles far from the world's origin.
  HWY_INLINE double growth_at(const Placement& frame) const {
    return job_.margin + 0x1p-44 * norm1(frame.translation);
  }

  HWY_INLINE void place_parts() {
    // A part's radius and the slack of its place cover the rest of what `growth_at` would.
    const float growth = scale_.at_least(job_.margin + 0x1p-44 * norm1(layout_.origin));
    constexpr auto slack = static_cast<float>(place_slack);
    std::size_t i = 0;
    for (const Part& part : layout_.parts) {
      Point middle = job_.frames[part.frame].to_world(part.center) - layout_.origin;
      float radius = part.radius + growth;
      if constexpr (Moves) {
        const Point start = job_.stride->start[part.frame].to_world(part.center) - layout_.origin;
        const Point chord = 0.5 * (middle - start);
        middle = start + chord;
        radius +=
            scale_.at_least(job_.stride->strays[i]) + slack * put_center(chords_, i, chord, scale_);
      }
      radius += slack * put_center(middles_, i, middle, scale_);
      middles_[i / lane_count].radius[i % lane_count] = radius;
      ++i;
    }
  }

  /// One part's ball in every lane.
  GRAZE_INLINE Balls ball_of(std::uint32_t part) const {
    const std::uint32_t pack = part / lane_count;
    const int lane = static_cast<int>(part % lane_count);
    return {center_in(middles_[pack], lane), center_in((Moves ? chords_ : middles_)[pack], lane),
            middles_[pack].radius[lane]};
  }

  HWY_INLINE bool among_obstacles(std::uint32_t part) {
    const std::size_t top = layout_.obstacles.levels.size() - 1;
    const ObstacleTree::Level& roots = layout_.obstacles.levels[top];
    const Balls ball = ball_of(part);
    std::uint64_t near = 0;
    for (std::size_t pack = 0; pack < roots.packs.size(); ++pack)
      near |= std::uint64_t{near_box<Moves>(ball, roots.packs[pack])} << (lane_count * pack);
    near &= (std::uint64_t{1} << roots.count) - 1;
    return near != 0 && open(part, top, 0, static_cast<std::uint32_t>(near));
  }

  /// Takes the boxes of a level from `first` on that have a bit in `near`.
  bool open(std::uint32_t part, std::size_t level, std::uint32_t first, std::uint32_t near) {
    if (level == 0) return against_obstacles(part, first, near);
    const ObstacleTree::Level& below = layout_.obstacles.levels[level - 1];
    for (; near != 0; near &= near - 1) {
      const std::uint32_t pack = first + first_lane(near);
      const std::uint32_t count =
          std::min<std::uint32_t>(below.count - pack * lane_count, lane_count);
      const unsigned lanes =
          near_box<Moves>(ball_of(part), below.packs[pack]) & ((1U << count) - 1);
      if (lanes != 0 && open(part, level - 1, pack * lane_count, lanes)) return true;
    }
    return false;
  }

  /// Keeps a part for a visit to a map, which it shares with others.
  HWY_INLINE bool book_visit(std::uint32_t part, std::uint32_t map) {
    std::size_t i = 0;
    while (i < visit_count_ && (visits_[i].piece != map || visits_[i].count == MapVisit::capacity))
      ++i;
    if (i == visit_count_) {
      ++visit_count_;
      visits_[i].piece = map;
      visits_[i].count = 0;
    }
    visits_[i].parts[visits_[i].count++] = part;
    return visit_count_ == visits_.size() && visit_maps();
  }

  bool visit_maps() {
    for (const MapVisit& visit : std::span(visits_).first(std::exchange(visit_count_, 0))) {
      const auto [is_hit, doubts] = sift_map(job_, visit);
      if (is_hit) return true;
      for (std::uint32_t i = 0; i < visit.count; ++i) {
        if (doubts[i] != 0 && take(layout_.parts[visit.parts[i]], doubts[i], visit.piece))
          return true;
      }
    }
    return false;
  }

  bool against_obstacles(std::uint32_t index, std::uint32_t first, std::uint32_t near) {
    const Part& part = layout_.parts[index];
    if (layout_.obstacles.has_maps) {
      for (std::uint32_t left = near; left != 0; left &= left - 1) {
        const Obstacle& obstacle = layout_.obstacles.obstacles[first + first_lane(left)];
        if (!obstacle.is_map) continue;
        near ^= left & -left;
        if (layout_.pairs_with(part, obstacle, job_.is_literal) &&
            book_visit(index, obstacle.piece))
          return true;
      }
      if (near == 0) return false;
    }
    const Placement& frame = job_.frames[part.frame];
    const FloatPlacement end(frame, layout_.origin, scale_);
    const Balls balls =
        Moves ? moving_balls(part.outer, {job_.stride->start[part.frame], layout_.origin, scale_},
                             end, scale_.at_least(growth_at(frame) + job_.stride->strays[index]))
              : resting_balls(part.outer, end, scale_.at_least(growth_at(frame)));
    for (; near != 0; near &= near - 1) {
      const Obstacle& obstacle = layout_.obstacles.obstacles[first + first_lane(near)];
      const unsigned lanes = near_box<Moves>(balls, obstacle.outer);
      if (lanes == 0 || !layout_.pairs_with(part, obstacle, job_.is_literal)) continue;
      if (job_.stops_at_hit) {
        const float slack = end.slack + scale_(growth_at(frame));
        const Lanes reach = load(part.inner.radius) + (obstacle.inner.rounding - slack);
        if (hit_lanes(gap_from(obstacle.inner, end(part.inner)), reach) != 0) return true;
      }
      if (take(part, lanes, obstacle.piece)) return true;
    }
    return false;
  }

  /// All is in the frame of `b`, where the motion that the two share drops out.
  bool against_part(const Part& a, const Part& b) {
    const Placement& frame = job_.frames[b.frame];
    const FloatPlacement end(seen_from(frame, job_.frames[a.frame]), {}, scale_);
    const double reach = layout_.self_clearance + growth_at(frame);
    const Placement* start = Moves ? job_.stride->start : nullptr;
    const Balls balls =
        Moves ? moving_balls(a.outer, {seen_from(start[b.frame], start[a.frame]), {}, scale_}, end,
                             scale_.at_least(reach + job_.stride->stray_between(a, b)))
              : resting_balls(a.outer, end, scale_.at_least(reach));
    const unsigned in_box = b.piece_count == 1 ? near_box<Moves>(balls, b.box) : all_lanes;
    if (in_box == 0) return false;
    std::array<unsigned, lane_count> near;
    unsigned all_near = 0;
    for (int i = 0; i < lane_count; ++i) {
      const VectorLanes gap = balls.center - center_in(b.outer, i);
      near[i] = near_lanes<Moves>(gap, balls.chord, balls.radius + b.outer.radius[i]);
      all_near |= near[i];
    }
    if ((all_near & in_box) == 0) return false;

    if (job_.stops_at_hit) {
      const VectorLanes centers = end(a.inner);
      const float growth = scale_.at_most(layout_.self_clearance - growth_at(frame)) - end.slack;
      const Lanes radii = load(a.inner.radius) + growth;
      unsigned hits = 0;
      for (int i = 0; i < lane_count; ++i)
        hits |= hit_lanes(centers - center_in(b.inner, i), radii + b.inner.radius[i]);
      if (hits != 0) return true;
    }
    if (!Moves && job_.is_for_nearest && layout_.is_spheres(a) && layout_.is_spheres(b)) {
      const float slack = 2 * end.slack + scale_.at_least(0x1p-44 * norm1(frame.translation));
      all_near = keep_nearest(a, balls.center, b, slack, near);
      if ((all_near & in_box) == 0) return false;
    } else if (!Moves && a.piece_count == 1 && b.piece_count == 1) {
      const FloatPlacement back(seen_from(job_.frames[a.frame], frame), {}, scale_);
      const float room = scale_.at_least(reach);
      if (is_beyond(b.box, a.slabs, end, room) || is_beyond(a.box, b.slabs, back, room))
        return false;
    }
    if (b.piece_count == 1) return take(a, all_near & in_box, b.first_piece);
    for (std::uint32_t i = 0; i < b.piece_count; ++i) {
      if (near[i] != 0 && take(a, near[i], b.first_piece + i)) return true;
    }
    return false;
  }

  /// Hands on the pieces that the balls in `lanes` stand for.
  HWY_INLINE bool take(const Part& part, unsigned lanes, std::uint32_t other) const {
    if (part.piece_count == 1) return job_.take({part.first_piece, other});
    for (lanes &= (1U << part.piece_count) - 1; lanes != 0; lanes &= lanes - 1) {
      if (job_.take({part.first_piece + first_lane(lanes), other})) return true;
    }
    return false;
  }

  const CullJob& job_;
  const Layout& layout_;
  FloatScale scale_;
  BallPack* middles_;
  BallPack* chords_;
  std::array<MapVisit, 8> visits_;
  std::size_t visit_count_ = 0;
};

}  // namespace

bool cull_in_lanes(const robot::CullJob& job) {
  return job.stride != nullptr ? Culler<true>(job).run() : Culler<false>(job).run();
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(cull_in_lanes);

bool robot::cull(const CullJob& job) { return HWY_DYNAMIC_DISPATCH(cull_in_lanes)(job); }

}  // namespace graze::detail
#endif
