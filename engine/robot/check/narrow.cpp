#include "robot/check/narrow.hpp"

#include "convex/search/simplex.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/composite/parts_against.hpp"
#include "query/depth/near_pieces.hpp"
#include "query/separation.hpp"
#include "robot/model/rigid.hpp"
#include "shape/composite/composite.hpp"

namespace graze::detail::robot {
namespace {

// Distances are accurate to 1e-9 of a shape's size.
constexpr double query_slack = 4e-9;
// A search that needs more has a gap too narrow to be worth it.
constexpr int most_plane_steps = 20;

Operand placed_piece(const Piece& piece, const Placement& frame) {
  return {piece.solid.shape, composed(frame, piece.solid.placement)};
}

/// Towards the nearest point of the box around `b`. A large obstacle's centre would mislead.
Point first_normal(const Point& center_a, const Piece& b, const Point& center_b) {
  const Point local = b.hull_placement.to_local(center_a);
  const Point way = lesser(greater(local, b.hull_bounds.min), b.hull_bounds.max) - local;
  return unit_or_x(norm1(way) > 0 ? b.hull_placement.rotated(way) : center_b - center_a);
}

/// A convex shape that is fixed in a piece's frame.
struct Mounted {
  const Convex& shape;
  const Placement& placement;
};

/// A convex shape at one or two placements of its frame.
template <bool Moves>
class SweptHull {
 public:
  [[gnu::always_inline]] SweptHull(const Mounted& hull, const Placement& start,
                                   const Placement& end)
      : first_(hull.shape, chained(start, hull.placement)),
        last_(Moves ? convex::Core(hull.shape, chained(end, hull.placement)) : first_) {}

  [[gnu::always_inline]] Point support(const Point& direction) const {
    const Point p = first_.centre + first_.support(direction);
    if constexpr (!Moves) return p;
    const Point q = last_.centre + last_.support(direction);
    const double share = dot(q - p, direction) > 0 ? 1 : 0;
    return p + share * (q - p);
  }

  Point center() const { return 0.5 * (first_.centre + last_.centre); }
  double size() const { return first_.reach + norm1(last_.centre - first_.centre); }
  double rounding() const { return first_.shape->rounding; }
  double error() const {
    return first_.vertex_error(size()) + query_slack * (first_.reach + first_.shape->rounding);
  }

