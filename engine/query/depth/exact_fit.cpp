#include "query/depth/exact_fit.hpp"

#include <algorithm>

#include "mesh/pieces.hpp"
#include "query/depth/near_pieces.hpp"
#include "query/solid.hpp"

namespace graze::detail::depth {
namespace {

// In tolerances. A corner moves along its own normal, which may nearly lie in one of its faces.
constexpr double shrinkage = 256;

/// A member, with its mesh moved against its normals by `inset`.
struct Shrunk {
  Triangle triangle(std::uint32_t index) const {
    Triangle corners = member.piece(index).shape.corners;
    const convex::Axes axes = convex::axes_of(member.operand.placement);
    for (int i = 0; i < 3; ++i) {
      const auto& [x, y, z] = member.model->normals()[index][i];
      corners[i] = corners[i] + (move - inset * (axes * Point{x, y, z}));
    }
    return corners;
  }

  /// Whether a connected piece of it starts inside `other`.
  bool starts_inside(const Shrunk& other) const {
    if (other.member.model == nullptr || !other.member.model->options.solid) return false;
    const Placement placement = shifted(other.member.operand.placement, other.move);
    const auto is_inside = [&](const Point& point) {
      return model_contains({*other.member.model, placement}, point);
    };
    if (member.model == nullptr) {
      Point middle = move;
      const Piece whole = member.hull();
      for (const Point& direction : {Point{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}})
        middle = middle + 0.25 * support(whole.shape, *whole.placement, direction);
      return is_inside(middle);
    }
    return std::ranges::any_of(member.model->pieces(), [&](const PieceCorner& corner) {
      const auto [p, q, r] = triangle(corner.triangle);
      return is_inside(p + (1.0 / 3) * ((q - p) + (r - p)));
    });
  }

  const Member& member;
  Point move;
  double inset;
};

bool members_at_most_touch(const Member& a, const Member& b, const Point& move, double tolerance) {
  const auto are_parted = [&](double sign_a, double sign_b) {
    const Shrunk shrunk_a{a, no_move, sign_a * shrinkage * tolerance};
    const Shrunk shrunk_b{b, move, sign_b * shrinkage * tolerance};
    const auto overlaps = [&](const TrianglePair& pair) {
      const Obstacle obstacle(a.piece(pair.a), b.piece(pair.b));
      if (obstacle.nearest_way(move, tolerance).length > tolerance) return true;
      // A convex shape has volume, so what does not cross it only touches it.
      return obstacle.is_of_triangles() &&
             within_distance(Convex(shrunk_a.triangle(pair.a)), identity_placement,
                             Convex(shrunk_b.triangle(pair.b)), identity_placement, tolerance);
    };
    return !any_near_pieces(a, b, move, tolerance, overlaps) && !shrunk_a.starts_inside(shrunk_b) &&
           !shrunk_b.starts_inside(shrunk_a);
  };
  // An open mesh may face either way. Two are turned together, or a mesh would fit its own copy.
  const auto other_sign = [](const Member& member) { return member.is_open_mesh() ? -1.0 : 1.0; };
  return are_parted(1, 1) || are_parted(other_sign(a), other_sign(b));
}

}  // namespace

bool at_most_touch(const MoveSpace& space, const Point& move) {
  const double tolerance = fit_tolerance(space);
  for (const Wall& wall : space.fixed_walls) {
    if (wall.shortfall(move) > tolerance) return false;
  }
  return !space.any_near_members(move, tolerance, [&](const Member& a, const Member& b) {
    return !members_at_most_touch(a, b, move, tolerance);
  });
}

}  // namespace graze::detail::depth
