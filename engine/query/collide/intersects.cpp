#include "geometry/triangle_intersection.hpp"
#include "graze/collision.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/composite/parts_against.hpp"
#include "query/separation.hpp"
#include "query/solid.hpp"

namespace graze {
namespace detail {
namespace {

/// The indices may be those of other shapes.
bool still_meet(const PlacedModel& a, const PlacedModel& b,
                const std::array<std::uint32_t, 2>& triangles) {
  return triangles[0] < a.data.mesh.triangles.size() &&
         triangles[1] < b.data.mesh.triangles.size() &&
         triangles_meet(a.mesh().triangle(triangles[0]), b.mesh().triangle(triangles[1]));
}

class Meet {
 public:
  Meet(Hint* hint, QueryCounters* counters) : request_{{0, 0}, true, hint, counters} {}

  bool operator()(const PlacedConvex& a, const PlacedConvex& b) const {
    return intersects(a.shape, a.placement, b.shape, b.placement, request_.warm());
  }
  bool operator()(const PlacedConvex& a, const PlacedHalfSpace& b) const {
    return intersects(a.shape, a.placement, b);
  }
  bool operator()(const PlacedHalfSpace& a, const PlacedHalfSpace& b) const {
    return intersects(a, b);
  }
  bool operator()(const PlacedConvex& a, const PlacedModel& b) const {
    return nearest_on_model(a, b, request_).separation.distance == 0;
  }
  bool operator()(const PlacedHalfSpace& a, const PlacedModel& b) const {
    return nearest_on_model(a, b, request_).separation.distance == 0;
  }
  bool operator()(const PlacedModel& a, const PlacedModel& b) const {
    Hint* hint = request_.hint;
    if (hint != nullptr && hint->has_triangles && still_meet(a, b, hint->triangles)) return true;
    const std::optional<TrianglePair> pair = any_meeting_pair(a, b, request_.counters);
    if (pair && hint != nullptr) {
      hint->triangles = {pair->a, pair->b};
      hint->has_triangles = true;
    }
    return pair || enclosed_point(a, b);
  }

  bool operator()(const PlacedComposite& a, const Operand& b) const {
    const PartsAgainst parts(a, b);
    return parts.any_within(0,
                            [&](std::uint32_t i) { return visit_pair(parts.part(i), b, *this); });
  }

 private:
  Request request_;
};

}  // namespace

bool shapes_meet(const Operand& a, const Operand& b) {
  const KeptSubnormals kept;
  return visit_pair(a, b, Meet(nullptr, nullptr));
}

}  // namespace detail

bool intersects(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b) {
  return detail::visit_posed_pair(a, pose_a, b, pose_b, detail::Meet(nullptr, nullptr));
}

bool intersects(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b, QueryCache& cache) {
  return detail::CacheAccess::with_hint(cache, [&](detail::Hint& hint) {
    return detail::visit_posed_pair(a, pose_a, b, pose_b, detail::Meet(&hint, nullptr));
  });
}

bool intersects(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                QueryCounters& counters) {
  return detail::visit_posed_pair(a, pose_a, b, pose_b, detail::Meet(nullptr, &counters));
}

}  // namespace graze
