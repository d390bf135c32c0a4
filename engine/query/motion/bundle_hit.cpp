// The convex hulls of two sets of a bundle's members meet no later than any two members do. The
// sets are halved along the normal at which they meet, until any member will stand for its set.

#include "query/motion/bundle_hit.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "convex/support_data.hpp"
#include "query/bundles/bundle_pairs.hpp"
#include "query/bundles/bundle_search.hpp"

namespace graze::detail {
namespace {

SupportData hull_of_members(std::span<const BundleMember> members) {
  SupportData hull;
  hull.centre = members[0].corners[0];
  for (const BundleMember& member : members) hull.bounds.merge(bounds_of(member.corners));
  hull.support = [members](const Point& direction) {
    const Point* farthest = members[0].corners.data();
    double height = -infinity;
    for (const BundleMember& member : members) {
      for (const Point& corner : member.corners) {
        if (dot(direction, corner) <= height) continue;
        height = dot(direction, corner);
        farthest = &corner;
      }
    }
    return *farthest;
  };
  return hull;
}

/// It holds the tree even under a rotation that is only float-accurate.
MovingPiece ball_around_tree(const MovingMesh& mesh) {
  const ModelFrame& frame = mesh.searched.frame;
  Convex ball(frame.origin + frame.bounds_center);
  ball.rounding = 1.001 * length(frame.bounds_half) + 0x1p-48 * frame.reach;
  return {ball, mesh.path};
}

/// The members are in their models' own frames.
class BundleImpact {
 public:
  BundleImpact(const Trajectory& a, const Trajectory& b, const MeshHitRequest& request)
      : a_(a), b_(b), request_(request) {}

  void search(std::span<BundleMember> a, std::span<BundleMember> b) {
    if (request_.span.to < request_.span.from) return;
    // Hulls take several times as long to follow as triangles do.
    constexpr std::size_t fewest_pairs = 16;
    if (a.size() * b.size() <= fewest_pairs) return follow_each_pair(a, b);

    const SupportData hull_a = hull_of_members(a), hull_b = hull_of_members(b);
    const Approach hulls =
        advance({Convex(hull_a), a_}, {Convex(hull_b), b_}, request_.span, request_.tolerance);
    if (!hulls.hits || stands_for_all(a[0], b[0], hulls)) return;
    const Point& normal = hulls.separation.normal;
    for (const auto& [part_a, part_b] : halve_facing(a, a_.at(hulls.time).unrotated(normal), b,
                                                     b_.at(hulls.time).unrotated(-normal)))
      search(part_a, part_b);
  }

  FirstHit first;

 private:
  void follow_each_pair(std::span<BundleMember> a, std::span<BundleMember> b) {
    for (const BundleMember& one : a) {
      for (const BundleMember& other : b) {
        if (request_.span.to < request_.span.from) return;
        const Approach approach = advance({Convex(one.corners), a_}, {Convex(other.corners), b_},
                                          request_.span, request_.tolerance);
        if (approach.hits) keep(approach.time, approach.separation, one, other);
      }
    }
  }

  /// Takes the hulls' time, if two members are then as near as they but for its accuracy.
  bool stands_for_all(const BundleMember& a, const BundleMember& b, const Approach& hulls) {
    const ImpactTolerance& tolerance = request_.tolerance;
    ConvexSeparation found =
        distance(Convex(a.corners), a_.at(hulls.time), Convex(b.corners), b_.at(hulls.time));
    found.normal = hulls.separation.normal;
    const double speed =
        std::abs(dot(found.normal, RelativeMotion(a_, b_, hulls.time).velocity_of(found.point_b)));
    const double blur = 2 * (hulls.separation.distance - tolerance.clearance) +
                        4 * tolerance.noise + 0x1p-39 * speed;
    const bool is_timed = !request_.any_will_do && !tolerance.is_rough;
    const double excess = found.distance - tolerance.clearance;
    if (excess > tolerance.gap || (is_timed && excess > blur)) return false;
    keep(hulls.time, found, a, b);
    return true;
  }

  void keep(double time, const ConvexSeparation& found, const BundleMember& a,
            const BundleMember& b) {
    first.contact = {time, {found, {a.index, b.index}}};
    request_.span.to = request_.any_will_do ? -1 : std::nextafter(time, -1.0);
  }

  const Trajectory& a_;
  const Trajectory& b_;
  MeshHitRequest request_;
};

}  // namespace

FirstHit first_on_bundles(const MovingMesh& a, const MovingMesh& b, const MeshHitRequest& request) {
  // Most pairs of bundles are far apart, and are spared the reading of their members.
  ImpactTolerance rough = request.tolerance;
  rough.gap += std::min(a.searched.frame.scale, b.searched.frame.scale) / 4;
  rough.is_rough = true;
  if (!advance(ball_around_tree(a), ball_around_tree(b), request.span, rough).hits) return {};

  Bundle of_a = members_of_tree({a.data, identity_placement, a.searched});
  Bundle of_b = members_of_tree({b.data, identity_placement, b.searched});
  BundleImpact impact(a.path, b.path, request);
  impact.search(of_a, of_b);
  return impact.first;
}

}  // namespace graze::detail
