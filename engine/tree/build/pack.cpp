#include "tree/build/hierarchy.hpp"

#include <algorithm>

#include "tree/lanes/vector3.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

void pack_triangles(const IndexedMesh& mesh, const ModelFrame& frame,
                    std::span<const std::uint32_t> triangles, const Float3& origin,
                    Packet& packet) {
  // Gathered first, so that the arithmetic is on whole vectors.
  alignas(64) double exact[3][3][lane_count];
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    packet.triangle[lane] = triangles[std::min(lane, triangles.size() - 1)];
    const IndexTriangle& indices = mesh.triangles[packet.triangle[lane]];
    for (int corner = 0; corner < 3; ++corner) {
      const Point& vertex = mesh.vertices[indices[corner]];
      exact[corner][0][lane] = vertex.x;
      exact[corner][1][lane] = vertex.y;
      exact[corner][2][lane] = vertex.z;
    }
  }
  const double inverse_scale = frame.inverse_scale;
  for (int i = 0; i < 3; ++i) {
    const double start = frame.origin[i];
    const double center = origin[i];
    for (int corner = 0; corner < 3; ++corner) {
      for (int lane = 0; lane < lane_count; ++lane) {
        packet.corners[corner][i][lane] =
            static_cast<float>((exact[corner][i][lane] - start) * inverse_scale - center);
      }
    }
  }
}

Moments moments_of_packet(const Packet& packet) {
  // In a fixed order, which a sum across a vector would not have.
  const auto total = [](const Lanes& lanes) GRAZE_LAMBDA {
    const LaneValues v(lanes);
    return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
  };
  const VectorLanes start = broadcast(packet.corners[0], 0);
  TriangleLanes corners = load(packet.corners);
  for (int i = 0; i < 3; ++i) corners[i] = corners[i] - start;
  const VectorLanes normal = normal_of(corners);
  const VectorLanes u = corners[1] - corners[0];
  const VectorLanes v = corners[2] - corners[0];
  // The small terms give collapsed triangles a say where there are no others.
  const Lanes weights = sqrt(dot(normal, normal)) + 0x1p-8F * (dot(u, u) + dot(v, v)) + 0x1p-80F;

  Moments moments;
  moments.weight = total(weights);
  const Lanes shares = weights / moments.weight;
  for (int i = 0; i < 3; ++i) {
    const float mean = total(shares * sum(column(corners, i))) * (1.0F / 3);
    moments.mean[i] = packet.corners[0][i][0] + mean;
    for (int corner = 0; corner < 3; ++corner) corners[corner][i] = corners[corner][i] - mean;
  }
  const auto covariance = [&](int i, int j) GRAZE_LAMBDA {
    const VectorLanes x = column(corners, i);
    const VectorLanes y = column(corners, j);
    return total(shares * (dot(x, y) + sum(x) * sum(y))) * (1.0F / 12);
  };
  for (int i = 0; i < 3; ++i) {
    moments.covariance[i] = covariance(i, i);
    moments.covariance[3 + i] = covariance(i, next(i));
  }
  return moments;
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(pack_triangles);
HWY_EXPORT(moments_of_packet);

void pack(const IndexedMesh& mesh, const ModelFrame& frame,
          std::span<const std::uint32_t> triangles, const Float3& origin, Packet& packet) {
  HWY_DYNAMIC_DISPATCH(pack_triangles)(mesh, frame, triangles, origin, packet);
}

Moments moments_of(const Packet& packet) { return HWY_DYNAMIC_DISPATCH(moments_of_packet)(packet); }

}  // namespace graze::detail
#endif
