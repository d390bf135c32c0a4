// One pass over the leaves. Each adds its triangles to the extents of all the boxes above it, so
// that those are as tight as their axes allow, and no triangle is read twice.

#include "tree/build/refit.hpp"

#include "tree/build/box_extents.hpp"
#include "tree/build/put_box.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

template <class Node>
class Refit {
 public:
  Refit(const IndexedMesh& mesh, const ModelFrame& frame, Node* nodes, Packet* packets)
      : mesh_(mesh), frame_(frame), nodes_(nodes), packets_(packets) {}

  void run() { refit_node(nodes_[0], nullptr); }

 private:
  /// A box whose leaves are being read.
  struct OpenBox {
    GRAZE_INLINE OpenBox(const FloatBox& old_box, OpenBox* above) : box(old_box), parent(above) {}

    BoxExtents<Node::is_oriented> extents;
    FloatBox box;
    OpenBox* parent;
  };

  void refit_node(Node& node, OpenBox* parent) {
    for (int lane = 0; lane < lane_count && !node.child[lane].is_empty(); ++lane) {
      OpenBox open(box_in_lane(node, lane), parent);
      const Child child = node.child[lane];
      if (child.is_leaf()) {
        refit_leaf(packets_[child.packet()], open);
      } else {
        refit_node(nodes_[child.node()], &open);
        open.extents.finish(open.box);
      }
      put_box(open.box, lane, node);
    }
  }

  /// It rounds as `pack` does.
  GRAZE_INLINE void refit_leaf(Packet& packet, OpenBox& leaf) const {
    alignas(64) double exact[3][3][lane_count];
    for (int lane = 0; lane < lane_count; ++lane) {
      const IndexTriangle& indices = mesh_.triangles[packet.triangle[lane]];
      for (int corner = 0; corner < 3; ++corner) {
        const Point& vertex = mesh_.vertices[indices[corner]];
        exact[corner][0][lane] = vertex.x;
        exact[corner][1][lane] = vertex.y;
        exact[corner][2][lane] = vertex.z;
      }
    }
    for (int corner = 0; corner < 3; ++corner) {
      for (int i = 0; i < 3; ++i) {
        for (int lane = 0; lane < lane_count; ++lane) {
          double& value = exact[corner][i][lane];
          value = (value - frame_.origin[i]) * frame_.inverse_scale;
          packet.corners[corner][i][lane] = static_cast<float>(value);
        }
      }
    }
    const TriangleLanes corners = load(packet.corners);
    for (OpenBox* open = &leaf; open != nullptr; open = open->parent)
      open->extents.include(corners, open->box);
    leaf.extents.finish(leaf.box);
    for (int corner = 0; corner < 3; ++corner) {
      for (int i = 0; i < 3; ++i) {
        const double center = leaf.box.center[i];
        for (int lane = 0; lane < lane_count; ++lane)
          packet.corners[corner][i][lane] = static_cast<float>(exact[corner][i][lane] - center);
      }
    }
  }

  const IndexedMesh& mesh_;
  const ModelFrame frame_;
  Node* nodes_;
  Packet* packets_;
};

}  // namespace

void refit_boxes(const IndexedMesh& mesh, Tree& tree) {
  if (tree.is_oriented()) {
    Refit(mesh, tree.frame, tree.obb_nodes.data(), tree.packets.data()).run();
  } else {
    Refit(mesh, tree.frame, tree.aabb_nodes.data(), tree.packets.data()).run();
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(refit_boxes);

void refit_tree(const IndexedMesh& mesh, const ModelFrame& frame, Tree& tree) {
  tree.frame = frame;
  HWY_DYNAMIC_DISPATCH(refit_boxes)(mesh, tree);
}

double looseness(const Tree& tree) {
  double area = 0;
  const auto add_boxes = [&](const auto& nodes) {
    for (const auto& node : nodes) {
      const auto& [x, y, z] = node.half;
      for (int i = 0; i < lane_count && !node.child[i].is_empty(); ++i)
        area += x[i] * y[i] + z[i] * (x[i] + y[i]);
    }
  };
  add_boxes(tree.obb_nodes);
  add_boxes(tree.aabb_nodes);
  // The first triangles of some packets stand for all.
  constexpr std::size_t most_samples = 1024;
  double sampled_area = 0x1p-200;
  for (std::size_t i = 0; i < tree.packets.size(); i += 1 + tree.packets.size() / most_samples) {
    const auto corner = [&corners = tree.packets[i].corners](int k) {
      return Point{corners[k][0][0], corners[k][1][0], corners[k][2][0]};
    };
    const Point u = corner(1) - corner(0), v = corner(2) - corner(0);
    // The second term serves triangles that have collapsed to lines.
    sampled_area += length(cross(u, v)) + 0x1p-12 * (squared(u) + squared(v));
  }
  return area / sampled_area;
}

}  // namespace graze::detail
#endif
