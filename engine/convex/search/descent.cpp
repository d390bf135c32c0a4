#include "convex/search/gjk.hpp"

#include "convex/search/newton.hpp"

namespace graze::detail::convex {
namespace {

constexpr int max_rounds = 24;
constexpr double first_stride = 1e-3;
constexpr double widest_round = 0.25;
// Support points this close in angle can be blended: their chord sags by the square of it.
constexpr double blending_angle = 2e-6;

/// A unit normal and a point of the Minkowski difference on its support plane.
struct Sample {
  Point normal;
  Vertex vertex;

  /// The gradient of the overlap on the sphere of normals.
  Point gradient() const { return vertex.w - dot(vertex.w, normal) * normal; }
};

/// Finds where the slope along `axis` changes sign, by bisection from `position`, which it updates.
/// At a kink, the blend of the two sides with no slope is the witness.
template <typename SampleAt>
Sample line_minimum(const SampleAt& sample_at, const Point& axis, double& position, double limit,
                    double tolerance) {
  struct End {
    double position, slope;
    Sample sample;
  };
  const auto end_at = [&](double x) {
    const Sample sample = sample_at(x);
    return End{x, dot(sample.gradient(), axis), sample};
  };
  End near = end_at(position), far = near;
  const double way = -std::copysign(1.0, near.slope);
  for (double stride = first_stride * limit; way * far.slope < 0; stride *= 3) {
    position = far.position;
    if (std::abs(far.slope) <= tolerance || way * position >= limit) return far.sample;
    near = far;
    far = end_at(std::clamp(position + way * stride, -limit, limit));
  }
  while (true) {
    const double width = std::abs(far.position - near.position);
    const bool is_narrow =
        width <= blending_angle && width * std::abs(far.slope - near.slope) <= tolerance;
    if (is_narrow || width <= epsilon) break;
    const End middle = end_at((near.position + far.position) / 2);
    (way * middle.slope < 0 ? near : far) = middle;
  }
  position = near.position;
  const double fraction = clamped_ratio(std::abs(near.slope), std::abs(far.slope - near.slope));
  return {unit(near.sample.normal + fraction * (far.sample.normal - near.sample.normal)),
          blend(near.sample.vertex, far.sample.vertex, fraction)};
}

/// The tangent along which the overlap bends most, which is across its valley if it has one.
Point steepest_bend(const Pair& pair, const Point& normal, double angle) {
  const auto [u, v] = tangents(normal);
  const std::array<Point, 4> choices{u, v, unit(u + v), unit(u - v)};
  std::array<double, 4> bends;
  for (int i = 0; i < 4; ++i) {
    const Point step = angle * choices[i];
    bends[i] = dot(pair.support(normal + step).w - pair.support(normal - step).w, step);
  }
  return choices[std::ranges::max_element(bends) - bends.begin()];
}

/// One search along a valley, each of whose samples is a search across it. It needs support points
/// alone, and is not slowed by kinks or by a floor that is nearly level.
Sample valley_minimum(const Pair& pair, const Point& middle, double limit) {
  const double tolerance = pair.tolerance() / 4;
  const Point across = steepest_bend(pair, middle, limit / 16);
  const Point along = cross(middle, across);
  double x = 0, y = 0;
  const auto floor_at = [&](double distance_along) {
    const auto sample_at = [&](double distance_across) {
      const Point normal = unit(middle + distance_along * along + distance_across * across);
      return Sample{normal, pair.support(normal)};
    };
    return line_minimum(sample_at, across, y, 2 * limit, tolerance);
  };
  return line_minimum(floor_at, along, x, limit, tolerance);
}

Proximity bisect(const Pair& pair, Proximity best) {
  const double tolerance = 4 * pair.tolerance();
  double limit = widest_round;
  for (int round = 0; round < max_rounds; ++round) {
    const Sample found = valley_minimum(pair, best.normal, limit);
    const double overlap = pair.overlap_along(found.normal);
    if (overlap > tolerance - best.distance) {
      limit /= 4;  // It strode over a ridge.
      continue;
    }
    best = {-overlap, found.normal, found.vertex.a};
    if (length(found.vertex.w - overlap * found.normal) <= tolerance) break;
  }
  return best;
}

/// Moves `b` clear of `a` along a unit normal, on which they overlap by `overlap`, and finds the
/// nearest points there. The result is for `b` where it was. Its normal is no worse than the one
/// given, and its point is a true witness only if the two normals are the same.
Proximity pulled_apart(const Pair& pair, const Point& normal, double overlap) {
  const Point shift = (overlap + pair.extent / 64) * normal;
  Proximity result = Gjk(pair.moved_by(shift), normal).proximity();
  result.distance -= dot(shift, result.normal);
  return result;
}

}  // namespace

Proximity descend(const Pair& pair, const Point& start) {
  const double tolerance = pair.tolerance();
  const double overlap = pair.overlap_along(start);
  if (newton_applies(pair)) {
    if (const auto found = newton(pair, start, -overlap - tolerance)) return *found;
  }
  // Pulling apart lands on a flat face at once, and then stays there.
  const Proximity first = pulled_apart(pair, start, overlap);
  Proximity second = pulled_apart(pair, first.normal, -first.distance);
  second.distance = -pair.overlap_along(second.normal);
  const double drift = length(second.normal - first.normal) * pair.extent;
  return drift <= 4 * tolerance ? second : bisect(pair, second);
}

}  // namespace graze::detail::convex
