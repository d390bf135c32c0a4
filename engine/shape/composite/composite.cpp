#include "shape/composite/composite.hpp"

namespace graze::detail {

bool search_parts(const Composite& composite, double floor, const double& limit,
                  FunctionRef<double(const BranchBox&)> bound, Composite::PartVisit visit) {
  const auto rank = [&](const BranchBoxes& all, BoxRanks& ranks) {
    std::size_t count = 0;
    for (const BranchBox& box : all) {
      const double found = bound(box);
      ranks[count] = {found, found, &box};
      count += found <= limit && found < infinity ? 1 : 0;
    }
    return count;
  };
  BranchBoxes boxes;
  composite.open({}, floor, boxes);
  return search_boxes(
      composite, boxes, floor, limit, rank, [](const BranchBox&) { return true; },
      [&](const BranchBox& box) { return visit(box.branch.index); });
}

double deep_floor(const Composite& composite, const Point& origin) {
  // Any deeper, and the columns would be too long for distances to keep their accuracy.
  constexpr double depth_by_reach = 0x1p12;
  const std::optional<Bounds>& top = composite.summary().top;
  return top ? -depth_by_reach * (top->reach() + norm1(origin)) : top_only;
}

bool any_leaf(const ShapeView& shape, FunctionRef<bool(const ShapeView&)> test) {
  const Composite* composite = shape.composite();
  if (composite == nullptr) return test(shape);
  const auto test_part = [&](std::uint32_t index) {
    return any_leaf(composite->part(index, identity_placement).shape, test);
  };
  if (composite->summary().is_sampled) {
    bool holds = false;
    search_parts(
        *composite, top_only, 0, [](const BranchBox&) { return 0.0; },
        [&](std::uint32_t index) {
          holds = test_part(index);
          return true;
        });
    return holds;
  }
  for (std::uint32_t i = 0; i < composite->part_count(); ++i) {
    if (test_part(i)) return true;
  }
  return false;
}

void for_each_leaf(const Operand& operand, FunctionRef<void(const Operand&)> visit) {
  const Composite* composite = operand.shape.composite();
  if (composite == nullptr || composite->summary().is_sampled) return visit(operand);
  for (std::uint32_t i = 0; i < composite->part_count(); ++i)
    for_each_leaf(composite->part(i, operand.placement), visit);
}

}  // namespace graze::detail
