#include "convex/search/newton.hpp"

// Near a normal, a core looks like one straight edge that slides as the normal turns, at a rate
// given by the curvature. Each step finds the best normal for two such edges. Flat faces do not fit
// that picture, but their normals are known, so they are tried outright.

namespace graze::detail::convex {
namespace {

constexpr int max_newton_steps = 12;
constexpr double max_turn = 0.5;
// A face is tried once the cosine between its normal and the present one exceeds this.
constexpr double face_cosine = 0.9;

/// Coordinates along the two tangents.
struct Planar {
  double u, v;
};

double inner(const Planar& p, const Planar& q) { return p.u * q.u + p.v * q.v; }

struct Symmetric {
  double uu = 0, uv = 0, vv = 0;

  void add_square(const Planar& p, double weight) {
    uu += weight * p.u * p.u;
    uv += weight * p.u * p.v;
    vv += weight * p.v * p.v;
  }
  void add_identity(double weight) {
    uu += weight;
    vv += weight;
  }
  double trace() const { return uu + vv; }
  double determinant() const { return uu * vv - uv * uv; }
  Planar adjugate_times(const Planar& p) const {
    return {vv * p.u - uv * p.v, uu * p.v - uv * p.u};
  }
};

struct TangentPlane {
  std::array<Point, 2> axes;

