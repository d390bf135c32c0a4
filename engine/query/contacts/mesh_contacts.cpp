#include "query/contacts/mesh_contacts.hpp"

#include <algorithm>
#include <span>

#include "query/contacts/local_overlap.hpp"
#include "query/separation.hpp"
#include "shape/model/outline.hpp"

namespace graze::detail {
namespace {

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

}  // namespace

/// Returns false, and adds nothing, if the margin holds more than so many pairs of pieces.
template <class Placed>
bool MeshContacts::try_adding(const Placed& a, const PlacedModel& b, const Lengths& lengths,
                              std::size_t most_pairs) const {
  const std::size_t first = found_.size();
  const LocalOutcome local =
      add_local_contacts(*neighbourhood_of(a, b, lengths.noise), lengths, most_pairs, found_);
  if (local == LocalOutcome::too_many_pairs) return false;
  if (local == LocalOutcome::settled) return true;

  // Boxes may be within the margin where their triangles are not, and a cutoff soon shows that.
  const double within = lengths_.margin + lengths_.noise;
  if (local == LocalOutcome::unsolved &&
      separation(a_, b_, {{within, 0}, true}).separation.distance > within)
    return true;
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
  if (distance > within) return true;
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
Point MeshContacts::escape_of(const ConvexSeparation& overlap) const {
  // The depth's escape is sure to be free this far beyond its end.
  const double clearance = 1e-8 * lengths_.larger_size + 4 * lengths_.noise;
  const Point roomy = (clearance - (1 + overshoot) * overlap.distance) * overlap.normal;
  if (!shapes_meet(a_, {b_.shape, shifted(b_.placement, roomy)})) return roomy;
  return overlap.distance < 0 ? (clearance - overlap.distance) * overlap.normal : Point{};
}

void MeshContacts::add(const PlacedConvex& a, const PlacedModel& b) const {
  try_adding(a, b, lengths_, any_number);
}

// A wide margin would pair every triangle with every other, so it shrinks towards the gap.
void MeshContacts::add(const PlacedModel& a, const PlacedModel& b) const {
  const std::size_t most_pairs =
      (1 << 17) + 4 * (a.data.mesh.triangles.size() + b.data.mesh.triangles.size());
  if (try_adding(a, b, lengths_, most_pairs)) return;
  const double gap = separation(a_, b_, {}).separation.distance;
  Lengths narrowed = lengths_;
  double beyond = std::min(lengths_.margin - gap, lengths_.size);
  do {
    beyond /= 4;
    narrowed.margin = std::min(lengths_.margin, gap + beyond);
  } while (!try_adding(a, b, narrowed, beyond > 0x1p-12 * lengths_.size ? most_pairs : any_number));
}

}  // namespace graze::detail
