// Where the surface around a vertex rises along a direction by an angle at most, that direction is
// within the same angle of a blend of the normals there. It holds if the triangles close around the
// vertex, all wound one way.

#include "query/contacts/normal_cones.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "mesh/features.hpp"
#include "query/contacts/candidate.hpp"

namespace graze::detail {
namespace {

struct VertexFan {
  /// A triangle rises more between two edges than along them, the more the wider it opens.
  NormalCone widened() const {
    const double half_cosine = std::sqrt(std::max(1 + least_cosine, 0.0) / 2);
    if (!normals || balance != 0 || half_cosine <= gentle_rise) return any_normal;
    return {normals->axis, normals->angle + std::asin(gentle_rise / half_cosine)};
  }

  std::optional<NormalCone> normals;
  double least_cosine = 1;    // Of the triangles' angles at the vertex.
  std::uint64_t balance = 0;  // Hashes of the edges that leave, less those that arrive.
};

}  // namespace

std::vector<NormalCone> contact_cones(const ModelData& model) {
  const MeshFeatures& features = model.features();
  std::vector<NormalCone> cones(features.facets.size(), any_normal);
  std::vector<VertexFan> fans(model.mesh.vertices.size());
  for (std::uint32_t t = 0; t < cones.size(); ++t) {
    const MeshFeatures::Facet& facet = features.facets[t];
    const Triangle corners = model.mesh.triangle(t);
    const Point normal = normalised(cross(corners[1] - corners[0], corners[2] - corners[0]));
    if (facet.has_area && (facet.side != 0 || !model.options.solid))
      cones[t] = {facet.side < 0 ? -normal : normal, 0};
    for (int i = 0; i < 3; ++i) {
      const int ahead = (i + (facet.side < 0 ? 2 : 1)) % 3;
      const int behind = 3 - i - ahead;
      VertexFan& fan = fans[facet.vertices[i]];
      fan.normals = fan.normals ? joined(*fan.normals, cones[t], false) : cones[t];
      fan.least_cosine = std::min(fan.least_cosine, dot(normalised(corners[ahead] - corners[i]),
                                                        normalised(corners[behind] - corners[i])));
      fan.balance += joint_name(0, facet.vertices[ahead]) - joint_name(0, facet.vertices[behind]);
    }
  }
  for (std::uint32_t t = 0; t < cones.size(); ++t) {
    const MeshFeatures::Facet& facet = features.facets[t];
    // The cone of a ridge lies within that of its start.
    for (int i = 0; i < 3; ++i) {
      if (((facet.own_vertices | facet.own_edges) >> i & 1) != 0)
        cones[t] = joined(cones[t], fans[facet.vertices[i]].widened(), false);
    }
  }
  return cones;
}

}  // namespace graze::detail
