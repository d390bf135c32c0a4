#include "study/binary_tree.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "tree/build/fit.hpp"
#include "tree/build/hierarchy.hpp"

namespace graze::detail {

BinaryTree::BinaryTree(const IndexedMesh& mesh, bool oriented) : frame(mesh) {
  const Hierarchy hierarchy(mesh, frame, 1, oriented);
  nodes.resize(hierarchy.groups.size());
  axes.resize(oriented ? nodes.size() : 0);
  for_each_index(nodes.size(), parallel_build_size, [&](std::size_t i) {
    const Hierarchy::Group& group = hierarchy.groups[i];
    const auto triangles = hierarchy.triangles(group);
    std::vector<Packet> packets((triangles.size() + lane_count - 1) / lane_count);
    for (std::size_t p = 0; p < packets.size(); ++p)
      pack(mesh, frame, triangles.subspan(p * lane_count), {0, 0, 0}, packets[p]);

    const FitJob job{packets, group.moments.covariance};
    FloatBox fitted;
    fit_boxes({&job, 1}, oriented, &fitted);
    nodes[i] = {fitted.center, fitted.half, group.is_leaf() ? triangles[0] : group.second_child,
                group.is_leaf()};
    if (oriented) axes[i] = fitted.axes;
  });
}

}  // namespace graze::detail
