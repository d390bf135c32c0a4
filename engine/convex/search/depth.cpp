#include "convex/search/gjk.hpp"

#include "convex/closed_forms.hpp"
#include "convex/search/newton.hpp"
#include "convex/search/polytope.hpp"

namespace graze::detail::convex {
namespace {

// On curved cores EPA only has to single out the best local optimum, to this fraction of the
// smaller one's reach. A descent does the rest.
constexpr double curved_accuracy = 1e-7;
// Descents that start or end within this cosine of each other are taken to find the same optimum.
constexpr double same_basin = 0.97;

/// The Minkowski difference of two boxes has a face across each pair of their six edge directions.
Proximity box_penetration(const Pair& pair) {
  const Core &a = pair.a, &b = pair.b;
  const std::array<Point, 6> edges{a.axes.x, a.axes.y, a.axes.z, b.axes.x, b.axes.y, b.axes.z};
  double least = infinity;
  Point best{};
  for (int i = 0; i < 6; ++i) {
    for (int j = i + 1; j < 6; ++j) {
      const Point axis = stable_cross(edges[i], edges[j]);
      const double sine = length(axis);
      const double overlap = dot(a.half, magnitudes(a.axes.transposed_times(axis))) +
                             dot(b.half, magnitudes(b.axes.transposed_times(axis))) -
                             std::abs(dot(pair.offset, axis));
      if (sine > epsilon && overlap < least * sine) {
        least = overlap / sine;
        best = axis;
      }
    }
  }
  const Point normal = std::copysign(1.0, dot(pair.offset, best)) * unit(best);
  // Moved by the depth, the boxes touch at their witnesses.
  return {-least, normal, Gjk(pair.moved_by(least * normal), normal).proximity().point};
}

/// A unit vector at right angles to the first `count` vertices.
Point across_vertices(const std::array<Vertex, 4>& vertices, int count) {
  if (count == 1) return {0, 0, 1};
  const Point edge = vertices[1].w - vertices[0].w;
  if (count == 2) return tangents(unit_or_x(edge))[0];
  return unit_or_x(stable_cross(edge, vertices[2].w - vertices[0].w));
}

/// Grows the simplex to a tetrahedron, unless that finds a normal along which the cores only touch.
std::optional<Proximity> inflate(const Pair& pair, const Simplex& simplex,
                                 std::array<Vertex, 4>& vertices) {
  for (int i = 0; i < simplex.size(); ++i) vertices[i] = simplex[i];
  for (int count = simplex.size(); count < 4; ++count) {
    const Point up = across_vertices(vertices, count);
    const Vertex top = pair.support(up), bottom = pair.support(-up);
    const double above = dot(top.w, up), below = -dot(bottom.w, up);
    if (std::min(above, below) <= pair.tolerance()) {
      return Proximity{-std::min(above, below), above <= below ? up : -up, simplex.witness()};
    }
    vertices[count] = above >= below ? top : bottom;
  }
  return std::nullopt;
}

/// The normal of least overlap that tilting `normal` towards `way` reaches within its basin. It
/// doubles the tilt, and halves back to the floor of any dip that it steps over.
Point lowest_tilt(const Pair& pair, const Point& normal, const Point& way, double accuracy) {
  // The overlap falls with the square of a tilt, so a smaller one gains less than `accuracy`.
  constexpr int doublings = 12;
  constexpr int halvings = 24;
  Point lowest = normal;
  double least = infinity;
  const auto fall_at = [&](double tilt) {
    const Point tilted = unit(normal + tilt * way);
    const Point point = pair.support(tilted).w;
    const double overlap = dot(point, tilted);
    if (overlap < least) {
      least = overlap;
      lowest = tilted;
    }
    return -tilt * dot(point - overlap * tilted, way);
  };
  bool was_falling = false;
  for (int i = doublings; i >= 0; --i) {
    double far = 0.25 / (1 << i), near = far / 2;
    const double fall = fall_at(far);
    for (int step = 0; was_falling && fall <= 0 && step < halvings; ++step) {
      const double middle = (near + far) / 2;
      (fall_at(middle) > 0 ? near : far) = middle;
    }
    was_falling = fall > accuracy / 4;
  }
  return lowest;
}

/// A descent stays wherever the slope is zero, which on an axis of symmetry may be a peak, or a
/// dimple in one. This looks round such a point, and descends again from anywhere lower.
Proximity off_any_peak(const Pair& pair, Proximity best, double accuracy) {
  const Point normal = best.normal;
  const auto [u, v] = tangents(normal);
  for (const Point& way : {u, v, u + v, u - v, -u, -v, -(u + v), v - u}) {
    const Point start = lowest_tilt(pair, normal, way, accuracy);
    if (pair.overlap_along(start) >= -best.distance - accuracy / 4) continue;
    const Proximity found = descend(pair, start);
    if (found.distance > best.distance) best = found;
  }
  return best;
}

/// Where many normals are nearly as good as the best, as between coaxial cylinders, EPA would need
/// thousands of faces. This descends from each region that its faces have not yet ruled out.
Proximity best_of_descents(const Pair& pair, const Polytope& polytope, const Point& first,
                           double accuracy) {
  Proximity best = off_any_peak(pair, descend(pair, first), accuracy);
  constexpr std::size_t max_visits = 256;
  std::array<Point, max_visits> visits;
  visits[0] = first;
  visits[1] = best.normal;
  std::size_t count = 2;
  for (const Polytope::Face& face : polytope.faces()) {
    if (!face.is_live || face.distance >= -best.distance - accuracy) continue;
    const auto is_near = [&](const Point& visit) { return dot(visit, face.normal) > same_basin; };
    if (count == max_visits || std::any_of(visits.data(), visits.data() + count, is_near)) continue;
    visits[count++] = face.normal;
    const Proximity found = off_any_peak(pair, descend(pair, face.normal), accuracy);
    if (found.distance > best.distance) best = found;
  }
  return best;
}

std::size_t step_limit(const Pair& pair) {
  const auto steps = [](const Core& core) -> std::size_t {
    if (core.kind == CoreKind::hull) return 64 + 16 * core.shape->hull->table.size();
    return core.kind == CoreKind::custom ? 512 : 40;
  };
  // Two polytopes always finish, since each step adds a new vertex of a finite set.
  return pair.is_curved() ? steps(pair.a) + steps(pair.b) : std::numeric_limits<std::size_t>::max();
}

/// A point's depths within the two cores add up to a lower bound on theirs. Unless both witnesses
/// are on edges, one between them usually shows that a local optimum is the best.
bool is_proved_least(const Pair& pair, const Proximity& optimum, double accuracy) {
  const double needed = -optimum.distance - accuracy;
  const Point on_b = optimum.point + optimum.distance * optimum.normal;
  if (least_depth_of(pair.a, on_b) >= needed ||
      least_depth_of(pair.b, optimum.point - pair.offset) >= needed)
    return true;
  const Point middle = 0.5 * (optimum.point + on_b);
  const double in_a = least_depth_of(pair.a, middle);
  return in_a > needed / 4 && in_a + least_depth_of(pair.b, middle - pair.offset) >= needed;
}

/// The expanding polytope algorithm. `optimum` is a local one, if any is known.
Proximity expand(const Pair& pair, const std::array<Vertex, 4>& tetrahedron,
                 const std::optional<Proximity>& optimum, double accuracy) {
  const double tolerance = pair.tolerance();
  Polytope polytope(tetrahedron, pair.extent);
  double least = optimum ? -optimum->distance : infinity;
  Point best = optimum ? optimum->normal : Point{};
  for (std::size_t steps_left = step_limit(pair); steps_left > 0; --steps_left) {
    const Point normal = polytope.nearest_face().normal;
    const double lower = polytope.nearest_face().distance;
    if (optimum && -optimum->distance - lower <= accuracy) return *optimum;
    const Vertex vertex = pair.support(normal);
    const double overlap = dot(vertex.w, normal);
    if (overlap < least) {
      least = overlap;
      best = normal;
    }
    const bool is_done = overlap - lower <= tolerance;
    if (!is_done && pair.is_curved() && least - lower <= accuracy) return descend(pair, best);
    if (is_done || !polytope.expand(vertex, least + accuracy)) {
      return {-overlap, normal, polytope.witness(tolerance)};
    }
  }
  return best_of_descents(pair, polytope, best, accuracy);
}

}  // namespace

Proximity penetration(const Pair& pair, const Gjk& gjk) {
  if (pair.a.kind == CoreKind::box && pair.b.kind == CoreKind::box) return box_penetration(pair);
  const double accuracy = curved_accuracy * std::min(pair.a.reach, pair.b.reach) + pair.tolerance();
  std::optional<Proximity> optimum;
  if (newton_applies(pair)) {
    optimum = newton(pair, gjk.best_normal(), gjk.lower_bound() - pair.tolerance());
    if (optimum && is_proved_least(pair, *optimum, accuracy)) return *optimum;
  }
  std::array<Vertex, 4> tetrahedron;
  if (const auto touching = inflate(pair, gjk.simplex(), tetrahedron)) return *touching;
  return expand(pair, tetrahedron, optimum, accuracy);
}

}  // namespace graze::detail::convex
