// Rays that go down a tree together. Three slabs round all of them pick the boxes of a node, and
// each of those is then tested against eight rays at once. Where few rays are left, they part.

#if defined(GRAZE_PACKET_WALK_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_PACKET_WALK_HPP
#undef GRAZE_PACKET_WALK_HPP
#else
#define GRAZE_PACKET_WALK_HPP
#endif

#include <algorithm>
#include <bit>
#include <cmath>

#include "tree/ray/ray_packet.hpp"
#include "tree/ray/ray_search.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

template <class Node>
class PacketWalk {
 public:
  PacketWalk(const RayTarget<Node>& target, RayPacket& packet)
      : target_(target), groups_(packet.groups) {}

  HWY_NOINLINE RaySet run() {
    Lanes slack = 0.0F;
    for (int i = 0; i < group_count; ++i) slack = max(slack, load(groups_[i].slack));
    slack_ = greatest(slack);
    const RaySet live = rays_in_box(target_.nodes[0], 0, ~RaySet{0});
    if (slack_ <= most_slack && std::popcount(live) >= fewest_together && enclose(live)) {
      open(top_node(target_.nodes), live);
    } else {
      part(top_node(target_.nodes), live);
    }
    RaySet pierced = 0;
    for (int i = 0; i < group_count; ++i)
      pierced |= bits(load(groups_[i].pierced_from) <= load(groups_[i].limit)) << (i * lane_count);
    return pierced;
  }

 private:
  using Group = RayPacket::Group;

  static constexpr int group_count = rays_in_a_packet / lane_count;
  /// With fewer rays than this in a box, each goes on alone.
  static constexpr int fewest_together = 4;
  /// The bound on the slabs' rounding needs the rays to stay near the root's box.
  static constexpr float most_slack = 0x1p-10F;

  /// The rays lie from `low` to `high` along a direction that is no longer than 1.
  struct Slab {
    Float3 direction;
    float low, high;
  };

  static Point widened(const Float3& v) { return {v[0], v[1], v[2]}; }

  GRAZE_INLINE Passage passage_of(const Group& group, const Node& node, unsigned box) const {
    const VectorLanes offset = broadcast(node.center, box) - load(group.base);
    Passage passage{load(group.start), load(group.limit)};
    for (int i = 0; i < 3; ++i) {
      const Lanes half = node.half[i][box] + slack_;
      if constexpr (Node::is_oriented) {
        const VectorLanes axis = broadcast(node.axes[i], box);
        passage.keep_within(dot(axis, offset), dot(axis, load(group.along)), half);
      } else {
        passage.keep_within(offset[i], load(group.along[i]), half);
      }
    }
    return passage;
  }

  GRAZE_INLINE RaySet rays_in_box(const Node& node, unsigned box, RaySet among) const {
    RaySet inside = 0;
    for (int i = 0; i < group_count; ++i) {
      if ((among >> (i * lane_count) & all_lanes) == 0) continue;
      const Passage passage = passage_of(groups_[i], node, box);
      inside |= bits(passage.enter <= passage.leave) << (i * lane_count);
    }
    return inside & among;
  }