  Planar operator()(const Point& v) const { return {dot(axes[0], v), dot(axes[1], v)}; }
};

/// The edge that holds a core's support point, and is nearest to lying in its support plane.
struct Ridge {
  Point start, run;
};

Ridge box_ridge(const Core& box, const Point& d) {
  const Point size = magnitudes(d);
  const double least = std::min(std::min(size.x, size.y), size.z);
  const unsigned axis = unsigned{size.x > least} << unsigned{size.y > least};
  const Point corner = with_signs(box.half, d);
  const Point run = -2 * product(corner, identity_placement.rotation[axis]);
  return {box.axes * corner, box.axes * run};
}

Ridge triangle_ridge(const Axes& corners, const Point& d) {
  if (d.y >= 0 && d.z >= 0) return {corners.y, corners.z - corners.y};
  return {{}, d.y > d.z ? corners.y : corners.z};
}

Ridge hull_ridge(const Core& hull, const Point& d) {
  const SupportTable& table = hull.shape->hull->table;
  const std::uint32_t top = table.farthest(d);
  Point run{};
  double gentlest = infinity;
  table.for_each_candidate(d, [&](std::uint32_t index) {
    const Point edge = table.point(index) - table.point(top);
    if (index == top || -dot(edge, d) >= gentlest) return;
    gentlest = -dot(edge, d);
    run = edge;
  });
  return {hull.axes * table.point(top), hull.axes * run};
}

Ridge column_ridge(const Core& core, const Point& d) {
  const Column& column = core.shape->column;
  const Point top = column.support(d);
  Point run{};
  double gentlest = infinity;
  for (std::size_t i = 0; i < column.vertex_count(); ++i) {
    const Point edge = column.vertex(i) - top;
    if (edge == Point{} || -dot(edge, d) >= gentlest) continue;
    gentlest = -dot(edge, d);
    run = edge;
  }
  return {core.axes * (top - core.half), core.axes * run};
}

/// A line up the side of a cylinder or a cone. `width` is the fraction of the radius at the
/// witness.
[[gnu::always_inline]] inline Ridge side_ridge(const Core& core, const Point& d, double width,
                                               const TangentPlane& plane, Symmetric& curvature) {
  const double inverse = 1 / std::sqrt(d.x * d.x + d.y * d.y + epsilon * epsilon);
  const Point rim = (core.half.x * inverse) * (d.x * core.axes.x + d.y * core.axes.y);
  const Planar around = plane(d.x * core.axes.y - d.y * core.axes.x);
  curvature.add_square(around, width * core.half.x * inverse * (inverse * inverse));
  const Point up = core.half.z * core.axes.z;
  return {rim - up, core.kind == CoreKind::cone ? 2 * up - rim : 2 * up};
}

[[gnu::always_inline]] inline Ridge ellipsoid_ridge(const Core& core, const Point& d,
                                                    const TangentPlane& plane,
                                                    Symmetric& curvature) {
  const Point stretched = product(core.half, d);
  const double inverse = 1 / std::sqrt(squared(stretched) + negligible);
  const Point point = inverse * (core.axes * product(core.half, stretched));
  curvature.add_square(plane(core.half.x * core.axes.x), inverse);
  curvature.add_square(plane(core.half.y * core.axes.y), inverse);
  curvature.add_square(plane(core.half.z * core.axes.z), inverse);
  curvature.add_square(plane(point), -inverse);
  return {point, {}};
}

/// Also adds the core's radii of curvature, at the last step's `weight` along the ridge.
[[gnu::always_inline]] inline Ridge ridge_of(const Core& core, const Point& d, double weight,
                                             const TangentPlane& plane, Symmetric& curvature) {
  switch (core.kind) {
    case CoreKind::segment:
      return {-core.axes.z, 2 * core.axes.z};
    case CoreKind::triangle:
      return triangle_ridge(core.axes, d);
    case CoreKind::box:
      return box_ridge(core, d);
    case CoreKind::column:
      return column_ridge(core, d);
    case CoreKind::hull:
      return hull_ridge(core, d);
    case CoreKind::cylinder:
      return side_ridge(core, d, 1, plane, curvature);
    case CoreKind::cone:
      return side_ridge(core, d, 1 - weight, plane, curvature);
    case CoreKind::ellipsoid:
      return ellipsoid_ridge(core, d, plane, curvature);
    default:
      return {};
  }
}

/// The axis across the flat face that nearly faces along a local unit direction, or -1.
int facing_axis(const Core& core, const Point& d) {
  switch (core.kind) {
    case CoreKind::triangle:
      return 0;
    case CoreKind::box:
      return int{std::abs(d.x) > face_cosine} + 2 * int{std::abs(d.y) > face_cosine} +
             3 * int{std::abs(d.z) > face_cosine} - 1;
    case CoreKind::cylinder:
      return std::abs(d.z) > face_cosine ? 2 : -1;
    case CoreKind::cone:
      return d.z < -face_cosine ? 2 : -1;
    default:
      return -1;
  }
}

/// The answer for `core` against `other`, if the deepest point of `other` is over this face.
std::optional<Proximity> over_face(const Core& core, int axis, const Point& outward,
                                   const Core& other, const Point& offset) {
  const std::array<Point, 3> axes{core.axes.x, core.axes.y, core.axes.z};
  const Point half = core.half;
  const int i = (axis + 1) % 3, j = (axis + 2) % 3;
  const Point across = stable_cross(axes[i], axes[j]);
  const double area = length(across);
  if (area < negligible) return std::nullopt;
  const double side = std::copysign(1.0, dot(across, outward));
  const Point normal = (side / area) * across;
  const Point deepest = other.support(-side * across) + offset;
  const Point from_middle = deepest - (side * half[axis]) * axes[axis];
  const double u = side * dot(cross(from_middle, axes[j]), normal) / area;
  const double v = side * dot(cross(axes[i], from_middle), normal) / area;
  const bool inside = core.kind == CoreKind::triangle ? u >= 0 && v >= 0 && u + v <= 1
                      : core.kind == CoreKind::box
                          ? std::abs(u) <= half[i] && std::abs(v) <= half[j]
                          : u * u + v * v <= half[i] * half[j];
  if (!inside) return std::nullopt;
  const double gap = dot(from_middle, normal);
  return Proximity{gap, normal, deepest - gap * normal};
}

class NewtonSearch {
 public:
  NewtonSearch(const Pair& pair, double floor) : pair_(pair), floor_(floor) {}

  std::optional<Proximity> run(Point normal) {
    const double tolerance = pair_.tolerance();
    for (int step = 0; step < max_newton_steps; ++step) {
      const Point local_a = pair_.a.axes.transposed_times(normal);
      const Point local_b = pair_.b.axes.transposed_times(-normal);
      if (auto flat = try_faces(normal, local_a, local_b)) return flat;

      const TangentPlane plane{tangents(normal)};
      Symmetric stiffness;
      const Ridge a = ridge_of(pair_.a, local_a, weights_[0], plane, stiffness);
      const Ridge b = ridge_of(pair_.b, local_b, weights_[1], plane, stiffness);
      const Point start = a.start - b.start - pair_.offset;
      const std::array<double, 2> rises{dot(a.run, normal), -dot(b.run, normal)};
      const double gap = -dot(start, normal) - std::max(rises[0], 0.0) - std::max(rises[1], 0.0);
      const std::array<Planar, 2> runs{plane(a.run), plane(-b.run)};
      add_gap(stiffness, gap, runs, rises, step == 0);
      const Planar turn = solve(stiffness, plane(start), runs, rises);

      const Point error = start + weights_[0] * a.run - weights_[1] * b.run + gap * normal;
      if (squared(error) <= tolerance * tolerance) {
        if (gap < floor_) break;
        return Proximity{gap, normal, a.start + weights_[0] * a.run};
      }
      const double turn_squared = inner(turn, turn);
      if (!(turn_squared < infinity)) break;
      const double damping =
          turn_squared > max_turn * max_turn ? max_turn / std::sqrt(turn_squared) : 1;
      const Point next =
          normal + (damping * turn.u) * plane.axes[0] + (damping * turn.v) * plane.axes[1];
      normal = (1 / length(next)) * next;
    }
    return std::nullopt;
  }

