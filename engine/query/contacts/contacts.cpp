#include "graze/contacts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "graze/error.hpp"
#include "query/compound.hpp"
#include "query/contacts/local_overlap.hpp"
#include "query/contacts/near_surface.hpp"
#include "query/contacts/patches.hpp"
#include "query/mesh_nearest.hpp"
#include "query/separation.hpp"

namespace graze {
namespace detail {
namespace {

struct ShapeExtent {
  double size;
  double reach;  // Of its numbers, from its own origin.
};

ShapeExtent extent_of(const Operand& operand) {
  const std::optional<LocalBounds> bounds = local_bounds(operand.shape);
  if (!bounds) return {std::numeric_limits<double>::infinity(), 0};
  return {length(bounds->max - bounds->min), norm1(bounds->min) + norm1(bounds->max)};
}

Lengths lengths_of(const Operand& a, const Operand& b, double margin) {
  const auto [size_a, reach_a] = extent_of(a);
  const auto [size_b, reach_b] = extent_of(b);
  const double places = norm1(a.placement.translation) + norm1(b.placement.translation);
  const double noise = 0x1p-49 * (places + (reach_a + reach_b)) + 0x1p-1000;
  const double size = std::min(size_a, size_b);
  return {margin, std::isfinite(size) ? std::max(size, noise) : noise, noise,
          0x1p-23 * (reach_a + reach_b)};
}

/// Two closed surfaces that nearly coincide hold each other from within, which is no wedge.
bool presses_from_within(const PlacedModel& a, const PlacedModel& b, const Candidate& candidate) {
  if (!a.data.outline().is_closed || !b.data.outline().is_closed) return false;
  const auto outward = [&](const PlacedModel& model, int side) {
    const auto [p, q, r] = model.data.outline().facing_out(model.mesh(), candidate.triangles[side]);
    return dot(normalised(cross(q - p, r - p)), candidate.normal);
  };
  return outward(a, 0) < -0.99 || outward(b, 1) > 0.99;
}

bool presses_from_within(const PlacedConvex& /*a*/, const PlacedModel& /*b*/,
                         const Candidate& /*candidate*/) {
  return false;
}

void add_candidates(const Operand& a, const Operand& b, double margin, Candidates& found);

/// Adds the candidates of two operands, which are in the order of their ranks.
class CandidateSearch {
 public:
  CandidateSearch(const Operand& a, const Operand& b, double margin, Candidates& found)
      : a_(a), b_(b), lengths_(lengths_of(a, b, margin)), found_(found) {}

  void operator()(const PlacedConvex& a, const PlacedConvex& b) const {
    const ConvexSeparation nearest = signed_distance(a.shape, a.placement, b.shape, b.placement);
    if (!is_within_margin(nearest.distance)) return;
    Face face_a;
    Face face_b;
    find_face(a.shape, a.placement, nearest.normal, face_a);
    find_face(b.shape, b.placement, -1.0 * nearest.normal, face_b);
    std::vector<FaceMeeting> meetings;
    overlay(face_a, face_b, nearest.normal, lengths_.noise, meetings);
    add_patch(nearest, meetings);
  }

  void operator()(const PlacedConvex& a, const PlacedHalfSpace& b) const {
    const ConvexSeparation nearest = signed_distance(a.shape, a.placement, b);
    if (!is_within_margin(nearest.distance)) return;
    Face face;
    find_face(a.shape, a.placement, nearest.normal, face);
    std::vector<FaceMeeting> meetings;
    for (const auto& [point, name] : face.corners)
      meetings.push_back({point, point + b.height(point) * nearest.normal, name, whole_face});
    add_patch(nearest, meetings);
  }

  void operator()(const PlacedHalfSpace& a, const PlacedHalfSpace& b) const {
    const ConvexSeparation nearest = signed_distance(a, b);
    if (is_within_margin(nearest.distance)) found_.push_back(witness(nearest));
  }

  void operator()(const PlacedHalfSpace& a, const PlacedModel& b) const {
    const Relief& relief = relief_of(b.data);
    for (const std::uint32_t triangle : triangles_within(a, b, lengths_.margin + lengths_.noise)) {
      const Relief::Facet& facet = relief.facets[triangle];
      for (unsigned bits = facet.has_area ? facet.own_vertices : 7; bits != 0; bits &= bits - 1) {
        const int corner = std::countr_zero(bits);
        const Point point = b.placement.to_world(b.data.mesh.triangle(triangle)[corner]);
        const double gap = a.height(point);
        if (!is_within_margin(gap)) continue;
        found_.push_back({point - (0.5 * gap) * a.normal(),
                          a.normal(),
                          gap,
                          {whole_face, feature_name(FeatureKind::vertex, facet.vertices[corner])},
                          true,
                          {no_index, triangle}});
      }
    }
  }

  void operator()(const PlacedConvex& a, const PlacedModel& b) const {
    add_on_mesh(a, b, lengths_, any_number);
  }

