#include "tree/ray/packet_walk.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

template <class Walk>
HWY_INLINE auto with_ray_target(const Tree& tree, RayOffer offer, const IndexedMesh* mesh,
                                const Walk& walk) {
  const Packet* packets = tree.packets.data();
  return tree.is_oriented()
             ? walk(RayTarget<ObbNode>{tree.obb_nodes.data(), packets, offer, mesh})
             : walk(RayTarget<AabbNode>{tree.aabb_nodes.data(), packets, offer, mesh});
}

}  // namespace

void walk_tree_along_ray(const Tree& tree, TreeRay& ray, RayOffer offer, const IndexedMesh* mesh) {
  with_ray_target(tree, offer, mesh, [&](const auto& target) GRAZE_LAMBDA {
    walk_one_ray(target, top_node(target.nodes), ray, 0);
  });
}

RaySet walk_tree_along_packet(const Tree& tree, RayPacket& packet, RayOffer offer,
                              const IndexedMesh& mesh) {
  return with_ray_target(tree, offer, &mesh, [&](const auto& target) GRAZE_LAMBDA {
    return PacketWalk(target, packet).run();
  });
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(walk_tree_along_ray);
HWY_EXPORT(walk_tree_along_packet);

void walk_ray(const Tree& tree, TreeRay& ray, RaySink& sink) {
  const auto offer = [&](unsigned /*ray*/, std::uint32_t triangle) {
    sink.take(triangle);
    return infinity;
  };
  HWY_DYNAMIC_DISPATCH(walk_tree_along_ray)(tree, ray, offer, nullptr);
}

void walk_to_first_hit(const Tree& tree, const IndexedMesh& mesh, TreeRay& ray, RayOffer offer) {
  HWY_DYNAMIC_DISPATCH(walk_tree_along_ray)(tree, ray, offer, &mesh);
}

RaySet walk_to_first_hits(const Tree& tree, const IndexedMesh& mesh, RayPacket& packet,
                          RayOffer offer) {
  return HWY_DYNAMIC_DISPATCH(walk_tree_along_packet)(tree, packet, offer, mesh);
}

}  // namespace graze::detail
#endif
