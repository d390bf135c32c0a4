#include "tree/ray/ray_packet.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

template <class Node>
HWY_INLINE void walk_rays_at(const RayTarget<Node>& target, std::span<TreeRay> rays) {
  if (rays.size() >= PacketWalk<Node>::fewest_together) return PacketWalk<Node>(target, rays).run();
  for (unsigned i = 0; i < rays.size(); ++i)
    walk_one_ray(target, top_node(target.nodes), rays[i], i);
}

}  // namespace

void walk_tree_along_rays(const Tree& tree, std::span<TreeRay> rays, RayOffer offer,
                          const IndexedMesh* mesh) {
  if (tree.is_oriented()) {
    walk_rays_at<ObbNode>({tree.obb_nodes.data(), tree.packets.data(), offer, mesh}, rays);
  } else {
    walk_rays_at<AabbNode>({tree.aabb_nodes.data(), tree.packets.data(), offer, mesh}, rays);
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(walk_tree_along_rays);

void walk_ray(const Tree& tree, TreeRay& ray, RaySink& sink) {
  const auto offer = [&](unsigned /*ray*/, std::uint32_t triangle) { sink.take(triangle); };
  HWY_DYNAMIC_DISPATCH(walk_tree_along_rays)(tree, {&ray, 1}, offer, nullptr);
}

void walk_to_first_hits(const Tree& tree, const IndexedMesh& mesh, std::span<TreeRay> rays,
                        RayOffer offer) {
  HWY_DYNAMIC_DISPATCH(walk_tree_along_rays)(tree, rays, offer, &mesh);
}

}  // namespace graze::detail
#endif
