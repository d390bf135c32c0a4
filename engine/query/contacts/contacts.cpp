#include "graze/contacts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "graze/error.hpp"
#include "mesh/features.hpp"
#include "query/contacts/convex_pair.hpp"
#include "query/contacts/pair_contacts.hpp"
#include "query/distance/mesh_nearest.hpp"

namespace graze {
namespace detail {
namespace {

struct ShapeExtent {
  double size;
  double reach;  // Of its numbers, from its own origin.
};

ShapeExtent extent_of(const Operand& operand) {
  const std::optional<Bounds> bounds = local_bounds(operand.shape);
  if (!bounds) return {std::numeric_limits<double>::infinity(), 0};
  return {length(bounds->size()), bounds->reach()};
}

/// Adds the candidates of two operands, which are in the order of their ranks.
class CandidateSearch {
 public:
  CandidateSearch(const Operand& a, const Operand& b, const Lengths& lengths, Candidates& found)
      : a_(a), b_(b), lengths_(lengths), found_(found) {}

  void operator()(const PlacedConvex& a, const PlacedConvex& b) const {
    add_convex_contacts(a, b, lengths_, found_);
  }

  void operator()(const PlacedConvex& a, const PlacedHalfSpace& b) const {
    add_convex_contacts(a, b, lengths_, found_);
  }

  void operator()(const PlacedHalfSpace& a, const PlacedHalfSpace& b) const {
    const ConvexSeparation nearest = signed_distance(a, b);
    if (lengths_.is_within_margin(nearest.distance)) found_.push_back(witness(nearest));
  }

  void operator()(const PlacedHalfSpace& a, const PlacedModel& b) const {
    const MeshFeatures& features = b.data.features();
    for (const std::uint32_t triangle : triangles_within(a, b, lengths_.margin + lengths_.noise)) {
      const MeshFeatures::Facet& facet = features.facets[triangle];
      for (unsigned bits = facet.has_area ? facet.own_vertices : 7; bits != 0; bits &= bits - 1) {
        const int corner = std::countr_zero(bits);
        const Point point = b.placement.to_world(b.data.mesh.triangle(triangle)[corner]);
        const double gap = a.height(point);
        if (!lengths_.is_within_margin(gap)) continue;
        found_.push_back({point - (0.5 * gap) * a.normal(),
                          a.normal(),
                          gap,
                          {whole_face, feature_name(FeatureKind::vertex, facet.vertices[corner])},
                          true,
                          {no_index, triangle}});
      }
    }
  }

  void operator()(const PlacedConvex& /*a*/, const PlacedModel& /*b*/) const {
    add_mesh_contacts(a_, b_, lengths_, found_);
  }

  void operator()(const PlacedModel& /*a*/, const PlacedModel& /*b*/) const {
    add_mesh_contacts(a_, b_, lengths_, found_);
  }

  void operator()(const PlacedComposite& /*a*/) const {
    add_composite_contacts(a_, b_, lengths_, found_);
  }

 private:
  const Operand& a_;
  const Operand& b_;
  const Lengths& lengths_;
  Candidates& found_;
};

}  // namespace

Lengths lengths_of(const Operand& a, const Operand& b, double margin) {
  const auto [size_a, reach_a] = extent_of(a);
  const auto [size_b, reach_b] = extent_of(b);
  const double places = norm1(a.placement.translation) + norm1(b.placement.translation);
  const double noise = 0x1p-49 * (places + (reach_a + reach_b)) + 0x1p-1000;
  const double smaller = std::min(size_a, size_b);
  const double larger = std::max(size_a, size_b);
  const double size = std::isfinite(smaller) ? std::max(smaller, noise) : noise;
  return {margin, size, std::isfinite(larger) ? larger : size, noise,
          0x1p-23 * (reach_a + reach_b)};
}

void add_candidates(const Operand& a, const Operand& b, const Lengths& lengths, Candidates& found) {
  visit_shape(a, [&]<class A>(const A& placed_a) {
    visit_shape(b, [&]<class B>([[maybe_unused]] const B& placed_b) {
      if constexpr (rank<B> < rank<A>) {
        const std::size_t first = found.size();
        add_candidates(b, a, lengths, found);
        std::ranges::for_each(std::span(found).subspan(first), swap_sides);
      } else if constexpr (rank<A> == 0) {
        CandidateSearch(a, b, lengths, found)(placed_a);
      } else {
        const std::size_t first = found.size();
        CandidateSearch(a, b, lengths, found)(placed_a, placed_b);
        for (Candidate& added : std::span(found).subspan(first))
          hide_caps(a.shape, b.shape, added.triangles);
      }
    });
  });
}

}  // namespace detail

std::vector<Contact> contacts(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                              const ContactOptions& options) {
  if (!(options.margin >= 0 && options.margin <= max_coordinate)) {
    throw Error(ErrorCode::invalid_argument, options.margin < 0
                                                 ? "the margin is negative"
                                                 : "the margin is not a finite length");
  }
  const detail::Operand first(a, pose_a, "pose_a");
  const detail::Operand second(b, pose_b, "pose_b");
  const detail::Lengths lengths = detail::lengths_of(first, second, options.margin);
  detail::Candidates found;
  detail::add_candidates(first, second, lengths, found);
  if (found.empty()) return {};
  return detail::patches_of(found, lengths);
}

}  // namespace graze
