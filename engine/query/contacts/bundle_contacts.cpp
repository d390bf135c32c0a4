// Each corner and edge of a bundle would be paired with each of the other shape, and checked
// against all the layers near it. So a mesh with bundles has the contacts of a stand-in that keeps
// only their outermost members. The whole shapes then give the deepest contact, if the stand-in
// lacks it.

#include <algorithm>
#include <array>
#include <span>

#include "query/bundles/bundle_pairs.hpp"
#include "query/contacts/pair_contacts.hpp"
#include "query/separation.hpp"

namespace graze::detail {
namespace {

const ThinnedModel* thinned_model_of(const Operand& operand) {
  const ModelData* model = operand.shape.model();
  if (model == nullptr || model->trees.forest.empty()) return nullptr;
  return model->thinned([&] { return without_inner_layers(*model); });
}

bool is_solid_model(const Operand& operand) {
  return operand.shape.model() != nullptr && operand.shape.model()->options.solid;
}

}  // namespace

bool add_bundle_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                         Candidates& found) {
  const std::array thinned{thinned_model_of(a), thinned_model_of(b)};
  if (thinned[0] == nullptr && thinned[1] == nullptr) return false;
  if (!shapes_within(a, b, lengths.margin + lengths.noise)) return true;

  const auto stand_in = [](const Operand& whole, const ThinnedModel* thin) {
    return thin != nullptr ? Operand(ShapeRef(thin->model), whole.placement) : whole;
  };
  const std::size_t first = found.size();
  add_plain_mesh_contacts(stand_in(a, thinned[0]), stand_in(b, thinned[1]), lengths, found);
  double scatter = lengths.noise;
  for (int side = 0; side < 2; ++side) {
    if (thinned[side] == nullptr) continue;
    scatter += thinned[side]->scatter;
    for (Candidate& added : std::span(found).subspan(first)) {
      std::uint32_t& triangle = added.triangles[side];
      if (triangle != no_index) triangle = thinned[side]->triangles[triangle];
    }
  }

  const double least = least_gap_of_lowest(std::span(found).subspan(first));
  const Nearest whole = signed_separation(a, b);
  const double missed = least - whole.separation.distance;
  if (missed <= lengths.grain + lengths.noise) return true;
  if (missed > 2 * scatter + lengths.grain) {
    // A wedge is far shallower than its way out. But so is the surface of a solid, from within.
    if (least < 0 && !is_solid_model(a) && !is_solid_model(b)) return true;
    found.resize(first);
  }
  found.push_back(witness(whole.separation));
  found.back().triangles = whole.triangles;
  return true;
}

}  // namespace graze::detail
