#include "shape/insides.hpp"

#include <algorithm>

#include "shape/composite/composite.hpp"

namespace graze::detail {
namespace {

bool has_solid_twin(const ShapeView& shape) {
  const ModelData* model = shape.model();
  return model != nullptr && !model->options.solid && model->solid_twin() != nullptr;
}

}  // namespace

Shape with_insides(const Shape& shape) {
  if (!any_leaf(shape, &has_solid_twin)) return shape;
  if (const auto* model = shape.get_if<Model>()) return *ModelData::of(*model).solid_twin();
  // Only a compound holds models.
  std::vector<Compound::Part> parts = shape.get_if<Compound>()->parts();
  for (Compound::Part& part : parts) part.shape = with_insides(part.shape);
  return Compound(std::move(parts));
}

}  // namespace graze::detail
