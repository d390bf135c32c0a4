#pragma once

#include <optional>

#include "shape/composite/composite.hpp"

namespace graze::detail {

/// The parts of a placed composite, and how near each can be to another shape. Both must outlive
/// it.
class PartsAgainst {
 public:
  PartsAgainst(const PlacedComposite& composite, const Operand& other);

  /// All of it that matters to the other shape.
  Operand part(std::uint32_t index) const {
    return composite_.part_above(floor_, index, placement_);
  }

  /// Calls `visit(index)` for each part that may be within `limit`, roughly from the nearest on.
  /// `visit` may lower the limit, or return true to stop, which is then the result.
  bool any_within(const double& limit, Composite::PartVisit visit) const;

  /// A box in the composite's frame that holds all of it that is within `limit`, if any may be.
  std::optional<Bounds> region_within(double limit) const;

  /// Distances near this one that differ by less are equal, for all that a search can tell.
  double resolution_at(double distance) const;

 private:
  class Search;

  /// A box in the composite's frame that holds all the boxes that are within `limit`, in part.
  Bounds reach_at(double limit) const;
  BranchBoxes first_boxes(double limit) const;

  const Composite& composite_;
  const Placement& placement_;
  const Operand& other_;
  double floor_;

  // The other shape lies within `rounding_` of a turned box, unless it is endless. All this is in
  // the composite's frame.
  bool has_box_ = false;
  Point center_{}, half_{};
  Matrix axes_{};
  Bounds around_box_ = Bounds::all_space();
  double rounding_;  // With that of the parts.
  double slack_;     // How far rounding and skew may have moved the box.
  double shrink_;    // What they may have done to a length.
};

/// Calls `visit` with the members of a composite that clash judges against another shape: the
/// shapes in a compound, the balls of a cloud that may meet it, or an excerpt of a grid.
void for_each_member(const Operand& composite, const Operand& other,
                     FunctionRef<void(const Operand&)> visit);

}  // namespace graze::detail