 private:
  convex::Core first_, last_;
};

/// The method of Gilbert, Johnson and Keerthi. It only proposes planes: the answer rests on support
/// points alone, so no rounding in the simplex can make it wrong.
template <bool Moves>
[[gnu::always_inline]] inline bool find_plane(const SweptHull<Moves>& hull_a,
                                              const convex::Core& hull_b, double gap,
                                              Point& normal) {
  gap += hull_a.rounding() + hull_a.error() + hull_b.shape->rounding +
         hull_b.vertex_error(hull_b.reach);

  // The simplex takes powers of lengths, so they are brought near 1.
  const double scale = 1 / (hull_a.size() + hull_b.reach + gap);
  convex::Simplex simplex;
  double upper = infinity;
  for (int step = 0; step < most_plane_steps; ++step) {
    const Point w = (hull_a.support(normal) - hull_b.centre) - hull_b.support(-normal);
    const double lower = -dot(w, normal);
    if (lower > gap) return true;
    if (!(upper - lower > hull_a.error())) return false;
    if (step == 0) {
      simplex.start({scale * w, {}});
    } else {
      simplex.add({scale * w, {}});
    }
    const double square = squared(simplex.direction());
    if (simplex.size() == 4 || !(square > 0x1p-900)) return false;
    normal = (1 / std::sqrt(square)) * simplex.direction();
    upper = -dot(simplex[0].w, normal) / scale;
    if (!(upper > gap)) return false;
  }
  return false;
}

template <bool Moves>
bool find_plane(const Piece& a, const Placement& start, const Placement& end, const Piece& b,
                double gap, Point& normal) {
  const SweptHull<Moves> hull_a({*a.hull, a.hull_placement}, start, end);
  if (const HalfSpace* half_space = b.solid.shape.half_space()) {
    const PlacedHalfSpace placed(*half_space, b.solid.placement);
    return placed.height(hull_a.support(-placed.normal())) >
           gap + hull_a.rounding() + hull_a.error();
  }
  if (!b.hull) return false;
  const convex::Core hull_b(*b.hull, b.hull_placement);
  if (norm1(normal) == 0) normal = first_normal(hull_a.center(), b, hull_b.centre);
  return find_plane(hull_a, hull_b, gap, normal);
}

/// A triangle of a mesh, or else the whole convex shape.
Convex convex_part(const ShapeView& shape, std::uint32_t triangle) {
  return shape.model() != nullptr ? Convex(shape.model()->mesh.triangle(triangle))
                                  : *shape.convex();
}

const HullTree* hulls_of(const Piece& piece) {
  return piece.envelope != nullptr && piece.envelope->hulls ? &*piece.envelope->hulls : nullptr;
}

/// Whether a point of a piece's hull that is farthest along `direction` is on the piece too.
bool is_on_piece(const Piece& piece, const Placement& at, const Point& point,
                 const Point& direction) {
  const HullTree* tree = hulls_of(piece);
  return tree == nullptr ||
         tree->is_on_mesh(at.to_local(point), tree->hull().table.farthest(at.unrotated(direction)));
}

bool has_tight_hull(const Piece& piece) {
  return piece.solid.shape.convex() != nullptr || hulls_of(piece) != nullptr;
}

bool fills_hull(const Piece& piece) {
  return piece.envelope == nullptr || piece.envelope->fills_hull;
}

}  // namespace

bool hulls_apart(const Piece& a, const Placement& start, const Placement* end, const Piece& b,
                 double gap, Point& normal) {
  return end != nullptr ? find_plane<true>(a, start, *end, b, gap, normal)
                        : find_plane<false>(a, start, start, b, gap, normal);
}

bool ball_passes(const Piece& a, const Placement& start, const Placement& end, const Piece& b,
                 double gap) {
  const Point from = start.to_world(a.solid.placement.translation);
  const Point to = end.to_world(a.solid.placement.translation);
  const double half = length(to - from) / 2;
  // Along z, as every capsule is. `Capsule` itself has limits on its size.
  Convex swept(Point{0, 0, -half}, Point{0, 0, half});
  swept.rounding = a.hull->rounding;
  const Placement at = shifted(turned_to(unit_or_x(to - from)), 0.5 * (from + to));
  return !shapes_within({ShapeView(swept), at}, b.solid, gap + query_slack * half);
}

bool parts_apart(const Piece& a, const Passage& passage, const Piece& b, double gap) {
  const Operand middle = placed_piece(a, passage.middle);
  const depth::Member moving(middle);
  const auto is_any_in_doubt = [&](const Operand& other) {
    Point normal{1, 0, 0};
    const auto is_in_doubt = [&](const TrianglePair& pair) {
      const Convex part_a = convex_part(a.solid.shape, pair.a);
      const Convex part_b = convex_part(other.shape, pair.b);
      const SweptHull<true> swept({part_a, a.solid.placement}, passage.start, passage.end);
      const convex::Core still(part_b, other.placement);
      if (find_plane(swept, still, gap, normal)) return false;
      // A curved shape needs a better first guess than the last pair's plane.
      normal = distance(part_a, middle.placement, part_b, other.placement).normal;
      return !find_plane(swept, still, gap, normal);
    };
    return depth::any_near_pieces(moving, depth::Member(other), {}, gap + passage.shift,
                                  is_in_doubt);
  };
  const Composite* composite = b.solid.shape.composite();
  if (composite == nullptr) return !is_any_in_doubt(b.solid);
  const PartsAgainst parts({*composite, b.solid.placement}, middle);
  return !parts.any_within(gap + passage.shift,
                           [&](std::uint32_t index) { return is_any_in_doubt(parts.part(index)); });
}

bool has_parts_to_pass(const Piece& a, const Piece& b, double shift) {
  // In mean sides of a triangle, roughly. Each then has some hundred partners at most.
  constexpr double longest_shift = 8;
  const auto is_fine_mesh = [&](const Piece& piece) {
    const ModelData* model = piece.solid.shape.model();
    return model != nullptr && shift * std::sqrt(model->mesh.triangles.size()) >
                                   longest_shift * model->trees.whole.frame.scale;
  };
  // A height field's columns are cut off below the other shape, which holds only while it is still.
  if (a.solid.shape.composite() != nullptr || !b.hull) return false;
  if (b.solid.shape.convex() != nullptr) return a.solid.shape.model() != nullptr;
  return !is_fine_mesh(a) || (b.solid.shape.model() != nullptr && !is_fine_mesh(b));
}

bool pieces_within(const Piece& a, const Placement& at, const Piece& b, double limit) {
  const Operand placed = placed_piece(a, at);
  return limit > 0 ? shapes_within(placed, b.solid, limit) : shapes_meet(placed, b.solid);
}

bool largest_triangles_meet(const Layout& layout, PiecePair pair, const Placement* frames) {
  const Piece &a = layout.pieces[pair.a], &b = layout.pieces[pair.b];
  if (b.envelope == nullptr || !a.envelope->largest_triangles || !b.envelope->largest_triangles)
    return false;
  const Placement placement = composed(relative_frame(a, b, frames), a.solid.placement);
  return any_meeting_pair({ModelData::of(*a.envelope->largest_triangles), placement},
                          {ModelData::of(*b.envelope->largest_triangles), b.solid.placement},
                          nullptr)
      .has_value();
}

bool is_blocked(const Layout& layout, PiecePair pair, const Placement* frames) {
  const Piece &a = layout.pieces[pair.a], &b = layout.pieces[pair.b];
  const Placement at = relative_frame(a, b, frames);
  const double reach = layout.reach_of(a, b);
  // The box around a map says nothing that the first step of its own search would not.
  if (is_sampled(b.solid.shape)) return pieces_within(a, at, b, reach);
  Point normal{};
  return !hulls_apart(a, at, nullptr, b, reach, normal) && pieces_within(a, at, b, reach);
}

std::optional<Nearest> measure(const Piece& a, const Piece& b, const Placement* frames,
                               double limit, const DepthOptions& depth) {
  const Operand first = placed_piece(a, frames[a.frame]), second = placed_piece(b, frames[b.frame]);
  const auto is_on_both = [&](const ConvexSeparation& hulls) {
    return is_on_piece(a, first.placement, hulls.point_a, hulls.normal) &&
           is_on_piece(b, second.placement, hulls.point_b, -hulls.normal);
  };
  const bool has_hulls = has_tight_hull(a) && has_tight_hull(b);
  const bool has_mesh = first.shape.model() != nullptr || second.shape.model() != nullptr;
  if (has_mesh && hulls_of(a) != nullptr && hulls_of(b) != nullptr) {
    const Placement& frame = second.placement;
    const auto do_meet = [&] { return shapes_meet(first, second); };
    if (const auto found = nearest_by_hulls(
            {{hulls_of(a), hulls_of(b)}, seen_from(frame, first.placement), limit, do_meet})) {
      if (found->distance > limit) return std::nullopt;
      return Nearest{{found->distance, frame.to_world(found->point_a),
                      frame.to_world(found->point_b), frame.rotated(found->normal)}};
    }
  } else if (has_hulls) {
    const ConvexSeparation hulls =
        distance(*a.hull, first.placement, *b.hull, second.placement, {limit});
    if (hulls.distance > limit) return std::nullopt;
    if (hulls.distance > 0 && is_on_both(hulls)) return Nearest{hulls};
  }
  Nearest found = separation(first, second, {{limit}});
  if (found.separation.distance > limit) return std::nullopt;
  if (found.separation.distance > 0) return found;

  // The hulls' way out parts the meshes too, but a dent or a cavity may offer a shorter. None does
  // while a round shape's core is outside the other hull: the depth then follows from a distance.
  if (has_hulls) {
    const bool are_convex = fills_hull(a) && fills_hull(b);
    const double rounding = a.hull->rounding + b.hull->rounding;
    if (are_convex || rounding > 0) {
      const ConvexSeparation hulls =
          signed_distance(*a.hull, first.placement, *b.hull, second.placement);
      if ((are_convex || -hulls.distance < rounding) && is_on_both(hulls)) return Nearest{hulls};
    }
  }
  const bool is_convex = first.shape.convex() != nullptr && second.shape.half_space() != nullptr;
  return is_convex ? signed_separation(first, second) : overlap_depth(first, second, depth.starts);
}

}  // namespace graze::detail::robot
