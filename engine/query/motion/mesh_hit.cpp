#include "query/motion/mesh_hit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "query/bundles/bundle_pairs.hpp"
#include "query/motion/bundle_hit.hpp"
#include "query/motion/shells.hpp"
#include "tree/earliest/earliest_search.hpp"

namespace graze::detail {
namespace {

/// `normal` is a unit vector in the world at time 0.
Wall wall_of(const MovingPiece& piece, const Point& normal) {
  const Point farthest = support(piece.core, piece.path.start, normal);
  return {normal, dot(normal, farthest - piece.path.pivot) + piece.rounding};
}

Enclosure enclosure_of(const MovingPiece& piece) {
  Enclosure enclosure{piece.path, std::nullopt, piece.rounding};
  if (piece.outward) {
    enclosure.add(wall_of(piece, *piece.outward));
    return enclosure;
  }
  enclosure.box = piece.extent;
  for (const Point& axis : piece.extent.placed(piece.path.start).axes) {
    for (const double sign : {1.0, -1.0})
      enclosure.add(wall_of(piece, (sign / length(axis)) * axis));
  }
  return enclosure;
}

/// What the tree is searched with. A round shape that spins nearly about its own axis would have
/// its time cut into many spans for each turn, so it is taken as not turning, and a little larger.
MovingPiece outline_of(MovingPiece piece, const TimeSpan& span) {
  if (length(piece.path.spin) * (span.to - span.from) < 6) return piece;
  const double wobble = piece.wobble();
  if (wobble == infinity) return piece;
  piece.rounding += wobble;
  piece.path.spin = {};
  return piece;
}

/// Side `a` of a search, as one convex piece.
struct PieceSide {
  const Trajectory& path() const { return whole.path; }
  static std::size_t triangle_count() { return 0; }
  const MovingPiece& piece(std::uint32_t /*triangle*/) const { return whole; }
  MeshShells shells(const Hub& hub) const { return {{hub.shell_of(whole)}, {hub.shell_of(whole)}}; }

  void leave_wall(const Approach& approach, EarliestState& state) const {
    if (whole.outward) return;
    const Point normal = Turn(outline.path.spin, -approach.time)(approach.separation.normal);
    state.recent_walls[approach.hits ? 0 : 1] = wall_of(outline, normal);
  }

  const MovingPiece& whole;
  const MovingPiece& outline;
};

struct MeshSide {
  const Trajectory& path() const { return mesh.path; }
  std::size_t triangle_count() const { return mesh.data.mesh.triangles.size(); }
  MovingPiece piece(std::uint32_t triangle) const {
    return {Convex(mesh.data.mesh.triangle(triangle)), mesh.path};
  }
  MeshShells shells(const Hub& hub) const { return hub.shells_of(mesh); }
  static void leave_wall(const Approach& /*approach*/, EarliestState& /*state*/) {}

  const MovingMesh& mesh;
};

/// Follows the triangles that a search offers, and keeps the earliest hit.
template <class Side>
class EarliestTriangles final : public EarliestSink {
 public:
  // The search's own doubles round more often than those of a step.
  EarliestTriangles(const Side& a, const MeshSide& b, const MeshHitRequest& request)
      : a_(a),
        b_(b),
        request_(request),
        state_{request.tolerance.clearance + 16 * request.tolerance.noise, request.span.to},
        work_of_a_scan_(least_scan_work + (a.triangle_count() + b.triangle_count()) / 4) {}

  template <class Searched>
  FirstHit run(const Searched& a) {
    search_earliest(a, {b_.mesh.searched, b_.path()}, request_.span, state_, *this);
    return first_;
  }

  void take(std::uint32_t a, std::uint32_t b, const TimeSpan& span) override {
    TimeSpan left = span;
    if (!left.skip_to(by_shells(&MeshShells::of_triangle, a == no_index ? 0 : a, b))) return;
    const Approach approach = advance(a_.piece(a), b_.piece(b), left, request_.tolerance);
    work_ += 2 * approach.steps;
    a_.leave_wall(approach, state_);
    if (!approach.hits && approach.separation.distance < closest_pass_.separation.distance)
      closest_pass_ = approach;
    if (!approach.hits || (first_.contact && approach.time >= first_.contact->time)) return;
    first_.contact = {approach.time, {approach.separation, {a, b}}};
    state_.limit = request_.any_will_do ? -1 : std::nextafter(approach.time, -1.0);
  }

