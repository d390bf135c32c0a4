#pragma once

#include <span>
#include <vector>

#include "shape/composite/composite.hpp"

namespace graze::detail {

/// Any shapes as one composite. What they view must outlive it.
class PartList : public Composite {
 public:
  /// There is at least one.
  explicit PartList(std::vector<Operand> parts);

  Operand part_above(double floor, std::uint32_t index, const Placement& placement) const override;
  void open(const Branch& branch, double floor, BranchBoxes& boxes) const override;
  VolumeMoments moments() const override;
  TriangleMesh surface(int segments) const override;

 private:
  /// Sorts a run of `boxes_` into a tree, and returns the box of its root.
  BranchBox branch_over(std::size_t begin, std::size_t end);

  std::vector<Operand> parts_;
  std::vector<BranchBox> boxes_;  // A branch is a run of these: its `index` and its `detail`.
  BranchBox root_;
};

}  // namespace graze::detail
