#pragma once

// A mesh, as b, and another shape, where they come close. Each question may shift b a little.

#include <cstddef>
#include <memory>
#include <span>

#include "query/contacts/candidate.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

inline constexpr std::size_t any_number = ~std::size_t{0};

class Neighbourhood {
 public:
  /// Gaps between these are wanted. A feature that is sunk may lie beside its partner by as much.
  struct Gaps {
    double least, most;
  };

  virtual ~Neighbourhood() = default;

  /// Lists the pairs of pieces within `reach` of each other, and returns their cost in triangles.
  /// The other questions hold for shifts no longer than that. Over `most`, the list may be cut off.
  virtual std::size_t gather(double reach, std::size_t most) = 0;
  /// Whether any two pieces share a point.
  virtual bool meets(const Point& shift) = 0;
  /// Whether each two pieces that share a point are parted by one of the shifts.
  virtual bool is_each_parted(std::span<const Point> shifts) const = 0;
  /// Whether both shapes have an inside.
  virtual bool is_solid() const = 0;
  /// Whether one shape has a point within a solid on the other side.
  virtual bool is_enclosed(const Point& shift) const = 0;
  /// Adds the features that face each other. Points and gaps are those after the shift.
  virtual void find(const Point& shift, const Gaps& gaps, Candidates& found) = 0;
};

std::unique_ptr<Neighbourhood> neighbourhood_of(const PlacedModel& a, const PlacedModel& b,
                                                double noise);
std::unique_ptr<Neighbourhood> neighbourhood_of(const PlacedConvex& a, const PlacedModel& b,
                                                double noise);

}  // namespace graze::detail
