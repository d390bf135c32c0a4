// The robot's parts go down a map's tree together, so each branch is opened once. A box meets all
// the parts' balls at once, and then the slabs and the eight balls of each part that is near.
// Over a stride the balls are swept along their chords, and the slabs are left out.

#include "robot/check/ball_lanes.hpp"
#include "shape/composite/composite.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {
namespace {

using namespace robot;

/// Lengths are along the map's axes, from the middle of the parts.
template <bool Moves>
class MapSieve {
 public:
  HWY_INLINE MapSieve(const CullJob& job, const MapVisit& visit)
      : job_(job),
        visit_(visit),
        scale_(job.layout.scale),
        piece_(job.layout.pieces[visit.piece]),
        map_(*piece_.solid.shape.composite()) {}

  HWY_INLINE MapVerdict run() {
    place_balls();
    BranchBoxes boxes;
    map_.open_near({middle_ - half_, middle_ + half_}, top_only, boxes);
    const bool is_hit = search(boxes, (1U << visit_.count) - 1);
    return {is_hit, doubts_};
  }

 private:
  static constexpr std::uint32_t most_packs = MapVisit::capacity / lane_count;

  struct PlacedPart {
    BallPack outer, inner;  // Over a stride, `outer` is in the middle and `inner` at the end.
    BallPack chords;        // As `store_chords` leaves them.
    Slabs slabs;
  };

  HWY_INLINE const Part& part_at(std::uint32_t i) const {
    return job_.layout.parts[visit_.parts[i]];
  }

  HWY_INLINE float stray_of(std::uint32_t i) const {
    return Moves ? scale_.at_least(job_.stride->strays[visit_.parts[i]]) : 0;
  }

  HWY_INLINE void place_balls() {
    const Placement& at = piece_.solid.placement;
    std::array<Point, MapVisit::capacity> centers, starts;
    Bounds all;
    float widest = 0;
    for (std::uint32_t i = 0; i < visit_.count; ++i) {
      const Part& part = part_at(i);
      centers[i] = at.to_local(job_.frames[part.frame].to_world(part.center));
      all.include(centers[i]);
      widest = std::max(widest, part.radius + stray_of(i));
      if constexpr (Moves) {
        starts[i] = at.to_local(job_.stride->start[part.frame].to_world(part.center));
        all.include(starts[i]);
      }
    }
    middle_ = all.center();
    const double reach = job_.layout.clearance + piece_.padding + map_.summary().rounding;
    const double around = widest / scale_.factor + std::max(reach + job_.margin, 0.0);
    const double size = all.girth() + 6 * around, place = norm1(middle_) + size;
    const double slack =
        4 * place_slack * size + 8 * at.skew * place + 0x1p-44 * (place + norm1(at.translation));
    outer_growth_ = scale_.at_least(reach + job_.margin + slack);
    inner_growth_ = scale_.at_most(reach - slack);
    // Well clear of the balls, so that cutting a box off there changes no test.
    half_ = 0.5 * all.grown(1.01 * (around + 2 * slack)).size();
    for (std::uint32_t i = 0; i < visit_.count; ++i) {
      const Point chord = Moves ? 0.5 * (centers[i] - starts[i]) : Point{};
      put_center(balls_, i, (centers[i] - middle_) - chord, scale_);
      if constexpr (Moves) put_center(chords_, i, chord, scale_);
      balls_[i / lane_count].radius[i % lane_count] =
          part_at(i).radius + (outer_growth_ + stray_of(i));
    }
    if constexpr (Moves) {
      for (BallPack& pack : chords_) store_chords(centers_of(pack), pack);
    }
  }

  HWY_INLINE const PlacedPart& placed(std::uint32_t i) {
    if ((is_placed_ >> i & 1) == 0) place_part(i);
    return placed_[i];
  }

  void place_part(std::uint32_t i) {
    is_placed_ |= 1U << i;
    const Part& part = part_at(i);
    const FloatPlacement at(seen_from(piece_.solid.placement, job_.frames[part.frame]), middle_,
                            scale_);
    PlacedPart& made = placed_[i];
    store_balls(at(part.inner), load(part.inner.radius) + (inner_growth_ - at.slack), made.inner);
    const Lanes radii = load(part.outer.radius) + (outer_growth_ + at.slack);
    if constexpr (Moves) {
      const FloatPlacement start(seen_from(piece_.solid.placement, job_.stride->start[part.frame]),
                                 middle_, scale_);
      const VectorLanes first = start(part.outer);
      const VectorLanes chords = Lanes(0.5F) * (at(part.outer) - first);
      store_balls(first + chords, radii + (start.slack + stray_of(i)), made.outer);
      return store_chords(chords, made.chords);
    }
    store_balls(at(part.outer), radii, made.outer);
    for (std::size_t k = 0; k < part.slabs.size(); ++k) {
      const SlabPack& own = part.slabs[k];
      const VectorLanes normals = at.turned(load(own.normal));
      store(normals, made.slabs[k].normal);
      store(load(own.middle) + row_times(at.shift, normals), made.slabs[k].middle);
      store(load(own.half) + (outer_growth_ + at.slack), made.slabs[k].half);
    }
  }

  GRAZE_INLINE static void store_balls(const VectorLanes& centers, const Lanes& radii,
                                       BallPack& pack) {
    store(centers[0], pack.x);
    store(centers[1], pack.y);
    store(centers[2], pack.z);
    store(radii, pack.radius);
  }

