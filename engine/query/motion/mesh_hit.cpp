#include "query/motion/mesh_hit.hpp"

#include "hierarchy/earliest_search.hpp"

namespace graze::detail {
namespace {

MovingPiece moving_triangle(const MovingMesh& mesh, std::uint32_t index) {
  return {Convex(mesh.data.mesh.triangle(index)), mesh.path};
}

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
      enclosure.add(wall_of(piece, (sign / norm2(axis)) * axis));
  }
  return enclosure;
}

/// Follows the triangles that a search offers, and keeps the earliest hit.
class EarliestTriangles : public EarliestSink {
 public:
  const EarliestState& state() const { return state_; }
  const FirstHit& first() const { return first_; }

 protected:
  // The search's own doubles round more often than those of a step.
  explicit EarliestTriangles(const MeshHitRequest& request)
      : state_{request.tolerance.clearance + 16 * request.tolerance.noise, request.span.to},
        request_(request) {}
  ~EarliestTriangles() = default;

  Approach follow(const MovingPiece& a, const MovingPiece& b, const TimeSpan& span,
                  const std::array<std::uint32_t, 2>& triangles) {
    const Approach approach = advance(a, b, span, request_.tolerance);
    if (approach.hits && (!first_.contact || approach.time < first_.contact->time)) {
      first_.contact = {approach.time, {approach.separation, triangles}};
      state_.limit = request_.any_will_do || approach.time == 0 ? -1 : approach.time;
    }
    return approach;
  }

  EarliestState state_;

 private:
  const MeshHitRequest& request_;
  FirstHit first_;
};

class PieceOnTriangles final : public EarliestTriangles {
 public:
  PieceOnTriangles(const MovingPiece& a, const MovingMesh& b, const MeshHitRequest& request)
      : EarliestTriangles(request), a_(a), b_(b) {}

  void take(std::uint32_t a, std::uint32_t b, const TimeSpan& span) override {
    const Approach approach = follow(a_, moving_triangle(b_, b), span, {a, b});
    if (a_.outward) return;
    const Point normal = Turn(a_.path.spin, -approach.time)(approach.separation.normal);
    state_.recent_walls[approach.hits ? 0 : 1] = wall_of(a_, normal);
  }

 private:
  const MovingPiece& a_;
  const MovingMesh& b_;
};

class TrianglesOnTriangles final : public EarliestTriangles {
 public:
  TrianglesOnTriangles(const MovingMesh& a, const MovingMesh& b, const MeshHitRequest& request)
      : EarliestTriangles(request), a_(a), b_(b) {}

  void take(std::uint32_t a, std::uint32_t b, const TimeSpan& span) override {
    follow(moving_triangle(a_, a), moving_triangle(b_, b), span, {a, b});
  }

 private:
  const MovingMesh& a_;
  const MovingMesh& b_;
};

}  // namespace

FirstHit first_on_mesh(const MovingPiece& a, const MovingMesh& b, const MeshHitRequest& request) {
  PieceOnTriangles sink(a, b, request);
  search_earliest(enclosure_of(a), {b.data.tree, b.path}, request.span, sink.state(), sink);
  return sink.first();
}

FirstHit first_on_meshes(const MovingMesh& a, const MovingMesh& b, const MeshHitRequest& request) {
  TrianglesOnTriangles sink(a, b, request);
  search_earliest(MovingTree{a.data.tree, a.path}, {b.data.tree, b.path}, request.span,
                  sink.state(), sink);
  return sink.first();
}

}  // namespace graze::detail
