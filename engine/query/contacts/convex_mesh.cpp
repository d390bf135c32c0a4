// A convex shape touches a mesh on a triangle, or on a ridge or its ends. Either way, the shape's
// own flat part that looks that way gives the other points of the patch.

#include <algorithm>
#include <bit>

#include "query/contacts/convex_pair.hpp"
#include "query/contacts/near_surface.hpp"
#include "query/contacts/neighbourhood.hpp"
#include "query/contacts/seams.hpp"
#include "query/distance/mesh_nearest.hpp"
#include "query/solid.hpp"

namespace graze::detail {
namespace {

// The triangles of a brief `Effort`.
constexpr std::size_t brief_triangles = 1 << 14;

/// Works with the mesh at rest, and the shape shifted the other way.
class ShapeFeatureSearch {
 public:
  ShapeFeatureSearch(const PlacedConvex& shape, const NearSurface& surface, const Point& shift,
                     const Neighbourhood::Gaps& gaps, const Lengths& lengths, Candidates& found)
      : shape_(shape.shape),
        placement_(shifted(shape.placement, -1.0 * shift)),
        surface_(surface),
        shift_(shift),
        gaps_(gaps),
        noise_(lengths.noise),
        grain_(lengths.grain),
        size_(shape.shape.size()),
        level_(noise_ + 1e-9 * size_),
        found_(found) {}

  void test(const NearFacet& facet) {
    for (const double sign : {1.0, -1.0}) {
      if (facet.has_side(sign)) test_triangle(facet, -sign * facet.normal);
    }
    for (unsigned bits = facet.features->own_edges; bits != 0; bits &= bits - 1)
      test_ridge(facet, std::countr_zero(bits));
  }

  /// The least signed distance of the ridges that were tested.
  double least_ridge_gap() const { return least_ridge_gap_; }

 private:
  bool is_wanted(double gap) const { return gap >= gaps_.least && gap <= gaps_.most; }

  void add(const NearFacet& facet, Candidate candidate) {
    if (!is_wanted(candidate.gap)) return;
    candidate.point = candidate.point + shift_;
    candidate.triangles[1] = facet.triangle;
    found_.push_back(candidate);
  }

  /// `normal` points from the shape into the triangle.
  void test_triangle(const NearFacet& facet, const Point& normal) {
    const auto height = [&](const Point& point) { return dot(normal, facet.corners[0] - point); };
    const Point tip = support(shape_, placement_, normal);
    const double least = height(tip);
    if (least > gaps_.most) return;
    const std::uint64_t face_name = feature_name(FeatureKind::face, facet.features->face);
    const auto test_point = [&](const Point& point, std::uint64_t name) {
      const double gap = height(point);
      const double slack = noise_ + slack_beside(gap);
      // A corner that floats have put just past an edge still widens a patch.
      if (!facet.is_under(point, slack + 0x1p-20 * size_ + std::min(grain_, 0x1p-12 * size_)))
        return;
      // The triangles of one flat face differ on which corner is the lowest.
      const bool is_lowest =
          gap <= least + level_ + level_rise * size_ && facet.is_under(point, slack);
      add(facet, between(point, point + gap * normal, normal, {name, face_name}, is_lowest));
    };
    find_face(shape_, placement_, normal, face_);
    bool has_tip = false;
    for (const Face::Corner& corner : face_.corners) {
      test_point(corner.point, feature_name(FeatureKind::convex, corner.name));
      has_tip |= height(corner.point) <= least + level_;
    }
    if (!has_tip) test_point(tip, feature_name(FeatureKind::curve));
  }

  void test_ridge(const NearFacet& facet, int edge) {
    const ConvexSeparation nearest = signed_distance(
        shape_, placement_, Convex(facet.corners[edge], facet.end(edge)), identity_placement);
    least_ridge_gap_ = std::min(least_ridge_gap_, nearest.distance);
    if (!is_wanted(nearest.distance)) return;
    const auto spot_at = [&](const Point& point) {
      return spot_on_edge(facet, edge, dot(point - facet.corners[edge], facet.along[edge]), level_);
    };
    const Spot spot = spot_at(nearest.point_b);
    const bool is_lowest = surface_.rise(spot, -1.0 * nearest.normal) <= level_rise;

    find_face(shape_, placement_, nearest.normal, face_);
    const Point normal = is_lowest ? nearest.normal : face_.normal;
    ridge_.corners = {{facet.corners[edge], 0}, {facet.end(edge), 1}};
    overlay(face_, ridge_, normal, noise_, meetings_);
    bool has_lowest = false;
    for (const FaceMeeting& meeting : meetings_) {
      const Spot other = spot_at(meeting.on_b);
      const std::array names{feature_name(FeatureKind::convex, meeting.feature_a),
                             surface_.name(other)};
      Candidate candidate = between(meeting.on_a, meeting.on_b, normal, names, false);
      if (is_askew(meeting, normal, size_, noise_)) {
        const ConvexSeparation beside =
            signed_distance(shape_, placement_, Convex(meeting.on_b), identity_placement);
        candidate = truer_of(between(beside.point_a, beside.point_b, beside.normal, names, false),
                             candidate);
      } else {
        candidate.is_lowest = is_lowest && candidate.gap <= nearest.distance + level_;
      }
      if (surface_.rise(other, -candidate.normal) > gentle_rise) continue;
      has_lowest |= candidate.is_lowest;
      add(facet, candidate);
    }
    if (!is_lowest || has_lowest) return;
    Candidate lowest = witness(nearest);
    lowest.features[1] = surface_.name(spot);
    add(facet, lowest);
  }

