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
  TreeBuilder(const IndexedMesh& mesh, const ModelFrame& frame)
      : mesh_(mesh), frame_(frame), hierarchy_(mesh, frame, lane_count, Node::is_oriented) {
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
    const std::vector<NodePlan> plans = collapse(hierarchy_);
    nodes.resize(plans.size());
    packets.resize(leaves_.size());
    // Fitting needs all packets in one frame, and finds the centres that they are then stored from.
    pack_leaves(packets);
    for_each_index(plans.size(), parallel_build_size / (lane_count * lane_count),
                   [&](std::size_t i) { fit_node(plans[i], packets, nodes[i]); });
    pack_leaves(packets);
  }

 private:
  struct Leaf {
    std::uint32_t group;
    Float3 origin;
  };
  struct PacketRange {
    std::uint32_t begin, end;
  };

  void pack_leaves(std::vector<Packet>& packets) const {
    for_each_index(leaves_.size(), parallel_build_size / lane_count, [&](std::size_t i) {
      const Leaf& leaf = leaves_[i];
      pack(mesh_, frame_, hierarchy_.triangles(hierarchy_.groups[leaf.group]), leaf.origin,
           packets[i]);
    });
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
    fit_boxes(std::span(jobs).first(plan.size), Node::is_oriented, boxes.data());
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
  Hierarchy hierarchy_;
  std::vector<Leaf> leaves_;                // By packet.
  std::vector<PacketRange> packet_ranges_;  // By group.
};

}  // namespace

Tree build_tree(const IndexedMesh& mesh, bool oriented) {
  Tree tree{ModelFrame(mesh), {}, {}, {}};
  if (oriented) {
    TreeBuilder<ObbNode>(mesh, tree.frame).build(tree.obb_nodes, tree.packets);
  } else {
    TreeBuilder<AabbNode>(mesh, tree.frame).build(tree.aabb_nodes, tree.packets);
  }
  return tree;
}

}  // namespace graze::detail