  double clear_until(BoxIndex a, BoxIndex b) override {
    return by_shells(&MeshShells::of_box, a, b);
  }

 private:
  struct HubAndShells {
    Hub hub;
    MeshShells a, b;
  };

  /// Keeps ordinary queries on small meshes from allocating.
  static constexpr std::size_t least_scan_work = 1000;

  /// A body in a corner or a channel slides along several planes.
  static constexpr std::array hub_kinds{Hub::Kind::plane, Hub::Kind::axis,  Hub::Kind::pivot,
                                        Hub::Kind::plane, Hub::Kind::plane, Hub::Kind::plane};
  static constexpr Approach no_pass{false, 0, {std::numeric_limits<double>::max(), {}, {}, {}}, 0};

  void add_hub() {
    const Point normal = Turn(a_.path().spin, -closest_pass_.time)(closest_pass_.separation.normal);
    const auto hub =
        Hub::between(a_.path(), b_.mesh, hub_kinds[kinds_tried_++], normal, request_.tolerance);
    if (!hub) return;
    hubs_.push_back({*hub, a_.shells(*hub), b_.shells(*hub)});
    closest_pass_ = no_pass;
    work_ = 0;
  }

  /// Each set of shells is measured once the search has cost as much as that does.
  double by_shells(std::vector<Shell> MeshShells::*list, std::uint32_t a, std::uint32_t b) {
    if (++work_ > work_of_a_scan_ && kinds_tried_ < hub_kinds.size()) add_hub();
    double time = 0;
    for (const HubAndShells& about : hubs_)
      time = std::max(time, about.hub.clear_until((about.a.*list)[a], (about.b.*list)[b]));
    return time;
  }

  Side a_;
  MeshSide b_;
  const MeshHitRequest& request_;
  EarliestState state_;
  FirstHit first_;
  Approach closest_pass_ = no_pass;
  std::size_t work_of_a_scan_;
  std::size_t work_ = 0;
  std::size_t kinds_tried_ = 0;
  std::vector<HubAndShells> hubs_;
};

/// The earliest of `search(part, request)` over the trees of a mesh.
template <class Search>
FirstHit first_of_trees(const MovingMesh& mesh, MeshHitRequest request, const Search& search) {
  FirstHit first;
  for (const Tree& tree : mesh.data.trees.searched()) {
    const FirstHit found = search(MovingMesh{mesh.data, mesh.path, tree}, request);
    if (!found.contact || (first.contact && found.contact->time >= first.contact->time)) continue;
    first = found;
    request.span.to = found.contact->time;
    if (request.any_will_do || request.span.to <= request.span.from) break;
  }
  return first;
}

}  // namespace

FirstHit first_on_mesh(const MovingPiece& a, const MovingMesh& b, const MeshHitRequest& request) {
  const MovingPiece outline = outline_of(a, request.span);
  return first_of_trees(b, request, [&](const MovingMesh& part, const MeshHitRequest& left) {
    return EarliestTriangles(PieceSide{a, outline}, {part}, left).run(enclosure_of(outline));
  });
}

FirstHit first_on_meshes(const MovingMesh& a, const MovingMesh& b, const MeshHitRequest& request) {
  return first_of_trees(a, request, [&](const MovingMesh& part_a, const MeshHitRequest& rest) {
    return first_of_trees(b, rest, [&](const MovingMesh& part_b, const MeshHitRequest& left) {
      if (is_bundle({a.data, a.path.start, part_a.searched}) &&
          is_bundle({b.data, b.path.start, part_b.searched}))
        return first_on_bundles(part_a, part_b, left);
      return EarliestTriangles(MeshSide{part_a}, {part_b}, left)
          .run(MovingTree{part_a.searched, a.path});
    });
  });
}

}  // namespace graze::detail
