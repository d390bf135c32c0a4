#pragma once

// Tests in doubles the pairs of features that have passed the sieve.

#include <algorithm>

#include "query/contacts/near_surface.hpp"
#include "query/contacts/neighbourhood.hpp"
#include "tree/proximity/feature_sieve.hpp"

namespace graze::detail {

/// A `Gaps::beside` for surfaces that are not known to cross. A corner that lies behind a face and
/// beside it may be outside the solid, unless the next face turns away by less than this allows.
inline constexpr double surely_sunk = 0.25;

inline SieveTask sieve_task(const ListedLeaves& leaves,
                            const std::array<const FeatureGroups*, 2>& features,
                            const Neighbourhood::Gaps& gaps, double noise) {
  return {.listed = leaves,
          .features = features,
          .most_gap = gaps.most + noise,
          .most_depth = noise - gaps.least,
          .crossing_rise = static_cast<float>(gentle_rise),
          .corner_rise = static_cast<float>(level_rise)};
}

class FeatureSearch {
 public:
  FeatureSearch(std::array<NearSurface, 2>& surfaces, const Point& shift,
                const Neighbourhood::Gaps& gaps, double noise, Candidates& found)
      : surfaces_(surfaces), shift_(shift), gaps_(gaps), noise_(noise), found_(found) {}

  /// Each pair's triangles become places in the surfaces' lists.
  void test_sifted(std::span<FeaturePair> pairs) {
    for (const FeaturePair& pair : pairs) {
      for (int side = 0; side < 2; ++side) surfaces_[side].prefetch(pair.triangles[side]);
    }
    for (FeaturePair& pair : pairs) {
      for (int side = 0; side < 2; ++side)
        pair.triangles[side] = surfaces_[side].place_of(pair.triangles[side]);
    }
    for (const FeaturePair& pair : pairs) test(pair);
  }

 private:
  void test(const FeaturePair& pair) {
    const NearFacet& a = surfaces_[0].facets()[pair.triangles[0]];
    const NearFacet& b = surfaces_[1].facets()[pair.triangles[1]];
    if (pair.features[0] == FeaturePair::whole) return test_corner(1, b, pair.features[1], a);
    if (pair.features[1] == FeaturePair::whole) return test_corner(0, a, pair.features[0], b);
    test_ridges(a, pair.features[0], b, pair.features[1]);
  }

  bool is_wanted(double gap) const { return gap >= gaps_.least && gap <= gaps_.most; }
  double slack_at(double gap) const {
    return noise_ + (gap < 0 ? gaps_.beside : 1) * slack_beside(gap);
  }

  /// The corner belongs to surface `side`.
  void test_corner(int side, const NearFacet& owner, int corner, const NearFacet& face) {
    const Point point = owner.corners[corner] + (side == 1 ? 1.0 : -1.0) * shift_;
    const double height = dot(face.normal, point - face.corners[0]);
    for (const double sign : {1.0, -1.0}) {
      const double gap = sign * height;
      if (!face.has_side(sign) || !is_wanted(gap) || !face.is_under(point, slack_at(gap))) continue;
      const Point normal = sign * face.normal;
      const Spot spot{owner, FeatureKind::vertex, corner, owner.corners[corner]};
      const double rise = surfaces_[side].rise(spot, -1.0 * normal);
      if (rise > gentle_rise) continue;
      const Point placed = side == 1 ? point : spot.point;
      Candidate& added = found_.emplace_back(Candidate{
          placed - (0.5 * gap) * normal,
          normal,
          gap,
          {feature_name(FeatureKind::face, face.features->face), surfaces_[side].name(spot)},
          rise <= level_rise,
          {face.triangle, owner.triangle}});
      added.corners = {7, spot.corners()};
      if (side == 0) swap_sides(added);
    }
  }

  void test_ridges(const NearFacet& a, int i, const NearFacet& b, int j) {
    const Point& u = a.along[i];
    const Point& v = b.along[j];
    const Point offset = (b.corners[j] - a.corners[i]) + shift_;
    const Point across = cross(u, v);
    const double squared_sine = dot(across, across);
    const double cosine = dot(u, v);
    const double offset_u = dot(offset, u);
    const double offset_v = dot(offset, v);
    const auto test_nearest_to = [&](double way_a) {
      const double way_b = std::clamp(way_a * cosine - offset_v, 0.0, b.lengths[j]);
      const Spot on_b = spot_on_edge(b, j, way_b, 0);
      if (on_b.is_owned()) test_spots(spot_on_edge(a, i, way_b * cosine + offset_u, 0), on_b);
    };
    if (squared_sine < flat_angle * flat_angle) {
      test_nearest_to(0);
      return test_nearest_to(a.lengths[i]);
    }
    const double volume = dot(across, offset);
    const double widest = std::max(gaps_.most, -gaps_.least);
    if (volume * volume > widest * widest * squared_sine) return;

    const double way_a = (offset_u - cosine * offset_v) / squared_sine;
    const double way_b = way_a * cosine - offset_v;
    const double beyond =
        std::max(std::max(-way_a, way_a - a.lengths[i]), std::max(-way_b, way_b - b.lengths[j]));
    if (beyond > 0) test_nearest_to(std::clamp(way_a, 0.0, a.lengths[i]));
    if (beyond > slack_at(gaps_.least)) return;
    const double inverse_sine = 1 / std::sqrt(squared_sine);
    for (const double factor : {inverse_sine, -inverse_sine}) {
      const double gap = factor * volume;
      if (!is_wanted(gap) || beyond > slack_at(gap)) continue;
      add_if_facing({a, FeatureKind::edge, i, a.corners[i] + way_a * u},
                    {b, FeatureKind::edge, j, b.corners[j] + way_b * v}, factor * across, gap,
                    gentle_rise);
    }
  }

  void test_spots(const Spot& a, const Spot& b) {
    const Point offset = (b.point - a.point) + shift_;
    if (!a.is_owned() || dot(offset, offset) > gaps_.most * gaps_.most) return;
    const double gap = length(offset);
    if (gap > noise_) add_if_facing(a, b, (1 / gap) * offset, gap, level_rise);
  }

  void add_if_facing(const Spot& a, const Spot& b, const Point& normal, double gap,
                     double most_rise) {
    double rise = surfaces_[0].rise(a, normal);
    if (rise <= most_rise) rise = std::max(rise, surfaces_[1].rise(b, -1.0 * normal));
    if (rise > most_rise) return;
    found_.push_back({a.point + (0.5 * gap) * normal,
                      normal,
                      gap,
                      {surfaces_[0].name(a), surfaces_[1].name(b)},
                      rise <= level_rise,
                      {a.facet.triangle, b.facet.triangle}});
    found_.back().corners = {a.corners(), b.corners()};
  }

  std::array<NearSurface, 2>& surfaces_;
  Point shift_;
  Neighbourhood::Gaps gaps_;
  double noise_;
  Candidates& found_;
};

}  // namespace graze::detail