 private:
  std::optional<Proximity> try_faces(const Point& normal, const Point& local_a,
                                     const Point& local_b) {
    if (const int axis = facing_axis(pair_.a, local_a); is_untried(0, axis)) {
      auto found = over_face(pair_.a, axis, normal, pair_.b, pair_.offset);
      if (found && found->distance >= floor_) return found;
    }
    if (const int axis = facing_axis(pair_.b, local_b); is_untried(1, axis)) {
      const auto found = over_face(pair_.b, axis, -normal, pair_.a, -pair_.offset);
      if (found && found->distance >= floor_) {
        const auto& [gap, outward, point] = *found;
        return Proximity{gap, -outward, point + gap * outward + pair_.offset};
      }
    }
    return std::nullopt;
  }

  bool is_untried(int core, int axis) {
    if (axis < 0 || axis == tried_axes_[core]) return false;
    tried_axes_[core] = axis;
    return true;
  }

  /// Completes the second derivative of the overlap, and makes it positive definite.
  void add_gap(Symmetric& stiffness, double gap, const std::array<Planar, 2>& runs,
               const std::array<double, 2>& rises, bool is_first) const {
    const double least_gap = 1e-4 * pair_.extent;
    if (gap > least_gap) return stiffness.add_identity(gap);
    const double scale = stiffness.trace() + std::abs(gap) + least_gap;
    if (floor_ >= -pair_.noise()) return stiffness.add_identity(std::max(-gap, least_gap));
    stiffness.add_identity(gap);
    // While the witness stays within a ridge the normal cannot turn along it, so stiffening that
    // direction changes nothing but the sign of the determinant.
    for (int i = 0; i < 2; ++i) {
      const double run = inner(runs[i], runs[i]);
      const bool is_held =
          is_first ? rises[i] * rises[i] < 1e-3 * run : weights_[i] > 0 && weights_[i] < 1;
      if (is_held && run > 0) stiffness.add_square(runs[i], 16 * scale / run);
    }
    const double spread = (stiffness.uu - stiffness.vv) / 2;
    const double least =
        stiffness.trace() / 2 - std::sqrt(spread * spread + stiffness.uv * stiffness.uv);
    stiffness.add_identity(std::max(std::abs(least), 1e-9 * scale) - least);
  }

  /// Minimises the quadratic model through its dual, whose unknowns are the weights along the
  /// ridges. That is the problem of two segments' nearest points, in the metric of the curvature.
  Planar solve(const Symmetric& stiffness, const Planar& start, const std::array<Planar, 2>& runs,
               const std::array<double, 2>& rises) {
    const double determinant = stiffness.determinant();
    const Planar p = stiffness.adjugate_times(runs[0]), q = stiffness.adjugate_times(runs[1]);
    const double pp = inner(p, runs[0]), pq = inner(p, runs[1]), qq = inner(q, runs[1]);
    const double pull_p = rises[0] * determinant - inner(p, start);
    const double pull_q = rises[1] * determinant - inner(q, start);
    auto& [s, t] = weights_;
    s = t = 0;
    if (pair_.b.kind != CoreKind::ellipsoid) {
      s = clamped_ratio(pull_p * qq - pull_q * pq, std::max(pp * qq - pq * pq, 0.0));
      t = clamped_ratio(pull_q - pq * s, qq);
    }
    if (pair_.a.kind != CoreKind::ellipsoid) s = clamped_ratio(pull_p - pq * t, pp);
    const Planar base = stiffness.adjugate_times(start);
    const double inverse = -1 / determinant;
    return {inverse * (base.u + s * p.u + t * q.u), inverse * (base.v + s * p.v + t * q.v)};
  }

  const Pair& pair_;
  double floor_;
  std::array<double, 2> weights_{0.5, 0.5};
  std::array<int, 2> tried_axes_{-1, -1};
};

}  // namespace

std::optional<Proximity> newton(const Pair& pair, const Point& start, double floor) {
  return NewtonSearch(pair, floor).run(start);
}

}  // namespace graze::detail::convex
