#include "query/clash/far_point.hpp"

#include <utility>

#include "query/clash/interior.hpp"

namespace graze::detail::clash {
namespace {

// Multiples of the level, rising. Each step is wider than rounding, so what one test has cut off
// the next cannot find again, and the search ends.
constexpr double entered_height = 1 - 0x1p-12;  // A piece must reach this deep into a prism.
constexpr double entered_margin = 1 - 0x1p-3;
constexpr double near_distance = 1 + 0x1p-12;  // A point beyond this is far.
constexpr double tangent_distance = 1 + 0x1p-11;
constexpr double dropped_distance = 1 + 0x1p-10;  // A piece within this is dropped.

// Prisms reach past their edges, so that neighbours leave no slivers between them. One as high as
// the level has little room for that, so a piece that lies close gets a lower and wider one.
constexpr double tall_margin = 0x1p-6;
constexpr double wide_height = 0.6, wide_margin = 0.4, close_distance = 0.3;

}  // namespace

FarPointSearch::FarPointSearch(const Surface& target, Side side, const SearchLevels& levels)
    : target_(target),
      side_(side),
      best_distance_(levels.sampled),
      level_(levels.searched),
      enough_(levels.enough),
      spare_pieces_(levels.sampled < levels.enough ? 32 : 0) {}

bool FarPointSearch::is_wanted(const Point& point) const {
  return side_ == Side::either || target_.encloses(point) == (side_ == Side::inside);
}

bool FarPointSearch::is_nearer_than_best(const Point& point) const {
  return target_.nearest(point, best_distance_, best_distance_).has_value();
}

void FarPointSearch::try_point(const Point& point) {
  if (is_done() || !is_wanted(point)) return;
  const double distance = target_.nearest(point).value().distance;
  if (distance <= best_distance_) return;
  best_ = {point, distance};
  best_distance_ = distance;
  level_ = std::max(
      level_, has_enough() ? 1.25 * distance : std::min(dropped_distance * distance, enough_));
}

bool FarPointSearch::may_hold_wanted_point(const TurnedBox& box) const {
  return side_ == Side::either || target_.any_near(box, 0, [](std::uint32_t) { return true; }) ||
         is_wanted(box.center);
}

// Copies of a mesh mostly list their triangles in the same order.
bool FarPointSearch::has_twin(const Surface& source, std::uint32_t triangle) const {
  if (triangle >= target_.model().data.mesh.triangles.size()) return false;
  const Triangle own = source.triangle(triangle), twin = target_.triangle(triangle);
  const auto is_close = [&](int i) { return length(own[i] - twin[i]) <= best_distance_; };
  return is_close(0) && is_close(1) && is_close(2);
}

void FarPointSearch::search(const Surface& source, bool with_inside, const Filter& counts) {
  if (is_done()) return;
  const Point center = target_.center();
  const auto likeliest_first = [&](const TurnedBox& box) {
    if (!may_hold_wanted_point(box)) return infinity;
    return (side_ == Side::inside ? 1 : -1) * length(box.center - center);
  };
  source.any_ranked(likeliest_first, [&](std::uint32_t triangle) {
    if (side_ == Side::either && has_twin(source, triangle)) return false;
    keep(source.polygon(triangle));
    bool needs_inside = with_inside;
    while (!pieces_.empty() && !is_done()) {
      Polygon piece = std::move(pieces_.back());
      pieces_.pop_back();
      if (has_enough()) --spare_pieces_;
      const Point middle = middle_of(piece);
      const auto near = target_.nearest(middle, near_distance * level_, close_distance * level_);
      if (near && std::exchange(needs_inside, false)) {
        try_inside_beside(source, middle, target_.facet(near->triangle));
      }
      if (reduce(piece, middle, near)) continue;
      if (counts && !counts(middle, source.facet(triangle).normal())) continue;
      try_point(middle);
      for (const Point& corner : piece) try_point(corner);
      keep(std::move(piece));
    }
    return is_done();
  });
}

// A far region can lie wholly within the source only if the two surfaces run together around it.
void FarPointSearch::try_inside_beside(const Surface& source, const Point& point,
                                       const Facet& facet) {
  const bool seeks_deepest = enough_ == infinity;
  const Point foot = point - facet.offset_to(point);
  const Point step = (seeks_deepest ? 1.01 * level_ : 1.25 * enough_) * facet.normal();
  const Point inner = source.encloses(foot + step) ? foot + step : foot - step;
  if (is_nearer_than_best(inner) || !is_wanted(inner) || !source.encloses(inner)) return;
  const double before = best_distance_;
  try_point(inner);
  if (seeks_deepest && best_distance_ > before) try_point(climbed(target_, source, *best_).point);
}

bool FarPointSearch::reduce(Polygon& piece, const Point& middle,
                            const std::optional<NearestFacet>& near) {
  if (near) {
    if (near->distance > near_distance * best_distance_) try_point(middle);
    const Facet& facet = target_.facet(near->triangle);
    if (stray_corner(piece, facet) == nullptr) return true;
    if (near->distance < close_distance * level_
            ? cut_away_prism(piece, facet, wide_height, wide_margin)
            : cut_away_prism(piece, facet, 1, tall_margin))
      return true;
  }
  if (!is_wanted(middle)) {
    cut_at_crossing(piece);
    return true;
  }
  if (!near) return false;
  const Facet& facet = target_.facet(near->triangle);
  cut_along_tangent(piece, facet, *stray_corner(piece, facet));
  return true;
}

// A piece on the wrong side matters only where it crosses over. Far more is cut away than is
// tested, so that what is left does not graze each neighbouring triangle in turn.
void FarPointSearch::cut_at_crossing(Polygon& piece) {
  const double reach = level_ / 32;
  target_.any_near(box_around(piece), reach, [&](std::uint32_t triangle) {
    const Facet& facet = target_.facet(triangle);
    return facet.may_come_within(piece, reach) && reaches_below(piece, facet.prism(reach, reach)) &&
           cut_away_prism(piece, facet, wide_height, wide_margin);
  });
}

// The distance to a triangle is convex, so over a piece it is greatest at a corner.
const Point* FarPointSearch::stray_corner(const Polygon& piece, const Facet& facet) const {
  const double limit = dropped_distance * level_;
  for (const Point& corner : piece) {
    if (facet.distance_to(corner, limit) >= limit) return &corner;
  }
  return nullptr;
}

bool FarPointSearch::cut_away_prism(Polygon& piece, const Facet& facet, double height,
                                    double margin) {
  if (!reaches_below(
          piece, facet.prism(entered_height * height * level_, entered_margin * margin * level_)))
    return false;
  const Facet::Prism prism = facet.prism(height * level_, margin * level_);
  for (std::size_t i = 0; i < prism.size(); ++i) {
    if (i == Facet::first_cap && stray_corner(piece, facet) == nullptr) break;
    keep(cut_off(piece, prism[i]));
  }
  return true;
}

// Beside an edge or a corner of the target, what lies within the level is round, and no prism fits.
void FarPointSearch::cut_along_tangent(Polygon& piece, const Facet& facet, const Point& corner) {
  const Point offset = facet.offset_to(corner);
  const Point normal = (1 / length(offset)) * offset;
  Polygon beyond =
      cut_off(piece, {normal, dot(normal, corner - offset) + tangent_distance * level_});
  keep(std::move(piece));
  keep(std::move(beyond));
}

void FarPointSearch::keep(Polygon piece) {
  if (!piece.empty()) pieces_.push_back(std::move(piece));
}

}  // namespace graze::detail::clash
