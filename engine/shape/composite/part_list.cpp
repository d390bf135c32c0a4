#include "shape/composite/part_list.hpp"

#include <algorithm>
#include <utility>

#include "shape/mass.hpp"
#include "shape/tessellation.hpp"

namespace graze::detail {
namespace {

// Bounds are widened by this share of their diagonal, for a part whose rotation is only
// float-accurate.
constexpr double part_margin = 1e-4;

double rounding_of_part(const Bounds& own, const Placement& placement) {
  return 0x1p-44 * (own.reach() + norm1(placement.translation));
}

Bounds box_around_part(const Bounds& own, const Placement& placement) {
  const double margin = part_margin * length(own.size()) + rounding_of_part(own, placement);
  Point half;
  for (int i = 0; i < 3; ++i)
    half[i] = 0.5 * dot(magnitudes(placement.rotation[i]), own.size()) + margin;
  return Bounds::around(placement.to_world(own.center()), half);
}

/// These hold the part however it is turned, so the size of a list does not depend on that.
Bounds cube_around_part(const Bounds& own, const Placement& placement) {
  const double half = (0.5 + part_margin) * length(own.size()) + rounding_of_part(own, placement);
  return Bounds::around(placement.to_world(own.center()), {half, half, half});
}

/// Puts the `count` boxes that are lowest along the longest side first.
void put_lowest_first(std::span<BranchBox> boxes, std::size_t count) {
  Bounds centers;
  for (const BranchBox& box : boxes) centers.include(box.low + box.high);
  const int axis = greatest_axis(centers.size());
  std::ranges::nth_element(boxes, boxes.begin() + static_cast<std::ptrdiff_t>(count), {},
                           [axis](const BranchBox& box) {
                             return std::pair(box.low[axis] + box.high[axis], box.branch.index);
                           });
}

}  // namespace

PartList::PartList(std::vector<Operand> parts) : parts_(std::move(parts)) {
  Summary& whole = own_summary();
  whole.part_count = static_cast<std::uint32_t>(parts_.size());
  whole.shape_count = 0;
  whole.bounds.emplace();
  for (std::uint32_t i = 0; i < parts_.size(); ++i) {
    const auto& [shape, placement] = parts_[i];
    const Composite* inner = shape.composite();
    if (inner != nullptr && !is_sampled(shape))
      whole.depth = std::max(whole.depth, inner->summary().depth + 1);
    whole.shape_count += inner != nullptr ? inner->summary().shape_count : 1;
    whole.holds_sampled |= holds_sampled(shape);
    const std::optional<Bounds> own = local_bounds(shape);
    if (!own) whole.bounds.reset();
    if (whole.bounds) whole.bounds->merge(cube_around_part(*own, placement));
    const Bounds box = own ? box_around_part(*own, placement) : Bounds::all_space();
    boxes_.push_back({box.min, box.max, {nullptr, i, 0}, true});
  }
  root_ = branch_over(0, parts_.size());
}

BranchBox PartList::branch_over(std::size_t begin, std::size_t end) {
  if (end - begin > BranchBoxes::capacity) {
    const std::size_t first = begin, count = end - begin;
    const auto cut = [&](std::size_t i) { return first + i * count / BranchBoxes::capacity; };
    for (std::size_t span = BranchBoxes::capacity; span > 1; span /= 2) {
      for (std::size_t i = 0; i < BranchBoxes::capacity; i += span) {
        put_lowest_first(std::span(boxes_).subspan(cut(i), cut(i + span) - cut(i)),
                         cut(i + span / 2) - cut(i));
      }
    }
    BranchBoxes children;
    for (std::size_t i = 0; i < BranchBoxes::capacity; ++i) {
      children.boxes[children.count++] =
          cut(i + 1) - cut(i) == 1 ? boxes_[cut(i)] : branch_over(cut(i), cut(i + 1));
    }
    begin = boxes_.size();
    boxes_.insert(boxes_.end(), children.begin(), children.end());
    end = boxes_.size();
  }
  Bounds all;
  for (std::size_t i = begin; i < end; ++i) all.merge({boxes_[i].low, boxes_[i].high});
  return {all.min,
          all.max,
          {this, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin)},
          false};
}

Operand PartList::part_above(double /*floor*/, std::uint32_t index,
                             const Placement& placement) const {
  return {parts_[index].shape, composed(placement, parts_[index].placement)};
}

void PartList::open(const Branch& branch, double /*floor*/, BranchBoxes& boxes) const {
  const Branch& run = branch.data != nullptr ? branch : root_.branch;
  boxes.count = run.detail;
  std::copy_n(boxes_.begin() + run.index, run.detail, boxes.boxes.begin());
}

VolumeMoments PartList::moments() const {
  VolumeMoments sum{.thickness = infinity};
  for (const Operand& part : parts_) sum.add(volume_moments_of(part.shape).placed(part.placement));
  return sum;
}

TriangleMesh PartList::surface(int segments) const {
  TriangleMesh whole;
  for (const Operand& part : parts_)
    append_placed(whole, tessellated(part.shape, segments), part.placement);
  return whole;
}

}  // namespace graze::detail