  const Convex& shape_;
  Placement placement_;
  const NearSurface& surface_;
  Point shift_;
  Neighbourhood::Gaps gaps_;
  double noise_, grain_;
  double size_;
  double level_;  // Gaps that differ by less are equal.
  Candidates& found_;
  double least_ridge_gap_ = infinity;
  Face face_, ridge_{};
  std::vector<FaceMeeting> meetings_;
};

class ShapeOnMesh final : public Neighbourhood {
 public:
  ShapeOnMesh(const PlacedConvex& a, const PlacedModel& b, const Lengths& lengths)
      : a_(a), b_(b), surface_(b, lengths.noise), lengths_(lengths) {}

  /// There is at most a pair for each triangle, so a lengthy effort lists them all.
  bool gather(double reach, Effort effort) override {
    const std::vector<std::uint32_t> triangles = triangles_within(a_, b_, reach);
    if (effort == Effort::brief && triangles.size() > brief_triangles) return false;
    surface_.clear(triangles.size());
    for (const std::uint32_t triangle : triangles) surface_.place_of(triangle);
    last_meeting_ = 0;
    return true;
  }

  bool is_empty() const override { return surface_.facets().empty(); }

  bool meets(const Point& shift) override {
    const std::vector<NearFacet>& facets = surface_.facets();
    for (std::size_t n = 0; n < facets.size(); ++n) {
      if (meets(facets[last_meeting_], shift)) return true;
      if (++last_meeting_ == facets.size()) last_meeting_ = 0;
    }
    return false;
  }

  bool is_each_parted(std::span<const Point> shifts) const override {
    return std::ranges::none_of(surface_.facets(), [&](const NearFacet& facet) {
      const auto meets_after = [&](const Point& shift) { return meets(facet, shift); };
      return meets_after({}) && std::ranges::all_of(shifts, meets_after);
    });
  }

  bool is_solid() const override { return b_.data.is_all_solid(); }

  bool is_enclosed(const Point& shift) const override {
    const Placement moved = shifted(b_.placement, shift);
    return enclosed_point(a_, {b_.data, moved}).has_value();
  }

  /// A sunk ridge gives only its own shortest way out, which the faces beside it may bar. The way
  /// out of the mesh is then no feature's, and a far longer one may be found in its place. But no
  /// way out of the mesh is shorter than that of one ridge or triangle. A ridge that is merely near
  /// counts too, since a thin tip may leave sideways, past it.
  bool confirms_depth(double depth) const override {
    const bool is_any_near =
        least_ridge_gap_ <= std::max(depth, 0.0) + 1e-9 * lengths_.larger_size + lengths_.noise;
    if (!is_any_near || least_ridge_gap_ <= -depth) return true;
    return std::ranges::any_of(surface_.facets(), [&](const NearFacet& facet) {
      return meets(facet, {}) &&
             signed_distance(a_.shape, a_.placement, Convex(facet.corners), identity_placement)
                     .distance <= -depth;
    });
  }

  void find(const Point& shift, const Gaps& gaps, Candidates& found) override {
    if (shift == Point{} && gaps.least < -lengths_.noise && is_swamped(-gaps.least)) return;
    ShapeFeatureSearch search(a_, surface_, shift, gaps, lengths_, found);
    for (const NearFacet& facet : surface_.facets()) search.test(facet);
    if (shift == Point{}) least_ridge_gap_ = search.least_ridge_gap();
  }

  void drop_buried(const Point& shift, Candidates& found, std::size_t first) const override {
    const std::vector<NearFacet>& facets = surface_.facets();
    const auto is_in_first_shell = [&](const NearFacet& facet) {
      return facet.features->shell == facets.front().features->shell;
    };
    if (std::ranges::all_of(facets, is_in_first_shell)) return;
    drop_buried_in_meshes({a_.shape, a_.placement}, {b_.data, shifted(b_.placement, shift)},
                          {false, true}, lengths_, found, first);
  }

 private:
  /// Whether the list is too long to be searched again, and a triangle is sunk so far beyond this
  /// depth that no feature within it leads to a way out, or to a wedge.
  bool is_swamped(double depth) const {
    constexpr std::size_t samples = 16;
    const std::vector<NearFacet>& facets = surface_.facets();
    if (facets.size() <= brief_triangles) return false;
    for (std::size_t i = 0; i < facets.size(); i += facets.size() / samples) {
      const Convex triangle(facets[i].corners);
      if (signed_distance(a_.shape, a_.placement, triangle, identity_placement).distance <
          -3 * depth)
        return true;
    }
    return false;
  }

  bool meets(const NearFacet& facet, const Point& shift) const {
    return intersects(a_.shape, shifted(a_.placement, -1.0 * shift), Convex(facet.corners),
                      identity_placement);
  }

  PlacedConvex a_;
  PlacedModel b_;
  NearSurface surface_;
  const Lengths& lengths_;
  double least_ridge_gap_ = infinity;
  std::size_t last_meeting_ = 0;  // The triangle that met last is the likeliest to meet again.
};

}  // namespace

std::unique_ptr<Neighbourhood> neighbourhood_of(const PlacedConvex& a, const PlacedModel& b,
                                                const Lengths& lengths) {
  return std::make_unique<ShapeOnMesh>(a, b, lengths);
}

}  // namespace graze::detail
