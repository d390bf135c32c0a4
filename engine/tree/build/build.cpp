#include "tree/build/build.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "tree/build/fit.hpp"
#include "tree/build/hierarchy.hpp"
#include "tree/build/put_box.hpp"

namespace graze::detail {
namespace {

template <class Node>
class TreeBuilder {
 public:
  TreeBuilder(const IndexedMesh& mesh, const ModelFrame& frame, BuildEffort effort)
      : mesh_(mesh),
        frame_(frame),
        effort_(effort),
        hierarchy_(mesh, frame, lane_count, Node::is_oriented, effort) {
    const auto& groups = hierarchy_.groups;
    leaves_.reserve(groups.size() / 2 + 1);
    packet_ranges_.resize(groups.size());
    for (std::uint32_t i = 0; i < groups.size(); ++i) {
      packet_ranges_[i].begin = static_cast<std::uint32_t>(leaves_.size());
      if (groups[i].is_leaf()) leaves_.push_back({i, {}});
    }
    for (std::size_t i = groups.size(); i-- > 0;) {
      PacketRange& range = packet_ranges_[i];
      range.end =
          groups[i].is_leaf() ? range.begin + 1 : packet_ranges_[groups[i].second_child].end;
    }
  }

  void build(std::vector<Node>& nodes, std::vector<Packet>& packets) {
    packets.resize(leaves_.size());
    // Fitting needs all packets in one frame, and finds the centres that they are then stored from.
    pack_leaves(packets, /*with_moments=*/effort_ == BuildEffort::quick);
    if (effort_ == BuildEffort::quick) hierarchy_.merge_moments();
    const std::vector<NodePlan> plans = collapse(hierarchy_);
    nodes.resize(plans.size());
    for_each_index(plans.size(), parallel_build_size / (lane_count * lane_count),
                   [&](std::size_t i) { fit_node(plans[i], packets, nodes[i]); });
    pack_leaves(packets, /*with_moments=*/false);
  }

 private:
  struct Leaf {
    std::uint32_t group;
    Float3 origin;
  };
  struct PacketRange {
    std::uint32_t begin, end;
  };

  void pack_leaves(std::vector<Packet>& packets, bool with_moments) {
    for_each_index(leaves_.size(), parallel_build_size / lane_count, [&](std::size_t i) {
      const Leaf& leaf = leaves_[i];
      Hierarchy::Group& group = hierarchy_.groups[leaf.group];
      prefetch_ahead(group.end);
      pack(mesh_, frame_, hierarchy_.triangles(group), leaf.origin, packets[i]);
      if (with_moments) group.moments = moments_of(packets[i]);
    });
  }

  /// A mesh may list its triangles and vertices in any order, so each load can miss the cache.
  [[gnu::always_inline]] void prefetch_ahead(std::size_t place) const {
    const std::vector<std::uint32_t>& order = hierarchy_.order;
    constexpr std::size_t most_in_cache = 1 << 15;
    if (order.size() <= most_in_cache || place + 4 * lane_count > order.size()) return;
    for (std::size_t i = place + lane_count; i < place + 2 * lane_count; ++i) {
      __builtin_prefetch(&mesh_.triangles[order[i + 2 * lane_count]]);
      for (const std::uint32_t corner : mesh_.triangles[order[i]])
        __builtin_prefetch(&mesh_.vertices[corner]);
    }
  }

  void fit_node(const NodePlan& plan, std::span<const Packet> packets, Node& node) {
    std::array<FitJob, lane_count> jobs;
    for (int lane = 0; lane < plan.size; ++lane) {
      const auto [begin, end] = packet_ranges_[plan.group[lane]];
      jobs[lane] = {packets.subspan(begin, end - begin),
                    hierarchy_.groups[plan.group[lane]].moments.covariance};
    }
    std::array<FloatBox, lane_count> boxes;
    boxes.fill({{0, 0, 0}, {unused_half, unused_half, unused_half}});
    fit_boxes(std::span(jobs).first(plan.size), Node::is_oriented, boxes.data(), effort_);
    for (int lane = 0; lane < lane_count; ++lane) put_box(boxes[lane], lane, node);

    for (int lane = 0; lane < plan.size; ++lane) {
      const Hierarchy::Group& group = hierarchy_.groups[plan.group[lane]];
      if (group.is_leaf()) {
        const std::uint32_t packet = packet_ranges_[plan.group[lane]].begin;
        node.child[lane] = Child::of_packet(packet, group.end - group.begin);
        leaves_[packet].origin = boxes[lane].center;
      } else {
        node.child[lane] = Child::of_node(plan.child_node[lane]);
      }
    }
  }

  const IndexedMesh& mesh_;
  const ModelFrame& frame_;
  BuildEffort effort_;
  Hierarchy hierarchy_;
  std::vector<Leaf> leaves_;                // By packet.
  std::vector<PacketRange> packet_ranges_;  // By group.
};

}  // namespace

Tree build_tree(const IndexedMesh& mesh, bool oriented, BuildEffort effort) {
  Tree tree{ModelFrame(mesh), {}, {}, {}};
  if (oriented) {
    TreeBuilder<ObbNode>(mesh, tree.frame, effort).build(tree.obb_nodes, tree.packets);
  } else {
    TreeBuilder<AabbNode>(mesh, tree.frame, effort).build(tree.aabb_nodes, tree.packets);
  }
  return tree;
}

}  // namespace graze::detail
