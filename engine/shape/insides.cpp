#include "shape/insides.hpp"

#include <algorithm>

#include "shape/composite/composite.hpp"

namespace graze::detail {
namespace {

/// A model stays as it is if its twin is null.
Shape with_twins(const Shape& shape, FunctionRef<const Model*(const ModelData&)> twin_of) {
  const auto has_twin = [&](const ShapeView& leaf) {
    return leaf.model() != nullptr && twin_of(*leaf.model()) != nullptr;
  };
  if (!any_leaf(shape, has_twin)) return shape;
  if (const auto* model = shape.get_if<Model>()) return *twin_of(ModelData::of(*model));
  // Only a compound holds models.
  std::vector<Compound::Part> parts = shape.get_if<Compound>()->parts();
  for (Compound::Part& part : parts) part.shape = with_twins(part.shape, twin_of);
  return Compound(std::move(parts));
}

}  // namespace

Shape with_insides(const Shape& shape) {
  return with_twins(shape, [](const ModelData& model) {
    return model.options.solid ? nullptr : model.solid_twin();
  });
}

Shape without_cracks(const Shape& shape, bool only_of_solids) {
  return with_twins(shape, [&](const ModelData& model) {
    return model.options.solid || !only_of_solids ? model.welded_twin() : nullptr;
  });
}

}  // namespace graze::detail
