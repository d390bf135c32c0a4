#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "shape/ball_tree.hpp"
#include "shape/kinds.hpp"

namespace graze::detail {

/// A shape's bounds in its own frame. A half-space, and whatever holds one, has none.
std::optional<LocalBounds> local_bounds(ShapeRef shape);

struct CompoundData {
  /// A part's placement, and a ball that holds it, in the compound's frame.
  struct PlacedPart : BoundingBall {
    Placement placement;
  };

  explicit CompoundData(std::vector<Compound::Part> given_parts);

  static const CompoundData& of(const Compound& compound) { return *compound.data_; }

  /// A part of the compound that lies at `placement`.
  Operand part(std::uint32_t index, const Placement& placement) const {
    return {parts[index].shape, composed(placement, placed_parts[index].placement)};
  }

  std::vector<Compound::Part> parts;
  std::vector<PlacedPart> placed_parts;
  BallTree balls;
  std::optional<LocalBounds> bounds;
  int depth = 1;                // Of compounds within compounds.
  std::size_t shape_count = 0;  // With each inner compound counted as the shapes it holds.
};

/// The parts of a placed compound, and how near each can be to another shape.
class PartsAgainst {
 public:
  PartsAgainst(const PlacedCompound& compound, const Operand& other);

  Operand part(std::uint32_t index) const { return data_.part(index, placement_); }
  /// Calls `visit(index)` for each part that may be within `limit`, as `BallTree::search` does.
  template <class Visit>
  bool any_within(const double& limit, const Visit& visit) const {
    return data_.balls.search([this](const BoundingBall& ball) { return bound_of(ball); }, limit,
                              visit);
  }

 private:
  double bound_of(const BoundingBall& part) const;

  const CompoundData& data_;
  const Placement& placement_;
  const Placement& other_placement_;
  std::optional<LocalBounds> other_bounds_;
};

}  // namespace graze::detail
