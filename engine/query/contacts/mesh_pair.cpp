// Two meshes touch where a corner of one faces a triangle of the other, or a ridge crosses a ridge.
// At a distance, a corner may also be nearest to a ridge or to a corner.

#include <algorithm>
#include <bit>

#include "geometry/triangle_intersection.hpp"
#include "hierarchy/near_walk.hpp"
#include "query/contacts/near_surface.hpp"
#include "query/contacts/neighbourhood.hpp"
#include "query/solid.hpp"

namespace graze::detail {
namespace {

class FeatureSearch {
 public:
  FeatureSearch(const std::array<NearSurface, 2>& surfaces, const Point& shift,
                const Neighbourhood::Gaps& gaps, double noise, Candidates& found)
      : surfaces_(surfaces), shift_(shift), gaps_(gaps), noise_(noise), found_(found) {}

  void test(const NearFacet& a, const NearFacet& b) {
    for (unsigned bits = b.relief->own_vertices; bits != 0; bits &= bits - 1)
      test_corner(1, b, std::countr_zero(bits), a);
    for (unsigned bits = a.relief->own_vertices; bits != 0; bits &= bits - 1)
      test_corner(0, a, std::countr_zero(bits), b);
    for (unsigned bits_a = a.relief->own_edges; bits_a != 0; bits_a &= bits_a - 1) {
      for (unsigned bits_b = b.relief->own_edges; bits_b != 0; bits_b &= bits_b - 1)
        test_ridges(a, std::countr_zero(bits_a), b, std::countr_zero(bits_b));
    }
  }

 private:
  bool is_wanted(double gap) const { return gap >= gaps_.least && gap <= gaps_.most; }
  double slack_at(double gap) const { return noise_ + slack_beside(gap); }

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
          {feature_name(FeatureKind::face, face.relief->face), surfaces_[side].name(spot)},
          rise <= level_rise,
          {face.triangle, owner.triangle}});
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
  }

  const std::array<NearSurface, 2>& surfaces_;
  Point shift_;
  Neighbourhood::Gaps gaps_;
  double noise_;
  Candidates& found_;
};

/// Whether `other`, shifted, lies wholly to one side of the facet's plane.
bool is_off_plane(const NearFacet& facet, const NearFacet& other, const Point& shift,
                  double noise) {
  const auto height = [&](int i) { return dot(facet.normal, other.corners[i] - facet.corners[0]); };
  const auto [low, high] = std::minmax({height(0), height(1), height(2)});
  const double lift = dot(facet.normal, shift);
  return facet.relief->has_area && (low + lift > noise || high + lift < -noise);
}

class MeshPair final : public Neighbourhood {
 public:
  MeshPair(const PlacedModel& a, const PlacedModel& b, double noise)
      : a_(a), b_(b), surfaces_{NearSurface(a, noise), NearSurface(b, noise)}, noise_(noise) {}

  std::size_t gather(double reach, std::size_t most) override {
    pairs_.clear();
    pairs_.reserve(256);
    // A copy of a triangle owns no feature, so none is lost.
    any_tree_pair(a_, b_, [&](const PlacedModel& a, const PlacedModel& b) {
      list_near_pairs(a.tree(), b.tree(), reach, most, pairs_);
      return pairs_.size() > most;
    });
    if (pairs_.size() > most) return pairs_.size();
    for (int side = 0; side < 2; ++side) {
      surfaces_[side].clear(pairs_.size());
      for (NearPair& pair : pairs_)
        pair.triangles[side] = surfaces_[side].place_of(pair.triangles[side]);
    }
    return pairs_.size();
  }

  bool meets(std::size_t pair, const Point& shift) const override {
    if (pairs_[pair].least_distance > norm1(shift) + noise_) return false;
    const NearFacet& a = facet(0, pair);
    const NearFacet& b = facet(1, pair);
    if (is_off_plane(a, b, shift, noise_) || is_off_plane(b, a, -1.0 * shift, noise_)) return false;
    return triangles_meet(a.corners,
                          {b.corners[0] + shift, b.corners[1] + shift, b.corners[2] + shift});
  }

  bool is_solid() const override { return a_.data.options.solid && b_.data.options.solid; }

  bool is_enclosed(const Point& shift) const override {
    const Placement moved = shifted(b_.placement, shift);
    return enclosed_point(a_, {b_.data, moved}).has_value();
  }

  void find(const Point& shift, const Gaps& gaps, Candidates& found) const override {
    FeatureSearch search(surfaces_, shift, gaps, noise_, found);
    for (std::size_t i = 0; i < pairs_.size(); ++i) search.test(facet(0, i), facet(1, i));
  }

 private:
  const NearFacet& facet(int side, std::size_t pair) const {
    return surfaces_[side].facets()[pairs_[pair].triangles[side]];
  }

  PlacedModel a_, b_;
  std::array<NearSurface, 2> surfaces_;
  std::vector<NearPair> pairs_;  // With places in the surfaces' lists for their triangles.
  double noise_;
};

}  // namespace

std::unique_ptr<Neighbourhood> neighbourhood_of(const PlacedModel& a, const PlacedModel& b,
                                                double noise) {
  return std::make_unique<MeshPair>(a, b, noise);
}

}  // namespace graze::detail