  /// Each leads from the middle of a stride to its end. The radius is one over its square.
  GRAZE_INLINE static void store_chords(const VectorLanes& chords, BallPack& pack) {
    store_balls(chords, Lanes(1) / (dot(chords, chords) + 0x1p-60F), pack);
  }

  /// The same box in every lane.
  struct SameBox {
    GRAZE_INLINE SameBox(const VectorLanes& low, const VectorLanes& high)
        : center(Lanes(0.5F) * (low + high)), half(Lanes(0.5F) * (high - low)) {}

    /// To its nearest point if `side` is -1, and to its farthest if that is 1.
    GRAZE_INLINE VectorLanes gap_from(const BallPack& pack, float side) const {
      const VectorLanes gap = abs(centers_of(pack) - center) + Lanes(side) * half;
      return {{max(gap[0], 0.0F), max(gap[1], 0.0F), max(gap[2], 0.0F)}};
    }
    GRAZE_INLINE unsigned near(const BallPack& pack) const {
      const VectorLanes gap = gap_from(pack, -1);
      return near_lanes<false>(gap, gap, load(pack.radius));
    }
    /// The plane across the gap from any one place on a chord bounds the box. The place that is
    /// nearest to its centre gives the best plane for a small box. A NaN counts as near.
    GRAZE_INLINE unsigned near(const BallPack& pack, const BallPack& chords) const {
      if constexpr (!Moves) return near(pack);
      const VectorLanes offset = centers_of(pack) - center, chord = centers_of(chords);
      const Lanes back = clamp(dot(offset, chord) * load(chords.radius), -1.0F, 1.0F);
      VectorLanes gap = offset - back * chord;
      for (int i = 0; i < 3; ++i) gap[i] = gap[i] - clamp(gap[i], -half[i], half[i]);
      const Lanes square = dot(gap, gap), along = dot(gap, chord);
      return all_lanes &
             ~bits(square + (back * along - abs(along)) > load(pack.radius) * sqrt(square));
    }
    GRAZE_INLINE unsigned beyond(const SlabPack& slabs) const {
      const VectorLanes normals = load(slabs.normal);
      return bits(abs(dot(normals, center) - load(slabs.middle)) >
                  dot(abs(normals), half) + load(slabs.half));
    }

    VectorLanes center, half;
  };

  GRAZE_INLINE VectorLanes corner_of(const Point& corner) const {
    const Point near = scale_.factor * lesser(greater(corner - middle_, -half_), half_);
    return {{static_cast<float>(near.x), static_cast<float>(near.y), static_cast<float>(near.z)}};
  }

  /// Returns whether one of `parts`, which has a bit for each, surely meets what is in the boxes.
  bool search(const BranchBoxes& boxes, unsigned parts) {
    for (const BranchBox& given : boxes) {
      const SameBox box(corner_of(given.low), corner_of(given.high));
      unsigned near = 0, kept = 0;
      for (std::uint32_t pack = 0; pack * lane_count < visit_.count; ++pack) {
        if (!Moves || (parts >> (lane_count * pack) & all_lanes) != 0)
          near |= box.near(balls_[pack], chords_[pack]) << (lane_count * pack);
      }
      for (near &= parts; near != 0; near &= near - 1) {
        const int i = first_lane(near);
        const unsigned open = all_lanes & ~unsigned{doubts_[i]};
        if (open == 0 && !job_.stops_at_hit) continue;
        const PlacedPart& part = placed(i);
        if constexpr (!Moves) {
          unsigned beyond = 0;
          for (const SlabPack& slabs : part.slabs) beyond |= box.beyond(slabs);
          if (beyond != 0) continue;
        }
        // A ball that is in doubt already is followed only to where it may hit.
        const unsigned lanes = open != 0 ? open & box.near(part.outer, part.chords) : 0;
        if (lanes == 0 && (open == all_lanes || !job_.stops_at_hit || box.near(part.inner) == 0))
          continue;
        // A point or a cube fills its box. A branch has one somewhere in it.
        if (job_.stops_at_hit && hit_lanes(box.gap_from(part.inner, given.is_part ? -1 : 1),
                                           load(part.inner.radius)) != 0)
          return true;
        if (!given.is_part) {
          kept |= 1U << i;
        } else if (lanes != 0) {
          doubts_[i] |= part_at(i).piece_count == 1 ? all_lanes : lanes;
        }
      }
      if (kept == 0) continue;
      BranchBoxes inner;
      map_.open(given.branch, top_only, inner);
      if (search(inner, kept)) return true;
    }
    return false;
  }

  const CullJob& job_;
  const MapVisit& visit_;
  FloatScale scale_;
  const Piece& piece_;
  const Composite& map_;
  Point middle_, half_;  // Of a box around the balls.
  float outer_growth_, inner_growth_;
  unsigned is_placed_ = 0;
  decltype(MapVerdict::doubts) doubts_{};
  BallPack balls_[most_packs]{}, chords_[most_packs]{};
  PlacedPart placed_[MapVisit::capacity];
};

}  // namespace

MapVerdict sift_map(const robot::CullJob& job, const MapVisit& visit) {
  return job.stride != nullptr ? MapSieve<true>(job, visit).run()
                               : MapSieve<false>(job, visit).run();
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();