  /// Finds slabs that hold the rays within the root's box, unless they do not run side by side.
  /// A row of pixels or of beams is a flat fan: the first slab lies along it, and the others along
  /// its first and last rays. Each is measured from the rays, so any direction would be right.
  HWY_NOINLINE bool enclose(RaySet live) {
    const TreeRay first = ray_of(std::countr_zero(live));
    const TreeRay last = ray_of(std::bit_width(live) - 1);
    const Point ends[2] = {widened(first.along), widened(last.along)};
    if (dot(ends[0], ends[1]) < 0.5) return false;
    const Point sideways = widened(last.base) - widened(first.base);
    const Point fanning = ends[1] - ends[0];
    const Point normal =
        cross(ends[0], sideways + (dot(sideways, fanning) < 0 ? -1.0 : 1.0) * fanning);
    const Point unit = (1 / (length(normal) + 0x1p-100)) * normal;
    const Point directions[3] = {unit, cross(unit, ends[0]), cross(unit, ends[1])};
    Lanes low[3], high[3];
    for (int k = 0; k < 3; ++k) {
      for (int i = 0; i < 3; ++i) slabs_[k].direction[i] = static_cast<float>(directions[k][i]);
      low[k] = closed_key;
      high[k] = -closed_key;
    }
    for (int i = 0; i < 3; ++i) forward_[i] = (first.along[i] + last.along[i]) / 2;

    for (int i = 0; i < group_count; ++i) {
      if ((live >> (i * lane_count) & all_lanes) == 0) continue;
      const Passage passage = passage_of(groups_[i], target_.nodes[0], 0);
      const LaneMask is_met = passage.enter <= passage.leave;
      for (int k = 0; k < 3; ++k) {
        const VectorLanes direction = broadcast(slabs_[k].direction);
        const Lanes base = dot(direction, load(groups_[i].base));
        const Lanes rate = dot(direction, load(groups_[i].along));
        const Lanes entry = plus_product(base, rate, passage.enter);
        const Lanes exit = plus_product(base, rate, passage.leave);
        low[k] = select(is_met, min(low[k], min(entry, exit)), low[k]);
        high[k] = select(is_met, max(high[k], max(entry, exit)), high[k]);
      }
    }
    const float margin = 128 * float_epsilon + 2 * slack_;
    for (int k = 0; k < 3; ++k) {
      slabs_[k].low = least(low[k]) - margin;
      slabs_[k].high = greatest(high[k]) + margin;
    }
    thickness_ = slabs_[0].high - slabs_[0].low;
    return true;
  }

  /// The order of the boxes that reach all the slabs.
  GRAZE_INLINE Lanes keys_of(const Node& node) const {
    const VectorLanes center = load(node.center);
    const VectorLanes half = load(node.half);
    Lanes gap = -half[0];  // Positive in unused lanes.
    for (const Slab& slab : slabs_) {
      const VectorLanes direction = broadcast(slab.direction);
      const Lanes middle = dot(direction, center);
      Lanes reach;
      if constexpr (Node::is_oriented) {
        reach = dot(abs(apply(load(node.axes), direction)), half);
      } else {
        reach = dot(abs(direction), half);
      }
      gap = max(gap, max(slab.low - middle, middle - slab.high) - reach);
    }
    const Lanes depth = plus_dot(Lanes(4.0F), broadcast(forward_), center);
    return with_lane_numbers(select(gap <= 0.0F, depth, closed_key));
  }

  void open(std::uint32_t index, RaySet rays) {
    const Node& node = target_.nodes[index];
    LaneValues keys(keys_of(node));
    for (float key; (key = least(load(keys.values))) < closed_key;) {
      keys = select(are_equal(load(keys.values), key), closed_key, load(keys.values));
      const unsigned box = lane_of(key);
      const RaySet inside = rays_in_box(node, box, rays);
      if (inside == 0) continue;
      const Child child = node.child[box];
      if (child.is_leaf()) {
        test_leaf(node, box, inside);
      } else if (stay_together(inside, node.half[0][box])) {
        open(child.node(), inside);
      } else {
        part(child.node(), inside);
      }
    }
  }

  /// Slabs that are thicker than a box rule out none of its children, which takes more rays to pay.
  bool stay_together(RaySet rays, float box_size) const {
    return std::popcount(rays) >= (thickness_ < box_size ? 1 : 4) * fewest_together;
  }

  /// Few of a leaf's triangles reach the first slab. Each that does meets eight rays at once.
  GRAZE_INLINE void test_leaf(const Node& parent, unsigned box, RaySet rays) {
    const Packet& packet = target_.packets[parent.child[box].packet()];
    const VectorLanes center = broadcast(parent.center, box);
    const Slab& slab = slabs_[0];
    const VectorLanes heights = seen_along(broadcast(slab.direction), center, load(packet.corners));
    const unsigned triangles =
        parent.child[box].triangle_lanes() &
        bits(max(least_of(heights) - slab.high, slab.low - greatest_of(heights)) <= 0.0F);
    const float error = slack_ + projection_error(parent, box);
    for (; rays != 0 && triangles != 0;) {
      const unsigned first = std::countr_zero(rays) / lane_count * lane_count;
      rays &= ~(all_lanes << first);
      const VectorLanes offset = center - load(groups_[first / lane_count].base);
      for (unsigned left = triangles; left != 0; left &= left - 1)
        test_triangle(packet, first_lane(left), first, offset, error);
    }
  }

