#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "query/dispatch.hpp"

namespace graze::detail {

/// A shape's bounds in its own frame. A half-space, and whatever holds one, has none.
std::optional<LocalBounds> local_bounds(ShapeRef shape);

struct CompoundData {
  /// A part's placement, and a ball that holds it, in the compound's frame.
  struct PlacedPart {
    Placement placement;
    Point center;
    double radius;  // Infinite for an unbounded part.
  };

  explicit CompoundData(std::vector<Compound::Part> given_parts);

  static const CompoundData& of(const Compound& compound) { return *compound.data_; }

  std::vector<Compound::Part> parts;
  std::vector<PlacedPart> placed_parts;
  std::optional<LocalBounds> bounds;
  int depth = 1;  // Of compounds within compounds.
};

/// The parts of a placed compound, and how near each can be to another shape.
class PartsAgainst {
 public:
  PartsAgainst(const PlacedCompound& compound, const Operand& other);

  std::uint32_t size() const { return static_cast<std::uint32_t>(data_.parts.size()); }
  Operand part(std::uint32_t index) const;
  /// Negative or zero where the part may touch the other shape.
  double least_distance(std::uint32_t index) const;

 private:
  const CompoundData& data_;
  const Placement& placement_;
  const Placement& other_placement_;
  std::optional<LocalBounds> other_bounds_;
};

}  // namespace graze::detail
