// A mesh against a convex shape or another mesh: first by their nearby features, and where those
// leave a doubt, by the depth of the whole shapes.

#include <algorithm>
#include <span>
#include <tuple>

#include "mesh/features.hpp"
#include "query/contacts/local_overlap.hpp"
#include "query/contacts/pair_contacts.hpp"
#include "query/contacts/way_out.hpp"
#include "query/distance/mesh_nearest.hpp"
#include "query/separation.hpp"
#include "shape/model/outline.hpp"

namespace graze::detail {
namespace {

// Surfaces coincide if they are this share of their size apart, at 3 in 4 of so many triangles.
constexpr double coinciding_gap = 0x1p-5;
constexpr std::size_t coinciding_samples = 16;

PlacedModel placed_model(const Operand& operand) {
  return {*operand.shape.model(), operand.placement};
}

/// Whether the surface of `a` mostly runs along that of `b`, and faces the same way.
bool runs_along(const PlacedModel& a, const PlacedModel& b, double reach) {
  const auto normal_of = [](const PlacedModel& model, std::uint32_t triangle) {
    const auto [p, q, r] = model.mesh().triangle(triangle);
    return (model.data.features().facets[triangle].side < 0 ? -1.0 : 1.0) * cross(q - p, r - p);
  };
  std::size_t misses = 0;
  for (std::size_t i = 0; i < coinciding_samples; ++i) {
    const auto triangle = static_cast<std::uint32_t>((2 * i + 1) * a.data.mesh.triangles.size() /
                                                     (2 * coinciding_samples));
    const auto [p, q, r] = a.mesh().triangle(triangle);
    const Convex middle((p + q + r) / 3);
    const Nearest near =
        nearest_on_surface(PlacedConvex{middle, identity_placement}, b, {{reach, 0}});
    const bool is_hit = near.separation.distance <= reach &&
                        dot(normal_of(a, triangle), normal_of(b, near.triangles[1])) >= 0;
    if (!is_hit && 4 * ++misses > coinciding_samples) return false;
  }
  return true;
}

/// A mesh on its own copy has every feature at a gap of about 0, and none of them is a contact.
bool coincide(const Operand& a, const Operand& b, const Lengths& lengths) {
  if (a.shape.model() == nullptr) return false;
  const auto center_of = [](const Operand& operand) {
    return operand.placement.to_world(local_bounds(operand.shape)->center());
  };
  const double reach = coinciding_gap * lengths.size;
  return length(center_of(a) - center_of(b)) <= 4 * reach &&
         runs_along(placed_model(a), placed_model(b), reach) &&
         runs_along(placed_model(b), placed_model(a), reach) && shapes_meet(a, b);
}

/// Two closed surfaces that coincide in part hold each other from within, which is no wedge.
bool presses_from_within(const Operand& a, const Operand& b, const Candidate& candidate) {
  if (a.shape.model() == nullptr || !a.shape.model()->outline().is_closed ||
      !b.shape.model()->outline().is_closed)
    return false;
  const auto outward = [&](const PlacedModel& model, int side) {
    const auto [p, q, r] = model.data.outline().facing_out(model.mesh(), candidate.triangles[side]);
    return dot(normalised(cross(q - p, r - p)), candidate.normal);
  };
  return outward(placed_model(a), 0) < -0.99 || outward(placed_model(b), 1) > 0.99;
}

bool has_rim(const Operand& operand) {
  const ModelData* model = operand.shape.model();
  return model != nullptr && model->features().has_rim;
}

/// A rim that lies on another triangle is no feature. Where open meshes cross themselves, it can
/// be their nearest point all the same.
void add_missed_rim(const Operand& a, const Operand& b, const Lengths& lengths, Candidates& found,
                    std::size_t first) {
  const double least = least_gap_of_lowest(std::span(found).subspan(first));
  const double nearer = least - level_rise * lengths.size - lengths.grain - lengths.noise;
  if (nearer <= 0 || least == infinity || (!has_rim(a) && !has_rim(b))) return;
  const Nearest nearest = separation(a, b, {{nearer, 0}});
  if (nearest.separation.distance > nearer) return;
  found.push_back(witness(nearest.separation));
  found.back().triangles = nearest.triangles;
}

std::unique_ptr<Neighbourhood> neighbourhood_between(const Operand& a, const PlacedModel& b,
                                                     const Lengths& lengths) {
  if (const Convex* convex = a.shape.convex())
    return neighbourhood_of(PlacedConvex{*convex, a.placement}, b, lengths);
  return neighbourhood_of(placed_model(a), b, lengths);
}

/// Whether a wedge is found can turn on rounding, so two meshes are always searched in one order.
/// The longest coordinate between them decides, which stays the same while a body rests.
bool is_in_search_order(const Operand& a, const Operand& b) {
  if (a.shape.model() == nullptr) return true;
  const auto key = [&](const Operand& mesh) {
    const int axis = greatest_axis(magnitudes(b.placement.translation - a.placement.translation));
    const ModelData& model = *mesh.shape.model();
    return std::tuple(mesh.placement.translation[axis], mesh.placement.rotation,
                      model.mesh.triangles.size(), model.options.solid, model.mesh.triangle(0));
  };
  return !(key(b) < key(a));
}

}  // namespace

void add_mesh_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                       Candidates& found) {
  if (!add_bundle_contacts(a, b, lengths, found)) add_plain_mesh_contacts(a, b, lengths, found);
}

void add_plain_mesh_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                             Candidates& found) {
  const std::size_t first = found.size();
  if (!is_in_search_order(a, b)) {
    add_plain_mesh_contacts(b, a, lengths, found);
    std::ranges::for_each(std::span(found).subspan(first), swap_sides);
    return;
  }
  const std::unique_ptr<Neighbourhood> near = neighbourhood_between(a, placed_model(b), lengths);
  const auto [local, wedge_reach] =
      coincide(a, b, lengths) ? LocalResult{} : add_local_contacts(*near, lengths, found);
  if (local == LocalOutcome::settled) return add_missed_rim(a, b, lengths, found, first);

  // Boxes may be within the margin where their triangles are not, and a cutoff soon shows that.
  const double within = lengths.margin + lengths.noise;
  if (local == LocalOutcome::unsolved && !shapes_within(a, b, within)) return;
  std::optional<Nearest> whole;
  if (local == LocalOutcome::doubtful) {
    const auto added = std::span(found).subspan(first);
    const auto is_inward = [&](const Candidate& c) { return presses_from_within(a, b, c); };
    if (std::ranges::none_of(added, is_inward)) {
      const double depth = -std::ranges::min(added, {}, &Candidate::gap).gap;
      whole = separation_unless_wedged(a, b, depth, lengths);
      if (!whole) finish_wedge(*near, wedge_reach, lengths, found, first);
      if (!whole && least_gap_of_lowest(std::span(found).subspan(first)) <= lengths.noise) return;
    }
    found.resize(first);
  }
  if (!whole) whole = signed_separation(a, b);
  if (whole->separation.distance > within) return;
  const auto add_parted = [&](const Placement& clear, double margin) {
    const Lengths wider = lengths.with_margin(margin);
    add_parted_contacts(*neighbourhood_between(a, {*b.shape.model(), clear}, wider), wider, found);
  };
  add_way_out(a, b, *whole, lengths, add_parted, found);
}

}  // namespace graze::detail