  /// As `RaySearch::test_leaf`, for the group of rays that starts at `first`.
  GRAZE_INLINE void test_triangle(const Packet& packet, unsigned row, unsigned first,
                                  const VectorLanes& offset, float error) {
    Group& group = groups_[first / lane_count];
    const TriangleLanes corners = broadcast(packet.corners, row);
    const Outlines outlines(seen_along(load(group.across[0]), offset, corners),
                            seen_along(load(group.across[1]), offset, corners), error);
    if (bits(outlines.may_meet()) == 0) return;
    const auto [from, to] = outlines.passage(seen_along(load(group.along), offset, corners));
    const Lanes start = load(group.start), old_limit = load(group.limit);
    const LaneMask in_question = both(outlines.may_meet(), both(start <= to, from <= old_limit));
    const LaneMask pierces = both(in_question, both(outlines.is_inside(), from > start));
    const Lanes limit = select(pierces, min(old_limit, to + load(group.blur)), old_limit);
    store(limit, group.limit);
    const unsigned unsure = bits(in_question) & ~bits(pierces);
    const unsigned tied = bits(both(pierces, load(group.pierced_from) <= limit));
    if (HWY_UNLIKELY((unsure | tied) != 0)) offer(first, unsure, tied, packet.triangle[row]);
    store_where(pierces, packet.triangle[row], group.pierced);
    __builtin_prefetch(&target_.mesh->triangles[packet.triangle[row]]);
    store(select(pierces, from, load(group.pierced_from)), group.pierced_from);
  }

  /// Offers the `triangle` to the `unsure` rays of a group, and their `pierced` to the `tied` ones.
  HWY_NOINLINE void offer(unsigned first, unsigned unsure, unsigned tied, std::uint32_t triangle) {
    for (unsigned lanes = unsure | tied; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = first_lane(lanes), i = first + lane;
      TreeRay ray = ray_of(i);
      ray.set_limit(target_.offer(i, (unsure >> lane & 1) != 0 ? triangle : ray.pierced));
      keep_progress(i, ray);
    }
  }

  HWY_NOINLINE void part(std::uint32_t node, RaySet rays) {
    for (; rays != 0; rays &= rays - 1) {
      const unsigned i = std::countr_zero(rays);
      TreeRay ray = ray_of(i);
      walk_one_ray(target_, node, ray, i);
      keep_progress(i, ray);
    }
  }

  HWY_INLINE TreeRay ray_of(unsigned i) const {
    const Group& group = groups_[i / lane_count];
    const unsigned lane = i % lane_count;
    const auto vector = [lane](const float(&v)[3][lane_count]) {
      return Float3{v[0][lane], v[1][lane], v[2][lane]};
    };
    TreeRay ray;
    ray.base = vector(group.base);
    ray.along = vector(group.along);
    ray.across = {vector(group.across[0]), vector(group.across[1])};
    ray.start = group.start[lane];
    ray.limit = group.limit[lane];
    ray.slack = group.slack[lane];
    ray.blur = group.blur[lane];
    ray.starts_in_bounds = true;
    ray.pierced = group.pierced[lane];
    ray.pierced_from = group.pierced_from[lane];
    ray.origin_travel = group.origin_travel[lane];
    ray.travel_per_parameter = group.travel_per_parameter[lane];
    return ray;
  }

  HWY_INLINE void keep_progress(unsigned i, const TreeRay& ray) {
    Group& group = groups_[i / lane_count];
    group.limit[i % lane_count] = ray.limit;
    group.pierced[i % lane_count] = ray.pierced;
    group.pierced_from[i % lane_count] = ray.pierced_from;
  }

  const RayTarget<Node>& target_;
  Group* groups_;
  float slack_;  // The greatest of any ray.
  Slab slabs_[3];
  float thickness_;
  Float3 forward_;
};

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
