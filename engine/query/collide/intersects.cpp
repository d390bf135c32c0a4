#include "geometry/triangle_intersection.hpp"
#include "graze/collision.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/composite/parts_against.hpp"
#include "query/separation.hpp"
#include "query/solid.hpp"

namespace graze {
namespace detail {
namespace {

/// The hint's indices may be those of other shapes. On a path of jumps it is seldom tried.
bool still_meet(const PlacedModel& a, const PlacedModel& b, Hint& hint) {
  constexpr int patience = 4, rest = 32;
  const auto [triangle_a, triangle_b] = hint.triangles;
  const bool is_worth_trying = hint.misses < patience || hint.misses % rest == 0;
  const bool meet = is_worth_trying && triangle_a < a.data.mesh.triangles.size() &&
                    triangle_b < b.data.mesh.triangles.size() &&
                    triangles_meet(a.mesh().triangle(triangle_a), b.mesh().triangle(triangle_b));
  hint.misses = static_cast<std::uint8_t>(meet ? 0 : hint.misses + 1);
  return meet;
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
    if (hint != nullptr && hint->has_triangles && still_meet(a, b, *hint)) return true;
    const std::optional<TrianglePair> pair = any_meeting_pair(a, b, request_.counters);
    if (hint != nullptr) {
      hint->has_triangles = pair.has_value();
      if (pair) hint->triangles = {pair->a, pair->b};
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
