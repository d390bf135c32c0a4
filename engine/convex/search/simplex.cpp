#include "convex/search/simplex.hpp"

namespace graze::detail::convex {
namespace {

/// Follows the ray from the apex through the origin to the base.
Vertex vertex_at_origin(const Simplex& tetrahedron) {
  const Vertex& apex = tetrahedron[3];
  const Point& up = tetrahedron.direction();
  const double fraction = clamped_ratio(dot(up, apex.w), dot(up, apex.w - tetrahedron[0].w));
  if (fraction < epsilon) return apex;
  const Point on_base = (1 - 1 / fraction) * apex.w;
  return blend(apex, nearest_vertex(tetrahedron[0], tetrahedron[1], tetrahedron[2], on_base),
               fraction);
}

Point enclosed_witness(const Simplex& tetrahedron) {
  Vertex best = vertex_at_origin(tetrahedron);
  if (max_norm(best.w) <= 16 * epsilon * max_norm(tetrahedron[3].w - tetrahedron[0].w))
    return best.a;
  // In a flat tetrahedron the ray is ill-conditioned, but then a face passes near the origin.
  for (const auto& [i, j, k] : tetrahedron_faces) {
    const Vertex near = nearest_vertex(tetrahedron[i], tetrahedron[j], tetrahedron[k], {});
    if (squared(near.w) < squared(best.w)) best = near;
  }
  return best.a;
}

}  // namespace

Vertex nearest_vertex(const Vertex& p, const Vertex& q, const Vertex& r, const Point& target) {
  const Point weights = nearest_weights({p.w - target, q.w - target, r.w - target});
  return {p.w + weights.y * (q.w - p.w) + weights.z * (r.w - p.w),
          p.a + weights.y * (q.a - p.a) + weights.z * (r.a - p.a)};
}

Point Simplex::witness() const {
  const auto& [p, q, r, apex] = vertices_;
  if (size_ == 1) return p.a;
  if (size_ == 2) return blend(p, q, clamped_ratio(dot(p.w, p.w - q.w), squared(p.w - q.w))).a;
  return size_ == 3 ? nearest_vertex(p, q, r, {}).a : enclosed_witness(*this);
}

bool Simplex::encloses(double radius) const {
  return size_ == 4 && std::ranges::all_of(tetrahedron_faces, [&](const auto& face) {
           const Point& corner = vertices_[face[0]].w;
           const Point normal =
               stable_cross(vertices_[face[1]].w - corner, vertices_[face[2]].w - corner);
           return dot(normal, corner) > radius * norm1(normal);
         });
}

}  // namespace graze::detail::convex
