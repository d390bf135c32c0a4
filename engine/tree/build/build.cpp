#include "tree/build/build.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "tree/build/fit.hpp"
#include "tree/build/hierarchy.hpp"
#include "tree/build/put_box.hpp"
#include "tree/build/reshape.hpp"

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
    leaf_groups_.reserve(groups.size() / 2 + 1);
    packet_ranges_.resize(groups.size());
    for (std::uint32_t i = 0; i < groups.size(); ++i) {
      packet_ranges_[i].begin = static_cast<std::uint32_t>(leaf_groups_.size());
      if (groups[i].is_leaf()) leaf_groups_.push_back(i);
    }
    for (std::size_t i = groups.size(); i-- > 0;) {
      PacketRange& range = packet_ranges_[i];
      range.end =
          groups[i].is_leaf() ? range.begin + 1 : packet_ranges_[groups[i].second_child].end;
    }
  }

  void build(std::vector<Node>& nodes, std::vector<Packet>& packets) {
    packets.resize(leaf_groups_.size());
    leaves_.resize(leaf_groups_.size());
    // Fitting needs all packets in one frame, and finds the centres that they are then stored from.
    for_each_run([&](std::size_t begin, std::size_t end) { make_leaves(begin, end, packets); });
    if (effort_ == BuildEffort::quick) hierarchy_.merge_moments();
    const std::vector<NodePlan> plans = collapse(hierarchy_);
    nodes.resize(plans.size());
    for_each_index(plans.size(), parallel_build_size / (lane_count * lane_count),
                   [&](std::size_t i) { fit_node(plans[i], packets, nodes[i]); });
    for_each_index(leaves_.size(), parallel_build_size / lane_count, [&](std::size_t i) {
      prefetch_ahead(hierarchy_.groups[leaf_groups_[i]].end);
      const auto triangles = std::to_array(packets[i].triangle);
      pack(mesh_, frame_, triangles, leaves_[i].box.center, packets[i]);
    });
  }

 private:
  struct PacketRange {
    std::uint32_t begin, end;
  };

  /// The runs of leaves do not depend on the number of threads.
  template <class Function>
  void for_each_run(const Function& function) const {
    const std::size_t size = leaves_.size();
    const std::size_t runs = (size + most_reshaped_leaves - 1) / most_reshaped_leaves;
    for_each_index(runs, parallel_build_size / (lane_count * most_reshaped_leaves),
                   [&](std::size_t i) { function(i * size / runs, (i + 1) * size / runs); });
  }

  /// The groups above keep the moments from before the reshaping, which only guide their fit.
  void make_leaves(std::size_t begin, std::size_t end, std::span<Packet> packets) {
    for (std::size_t first = begin; first < end; first += lane_count) {
      const std::size_t count = std::min<std::size_t>(lane_count, end - first);
      std::array<FitJob, lane_count> jobs;
      for (std::size_t i = first; i < first + count; ++i) {
        Hierarchy::Group& group = hierarchy_.groups[leaf_groups_[i]];
        prefetch_ahead(group.end);
        pack(mesh_, frame_, hierarchy_.triangles(group), {}, packets[i]);
        if (effort_ == BuildEffort::quick) group.moments = moments_of(packets[i]);
        jobs[i - first] = {packets.subspan(i, 1), group.moments.covariance};
        leaves_[i].size = group.end - group.begin;
      }
      std::array<FloatBox, lane_count> boxes;
      fit_boxes(std::span(jobs).first(count), Node::is_oriented, boxes.data(), effort_);
      for (std::size_t i = 0; i < count; ++i) leaves_[first + i].box = boxes[i];
    }
    if (effort_ == BuildEffort::full) {
      reshape_leaves(packets.subspan(begin, end - begin),
                     std::span(leaves_).subspan(begin, end - begin), Node::is_oriented);
    }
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

  void fit_node(const NodePlan& plan, std::span<const Packet> packets, Node& node) const {
    std::array<FitJob, lane_count> jobs;
    std::size_t job_count = 0;
    for (const std::uint32_t group : std::span(plan.group).first(plan.size)) {
      if (hierarchy_.groups[group].is_leaf()) continue;
      const auto [begin, end] = packet_ranges_[group];
      jobs[job_count++] = {packets.subspan(begin, end - begin),
                           hierarchy_.groups[group].moments.covariance};
    }
    std::array<FloatBox, lane_count> boxes;
    if (job_count > 0)
      fit_boxes(std::span(jobs).first(job_count), Node::is_oriented, boxes.data(), effort_);

    const FloatBox* fitted = boxes.data();
    for (int lane = 0; lane < lane_count; ++lane) {
      if (lane >= plan.size) {
        put_box({{0, 0, 0}, {unused_half, unused_half, unused_half}}, lane, node);
      } else if (hierarchy_.groups[plan.group[lane]].is_leaf()) {
        const std::uint32_t packet = packet_ranges_[plan.group[lane]].begin;
        put_box(leaves_[packet].box, lane, node);
        node.child[lane] = Child::of_packet(packet, leaves_[packet].size);
      } else {
        put_box(*fitted++, lane, node);
        node.child[lane] = Child::of_node(plan.child_node[lane]);
      }
    }
  }

  const IndexedMesh& mesh_;
  const ModelFrame& frame_;
  BuildEffort effort_;
  Hierarchy hierarchy_;
  std::vector<std::uint32_t> leaf_groups_;  // By packet.
  std::vector<LeafDraft> leaves_;           // By packet.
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