  /// A wide margin would pair every triangle with every other, so it shrinks towards the gap.
  void operator()(const PlacedModel& a, const PlacedModel& b) const {
    const std::size_t most_pairs =
        (1 << 17) + 4 * (a.data.mesh.triangles.size() + b.data.mesh.triangles.size());
    if (add_on_mesh(a, b, lengths_, most_pairs)) return;
    const double gap = separation(a_, b_, {}).separation.distance;
    Lengths narrowed = lengths_;
    double beyond = std::min(lengths_.margin - gap, lengths_.size);
    do {
      beyond /= 4;
      narrowed.margin = std::min(lengths_.margin, gap + beyond);
    } while (
        !add_on_mesh(a, b, narrowed, beyond > 0x1p-12 * lengths_.size ? most_pairs : any_number));
  }

  void operator()(const PlacedCompound& a) const {
    const PartsAgainst parts(a, b_);
    std::vector<std::uint32_t> near;
    parts.any_within(lengths_.margin + lengths_.noise, [&](std::uint32_t part) {
      near.push_back(part);
      return false;
    });
    std::ranges::sort(near);
    for (const std::uint32_t part : near) {
      const std::size_t first = found_.size();
      add_candidates(parts.part(part), b_, lengths_.margin, found_);
      for (Candidate& candidate : std::span(found_).subspan(first)) {
        candidate.parts[0] = part;
        candidate.features[0] = joint_name(candidate.features[0], part);
      }
    }
  }

 private:
  bool is_within_margin(double gap) const { return gap <= lengths_.margin + lengths_.noise; }

  /// Returns false, and adds nothing, if the margin holds more than so many pairs of pieces.
  template <class Placed>
  bool add_on_mesh(const Placed& a, const PlacedModel& b, const Lengths& lengths,
                   std::size_t most_pairs) const {
    const std::size_t first = found_.size();
    const LocalOutcome local =
        add_local_contacts(*neighbourhood_of(a, b, lengths.noise), lengths, most_pairs, found_);
    if (local == LocalOutcome::crowded) return false;
    if (local == LocalOutcome::settled) return true;

    const Nearest nearest = signed_separation(a_, b_);
    const double distance = nearest.separation.distance;
    if (local == LocalOutcome::doubtful) {
      const double deepest =
          -std::ranges::min(std::span(found_).subspan(first), {}, &Candidate::gap).gap;
      const auto is_inward = [&](const Candidate& c) { return presses_from_within(a, b, c); };
      if (-distance > 8 * deepest + lengths.grain &&
          std::ranges::none_of(std::span(found_).subspan(first), is_inward))
        return true;
      found_.resize(first);
    }
    if (!is_within_margin(distance)) return true;
    if (distance <= lengths.noise) {
      const Point escape = escape_of(nearest.separation);
      const Placement clear = shifted(b.placement, escape);
      add_contacts_after(escape, *neighbourhood_of(a, {b.data, clear}, lengths.noise), lengths,
                         found_);
    }
    const auto is_sunk = [&](const Candidate& c) { return c.is_lowest && c.gap <= lengths.noise; };
    if (std::ranges::any_of(std::span(found_).subspan(first), is_sunk)) return true;
    found_.push_back(witness(nearest.separation));
    found_.back().triangles = nearest.triangles;
    return true;
  }

  /// A move of `b` that leaves a gap with a true direction. An exact fit has none.
  Point escape_of(const ConvexSeparation& overlap) const {
    // The depth's escape is sure to be free this far beyond its end.
    const double clearance =
        1e-8 * std::max(extent_of(a_).size, extent_of(b_).size) + 4 * lengths_.noise;
    const Point roomy = (clearance - (1 + overshoot) * overlap.distance) * overlap.normal;
    if (!shapes_meet(a_, {b_.shape, shifted(b_.placement, roomy)})) return roomy;
    return overlap.distance < 0 ? (clearance - overlap.distance) * overlap.normal : Point{};
  }

  /// A curved shape may reach deeper than any corner of its flat part.
  void add_patch(const ConvexSeparation& nearest, std::span<const FaceMeeting> meetings) const {
    bool has_lowest = false;
    for (const auto& [on_a, on_b, feature_a, feature_b] : meetings) {
      const Candidate candidate = between(on_a, on_b, nearest.normal,
                                          {feature_name(FeatureKind::convex, feature_a),
                                           feature_name(FeatureKind::convex, feature_b)},
                                          true);
      if (!is_within_margin(candidate.gap)) continue;
      has_lowest |= candidate.gap <= nearest.distance + 1e-9 * lengths_.size + lengths_.noise;
      found_.push_back(candidate);
    }
    if (!has_lowest) found_.push_back(witness(nearest));
  }

  const Operand& a_;
  const Operand& b_;
  Lengths lengths_;
  Candidates& found_;
};

void add_candidates(const Operand& a, const Operand& b, double margin, Candidates& found) {
  visit_shape(a, [&]<class A>(const A& placed_a) {
    visit_shape(b, [&]<class B>([[maybe_unused]] const B& placed_b) {
      if constexpr (rank<B> < rank<A>) {
        const std::size_t first = found.size();
        add_candidates(b, a, margin, found);
        std::ranges::for_each(std::span(found).subspan(first), swap_sides);
      } else if constexpr (rank<A> == 0) {
        CandidateSearch(a, b, margin, found)(placed_a);
      } else {
        CandidateSearch(a, b, margin, found)(placed_a, placed_b);
      }
    });
  });
}

}  // namespace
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
  detail::Candidates found;
  detail::add_candidates(first, second, options.margin, found);
  if (found.empty()) return {};
  return detail::patches_of(found, detail::lengths_of(first, second, options.margin));
}

}  // namespace graze
