#include "query/clash/relations.hpp"

#include <utility>

#include "query/clash/interior.hpp"
#include "query/separation.hpp"

namespace graze::detail::clash {
namespace {

PlacedHalfSpace half_space_of(const Part& part) {
  return {*part.shape.half_space(), part.placement};
}

std::optional<FarPoint> deepest_in_primitive(const Part& part, const Part& other, double enough) {
  const bool seeks_deepest = enough == infinity;
  if (seeks_deepest && other.is_half_space()) {
    const ConvexSeparation way_out = signed_separation(part, other).separation;
    return FarPoint{way_out.point_a, -way_out.distance};
  }
  std::optional<FarPoint> best;
  const auto reaches = [&](double depth) {
    const auto core = other.core(depth);
    if (!core || !shapes_meet(part, core->operand)) return false;
    best = {{}, depth};
    return true;
  };
  double low = resolution(part, other), high = seeks_deepest ? length(other.bounds.half) : enough;
  if (!reaches(std::nextafter(high, infinity))) {
    if (!reaches(low)) return std::nullopt;
    while (high > (1 + (seeks_deepest ? 0x1p-30 : 0x1p-10)) * low) {
      const double middle = std::sqrt(low * high);
      (reaches(middle) ? low : high) = middle;
    }
  }
  const auto core = other.core(best->distance);
  best->point = separation(part, core->operand, {}).separation.point_a;
  return best;
}

/// Searches a part's surface for a point that is deeper in the mesh `other` than `best`.
FarPoint deeper_in_mesh(const Part& part, const Part& other, FarPoint best, double noise) {
  const Surface target = other.boundary(other.bounds.center);
  const Surface source = part.boundary(target.origin());
  const double least = std::max(best.distance, resolution(part, other));
  FarPointSearch search(target, Side::inside, {least, std::max(least, noise), infinity});
  if (best.distance > 0) search.try_point(best.point - target.origin());
  for (const Point& point : extreme_points(part, target)) search.try_point(point);
  search.try_part(source);
  if (!search.best()) return best;
  const FarPoint found =
      source.is_solid() ? climbed(target, source, *search.best()) : *search.best();
  return {found.point + target.origin(), found.distance};
}

bool lies_within_primitive(const Part& part, const Part& other, double level) {
  const auto is_near = [&](const Point& point) {
    const Point nearest = other.is_half_space()
                              ? closest_point(half_space_of(other), point)
                              : closest_point(*other.shape.convex(), other.placement, point);
    return length(nearest - point) <= level;
  };
  if (part.is_curved()) {
    return other.is_half_space() ? is_near(part.support(half_space_of(other).normal()))
                                 : !stands_out(part, other, level);
  }
  const Surface surface = part.surface({});
  return !surface.any_ranked([](const TurnedBox&) { return 0.0; },
                             [&](std::uint32_t triangle) {
                               return !std::ranges::all_of(surface.triangle(triangle), is_near);
                             });
}

bool half_space_lies_within(const Part& part, const Part& other, double level) {
  return other.is_half_space() &&
         length(half_space_of(part).normal() - half_space_of(other).normal()) <= 0x1p-48 &&
         half_space_of(other).height(part.bounds.center) <= level;
}

/// Whether a point of the part is beyond `level` of `target`, on that side. For either side, only
/// its surface counts.
bool strays(const Part& part, const Surface& target, Side side, double level) {
  FarPointSearch search(target, side, SearchLevels::only(level));
  const Surface source = part.surface(target.origin());
  side == Side::either ? search.try_surface(source) : search.try_part(source);
  if (search.has_enough()) return true;
  for (const Point& point : extreme_points(part, target)) search.try_point(point);
  return search.has_enough();
}

/// Whether a solid whose surface lies in `outer` holds a cavity of it.
bool holds_cavity(const Part& part, const Surface& outer, double level) {
  const Surface inner = part.surface(outer.origin());
  FarPointSearch wall(inner, Side::inside, SearchLevels::only(level));
  // Where shells of one solid overlap, some triangles have the solid on both sides.
  wall.try_surface(outer, [&](const Point& point, const Point& normal) {
    const Point step = level * normal;
    return !outer.encloses(point + step) || !outer.encloses(point - step);
  });
  return wall.has_enough();
}

}  // namespace

double resolution(const Part& a, const Part& b) {
  const auto magnitude = [](const Part& part) {
    return norm1(part.bounds.center) + norm1(part.placement.translation);
  };
  return 0x1p-33 * (length(a.bounds.half) + length(b.bounds.half)) +
         0x1p-43 * std::max(magnitude(a), magnitude(b)) + 0x1p-400;
}

std::optional<FarPoint> deepest_point(const Part& part, const Part& other, double noise,
                                      double enough) {
  if (!other.is_solid()) return std::nullopt;
  if (other.is_primitive()) return deepest_in_primitive(part, other, enough);
  // Around a half-space's deep point is a ball of the other, which reaches as deep the other way.
  if (part.is_half_space()) return std::nullopt;

  const Surface target = other.boundary(other.bounds.center);
  const double least = resolution(part, other);
  FarPointSearch search(target, Side::inside, {least, std::max(least, noise), enough});
  for (const Point& point : extreme_points(part, target)) search.try_point(point);
  search.try_part(part.surface(target.origin()));
  std::optional<FarPoint> best = search.best();
  if (best) best->point = best->point + target.origin();
  return best;
}

FarPoint deepest_of_either(const Part& a, const Part& b, const FarPoint& known, double noise) {
  FarPoint best = known;
  for (const auto& [part, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    if (other->is_primitive()) {
      const auto found = deepest_in_primitive(*part, *other, infinity);
      if (depth_of(found) > best.distance) best = *found;
    } else if (other->is_solid() && !part->is_half_space()) {
      best = deeper_in_mesh(*part, *other, best, noise);
    }
  }
  // What remains is the inside of two solids. A primitive's core has been tested against that
  // already, and nothing lies deeper in a part than the part does in a half-space.
  if ((a.is_primitive() && b.is_primitive()) || a.is_half_space() || b.is_half_space()) return best;
  if (!a.is_solid() || !b.is_solid()) return best;

  TurnedBox box = length(a.bounds.half) < length(b.bounds.half) ? a.bounds : b.bounds;
  const Point origin = std::exchange(box.center, {});
  const FarPoint found = deepest_within_both(a.boundary(origin), b.boundary(origin), box,
                                             {best.point - origin, best.distance});
  return found.distance > best.distance ? FarPoint{found.point + origin, found.distance} : best;
}

bool lies_within(const Part& part, const Part& other, double level) {
  if (part.is_half_space()) return half_space_lies_within(part, other, level);
  if (other.is_primitive()) return lies_within_primitive(part, other, level);
  const Surface target = other.surface(other.bounds.center);
  if (!other.is_solid()) return !strays(part, target, Side::either, level);
  return !strays(part, target, Side::outside, level) &&
         !(part.is_solid() && holds_cavity(part, target, level));
}

bool have_same_surface(const Part& a, const Part& b, double level) {
  // A primitive has no folds, so only its double can both hold it and lie in it.
  if (a.is_primitive()) return lies_within(b, a, level) && lies_within(a, b, level);
  if (b.is_primitive()) return have_same_surface(b, a, level);
  return !strays(a, b.surface(b.bounds.center), Side::either, level) &&
         !strays(b, a.surface(a.bounds.center), Side::either, level);
}

}  // namespace graze::detail::clash
