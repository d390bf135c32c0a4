#include "tree/lanes/vector3.hpp"
#include "tree/nearest/nearest_stack.hpp"
#include "tree/ray/tree_ray.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// A slower ray is taken to cross a slab at this rate, which keeps every travel finite.
constexpr float least_rate = 0x1p-40F;

struct Visit {
  Child child;
  BoxIndex box;
};

/// The travels over which a ray is in each of eight boxes.
struct Passage {
  Lanes enter, leave;
};

GRAZE_INLINE Lanes inverse_rate(const Lanes& rate) {
  return 1.0F / select(abs(rate) < least_rate, least_rate, rate);
}

template <class Node>
class RayWalk {
 public:
  GRAZE_INLINE RayWalk(const Node* nodes, const Packet* packets, const TreeRay& ray, RaySink& sink)
      : nodes_(nodes), packets_(packets), ray_(ray), sink_(sink) {
    if constexpr (!Node::is_oriented) {
      for (int i = 0; i < 3; ++i) inverse_rates_[i] = inverse_rate(ray.along[i]);
    }
  }

  void run() {
    NearestStack<Visit> stack({Child::of_node(0), 0});
    for (Visit visit; stack.pop(ray_.limit, visit);) {
      if (descend(visit, stack)) test_leaf(visit);
    }
  }

 private:
  /// Follows the nearest box down, and stacks the others. Returns whether it reached a leaf.
  GRAZE_INLINE bool descend(Visit& visit, NearestStack<Visit>& stack) const {
    while (!visit.child.is_leaf()) {
      const std::uint32_t index = visit.child.node();
      const Node& node = nodes_[index];
      const auto visit_of = [&](int lane) GRAZE_LAMBDA {
        return Visit{node.child[lane], index * lane_count + lane};
      };
      const Passage passage = pass_through(node);
      const LaneMask is_met = passage.enter <= passage.leave;
      const unsigned lanes = bits(is_met);
      if (lanes == 0) return false;
      int nearest = first_lane(lanes);
      if ((lanes & (lanes - 1)) != 0) {
        nearest = least_lane(select(is_met, passage.enter, 0x1p126F));
        stack.push(lanes & ~(1U << nearest), passage.enter, passage.enter, visit_of);
      }
      visit = visit_of(nearest);
    }
    return true;
  }

  GRAZE_INLINE Passage pass_through(const Node& node) const {
    const VectorLanes offset = load(node.center) - broadcast(ray_.base);
    Passage passage{ray_.start, ray_.limit};
    for (int i = 0; i < 3; ++i) {
      Lanes middle;
      Lanes inverse;
      if constexpr (Node::is_oriented) {
        const VectorLanes axis = load(node.axes[i]);
        inverse = inverse_rate(dot(axis, broadcast(ray_.along)));
        middle = dot(axis, offset) * inverse;
      } else {
        inverse = inverse_rates_[i];
        middle = offset[i] * inverse;
      }
      const Lanes half = load(node.half[i]) + ray_.slack;
      passage.enter = max(passage.enter, minus_product(middle, half, abs(inverse)));
      passage.leave = min(passage.leave, plus_product(middle, half, abs(inverse)));
    }
    return passage;
  }

  /// Looks along the ray, which is then the point (0, 0), at the triangles of a leaf.
  GRAZE_INLINE void test_leaf(const Visit& visit) {
    const Node& parent = nodes_[visit.box / lane_count];
    const unsigned box = visit.box % lane_count;
    const Packet& packet = packets_[visit.child.packet()];
    float size = 0;
    for (int i = 0; i < 3; ++i) size += abs(parent.center[i][box]) + parent.half[i][box];
    const float error = ray_.slack + 32 * float_epsilon * size;

    const VectorLanes offset = broadcast(parent.center, box) - broadcast(ray_.base);
    const auto project = [&](const Float3& direction) GRAZE_LAMBDA {
      const VectorLanes axis = broadcast(direction);
      const Lanes center = dot(axis, offset);
      VectorLanes corners;
      for (int i = 0; i < 3; ++i) corners[i] = plus_dot(center, axis, load(packet.corners[i]));
      return corners;
    };
    const VectorLanes x = project(ray_.across[0]);
    const VectorLanes y = project(ray_.across[1]);
    const Lanes aside = max(max(least_of(x), -greatest_of(x)), max(least_of(y), -greatest_of(y)));
    const Lanes span = (greatest_of(x) - least_of(x)) + (greatest_of(y) - least_of(y));
    const VectorLanes turns = cross(x, y);
    const Lanes outside = min(greatest_of(turns), -least_of(turns));
    unsigned lanes = visit.child.triangle_lanes() & bits(aside <= error) &
                     bits(outside <= (2 * error) * (span + error));
    if (lanes == 0) return;

    const VectorLanes travels = project(ray_.along);
    lanes &= bits(Lanes(ray_.start) <= greatest_of(travels) + error);
    const LaneValues earliest(least_of(travels) - error);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = first_lane(lanes);
      if (earliest[lane] <= ray_.limit) sink_.take(packet.triangle[lane]);
    }
  }

  VectorLanes inverse_rates_;  // For boxes along the frame's axes.
  const Node* nodes_;
  const Packet* packets_;
  const TreeRay& ray_;
  RaySink& sink_;
};

}  // namespace

void walk_tree_along_ray(const Tree& tree, const TreeRay& ray, RaySink& sink) {
  if (tree.is_oriented()) {
    RayWalk(tree.obb_nodes.data(), tree.packets.data(), ray, sink).run();
  } else {
    RayWalk(tree.aabb_nodes.data(), tree.packets.data(), ray, sink).run();
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(walk_tree_along_ray);

void walk_ray(const Tree& tree, const TreeRay& ray, RaySink& sink) {
  HWY_DYNAMIC_DISPATCH(walk_tree_along_ray)(tree, ray, sink);
}

}  // namespace graze::detail
#endif
